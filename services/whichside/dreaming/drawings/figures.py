"""A figure is ink that hangs together. A scene is a list of them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

import cv2
import numpy as np
from numpy.typing import NDArray

from whichside.logo.drawing import Drawing, Stroke
from whichside.logo.geometry import is_closed, points, transform

Kind = Literal["outline", "solid", "open", "compound", "dot"]
Path = NDArray[np.complex128]

POINT_SPACING = 2.0
TOUCHING_GAP = 1.6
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

    def sized(self, size: float) -> "Figure":
        return self.posed(size / self.size) if self.kind != "dot" else self

    def encloses(self, other: "Figure") -> bool:
        return other.size < self.size > abs(other.centre - self.centre) and any(
            _is_area(stroke) and _surrounds(path, other.paths[0][0])
            for stroke, path in zip(self.strokes, self.paths, strict=True)
        )

    def areas(self) -> list[Path]:
        return [path for s, path in zip(self.strokes, self.paths, strict=True) if _is_area(s)]


def _is_area(stroke: Stroke) -> bool:
    return stroke.filled or is_closed(stroke)


def _surrounds(path: Path, point: complex) -> bool:
    contour = path.astype(np.complex64).view(np.float32).reshape(-1, 2)
    return cv2.pointPolygonTest(contour, (point.real, point.imag), False) > 0


def drawing_of(scene: Iterable[Figure]) -> Drawing:
    return tuple(stroke for figure in scene for stroke in figure.strokes)


def figures_of(drawing: Drawing) -> list[Figure]:
    """Strokes that touch are one figure, and so is a solid with whatever is painted on it."""
    parts = [Figure.of((stroke,)) for stroke in drawing]
    groups: list[list[int]] = []
    for index, part in enumerate(parts):
        met = [group for group in groups if any(_joined(parts[at], part) for at in group)]
        groups = [group for group in groups if group not in met]
        groups.append(sorted([index, *(at for group in met for at in group)]))
    return [Figure.of(drawing_of(parts[at] for at in group)) for group in groups]


def _joined(first: Figure, second: Figure) -> bool:
    if abs(first.centre - second.centre) > first.size + second.size + TOUCHING_GAP:
        return False
    gap = np.abs(first.paths[0][:, None] - second.paths[0]).min()
    return bool(gap < TOUCHING_GAP) or (first.strokes[0].filled and first.encloses(second))


def host_of(figure: Figure, scene: Sequence[Figure]) -> Figure | None:
    """The smallest figure around this one."""
    hosts = (other for other in scene if other.encloses(figure))
    return min(hosts, key=lambda host: host.size, default=None)
