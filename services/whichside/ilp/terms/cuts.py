"""Finds the thresholds at which each quantity best tells the sides apart."""

import math

import numpy as np

from whichside.common.arrays import Bools, Floats
from whichside.common.jit import kernel
from whichside.ilp.terms.banks import KNEE, LANDMARK, STEP, WHOLE
from whichside.rules.scales import MOST_CREDITED, perceived, separation, unperceived

MERIT, THRESHOLD, ABOVE, FOR_LEFT, MARGIN = range(5)
"""The columns of a cut: its bits, its test, the side that passes it, and the bits of its gap."""
WHOLE_RULE, LEFT_PART, RIGHT_PART = range(3)
"""A part is passed by nearly all of one side, and failed by some of the other."""

# About what the ranking will give. They only decide which rules reach it.
MARGIN_BITS = 2.7
UNDEFINED_BITS = 1.1
OWN_FAILURE_BITS = 3.0


@kernel
def _threshold(low: float, high: float, scale: Floats) -> float:
    """Between two values: at the landmark if that is, and otherwise in the middle."""
    if low < scale[LANDMARK] < high:
        return float(scale[LANDMARK])
    step, knee = scale[STEP], scale[KNEE]
    middle = unperceived((perceived(low, step, knee) + perceived(high, step, knee)) / 2, step, knee)
    return math.floor(middle) + 0.5 if scale[WHOLE] else middle


@kernel
def _margin(lows: Floats, highs: Floats, threshold: float, scale: Floats, prices: Floats) -> float:
    """`prices` has those of a threshold, and of one that shuns a landmark."""
    step, knee = scale[STEP], scale[KNEE]
    gap = perceived(highs[0], step, knee) - perceived(lows[-1], step, knee)
    span = perceived(highs[-1], step, knee) - perceived(lows[0], step, knee)
    bits = MARGIN_BITS * separation(gap, span, len(lows) + len(highs))
    if threshold != scale[LANDMARK] and not (scale[WHOLE] and abs(threshold) < 1):
        bits -= prices[0] + prices[1] * (not math.isnan(scale[LANDMARK]))
    # Values that differ by no more than noise tell nothing, however they fall.
    return bits + min(0.0, 3 * math.log2(span / 3))


@kernel
def _sort_sides(values: Floats, is_left: Bools, sides: Floats) -> tuple[int, int]:
    """Puts the defined values of the right side, then the left, in order. Returns their counts."""
    rights = lefts = 0
    for panel in range(len(values)):
        value = values[panel]
        if not math.isnan(value):
            side = 1 if is_left[panel] else 0
            place = lefts if side else rights
            while place and len(values) < 64 and sides[side, place - 1] > value:
                sides[side, place] = sides[side, place - 1]
                place -= 1
            sides[side, place] = value
            lefts, rights = lefts + side, rights + 1 - side
    if len(values) >= 64:
        sides[0, :rights] = np.sort(sides[0, :rights])
        sides[1, :lefts] = np.sort(sides[1, :lefts])
    return rights, lefts


@kernel
def _offer(
    cut: Floats, bits: float, lows: Floats, highs: Floats, scale: Floats, prices: Floats
) -> bool:
    """Keeps the threshold between these values, if it is the best so far."""
    threshold = _threshold(lows[-1], highs[0], scale)
    margin = _margin(lows, highs, threshold, scale, prices)
    if bits + margin <= cut[MERIT]:
        return False
    cut[MERIT], cut[THRESHOLD], cut[MARGIN] = bits + margin, threshold, margin
    return True


@kernel
def best_cuts(
    values: Floats, scales: Floats, in_parts: Bools, is_left: Bools, prices: Floats, excuses: Floats
) -> Floats:
    """By sort of cut and row. `excuses[k]` is the bits for k exceptions, of the few allowed."""
    cuts = np.full((3, len(values), 5), -np.inf)
    sides = np.empty((2, len(is_left)))
    sizes = (len(is_left) - is_left.sum(), is_left.sum())
    for row in range(len(values)):
        defined, scale = _sort_sides(values[row], is_left, sides), scales[row]
        missing = (sizes[0] - defined[0], sizes[1] - defined[1])
        # A test fails where it is undefined, so the side with fewer such panels passes it.
        passing = 1 if missing[1] <= missing[0] else 0
        for upper in range(2):
            lower, low_count, high_count = 1 - upper, defined[1 - upper], defined[upper]
            high = 0
            for low in range(1, low_count + 1):
                while high < high_count and sides[upper, high] <= sides[lower, low - 1] + 1e-9:
                    high += 1
                if high == high_count:
                    break
                if low < low_count and sides[lower, low] < sides[upper, high] - 1e-9:
                    continue
                for outlier in range(3 if len(is_left) <= MOST_CREDITED else 1):
                    # Among a few panels, one that was misread can hide a wide gap.
                    kept, first = low - (outlier == 1), high + (outlier == 2)
                    errors = low_count - kept + first + missing[passing]
                    if errors < len(excuses) and 2 * kept > low_count and 2 * first < high_count:
                        bits = -excuses[errors] - UNDEFINED_BITS * missing[1 - passing]
                        cut, highs = cuts[WHOLE_RULE, row], sides[upper, first:high_count]
                        if _offer(cut, bits, sides[lower, :kept], highs, scale, prices):
                            cut[ABOVE], cut[FOR_LEFT] = upper == passing, passing
                for own in range(2 * in_parts[row]):
                    own_failing = missing[own] + (high if own == upper else low_count - low)
                    failing = low if own == upper else high_count - high
                    if (
                        6 * own_failing <= sizes[own]
                        and 5 * failing > sizes[1 - own]
                        and failing > 2 * own_failing
                    ):
                        cut = cuts[LEFT_PART if own else RIGHT_PART, row]
                        bits = failing - OWN_FAILURE_BITS * own_failing
                        if _offer(
                            cut,
                            bits,
                            sides[lower, :low],
                            sides[upper, high:high_count],
                            scale,
                            prices,
                        ):
                            cut[ABOVE], cut[FOR_LEFT] = own == upper, own
    return cuts
