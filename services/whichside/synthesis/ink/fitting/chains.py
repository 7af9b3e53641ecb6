"""The shortest description of a curve as lines and arcs, with corners and smooth joins."""

import math
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from whichside.common.arrays import Bools, Floats, Indices
from whichside.synthesis.ink.curves import Chain, Curve, resample, turn
from whichside.synthesis.ink.fitting.refining import refine
from whichside.synthesis.ink.fitting.segmenting import (
    ARCS,
    LINE_COST,
    LINES,
    MIXED,
    best_cuts,
    pieces,
)

STEP = 0.7
NUMBER_COST = LINE_COST / 2
SMOOTH_SAVING = 1.3
"""The numbers saved by a smooth join."""
CONCAVITY_COST = 0.5
"""For each radian by which an outline turns the wrong way."""
NEVER_A_CORNER = math.radians(22)
CLEAR_CORNER = math.radians(36)
ALWAYS_A_CORNER = math.radians(100)
HOOK = 4.5
"""This near to an end, there is too little ink to tell a corner from a curl."""
STRAIGHT_ON = math.radians(13)


class Fit(NamedTuple):
    curve: Curve
    chain: Chain
    cuts: Indices
    straight: Bools
    smooth: Bools
    misfits: Floats
    cost: float


def fit_open(curve: Curve) -> Chain:
    return best_fit(resample(curve, STEP), closed=False).chain


