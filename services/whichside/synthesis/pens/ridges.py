"""Kernels that lay lines and arcs along the ridges of a heat map.

Places are complex numbers, column + row * j. An arc is given by its ends and its bulge: how far its
middle lies from the middle of its chord.
"""

import cmath
import math

import numpy as np
from numpy.typing import NDArray

from whichside.common.jit import kernel

Heat = NDArray[np.float32]
Places = NDArray[np.complex128]

ON_RIDGE = 0.5
MOST_BULGE = 4.0
"""In chords: about 330 degrees of a circle."""


@kernel
def heat_at(heat: Heat, place: complex) -> float:
    column, row = int(place.real), int(place.imag)
    if not (0 < row < heat.shape[0] - 1 and 0 < column < heat.shape[1] - 1):
        return 0.0
    right, down = place.real - column, place.imag - row
    above = heat[row, column] * (1 - right) + heat[row, column + 1] * right
    below = heat[row + 1, column] * (1 - right) + heat[row + 1, column + 1] * right
    return float(above * (1 - down) + below * down)


@kernel
def along(start: complex, end: complex, bulge: float) -> Places:
    """Places about two pixels apart: the middles of equal pieces of the arc."""
    chord = end - start
    half = 2 * math.atan(2 * bulge / (abs(chord) + 1e-9)) + 1e-7
    count = max(2, int(abs(chord) * half / math.sin(half) / 2))
    places = np.empty(count, np.complex128)
    arm = 0.5j * chord * cmath.exp(1j * half) / math.sin(half)
    centre, step = start - arm, cmath.exp(-1j * half / count)
    arm *= step
    for index in range(count):
        places[index] = centre + arm
        arm *= step * step
    return places


@kernel
def mean_heat(heat: Heat, start: complex, end: complex, bulge: float) -> float:
    places = along(start, end, bulge)
    total = 0.0
    for place in places:
        total += heat_at(heat, place)
    return total / len(places)


@kernel
def candidates(heat: Heat, ends: Places, reach: float) -> list[tuple[int, int, float, float]]:
    """Lines and arcs that mostly follow a ridge: (first end, last end, bulge, mean heat)."""
    found = [(0, 0, 0.0, 0.0)][:0]
    for first in range(len(ends)):
        for last in range(first):
            start, end = ends[first], ends[last]
            chord = abs(end - start)
            if not 3 < chord < reach:
                continue
            straight = mean_heat(heat, start, end, 0.0)
            if straight > ON_RIDGE:
                found.append((first, last, 0.0, straight))
            middle, normal = (start + end) / 2, 1j * (end - start) / chord
            limit = int(min(MOST_BULGE * chord, len(heat)))
            before, here = 1.0, 1.0
            for offset in range(-limit, limit):
                after = heat_at(heat, middle + normal * (offset + 1))
                if here > ON_RIDGE and before < here >= after and abs(offset) > 1:
                    bulge = offset + (after - before) / (2 * (2 * here - before - after))
                    bent = mean_heat(heat, start, end, bulge)
                    if bent > ON_RIDGE:
                        found.append((first, last, bulge, bent))
                before, here = here, after
    return found


@kernel
def settle(
    line: Heat, corner: Heat, ends: Places, links: NDArray[np.intp], bulges: NDArray[np.float64]
) -> None:
    """Moves ends and bulges, in place, up the heat. Lines stay straight."""
    pull = 8.0
    lengths = np.empty(len(links))
    for link in range(len(links)):
        lengths[link] = len(along(ends[links[link, 0]], ends[links[link, 1]], bulges[link]))
    for step in (1.0, 0.7, 0.5, 0.3, 0.2):
        for link in range(len(links)):
            start, end, bulge = ends[links[link, 0]], ends[links[link, 1]], bulges[link]
            best = -1.0
            for change in (0.0, step, -step):
                score = mean_heat(line, start, end, bulge + change) if bulge else -1.0
                if score > best:
                    best, bulges[link] = score, bulge + change
        for index in range(len(ends)):
            origin = chosen = ends[index]
            best = -1.0
            for move in (0j, 1 + 0j, -1 + 0j, 1j, -1j, 1 + 1j, 1 - 1j, -1 + 1j, -1 - 1j):
                ends[index] = origin + step * move
                score = pull * heat_at(corner, ends[index])
                for link in range(len(links)):
                    first, last = links[link, 0], links[link, 1]
                    if index in (first, last):
                        fit = mean_heat(line, ends[first], ends[last], bulges[link])
                        score += lengths[link] * fit
                if score > best:
                    best, chosen = score, ends[index]
            ends[index] = chosen
