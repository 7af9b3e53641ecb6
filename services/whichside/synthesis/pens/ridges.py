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
Candidate = tuple[float, float, float, float, float]
"""First end, last end, bulge, length and cost."""

ON_RIDGE = 0.4
WARM = 0.8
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
def _appraise(heat: Heat, places: Places, corners: Places) -> tuple[float, float]:
    """An arc's length, and what its cool stretches cost. It may not run through a corner."""
    cost = 0.0
    for place in places:
        cost += 12 * max(0.0, WARM - heat_at(heat, place)) ** 2 / WARM
        if cost > len(places) + 2:
            return 0.0, np.inf
    for corner in corners:
        for place in places[2:-2]:
            if (place.real - corner.real) ** 2 + (place.imag - corner.imag) ** 2 < 2.5**2:
                return 0.0, np.inf
    return 2.0 * len(places), cost


@kernel
def candidates(heat: Heat, ends: Places, corners: Places) -> list[Candidate]:
    """Lines and arcs that mostly follow a ridge."""
    found = [(0.0, 0.0, 0.0, 0.0, 0.0)][:0]
    for first in range(len(ends)):
        for last in range(first):
            start, end = ends[first], ends[last]
            chord = abs(end - start)
            middle, normal = (start + end) / 2, 1j * (end - start) / chord
            bulges = [0.0]
            limit = int(min(MOST_BULGE * chord, len(heat)))
            before, here = 1.0, 1.0
            for offset in range(-limit, limit):
                after = heat_at(heat, middle + normal * (offset + 1))
                if here > ON_RIDGE and before < here >= after and abs(offset) > 1:
                    bulges.append(offset + (after - before) / (2 * (2 * here - before - after)))
                before, here = here, after
            for bulge in bulges:
                length, cost = _appraise(heat, along(start, end, bulge), corners)
                if length:
                    found.append((float(first), float(last), bulge, length, cost))
    return found


@kernel
def closeness(places: Places, ends: Places, bulges: NDArray[np.float64]) -> Heat:
    """By arc and place: 1 within a pixel or so of the arc, falling to 0 two pixels further."""
    result = np.zeros((len(bulges), len(places)), np.float32)
    for arc in range(len(bulges)):
        start, end = ends[arc, 0], ends[arc, 1]
        half, bulge = abs(end - start) / 2, bulges[arc] + 1e-4
        level = (end - start).conjugate() / (2 * half)
        rise = (bulge**2 - half**2) / (2 * bulge)
        for index in range(len(places)):
            local = (places[index] - (start + end) / 2) * level
            x, y = abs(local.real), local.imag
            if ((x - half) * -rise - y * half) * bulge <= 0:
                apart = abs(math.sqrt(x * x + (y - rise) ** 2) - abs(bulge - rise))
            else:
                apart = math.sqrt((x - half) ** 2 + y * y)
            result[arc, index] = min(max((3.2 - apart) / 2, 0.0), 1.0)
    return result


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
