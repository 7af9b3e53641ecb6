"""Kernels on one polygon, given as its vertices anticlockwise."""

import math

import cv2
import numpy as np
from numpy.typing import NDArray

from whichside.common.arrays import Floats, Indices
from whichside.common.jit import kernel
from whichside.logo.geometry import Points


def hull_of(points: Points) -> Points:
    """Anticlockwise."""
    return points[hull_rows(points)]


def hull_rows(points: Points) -> Indices:
    return cv2.convexHull(points.astype(np.float32), returnPoints=False).ravel().astype(np.intp)


@kernel
def signed_area(polygon: Points) -> float:
    twice = 0.0
    for i in range(len(polygon)):
        twice += polygon[i - 1, 0] * polygon[i, 1] - polygon[i, 0] * polygon[i - 1, 1]
    return twice / 2


def anticlockwise(polygon: Points) -> Points:
    return np.ascontiguousarray(polygon if signed_area(polygon) >= 0 else polygon[::-1])


@kernel
def _edge(polygon: Points, i: int, j: int) -> float:
    dx, dy = polygon[j, 0] - polygon[i, 0], polygon[j, 1] - polygon[i, 1]
    return math.sqrt(dx * dx + dy * dy)


@kernel
def moments(polygon: Points) -> tuple[float, float, float, float, float, float, float]:
    """Area, perimeter, centre (x, y) and covariance (xx, xy, yy).

    The boundary has a little weight of its own, so that a line or a point has moments too.
    """
    area = perimeter = mass = sx = sy = sxx = sxy = syy = 0.0
    left, bottom = polygon[0, 0], polygon[0, 1]
    for i in range(len(polygon)):
        ax, ay = polygon[i - 1, 0] - left, polygon[i - 1, 1] - bottom
        bx, by = polygon[i, 0] - left, polygon[i, 1] - bottom
        wedge, length = (ax * by - bx * ay) / 2, _edge(polygon, i - 1, i)
        rim = 0.05 * length + 1e-9
        area += wedge
        perimeter += length
        mass += wedge + rim
        sx += (wedge / 3 + rim / 2) * (ax + bx)
        sy += (wedge / 3 + rim / 2) * (ay + by)
        second = wedge / 6 + rim / 3
        sxx += second * (ax * ax + ax * bx + bx * bx)
        syy += second * (ay * ay + ay * by + by * by)
        sxy += second * (ax * ay + bx * by + (ax * by + bx * ay) / 2)
    x, y = sx / mass, sy / mass
    xx, xy, yy = sxx / mass - x * x, sxy / mass - x * y, syy / mass - y * y
    return area, perimeter, x + left, y + bottom, xx, xy, yy


@kernel
def resample(polygon: Points, count: int) -> Points:
    """`count` points equally spaced around the polygon."""
    size = len(polygon)
    perimeter = 0.0
    for i in range(size):
        perimeter += _edge(polygon, i - 1, i)
    ring = np.empty((count, 2))
    i, behind, edge = 0, 0.0, _edge(polygon, 0, 1 % size)
    for k in range(count):
        wanted = perimeter * k / count
        while i < size - 1 and behind + edge < wanted:
            behind, i = behind + edge, i + 1
            edge = _edge(polygon, i, (i + 1) % size)
        j = i + 1 if i + 1 < size else 0
        share = (wanted - behind) / (edge + 1e-12)
        for axis in range(2):
            ring[k, axis] = polygon[i, axis] + share * (polygon[j, axis] - polygon[i, axis])
    return ring


@kernel
def contains(polygon: Points, x: float, y: float) -> bool:
    inside = False
    for i in range(len(polygon)):
        ax, ay, bx, by = polygon[i - 1, 0], polygon[i - 1, 1], polygon[i, 0], polygon[i, 1]
        if (ay > y) != (by > y) and x < ax + (y - ay) / (by - ay) * (bx - ax):
            inside = not inside
    return inside


@kernel
def _twice_triangle(polygon: Points, a: int, b: int, c: int) -> float:
    ux, uy = polygon[b, 0] - polygon[a, 0], polygon[b, 1] - polygon[a, 1]
    return float(ux * (polygon[c, 1] - polygon[a, 1]) - uy * (polygon[c, 0] - polygon[a, 0]))


@kernel
def corners_within(polygon: Points, tolerance: float) -> int:
    """Drops the least telling vertex until each one left stands out by more than `tolerance`."""
    kept = list(range(len(polygon)))
    while len(kept) > 2:
        least, weakest = np.inf, 0
        for k in range(len(kept)):
            before, after = kept[k - 1], kept[(k + 1) % len(kept)]
            twice = abs(_twice_triangle(polygon, before, after, kept[k]))
            if twice < least and twice < tolerance * _edge(polygon, before, after) + 1e-6:
                least, weakest = twice, k
        if least == np.inf:
            break
        kept.pop(weakest)
    return len(kept)


