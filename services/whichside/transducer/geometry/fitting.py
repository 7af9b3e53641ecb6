"""The circle, ellipse or polygon that a shaky outline was meant to be."""

import math

import numpy as np

from whichside.common.arrays import Floats, Indices
from whichside.common.jit import kernel
from whichside.logo.geometry import Points
from whichside.transducer.geometry.polygons import moments, resample

MOST_SIDES = 16
SIDE_PRICE = 0.45
"""A further side must take this much off the logarithm of the squared error."""
PRICE_STEP = 0.15
"""A noticeable difference in that logarithm."""
SHAKE, SHAKE_BY_RADIUS = 0.1, 0.016
"""Errors smaller than this, in panel units and as a share of the radius, mean nothing."""
ELBOW, UNLIKE_OVAL = 1.7, 2.2
"""One side fewer, and an ellipse, fit a true polygon at least so many times worse."""
MOST_SHAKES = 1.6


@kernel
def distances_to(points: Points, others: Points) -> Floats:
    """From each point to the nearest of the others."""
    found = np.empty(len(points))
    for i in range(len(points)):
        least = np.inf
        for j in range(len(others)):
            dx, dy = points[i, 0] - others[j, 0], points[i, 1] - others[j, 1]
            least = min(least, dx * dx + dy * dy)
        found[i] = math.sqrt(least)
    return found


@kernel
def circle_through(points: Points) -> tuple[complex, float]:
    """The centre and radius that fit best."""
    middle = complex(points[:, 0].mean(), points[:, 1].mean())
    xx = yy = 1e-9
    xy = xz = yz = 0.0
    for point in range(len(points)):
        x, y = points[point, 0] - middle.real, points[point, 1] - middle.imag
        xx, xy, yy = xx + x * x, xy + x * y, yy + y * y
        xz, yz = xz + x * (x * x + y * y), yz + y * (x * x + y * y)
    offset = complex(xz * yy - yz * xy, yz * xx - xz * xy) / (2 * max(xx * yy - xy * xy, 1e-18))
    return middle + offset, math.sqrt(abs(offset) ** 2 + (xx + yy) / len(points))


def circle_outline(centre: complex, radius: float, count: int = 48) -> Points:
    return as_points(centre + radius * np.exp(2j * np.pi * np.arange(count) / count))


def as_points(places: np.typing.ArrayLike) -> Points:
    """From complex numbers."""
    return np.array(places, complex, ndmin=1).view(np.float64).reshape(-1, 2)


@kernel
def oval_error(outline: Points) -> float:
    """How far it strays from the ellipse with its moments: a root mean square."""
    _, _, x, y, xx, xy, yy = moments(outline)
    ring, spread = resample(outline, 48), xx * yy - xy * xy + 1e-9
    dx, dy = ring[:, 0] - x, ring[:, 1] - y
    radii = np.sqrt(np.abs(yy * dx * dx - 2 * xy * dx * dy + xx * dy * dy) / abs(spread))
    return float(radii.std() / (radii.mean() + 1e-9) * 2 * abs(spread) ** 0.25)


@kernel
def _line_errors(ring: Points) -> Floats:
    """For each run of points round the ring, their squared distances from their best line."""
    size = len(ring)
    errors = np.zeros((size + 1, size + 1))
    for first in range(size):
        sx = sy = sxx = sxy = syy = 0.0
        for last in range(first, size):
            x, y, count = ring[last, 0], ring[last, 1], last - first + 1
            sx, sy, sxx, sxy, syy = sx + x, sy + y, sxx + x * x, sxy + x * y, syy + y * y
            xx, xy, yy = sxx - sx * sx / count, sxy - sx * sy / count, syy - sy * sy / count
            errors[last + 1, first] = (xx + yy - math.sqrt((xx - yy) ** 2 + 4 * xy * xy)) / 2
    return errors