def best_fit(curve: Curve, *, closed: bool) -> Fit:
    """Lets a polygon, a smooth curve and a mixture compete. The points are `STEP` apart."""
    starts, straight = best_cuts(curve, STEP)
    if closed:
        # The first point was forced to be a cut; one far from it was chosen freely.
        cuts, _ = pieces(starts[MIXED], straight[MIXED])
        curve = starting_at(curve, int(cuts[len(cuts) // 2]))
        starts, straight = best_cuts(curve, STEP)
    best = _without_slight_corners(curve, *pieces(starts[LINES], straight[LINES]), closed)
    tried = set()
    best = best._replace(cost=best.cost + _doubt_cost(best, closed))
    for style in (MIXED, ARCS):
        cuts, lines = pieces(starts[style], straight[style])
        key = cuts.tobytes() + lines.tobytes()
        if key not in tried and not lines.all():
            tried.add(key)
            fit = _with_smooth_joins(curve, cuts, lines, closed)
            best = fit if fit.cost < best.cost else best
    return best


def _doubt_cost(polygon: Fit, closed: bool) -> float:
    """Blunt corners between short sides are more likely a curve."""
    corners = list(zip(polygon.cuts.tolist(), jumps(polygon.chain), strict=False))[not closed :]
    doubts = sum(_doubt(polygon.curve, cut, jump, closed) for cut, jump in corners)
    return NUMBER_COST * (2 * doubts - 0.75 * len(polygon.straight))


def starting_at(outline: Curve, index: int) -> Curve:
    return np.concatenate((outline[index:-1], outline[: index + 1]))


def fitted(curve: Curve, cuts: Indices, straight: Bools, smooth: Bools, closed: bool) -> Fit:
    """The best chain of the given form, and its description length."""
    cuts = cuts.copy()
    vertices, bends, misfits = refine(curve, STEP, cuts, straight, smooth, closed)
    numbers = 3 * len(straight) - sum(straight.tolist()) - SMOOTH_SAVING * sum(smooth[:-1].tolist())
    cost = sum(misfits.tolist()) + NUMBER_COST * numbers
    return Fit(curve, Chain(vertices, bends), cuts, straight, smooth, misfits, cost)


def cornered(curve: Curve, cuts: Indices, straight: Bools, closed: bool) -> Fit:
    return fitted(curve, cuts, straight, np.zeros(len(cuts), np.bool_), closed)


def jumps(chain: Chain) -> list[float]:
    """How far the heading jumps at the start of each piece, as if the chain were closed."""
    vertices, bends = chain.vertices.tolist(), chain.bends.tolist()
    chords = [end - start for start, end in pairwise(vertices)]
    return [
        abs(math.remainder(turn(chords[i - 1], chords[i]) - bends[i - 1] - bends[i], math.tau))
        for i in range(len(bends))
    ]


def _without_slight_corners(curve: Curve, cuts: Indices, straight: Bools, closed: bool) -> Fit:
    """A polygon. A hand that drifts by a few degrees has not drawn a corner."""
    fit = cornered(curve, cuts, straight, closed)
    while len(fit.straight) > (3 if closed else 1):
        turns = jumps(fit.chain)
        slightest = min(range(not closed, len(turns)), key=turns.__getitem__)
        if turns[slightest] > STRAIGHT_ON:
            break
        trial, cuts = curve, np.delete(fit.cuts, slightest)
        if slightest == 0:
            trial = starting_at(curve, int(cuts[0]))
            cuts = np.append(cuts[:-1] - cuts[0], cuts[-1])
        merged = cornered(trial, cuts, fit.straight[1:], closed)
        if merged.cost > fit.cost + 4 * LINE_COST:
            break
        curve, fit = trial, merged._replace(cost=min(merged.cost, fit.cost))
    return fit


def _with_smooth_joins(curve: Curve, cuts: Indices, straight: Bools, closed: bool) -> Fit:
    """Makes a join smooth unless the ink turns abruptly there."""
    free = cornered(curve, cuts, straight, closed)
    lines, places = straight.tolist(), free.cuts.tolist()
    turns = jumps(free.chain)
    smooth = [
        (closed or index > 0) and _doubt(curve, places[index], jump, closed) > 0.5
        for index, jump in enumerate(turns)
    ]
    if not any(smooth):
        return free
    sizes = np.diff(free.cuts).tolist()
    for index, is_smooth in enumerate(smooth):
        if is_smooth and lines[index - 1] and lines[index]:
            lines[index - (sizes[index - 1] < sizes[index])] = False
    smooth.append(smooth[0])
    fit = fitted(curve, free.cuts, np.array(lines), np.array(smooth), closed)
    return _relaxed(curve, fit, closed)


def _doubt(curve: Curve, index: int, jump: float, closed: bool) -> float:
    """From 0 for a sure corner to 1 for none: a corner does all its turning in one place."""
    if jump < NEVER_A_CORNER:
        return 1.0
    if jump > ALWAYS_A_CORNER:
        return 0.0
    last = len(curve) - 1
    if not closed and min(index, last - index) * STEP < HOOK and jump < 2 * CLEAR_CORNER:
        return 1.0

    def at(offset: int) -> complex:
        return curve.item((index + offset) % last if closed else min(max(index + offset, 0), last))

    # A corner turns no more over twice the distance, and a steady curve twice as much.
    across = turn(at(-2) - at(-6), at(6) - at(2))
    wider = turn(at(-6) - at(-11), at(11) - at(6))
    abruptness = abs(across) - 0.9 * max(math.copysign(1, across) * (wider - across), 0.0)
    abruptness = min(abruptness, 1.2 * jump)
    return min(max(1.5 - abruptness / CLEAR_CORNER, 0.0), 1.0)


def _relaxed(curve: Curve, fit: Fit, closed: bool) -> Fit:
    """Bends or halves the pieces that smoothing has pulled off the ink."""
    for _ in range(3):
        strained = fit.misfits > 1.5 * NUMBER_COST
        strained &= (fit.smooth[:-1] | fit.smooth[1:]) & (fit.cuts[1:] - fit.cuts[:-1] > 5)
        if not strained.any():
            break
        cuts, straight, smooth = [0], [], [fit.smooth[0]]
        for index, (end, line) in enumerate(zip(fit.cuts[1:], fit.straight, strict=True)):
            if strained[index] and not line:
                cuts.append((cuts[-1] + end) // 2)
                straight.append(False)
                smooth.append(True)
            cuts.append(end)
            straight.append(line and not strained[index])
            smooth.append(fit.smooth[index + 1])
        trial = fitted(curve, np.array(cuts), np.array(straight), np.array(smooth), closed)
        if trial.cost >= fit.cost:
            break
        fit = trial
    return fit
