"""Kernels on sets of points."""

import math

import numpy as np
from numpy.typing import NDArray

from whichside.common.arrays import Floats, Indices
from whichside.common.jit import kernel
from whichside.logo.geometry import Points
from whichside.transducer.geometry.polygons import contains


@kernel
def gaps(rings: Floats, firsts: Indices, seconds: Indices) -> Floats:
    """The least distance between the points of each pair of rings."""
    found = np.empty(len(firsts))
    for pair in range(len(firsts)):
        a, b = rings[firsts[pair]], rings[seconds[pair]]
        least = np.inf
        # Rings that are far apart need only a coarse look.
        for stride in (4, 1):
            for i in range(0, len(a), stride):
                for j in range(0, len(b), stride):
                    least = min(least, (a[i, 0] - b[j, 0]) ** 2 + (a[i, 1] - b[j, 1]) ** 2)
            if least > 12**2 or least == 0:
                break
        found[pair] = math.sqrt(least)
    return found


@kernel
def corridors(centres: Points, rings: Floats, rows: Indices) -> Floats:
    """Each row has two centres and a range of rings: how near another comes to the line between."""
    found = np.full(len(rows), np.inf)
    for pair in range(len(rows)):
        a, b = centres[rows[pair, 0]], centres[rows[pair, 1]]
        ux, uy = b[0] - a[0], b[1] - a[1]
        for other in range(rows[pair, 2], rows[pair, 3]):
            for k in range(rings.shape[1] * (other != rows[pair, 0] and other != rows[pair, 1])):
                dx, dy = rings[other, k, 0] - a[0], rings[other, k, 1] - a[1]
                share = min(max((dx * ux + dy * uy) / (ux * ux + uy * uy + 1e-9), 0.0), 1.0)
                found[pair] = min(found[pair], (dx - share * ux) ** 2 + (dy - share * uy) ** 2)
    return np.asarray(np.sqrt(found))


@kernel
def spanning_tree(distances: Floats) -> Indices:
    """Each point's parent in a minimum spanning tree. The first point is its own parent."""
    size = len(distances)
    parents = np.zeros(size, np.intp)
    joined = np.zeros(size, np.bool_)
    newest = 0
    for _ in range(size):
        joined[newest] = True
        nearest = -1
        for point in range(size):
            if not joined[point]:
                if distances[point, newest] < distances[point, parents[point]]:
                    parents[point] = newest
                reach = distances[point, parents[point]]
                if nearest < 0 or reach < distances[nearest, parents[nearest]]:
                    nearest = point
        newest = nearest
    return parents


def distances_within(points: Points) -> Floats:
    places = points[:, 0] + 1j * points[:, 1]
    return np.asarray(np.abs(places[:, None] - places))


@kernel
def widest_views(centres: Points, rings: Floats) -> Floats:
    """From each centre, the widest angle in which none of the other rings is seen."""
    sectors = 120
    found = np.empty(len(centres))
    for viewer in range(len(centres)):
        blocked = np.zeros(sectors, np.bool_)
        for other in range(len(rings)):
            for k in range(rings.shape[1] * (other != viewer)):
                dx = rings[other, k, 0] - centres[viewer, 0]
                dy = rings[other, k, 1] - centres[viewer, 1]
                blocked[int((math.atan2(dy, dx) / (2 * math.pi) + 1) * sectors) % sectors] = True
        widest = run = 0
        for sector in range(2 * sectors):
            run = 0 if blocked[sector % sectors] else run + 1
            widest = max(widest, run)
        found[viewer] = min(widest, sectors) * 360 / sectors
    return found


@kernel
def misfit(
    points: Points, centre: Floats, angle: float, mirror: bool, field: NDArray[np.float32]
) -> float:
    """How far points fall from the ink once turned, or mirrored in an axis, about a centre.

    All is in pixels, and `field` holds each pixel's distance from the ink.
    """
    turn = math.radians(2 * angle if mirror else angle)
    cos, sin, flip = math.cos(turn), math.sin(turn), -1.0 if mirror else 1.0
    last = len(field) - 1
    total = 0.0
    for k in range(len(points)):
        dx, dy = points[k, 0] - centre[0], flip * (points[k, 1] - centre[1])
        column = min(max(int(centre[0] + cos * dx - sin * dy + 0.5), 0), last)
        row = min(max(int(centre[1] + sin * dx + cos * dy + 0.5), 0), last)
        total += field[row, column] ** 2
    return math.sqrt(total / len(points))


@kernel
def mirror_misfits(points: Points, centre: Floats, field: NDArray[np.float32]) -> Floats:
    """The misfit in each of 60 axes: the first is horizontal, and the 31st vertical."""
    found = np.empty(60)
    for step in range(60):
        found[step] = misfit(points, centre, 3.0 * step, True, field)
    return found


@kernel
def shares_inside(rings: Floats, boxes: Floats, firsts: Indices, seconds: Indices) -> Floats:
    """How much of each first ring is inside the second, or within a line's width or two of it."""
    found = np.zeros(len(firsts))
    for pair in range(len(firsts)):
        one, other, ring = boxes[firsts[pair]], boxes[seconds[pair]], rings[seconds[pair]]
        if one[0] > other[2] or other[0] > one[2] or one[1] > other[3] or other[1] > one[3]:
            continue
        x, y = (other[0] + other[2]) / 2, (other[1] + other[3]) / 2
        shrunk = 1 - min(6 / (other[2] - other[0] + other[3] - other[1] + 1e-9), 0.12)
        for point in rings[firsts[pair]]:
            found[pair] += contains(ring, point[0], point[1]) or contains(
                ring, x + (point[0] - x) * shrunk, y + (point[1] - y) * shrunk
            )
    found /= rings.shape[1]
    return found
