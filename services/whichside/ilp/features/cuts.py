"""Finds the threshold at which each quantity best tells the sides apart."""

import math

import numpy as np

from whichside.common.arrays import Bools, Floats
from whichside.common.jit import kernel
from whichside.logic.scales import margin_bits, perceived, unperceived

MERIT, THRESHOLD, ABOVE, FOR_LEFT = range(4)
"""The columns of a result: a cut's bits, and its test, which one side passes."""


@kernel
def _threshold(low: float, high: float, scale: Floats, fixed: bool) -> float:
    """Between two values. NaN if only the landmark will do, and it is not between them."""
    step, knee, landmark, whole_numbers = scale[0], scale[1], scale[2], scale[3]
    if low < landmark < high:
        return float(landmark)
    if fixed:
        # A difference of exactly 0 may go with either side.
        if whole_numbers and (low == 0 or high == 0):
            return 0.5 if low == 0 else -0.5
        return math.nan
    middle = unperceived((perceived(low, step, knee) + perceived(high, step, knee)) / 2, step, knee)
    return math.floor(middle) + 0.5 if whole_numbers else middle


@kernel
def _sort_sides(values: Floats, is_left: Bools, sides: Floats) -> tuple[int, int]:
    """Puts the defined values of the right side, then the left, in order. Returns their counts."""
    rights = lefts = 0
    for panel in range(len(values)):
        if not np.isnan(values[panel]):
            row, place = sides[int(is_left[panel])], lefts if is_left[panel] else rights
            while place and row[place - 1] > values[panel]:
                row[place] = row[place - 1]
                place -= 1
            row[place] = values[panel]
            lefts += is_left[panel]
            rights += not is_left[panel]
    return rights, lefts


@kernel
def _merit(lows: Floats, highs: Floats, threshold: float, scale: Floats, price: float) -> float:
    step, knee = scale[0], scale[1]
    gap = perceived(highs[0], step, knee) - perceived(lows[-1], step, knee)
    span = perceived(highs[-1], step, knee) - perceived(lows[0], step, knee)
    bits = margin_bits(gap, span, len(lows) + len(highs))
    stated = threshold != scale[2] and not (scale[3] and abs(threshold) < 1)
    # Values that differ by no more than noise tell nothing, however they fall.
    return bits - price * stated + min(0.0, 3 * math.log2(span / 3))


@kernel
def best_cuts(
    values: Floats, scales: Floats, is_left: Bools, fixed: bool, price: float, penalties: Floats
) -> Floats:
    """Cuts that part the sides. `penalties[k]` is the bits for k exceptions, of the few allowed."""
    cuts = np.full((len(values), 4), -np.inf)
    sides = np.empty((2, len(is_left)))
    all_left = is_left.sum()
    for row in range(len(values)):
        rights, lefts = _sort_sides(values[row], is_left, sides)
        missing_left, missing_right = all_left - lefts, len(is_left) - all_left - rights
        # A test fails where it is undefined, so the side with fewer such panels passes it.
        for_left, undefined = missing_left <= missing_right, min(missing_left, missing_right)
        for left_above in (True, False):
            lows = sides[0, :rights] if left_above else sides[1, :lefts]
            highs = sides[1, :lefts] if left_above else sides[0, :rights]
            spare = len(penalties) - undefined
            if min(len(lows), len(highs)) > spare > 0 and lows[-spare] >= highs[spare - 1]:
                continue
            for too_low in range(min(spare, (len(highs) + 1) // 2)):
                for too_high in range(min(spare - too_low, (len(lows) + 1) // 2)):
                    low, high = lows[len(lows) - 1 - too_high], highs[too_low]
                    if low >= high:
                        continue
                    threshold = _threshold(low, high, scales[row], fixed)
                    kept = lows[: len(lows) - too_high], highs[too_low:]
                    merit = _merit(kept[0], kept[1], threshold, scales[row], price)
                    merit -= penalties[undefined + too_low + too_high]
                    if merit > cuts[row, MERIT] and not np.isnan(threshold):
                        cuts[row, MERIT], cuts[row, THRESHOLD] = merit, threshold
                        cuts[row, ABOVE], cuts[row, FOR_LEFT] = left_above == for_left, for_left
    return cuts


@kernel
def partial_cuts(
    values: Floats, scales: Floats, is_left: Bools, fixed: bool, price: float, for_left: bool
) -> Floats:
    """Cuts that one whole side passes, and at least a third of the other side fails."""
    cuts = np.full((len(values), 4), -np.inf)
    sides = np.empty((2, len(is_left)))
    wanted = is_left.sum() if for_left else len(is_left) - is_left.sum()
    fewest = max((len(is_left) - wanted + 2) // 3, 1)
    for row in range(len(values)):
        rights, lefts = _sort_sides(values[row], is_left, sides)
        own = sides[1, :lefts] if for_left else sides[0, :rights]
        others = sides[0, :rights] if for_left else sides[1, :lefts]
        for above in (True, False):
            for failing in range(fewest, min(len(others), len(is_left) - wanted - 1) + 1):
                lows = others[:failing] if above else own
                highs = own if above else others[len(others) - failing :]
                if len(own) < wanted or lows[-1] >= highs[0]:
                    break
                threshold = _threshold(lows[-1], highs[0], scales[row], fixed)
                merit = _merit(lows, highs, threshold, scales[row], price) + failing
                if merit > cuts[row, MERIT] and not np.isnan(threshold):
                    cuts[row, MERIT], cuts[row, THRESHOLD] = merit, threshold
                    cuts[row, ABOVE], cuts[row, FOR_LEFT] = above, for_left
    return cuts
