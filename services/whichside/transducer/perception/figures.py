"""Figures, which are connected ink of one colour, and their parts: cells and solid regions."""

from dataclasses import dataclass, field
from functools import cached_property, partial

import cv2
import numpy as np

from whichside.common.arrays import Floats
from whichside.common.colours import BLACK, Colour
from whichside.logo.geometry import Points
from whichside.transducer.geometry.polygons import anticlockwise, share_inside, signed_area
from whichside.transducer.perception import canvas
from whichside.transducer.perception.layout import Layout
from whichside.transducer.perception.nodes import Node, find_nodes, graft
from whichside.transducer.perception.paths import THINNEST, Corner, Path, sides_and_corners
from whichside.transducer.perception.thing import Thing

SMALLEST_HOLE = 1.2


@dataclass(eq=False, kw_only=True)
class Part(Thing):
    is_solid: bool
    is_closed: bool = True
    colour: Colour = BLACK
    """Its figure's."""


@dataclass(eq=False, kw_only=True)
class Figure(Thing):
    ink: canvas.Mask
    """Its pixels, cropped, with `corner` as the column and row of the first."""
    corner: tuple[int, int]
    holes: list[Points] = field(default_factory=list)
    paths: list[Path] = field(default_factory=list)
    depth: int = 0
    """How many other figures surround it."""
    container: "Figure | None" = None
    colour: Colour = BLACK

    @cached_property
    def _ink_moments(self) -> dict[str, float]:
        return cv2.moments(self.ink)

    @property
    def ink_area(self) -> float:
        return self._ink_moments["m00"] / canvas.SCALE**2

    @cached_property
    def ink_centre_pixel(self) -> Floats:
        mass = self._ink_moments
        return np.asarray(np.array([mass["m10"], mass["m01"]]) / max(mass["m00"], 1) + self.corner)

    @cached_property
    def solids(self) -> list[Path]:
        return [p for p in self.paths if p.stroke.filled and not p.stroke.erases]

    @cached_property
    def lines(self) -> list[Path]:
        return [path for path in self.paths if not path.stroke.filled]

    @cached_property
    def is_solid(self) -> bool:
        line_area = sum(path.length * path.stroke.width for path in self.lines)
        return bool(self.solids) and line_area < 0.35 * self.ink_area

    @cached_property
    def is_closed(self) -> bool:
        enclosed = sum(signed_area(hole) for hole in self.holes)
        return self.is_solid or enclosed > 0.12 * signed_area(self.outline)

    @cached_property
    def sides_and_corners(self) -> list[tuple[list[Path], list[Corner]]]:
        """Of each path."""
        return [sides_and_corners(path) for path in self.paths]

    @cached_property
    def sides(self) -> list[Path]:
        return [side for sides, _ in self.sides_and_corners for side in sides]

    @cached_property
    def corners(self) -> list[Corner]:
        return [corner for _, corners in self.sides_and_corners for corner in corners]

    @cached_property
    def nodes(self) -> list[Node]:
        alone = len(self.paths) == 1 and self.paths[0].is_closed and len(self.holes) < 2
        nodes = [] if alone else find_nodes(self.paths)
        graft(nodes)
        return nodes

    @property
    def ends(self) -> list[Node]:
        return [node for node in self.nodes if len(node.arms) == 1]

    @property
    def junctions(self) -> list[Node]:
        return [node for node in self.nodes if len(node.arms) > 2]

    @cached_property
    def layout(self) -> Layout:
        return Layout(self.paths, self.junctions)

    @cached_property
    def parts(self) -> list[Part]:
        simple = len(self.paths) == 1 and self.paths[0].is_closed and len(self.holes) == 1
        cells = [self.outline] if simple else self.holes
        part = partial(Part, owner=self.owner, colour=self.colour)
        return [
            *(part(outline=path.outline, is_solid=True) for path in self.solids),
            *(part(outline=c, is_solid=False) for c in cells),
        ]


