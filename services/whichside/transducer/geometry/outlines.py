"""Many polygons end to end in one array, so that a measure of them all is one call of a kernel."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from whichside.common.arrays import Floats, Indices
from whichside.common.jit import kernel
from whichside.logo.geometry import Points
from whichside.rules.facts import starts_of
from whichside.transducer.geometry import polygons


class Outlines(NamedTuple):
    points: Points
    starts: Indices

    @classmethod
    def of(cls, outlines: Sequence[Points]) -> "Outlines":
        points = np.concatenate([np.zeros((0, 2)), *outlines])
        return cls(points, starts_of(np.array(list(map(len, outlines)), np.intp)))

    def apart(self) -> list[Points]:
        return [self.points[start:stop] for start, stop in pairwise(self.starts.tolist())]

    def on_hulls(self) -> tuple[Indices, Indices]:
        """The rows of each hull's vertices, anticlockwise, and where each hull's rows start."""
        hulls = list(map(polygons.hull_rows, self.apart()))
        counts = np.array(list(map(len, hulls)), np.intp)
        own = np.concatenate(hulls) if hulls else counts
        return own + self.starts[:-1].repeat(counts), starts_of(counts)


@kernel
def moments(points: Points, starts: Indices) -> Floats:
    found = np.empty((7, len(starts) - 1))
    for row in range(len(starts) - 1):
        for place, moment in enumerate(polygons.moments(points[starts[row] : starts[row + 1]])):
            found[place, row] = moment
    return found


@kernel
def rings(points: Points, starts: Indices, count: int) -> Floats:
    found = np.empty((len(starts) - 1, count, 2))
    for row in range(len(found)):
        found[row] = polygons.resample(points[starts[row] : starts[row + 1]], count)
    return found


@kernel
def reaches(points: Points, starts: Indices, axes: Floats) -> Floats:
    """How far each extends along each column of `axes`."""
    found = np.full((len(starts) - 1, axes.shape[1]), -np.inf)
    for row in range(len(found)):
        for point in range(starts[row], starts[row + 1]):
            x, y = points[point, 0], points[point, 1]
            for axis in range(axes.shape[1]):
                found[row, axis] = max(found[row, axis], x * axes[0, axis] + y * axes[1, axis])
    return found


@kernel
def _thinned(polygon: Points, most: int) -> Points:
    """For kernels whose work grows with the square of the vertices."""
    return polygon[:: len(polygon) // most + 1].copy()


@kernel
def inscribed_areas(points: Points, starts: Indices) -> Floats:
    found = np.empty((2, len(starts) - 1))
    for row in range(len(starts) - 1):
        hull = _thinned(points[starts[row] : starts[row + 1]], 160)
        found[0, row], found[1, row] = polygons.inscribed_areas(hull)
    return found


@kernel
def corners_within(points: Points, starts: Indices, tolerances: Floats) -> Floats:
    found = np.empty(len(tolerances))
    for row in range(len(found)):
        outline = _thinned(points[starts[row] : starts[row + 1]], 80)
        found[row] = polygons.corners_within(outline, tolerances[row])
    return found


@kernel
def radial_terms(
    points: Points, starts: Indices, centres: NDArray[np.complex128]
) -> NDArray[np.complex128]:
    found = np.empty((len(centres), 15), np.complex128)
    for row in range(len(found)):
        found[row] = polygons.radial_terms(points[starts[row] : starts[row + 1]], centres[row])
    return found
