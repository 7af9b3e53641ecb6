"""A figure is ink that hangs together. A scene is a list of them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Literal

import cv2
import numpy as np
from numpy.typing import NDArray

from whichside.common.colours import BLACK, Colour
from whichside.common.jit import kernel
from whichside.logo.drawing import PANEL_UNITS, Drawing, Stroke, recoloured
from whichside.logo.geometry import is_closed, points, transform

Kind = Literal["outline", "solid", "open", "compound", "dot"]
Path = NDArray[np.complex128]

POINT_SPACING = 2.0
FINE_CELLS = 2
LARGEST_DOT = 1.6


@dataclass(frozen=True, eq=False)
class Figure:
    strokes: Drawing
    paths: tuple[Path, ...]
    """Points along each stroke."""
    centre: complex
    size: float
    """From the centre to the farthest point."""

    @classmethod
    def of(cls, strokes: Drawing, spacing: float = POINT_SPACING) -> "Figure":
        paths = tuple(points(stroke, spacing).view(np.complex128)[:, 0] for stroke in strokes)
        ink = np.concatenate(paths)
        x, y = ink.real, ink.imag
        centre = complex(x.min() + x.max(), y.min() + y.max()) / 2
        return cls(strokes, paths, centre, float(np.abs(ink - centre).max()))

    @property
    def ink(self) -> Path:
        return np.concatenate(self.paths)

    @property
    def kind(self) -> Kind:
        if self.size < LARGEST_DOT:
            return "dot"
        if len(self.strokes) > 1:
            return "compound"
        if self.strokes[0].filled:
            return "solid"
        return "outline" if is_closed(self.strokes[0]) else "open"

    @property
    def thickness(self) -> float:
        """How wide its widest line is, marks included."""
        return max(s.width + max(part.pen.size for part in s.segments) for s in self.strokes)

    def at(self, centre: complex) -> "Figure":
        shift = centre - self.centre
        strokes = transform(self.strokes, shift=(shift.real, shift.imag))
        return Figure(strokes, tuple(path + shift for path in self.paths), centre, self.size)

    def posed(self, scale: float = 1.0, rotation: float = 0.0, mirror: bool = False) -> "Figure":
        """Scaled, turned and mirrored where it stands."""
        strokes = transform(self.strokes, scale=scale, rotation=rotation, mirror=mirror)
        return Figure.of(strokes).at(self.centre)

    def in_ink(self, ink: Colour) -> "Figure":
        return replace(self, strokes=recoloured(self.strokes, ink))

    def sized(self, size: float) -> "Figure":
        return self.posed(size / self.size) if self.kind != "dot" else self

    def encloses(self, other: "Figure") -> bool:
        could_hold = self.size > max(other.size, abs(other.centre - self.centre))
        return could_hold and any(
            _is_area(stroke) and _surrounds(path, other.paths[0][0])
            for stroke, path in zip(self.strokes, self.paths, strict=True)
        )

    def areas(self) -> list[Path]:
        return [path for s, path in zip(self.strokes, self.paths, strict=True) if _is_area(s)]


Scene = list[Figure]


def _is_area(stroke: Stroke) -> bool:
    return stroke.filled or is_closed(stroke)


def _surrounds(path: Path, point: complex) -> bool:
    contour = path.astype(np.complex64).view(np.float32).reshape(-1, 2)
    return cv2.pointPolygonTest(contour, (point.real, point.imag), False) > 0


def drawing_of(scene: Iterable[Figure]) -> Drawing:
    return tuple(stroke for figure in scene for stroke in figure.strokes)


def figures_of(drawing: Drawing) -> Scene:
    """Strokes of one ink that touch are one figure, and so is a solid with its holes."""
    parts = [Figure.of((stroke,)) for stroke in drawing]
    paths = [cells_of(part.paths[0], FINE_CELLS) for part in parts]
    side = FINE_CELLS * int(PANEL_UNITS) + 1
    canvas = np.zeros((side, side), np.uint8)
    for stroke, path in zip(drawing, paths, strict=True):
        cv2.polylines(canvas, [path], False, 1, 2)
        if stroke.filled:
            cv2.fillPoly(canvas, [path], 1)
    labels = cv2.connectedComponents(canvas)[1]
    groups: dict[tuple[int, Colour], list[Figure]] = {}
    ink = BLACK
    for stroke, part, path in zip(drawing, parts, paths, strict=True):
        ink = ink if stroke.erases else stroke.colour
        groups.setdefault((int(labels[path[0, 1], path[0, 0]]), ink), []).append(part)
    return [Figure.of(drawing_of(group)) if group[1:] else group[0] for group in groups.values()]


def cells_of(path: Path, per_unit: int = 1) -> NDArray[np.int32]:
    """The column and row of each point, on a grid that covers the panel. Strays go to its rim."""
    return _cells(path.ravel().view(np.float64), per_unit).reshape(*path.shape, 2)


@kernel
def _cells(places: NDArray[np.float64], per_unit: int) -> NDArray[np.int32]:
    cells = np.empty(len(places), np.int32)
    for at in range(len(places)):
        cells[at] = min(max(places[at] + PANEL_UNITS / 2, 0), PANEL_UNITS) * per_unit + 0.5
    return cells


def host_of(figure: Figure, scene: Sequence[Figure]) -> Figure | None:
    """The smallest figure around this one."""
    hosts = (other for other in scene if other.encloses(figure))
    return min(hosts, key=lambda host: host.size, default=None)