def find_figures(ink: canvas.Mask, paths: list[Path]) -> list[Figure]:
    contours, tree = cv2.findContours(ink, cv2.RETR_TREE, cv2.CHAIN_APPROX_SIMPLE)
    _, labels = cv2.connectedComponents(ink)
    figures: dict[int, Figure] = {}
    by_contour: list[Figure] = []
    is_hole: list[bool] = []
    for contour, parent in zip(contours, tree[0, :, 3] if contours else (), strict=True):
        is_hole.append(parent >= 0 and not is_hole[parent])
        outline = anticlockwise(canvas.smooth_outline(np.asarray(contour, np.int32)))
        if is_hole[-1]:
            by_contour.append(by_contour[parent])
            if signed_area(outline) > SMALLEST_HOLE:
                by_contour[parent].holes.append(outline)
            continue
        label = int(labels[contour[0, 0, 1], contour[0, 0, 0]])
        x, y, width, height = cv2.boundingRect(contour)
        container = by_contour[parent] if parent >= 0 else None
        figures[label] = Figure(
            outline=outline,
            owner=len(figures),
            ink=(labels[y : y + height, x : x + width] == label).view(np.uint8),
            corner=(x, y),
            container=container,
            depth=container.depth + 1 if container else 0,
        )
        by_contour.append(figures[label])
    for path in paths:
        if figure := figures.get(_label_under(path, labels)):
            path.owner = figure.owner
            figure.paths.append(path)
    found = list(figures.values())
    for figure in figures.values():
        for path in _nested_paths(figure):
            found.append(_peel(figure, path, owner=len(found)))
        _sharpen(figure)
    return found


def _nested_paths(figure: Figure) -> list[Path]:
    """Small closed figures that touch, from inside, the outline around them."""
    paths = figure.paths
    if not 1 < len(paths) < 6 or not all(p.is_closed and not p.stroke.erases for p in paths):
        return []
    rim = max(paths, key=lambda path: signed_area(path.outline))

    def is_nested(path: Path) -> bool:
        small = signed_area(path.outline) < 0.4 * signed_area(rim.outline)
        return small and share_inside(path.points, rim.outline) > 0.85

    return [] if rim.is_solid else [path for path in paths if path is not rim and is_nested(path)]


def _peel(figure: Figure, path: Path, owner: int) -> Figure:
    """Makes one of a figure's strokes a figure of its own."""
    figure.paths.remove(path)
    figure.holes = [p.outline for p in figure.paths if not p.is_solid]
    path.owner = owner
    return Figure(
        outline=path.outline,
        owner=owner,
        ink=canvas.ink_of((path.stroke,)),
        corner=(0, 0),
        holes=[] if path.is_solid else [path.outline],
        paths=[path],
        depth=figure.depth + 1,
        container=figure,
    )


def _label_under(path: Path, labels: cv2.typing.MatLike) -> int:
    pixels = canvas.to_pixels(path.points[:: max(len(path.points) // 6, 1)])
    # An erasing stroke has the figure beside it, not under it.
    beside = int(path.stroke.width * canvas.SCALE) + 2 if path.stroke.erases else 0
    for x, y in np.rint(pixels).astype(int).tolist():
        around = labels[max(y - beside, 0) : y + beside + 1, max(x - beside, 0) : x + beside + 1]
        if label := int(around.max(initial=0)):
            return label
    return 0


def _sharpen(figure: Figure) -> None:
    """Where one closed stroke bounds the figure, its path is a truer outline than the pixels."""
    closed = [path for path in figure.paths if path.is_closed and not path.stroke.erases]
    if closed:
        rim = max(closed, key=lambda path: signed_area(path.outline))
        painted = signed_area(rim.outline) + rim.length * rim.stroke.width / 2
        if abs(painted - signed_area(figure.outline)) < 0.3 * rim.length + 2:
            figure.outline = rim.outline
        # The canvas is too coarse to show the inside of a tiny outline drawn with a fine pen.
        if len(figure.paths) == 1 and not rim.is_solid and rim.stroke.width <= THINNEST:
            figure.outline, figure.holes = rim.outline, figure.holes or [rim.outline]
