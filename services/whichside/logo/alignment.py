"""Kernels that lay one set of sampled paths over another.

A sample is a row of x, y, a half step along the path in x and y, and a pen number. A placement is
two complex numbers: it takes z to turn * z + shift.
"""

import numpy as np
from numpy.typing import NDArray

from whichside.common.jit import kernel

Samples = NDArray[np.float64]
Placements = NDArray[np.complex128]

FAR = 0.5
"""Misses are measured in radii of the placed shape, and none counts for more than this."""
SCREENING_POINTS = 16
REFINED = 3
ROUNDS = 7


@kernel
def _nearest(samples: Samples, place: complex, pen: float, penalty: float) -> tuple[complex, float]:
    """The closest point on the paths, and its squared distance plus `penalty` for another pen."""
    best, least = 0, np.inf
    for index in range(len(samples)):
        dx, dy = place.real - samples[index, 0], place.imag - samples[index, 1]
        cost = dx * dx + dy * dy + penalty * (samples[index, 4] != pen)
        if cost < least:
            best, least = index, cost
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
    size = abs(turn) + 1e-9
    error, total, products = 0.0, 0.0, 0j
    sources, goals, spread = 0j, 0j, 0.0
    for index in range(len(shape) + mutual * len(target)):
        if index < len(shape):
            row, share = shape[index], 1 / len(shape)
            source = complex(row[0], row[1])
            goal, miss = _nearest(target, turn * source + shift, row[4], (pen_miss * size) ** 2)
            miss /= size**2
        else:
            row, share = target[index - len(shape)], 1 / len(target)
            goal = complex(row[0], row[1])
            source, miss = _nearest(shape, (goal - shift) / (turn + 1e-9), row[4], pen_miss**2)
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