@kernel
def inscribed_areas(hull: Points) -> tuple[float, float]:
    """The areas of the largest triangle and the largest quadrangle in a convex polygon."""
    size, twice_round = len(hull), np.concatenate((hull, hull))
    apexes = np.zeros((size, size))
    for a in range(size):
        apex = a
        for c in range(a + 1, a + size):
            area = _twice_triangle(twice_round, a, apex, c)
            while apex + 1 < c:
                wider = _twice_triangle(twice_round, a, apex + 1, c)
                if wider < area:
                    break
                apex, area = apex + 1, wider
            apexes[a, c - size if c >= size else c] = area
    triangle = quadrangle = 0.0
    for a in range(size):
        for c in range(size):
            triangle = max(triangle, apexes[a, c])
            quadrangle = max(quadrangle, apexes[a, c] + apexes[c, a])
    return triangle / 2, quadrangle / 2


@kernel
def pockets(polygon: Points, on_hull: Indices, shallowest: float) -> Floats:
    """For each hull edge with a bay: its two vertices, the deepest behind it, and that one's depth.

    `on_hull` holds the hull's vertices in ascending order.
    """
    size = len(polygon)
    found = np.zeros((len(on_hull), 4))
    for k in range(len(on_hull)):
        first, last = on_hull[k - 1], on_hull[k]
        mouth = _edge(polygon, first, last) + 1e-9
        found[k, 0], found[k, 1], found[k, 2] = first, last, first
        for step in range(1, (last - first) % size):
            depth = _twice_triangle(polygon, first, last, (first + step) % size) / mouth
            if depth > found[k, 3]:
                found[k, 2], found[k, 3] = (first + step) % size, depth
    return found[found[:, 3] > shallowest]


@kernel
def neck(ring: Points) -> tuple[float, int, int]:
    """The tightest neck of an evenly spaced outline.

    Returns its width over that of the smaller bulge beside it, and the two points across it.
    """
    size = len(ring)
    inward = np.empty((size, 2))
    for i in range(size):
        span = _edge(ring, i - 1, (i + 1) % size) + 1e-9
        inward[i, 0] = (ring[i - 1, 1] - ring[(i + 1) % size, 1]) / span
        inward[i, 1] = (ring[(i + 1) % size, 0] - ring[i - 1, 0]) / span
    # The diameter of the largest disc inside that touches each point.
    room = np.zeros(size)
    for i in range(size):
        room[i] = 1e3
        for j in range(size):
            dx, dy = ring[j, 0] - ring[i, 0], ring[j, 1] - ring[i, 1]
            rise = dx * inward[i, 0] + dy * inward[i, 1]
            if rise > 1e-6 and 2 < (j - i) % size < size - 2:
                room[i] = min(room[i], (dx * dx + dy * dy) / rise)
        room[i] *= room[i] < 1e3
    bulges = np.zeros((size, size))
    for i in range(size):
        for step in range(1, size):
            j = (i + step) % size
            bulges[i, j] = max(bulges[i, j - 1], room[j - 1])
    tightest, first, second = 1.0, 0, 0
    for i in range(size):
        for j in range(i + 4, min(size, i + size - 3)):
            dx, dy = ring[j, 0] - ring[i, 0], ring[j, 1] - ring[i, 1]
            width = math.sqrt(dx * dx + dy * dy)
            ratio = width / (min(bulges[i, j], bulges[j, i]) + 1e-9)
            leaves = dx * inward[i, 0] + dy * inward[i, 1] > 0.5 * width
            arrives = dx * inward[j, 0] + dy * inward[j, 1] < -0.5 * width
            if ratio < tightest and leaves and arrives:
                tightest, first, second = ratio, i, j
    return tightest, first, second


def lobes(ring: Points, first: int, second: int) -> tuple[Points, Points]:
    """The outline on each side of the `neck` between these two points."""
    return ring[first : second + 1], np.vstack((ring[second:], ring[: first + 1]))


@kernel
def radial_terms(polygon: Points, centre: complex) -> NDArray[np.complex128]:
    """Fourier terms 1 to 15 of how far the inside extends in each direction, over the mean."""
    ring = resample(polygon, 160)
    terms = np.zeros(16, np.complex128)
    for i in range(len(ring)):
        before = complex(ring[i - 1, 0], ring[i - 1, 1]) - centre
        after = complex(ring[i, 0], ring[i, 1]) - centre
        middle = (before + after) / 2
        reach = math.sqrt(middle.real**2 + middle.imag**2) + 1e-9
        term = complex((after * before.conjugate()).imag / reach)
        turn = complex(middle.real / reach, -middle.imag / reach)
        for order in range(16):
            terms[order] += term
            term *= turn
    for order in range(15, 0, -1):
        terms[order] /= terms[0].real + 1e-3
    return terms[1:]


@kernel
def share_inside(points: Points, polygon: Points) -> float:
    inside = 0
    for k in range(len(points)):
        inside += contains(polygon, points[k, 0], points[k, 1])
    return inside / len(points)