@kernel
def _best_cuts(ring: Points, most: int) -> tuple[Floats, Indices]:
    """For each number of sides: the least error, and where the side before each point starts."""
    size, errors = len(ring), _line_errors(ring)
    totals = np.full((most + 1, size + 1), np.inf)
    starts = np.zeros((most + 1, size + 1), np.intp)
    totals[0, 0] = 0
    for sides in range(1, most + 1):
        for end in range(2, size + 1):
            least, start = np.inf, 0
            for first in range(2 * sides - 2, end - 1):
                total = totals[sides - 1, first] + errors[end, first]
                if total < least:
                    least, start = total, first
            totals[sides, end], starts[sides, end] = least, start
    return np.sqrt(np.abs(totals[:, size]) / size), starts


@kernel
def _best_polygon(outline: Points, roughness: float) -> tuple[Points, Indices, Floats]:
    """Points round it, where its sides start (nowhere if it is curved), and each count's price."""
    _, perimeter, x, y, _, _, _ = moments(outline)
    size = int(min(max(perimeter, 32), 80))
    ring = resample(outline, size)
    reaches = np.hypot(ring[:, 0] - x, ring[:, 1] - y)
    # The farthest point of a polygon is a corner, so the ring can be cut open there.
    ring = ring[(np.arange(size) + reaches.argmax()) % size]
    errors, starts = _best_cuts(ring, min(MOST_SIDES, size // 5))
    shake = SHAKE + SHAKE_BY_RADIUS * reaches.mean() + roughness
    prices = np.log(errors**2 + shake**2) + SIDE_PRICE * np.arange(len(errors))
    sides = 3 + prices[3:].argmin()
    error = errors[sides]
    is_plain = errors[sides - 1] > ELBOW * error and oval_error(outline) > UNLIKE_OVAL * error
    if error > MOST_SHAKES * shake or not is_plain:
        return ring, starts[0, :0].copy(), prices
    cuts = np.full(sides + 1, size)
    for side in range(sides, 0, -1):
        cuts[side - 1] = starts[side, cuts[side]]
    return ring, cuts, prices


@kernel
def polygon_corners(outline: Points, roughness: float) -> Points:
    """The corners of the polygon that it was meant to be, or none if it is curved.

    `roughness` is how far the outline is known to stray, besides the shake of a hand.
    """
    ring, cuts, _ = _best_polygon(outline, roughness)
    return _sharp_corners(ring, cuts) if len(cuts) else ring[:0]


@kernel
def count_sides(outline: Points) -> tuple[int, float, float]:
    """0 if it is curved. Then the steps by which one more, and one fewer, fit it worse."""
    _, cuts, prices = _best_polygon(outline, 0.0)
    sides = max(len(cuts) - 1, 0)
    worse = (np.append(prices, np.inf) - prices[sides]) / PRICE_STEP
    return sides, worse[sides + 1] if sides else np.inf, worse[sides - 1] if sides > 3 else np.inf


@kernel
def _sharp_corners(ring: Points, cuts: Indices) -> Points:
    """Where the middles of the sides aim, since the corners themselves may be blunt."""
    places, trims = ring[:, 0] + 1j * ring[:, 1], (cuts[1:] - cuts[:-1]) // 5
    starts, ends = places[cuts[:-1] + trims], places[cuts[1:] - 1 - trims]
    corners = np.empty((len(starts), 2))
    for side in range(len(starts)):
        way, other = ends[side - 1] - starts[side - 1], ends[side] - starts[side]
        ahead = ((starts[side] - ends[side - 1]).conjugate() * other).imag
        share = ahead / ((way.conjugate() * other).imag + 1e-12)
        corner = ends[side - 1] + share * way if 0 < share < 1.5 else places[cuts[side]]
        corners[side, 0], corners[side, 1] = corner.real, corner.imag
    return corners


def straightened(outline: Points, roughness: float) -> Points:
    """The polygon that it was meant to be, if any. Otherwise itself."""
    corners = polygon_corners(outline, roughness)
    return corners if len(corners) else outline


def crossing_of(first: complex, way: complex, second: complex, other: complex) -> complex | None:
    """Where two rays meet, each given by its start and its direction."""
    across = (way.conjugate() * other).imag
    if abs(across) < 1e-9:
        return None
    ahead = [((second - first).conjugate() * each).imag / across for each in (other, way)]
    return first + ahead[0] * way if min(ahead) > 0 else None
