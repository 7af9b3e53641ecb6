"""Figures of different colours are separate, even where they touch or one hides another."""

from dataclasses import replace

import numpy as np

from whichside.common.colours import BLACK, Colour
from whichside.common.errors import LimitExceededError
from whichside.logo.drawing import inks_of
from whichside.logo.geometry import Points
from whichside.transducer.geometry.polygons import share_inside, signed_area
from whichside.transducer.perception import canvas
from whichside.transducer.perception.figures import Figure, find_figures
from whichside.transducer.perception.paths import Path, path_of

MOST_INKS = 256
BORDER_SLACK = 1.6
"""How far a border may stand off from the solid within it."""
WHOLLY_INSIDE = 0.9


def figures_by_colour(paths: list[Path], ink: canvas.Mask) -> list[Figure]:
    """`ink` is all that the paths paint."""
    colours = inks_of(tuple(path.stroke for path in paths))
    if len(colours) > MOST_INKS:
        raise LimitExceededError(f"a program draws in more than {MOST_INKS} colours")
    if len(colours) < 2:
        return _numbered(find_figures(ink, paths), next(iter(colours), BLACK), 0)
    paths = _with_borders_joined(paths)
    figures: list[Figure] = []
    for colour in colours:
        painted = tuple(p.stroke for p in paths if p.colour == colour or p.stroke.erases)
        found = find_figures(canvas.ink_of(painted), _paths_in(colour, paths))
        figures += _numbered(found, colour, len(figures))
    _nest(figures)
    return figures


def _numbered(figures: list[Figure], colour: Colour, first: int) -> list[Figure]:
    for figure in figures:
        figure.colour = colour
        for thing in (figure, *figure.paths):
            thing.owner += first
    return figures


def _paths_in(colour: Colour, paths: list[Path]) -> list[Path]:
    """A hole belongs to the ink that was painted just before it."""
    own, current = [], None
    for path in paths:
        current = current if path.stroke.erases else path.colour
        if current == colour:
            own.append(path)
    return own


def _boxes(outlines: list[Points]) -> Points:
    """Left, bottom, and the negatives of right and top: all grow inwards."""
    return np.array([(*each.min(axis=0), *-each.max(axis=0)) for each in outlines]).reshape(-1, 4)


def _with_borders_joined(paths: list[Path]) -> list[Path]:
    """A solid with an outline of another colour round it is one figure, of the solid's colour."""
    inked = [path for path in paths if path.is_closed and not path.stroke.erases]
    solids = [path for path in inked if path.is_solid]
    boxes = _boxes([solid.points for solid in solids])
    joined: dict[Path, Path | None] = {}
    for border in (path for path in inked if not path.is_solid):
        reach = border.stroke.width / 2 + BORDER_SLACK
        # A sharp corner of the solid stands further in than its sides do.
        for index in np.flatnonzero((abs(boxes - _boxes([border.points])) < 3 * reach).all(axis=1)):
            solid = solids[index]
            if solid.colour != border.colour and _run_together(border, solid, reach):
                joined[solid] = path_of(replace(border.stroke, colour=solid.colour, filled=True))
                joined[border] = None
    return [kept for path in paths if (kept := joined.get(path, path))]


def _run_together(one: Path, other: Path, reach: float) -> bool:
    gaps = np.abs((one.points @ (1, 1j))[:, None] - other.points @ (1, 1j))
    return all(np.mean(gaps.min(axis=axis) < reach) > 0.85 for axis in (0, 1))


def _nest(figures: list[Figure]) -> None:
    """Gives each figure the smallest one around it, of whatever colour."""
    largest_first = sorted(figures, key=lambda figure: -signed_area(figure.outline))
    boxes = _boxes([figure.outline for figure in largest_first])
    for index, figure in enumerate(largest_first):
        around = np.flatnonzero((boxes[:index] < boxes[index] + 1).all(axis=1))
        for other in (largest_first[each] for each in around[::-1]):
            if other is figure.container or (
                other.colour != figure.colour
                and share_inside(figure.outline, other.outline) > WHOLLY_INSIDE
            ):
                figure.container, figure.depth = other, other.depth + 1
                break
