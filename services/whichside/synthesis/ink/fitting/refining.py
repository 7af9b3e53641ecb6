"""Least squares for a whole chain at once, so that its pieces meet, and smoothly where asked."""

import math

import numpy as np

from whichside.common.arrays import Bools, Floats, Indices
from whichside.common.jit import kernel
from whichside.synthesis.ink.curves import Curve
from whichside.synthesis.ink.fitting.segmenting import misfit

ROUNDS = 4
BAND = 15
SMOOTHNESS = 300.0
CORNER_BLUR = 1.2
"""Ink is rounded this close to a corner, and says little about the sides."""


@kernel
def refine(
    curve: Curve, step: float, cuts: Indices, straight: Bools, smooth: Bools, closed: bool
) -> tuple[Curve, Floats, Floats]:
    """The vertices, the bends and the misfit of each piece. Moves `cuts` to suit the vertices.

    `smooth` tells for each vertex whether the heading carries on through it.
    """
    count = len(straight)
    vertices = np.empty(count + 1, np.complex128)
    bends, misfits = np.zeros(count), np.zeros(count)
    slots = np.empty(count + 1, np.int64)
    for index in range(count + 1):
        vertices[index] = curve[cuts[index]]
        # Taking vertices from both ends in turn keeps a closed chain's equations in a band.
        place = index % count if closed else index
        slots[index] = 3 * min(2 * place, 2 * (count - place - int(closed)) + 1)
    for piece in range(count):
        if not straight[piece]:
            middle = curve[(cuts[piece] + cuts[piece + 1]) // 2]
            bends[piece] = _turn(middle - vertices[piece], vertices[piece + 1] - middle)
    unknowns, slopes = np.zeros(8, np.int64), np.zeros(8)
    for attempt in range(ROUNDS + 1):
        system = np.zeros((3 * count + 3, BAND + 1))
        for piece in range(count):
            start, end = vertices[piece], vertices[piece + 1]
            length = abs(end - start) + 1e-6
            along = (end - start) * (1 / length)
            swing = complex(math.cos(bends[piece]), math.sin(bends[piece])) * (1 / length)
            _name_unknowns(unknowns, slots, piece)
            first, last, squares = cuts[piece], cuts[piece + 1], 0.0
            for index in range(first, last + 1):
                weight = step / 2 if index in (first, last) else step
                if (not smooth[piece] and (index - first) * step < CORNER_BLUR) or (
                    not smooth[piece + 1] and (last - index) * step < CORNER_BLUR
                ):
                    weight *= 0.3
                head, tail = swing * (curve[index] - start), (curve[index] - end).conjugate()
                product = head * tail
                error = product.imag
                squares += weight * error * error
                if attempt < ROUNDS:
                    tail, stretch = tail * swing, along * (error / length)
                    slopes[0], slopes[1] = stretch.real - tail.imag, stretch.imag - tail.real
                    slopes[2] = 0.0 if straight[piece] else product.real
                    slopes[3], slopes[4] = -stretch.real - head.imag, head.real - stretch.imag
                    _observe(system, unknowns, slopes, 5, error, weight)
            misfits[piece] = misfit(squares, (last - first) * step, straight[piece])
            # An arc can fit its points and then swing far beyond them.
            arc_length = length * abs((bends[piece] + 1e-9) / math.sin(bends[piece] + 1e-9))
            misfits[piece] += max(arc_length - 1.3 * (last - first) * step - 4, 0.0)
            before = (piece - 1) % count
            if smooth[piece] and (piece or closed):
                chord = vertices[before + 1] - vertices[before]
                jump = _turn(chord, end - start) - bends[before] - bends[piece]
                jump = (jump + math.pi) % math.tau - math.pi
                out, into = along * (1j / length), chord * (1j / (abs(chord) ** 2 + 1e-6))
                slopes[0], slopes[1] = -out.real - into.real, -out.imag - into.imag
                slopes[2], slopes[3], slopes[4] = straight[piece] - 1.0, out.real, out.imag
                slopes[5], slopes[6], slopes[7] = into.real, into.imag, straight[before] - 1.0
                for axis in range(3):
                    unknowns[5 + axis] = slots[before] + axis
                _observe(system, unknowns, slopes, 8, jump, SMOOTHNESS)
        if attempt == ROUNDS:
            break
        for index in range(count + 1 - int(closed)):
            # Nothing else stops an end or a smooth join from sliding along the curve.
            pull = 1.0 if not closed and index in (0, count) else 0.06
            drift, slot = vertices[index] - curve[cuts[index]], slots[index]
            system[slot, 0] += pull + 0.05
            system[slot + 1, 0] += pull + 0.05
            system[slot, BAND] -= pull * drift.real
            system[slot + 1, BAND] -= pull * drift.imag
        _solve(system)
        for index in range(count + 1):
            vertices[index] += complex(system[slots[index], BAND], system[slots[index] + 1, BAND])
        for piece in range(count):
            bends[piece] = min(max(bends[piece] + system[slots[piece] + 2, BAND], -3.0), 3.0)
        for index in range(1, count):
            for way in (-1, 1):
                while cuts[index - 1] < cuts[index] + way < cuts[index + 1] and abs(
                    curve[cuts[index] + way] - vertices[index]
                ) < abs(curve[cuts[index]] - vertices[index]):
                    cuts[index] += way
    return vertices, bends, misfits


@kernel
def _turn(before: complex, after: complex) -> float:
    ratio = after * before.conjugate()
    return math.atan2(ratio.imag, ratio.real)


@kernel
def _name_unknowns(unknowns: Indices, slots: Indices, piece: int) -> None:
    """A piece depends on the x and y of its start, its bend, and the x and y of its end."""
    for place in range(5):
        unknowns[place] = slots[piece + place // 3] + place % 3


@kernel
def _observe(
    system: Floats, unknowns: Indices, slopes: Floats, size: int, error: float, weight: float
) -> None:
    """Adds to the normal equations. A row holds its band from the diagonal, then its right side."""
    for first in range(size):
        row, slope = unknowns[first], slopes[first] * weight
        system[row, BAND] -= slope * error
        for second in range(size):
            if unknowns[second] >= row:
                system[row, unknowns[second] - row] += slope * slopes[second]


@kernel
def _solve(system: Floats) -> None:
    """Replaces the right sides by the solution."""
    size = len(system)
    for row in range(size):
        system[row, 0] += 1e-3
        for below in range(1, min(BAND, size - row)):
            factor = system[row, below] / system[row, 0]
            for column in range(below, BAND):
                system[row + below, column - below] -= factor * system[row, column]
            system[row + below, BAND] -= factor * system[row, BAND]
    for row in range(size - 1, -1, -1):
        for below in range(1, min(BAND, size - row)):
            system[row, BAND] -= system[row, below] * system[row + below, BAND]
        system[row, BAND] /= system[row, 0]
