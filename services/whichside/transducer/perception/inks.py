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
    if len(colours) < 2 and all(colour.is_grey for colour in colours):
        return _numbered(find_figures(ink, paths), next(iter(colours), BLACK), 0)
    paths = _with_borders_joined(paths)
    figures: list[Figure] = []
    for colour in colours:
        painted = tuple(p.stroke for p in paths if p.colour == colour or p.stroke.erases)
        found = find_figures(canvas.ink_of(painted), _paths_in(colour, paths))
        figures += _numbered(found if colour.is_grey else _apart(found), colour, len(figures))
    _nest(figures)
    return figures


def _numbered(figures: list[Figure], colour: Colour, first: int) -> list[Figure]:
    for owner, figure in enumerate(figures, first):
        figure.colour = colour
        for thing in (figure, *figure.paths):
            thing.owner = owner
    return figures


def _apart(figures: list[Figure]) -> list[Figure]:
    """Solids that the program fills one by one stay apart, even where they touch."""
    found = []
    for figure in figures:
        if len(figure.paths) > 1 and figure.solids == figure.paths:
            found += [
                f for p in figure.paths for f in find_figures(canvas.ink_of((p.stroke,)), [p])
            ]
        else:
            found.append(figure)
    return found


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
    """A line of another colour along a solid's edge is its border, and no figure of its own."""
    inked = [path for path in paths if not path.stroke.erases]
    solids = [path for path in inked if path.is_solid]
    boxes = _boxes([solid.points for solid in solids])
    joined: dict[Path, Path | None] = {}
    for line in (path for path in inked if not path.is_solid):
        reach = line.stroke.width / 2 + BORDER_SLACK
        # A sharp corner of the solid stands further in than its sides do.
        for index in np.flatnonzero((boxes < _boxes([line.points]) + 3 * reach).all(axis=1)):
            solid = solids[index]
            if solid.colour != line.colour and _runs_along(line, solid, reach):
                joined[line] = None
                if line.is_closed and _runs_along(solid, line, reach):
                    joined[solid] = path_of(replace(line.stroke, colour=solid.colour, filled=True))
    return [kept for path in paths if (kept := joined.get(path, path))]


def _runs_along(path: Path, other: Path, reach: float) -> bool:
    few = path.points[:: len(path.points) // 60 + 1]
    gaps = np.abs((few @ (1, 1j))[:, None] - other.points @ (1, 1j)).min(axis=1)
    return bool(np.mean(gaps < reach) > 0.85)


def _nest(figures: list[Figure]) -> None:
    """Gives each figure the smallest one around it, of whatever colour."""
    largest_first = sorted(figures, key=lambda figure: -signed_area(figure.outline))
    boxes = _boxes([figure.outline for figure in largest_first])
    for index, figure in enumerate(largest_first):
        around = np.flatnonzero((boxes[:index] < boxes[index] + 1).all(axis=1))
        known, figure.container, figure.depth = figure.container, None, 0
        for other in (largest_first[each] for each in around[::-1]):
            if other is known or share_inside(figure.outline, other.outline) > WHOLLY_INSIDE:
                figure.container, figure.depth = other, other.depth + 1
                break
