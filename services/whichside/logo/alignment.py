"""Kernels that lay one set of sampled paths over another.

A sample is a row of x, y, a half step along the path in x and y, and a pen number. A placement is
two complex numbers: it takes z to turn * z + shift.
"""

import numpy as np
from numpy.typing import NDArray

from whichside.common.jit import kernel

Samples = NDArray[np.float64]
Columns = NDArray[np.float32]
Placements = NDArray[np.complex128]

FAR = 0.5
"""Misses are measured in radii of the placed shape, and none counts for more than this."""
SCREENING_POINTS = 16
REFINED = 3
ROUNDS = 7


@kernel
def _columns(samples: Samples) -> Columns:
    """Rows of x, y and pens, and one to work in. A loop along them runs on vectors."""
    columns = np.empty((4, len(samples)), np.float32)
    for index in range(len(samples)):
        for row, column in enumerate((0, 1, 4)):
            columns[row, index] = samples[index, column]
    return columns


@kernel
def _nearest(
    samples: Samples, columns: Columns, place: complex, pen: float, penalty: float
) -> tuple[complex, float]:
    """The closest point on the paths, and its squared distance plus `penalty` for another pen."""
    x, y, own = np.float32(place.real), np.float32(place.imag), np.float32(pen)
    for index in range(len(samples)):
        dx, dy = x - columns[0, index], y - columns[1, index]
        extra = np.float32(penalty if columns[2, index] != own else 0)
        columns[3, index] = dx * dx + dy * dy + extra
    # Positive floats sort as their bits do, so one minimum of integers finds the index too.
    costs, least = columns.view(np.int32), np.iinfo(np.int64).max
    for index in range(len(samples)):
        least = min(least, np.int64(costs[3, index]) << 32 | index)  # type: ignore[assignment]
    best = least & 0xFFFFFFFF
    middle = complex(samples[best, 0], samples[best, 1])
    step = complex(samples[best, 2], samples[best, 3])
    along = ((place - middle) * step.conjugate()).real / (step.real**2 + step.imag**2 + 1e-12)
    foot = middle + step * min(max(along, -1.0), 1.0)
    miss = place - foot
    return foot, miss.real**2 + miss.imag**2 + penalty * (samples[best, 4] != pen)


@kernel
def compare(
    shape: Samples, target: Samples, turn: complex, shift: complex, pen_miss: float, mutual: bool
) -> tuple[float, complex, complex]:
    """The mean squared miss of a shape of radius 1, and a placement that should miss less."""
    size, own, theirs = abs(turn) + 1e-9, _columns(shape), _columns(target)
    error, total, products = 0.0, 0.0, 0j
    sources, goals, spread = 0j, 0j, 0.0
    for index in range(len(shape) + mutual * len(target)):
        if index < len(shape):
            row, share = shape[index], 1 / len(shape)
            source = complex(row[0], row[1])
            goal, miss = _nearest(
                target, theirs, turn * source + shift, row[4], (pen_miss * size) ** 2
            )
            miss /= size**2
        else:
            row, share = target[index - len(shape)], 1 / len(target)
            goal = complex(row[0], row[1])
            source, miss = _nearest(shape, own, (goal - shift) / (turn + 1e-9), row[4], pen_miss**2)
        error += share * min(miss, FAR**2)
        weight = share / (0.02 + miss)
        total += weight
        sources += weight * source
        goals += weight * goal
        products += weight * goal * source.conjugate()
        spread += weight * (source.real**2 + source.imag**2)
    turn = (products - goals * sources.conjugate() / total) / (
        spread - abs(sources) ** 2 / total + 1e-9
    )
    return error / (1 + mutual), turn, (goals - turn * sources) / total


@kernel
def align(
    shape: Samples, target: Samples, guesses: Placements, pen_miss: float, mutual: bool
) -> tuple[float, complex, complex]:
    """Screens the guesses with a few points and refines the best. Gives the miss and placement."""
    few = shape[:: max(1, len(shape) // SCREENING_POINTS)].copy()
    screened = np.empty(len(guesses))
    for index in range(len(guesses)):
        turn, shift = guesses[index, 0], guesses[index, 1]
        screened[index] = compare(few, target, turn, shift, pen_miss, False)[0]
    best = (np.inf, 1 + 0j, 0j)
    for _ in range(REFINED):
        chosen = screened.argmin()
        turn, shift = guesses[chosen, 0], guesses[chosen, 1]
        size = abs(turn)
        for index in range(len(guesses)):
            if abs(guesses[index, 0] - turn) + abs(guesses[index, 1] - shift) < 0.3 * size:
                screened[index] = np.inf
        for done in range(ROUNDS):
            error, next_turn, next_shift = compare(shape, target, turn, shift, pen_miss, mutual)
            if error < best[0]:
                best = (error, turn, shift)
            if abs(next_turn) < 0.7 * size or (done and error > min(3 * best[0], 0.03)):
                break
            turn, shift = next_turn, next_shift
    return best
