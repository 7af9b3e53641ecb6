"""How a test parts the examples, on the scale of noticeable differences."""

import math
from typing import NamedTuple

import numpy as np

from whichside.common.arrays import Bools, Floats
from whichside.common.jit import kernel
from whichside.logic.evaluation import Evaluator
from whichside.logic.scales import all_perceived, perceived, scale_of_test
from whichside.logic.theory import Test


class Band(NamedTuple):
    """Where some panels' values lie, in steps past the threshold."""

    panels: int
    low: float
    high: float
    mean: float


class Parting(NamedTuple):
    """The examples that fit the theory: those short of the threshold, and those past it."""

    short: Band
    past: Band
    undefined: int

    @property
    def gap(self) -> float:
        return self.past.low - self.short.high if self.past.panels and self.short.panels else 0.0

    @property
    def span(self) -> float:
        return self.past.high - self.short.low


def steps_past(test: Test, panels: Evaluator) -> Floats:
    """By how much each panel meets the test's comparison. Negative if it does not."""
    scale, values = scale_of_test(test, panels.facts), panels.values(test)
    threshold = test.threshold
    if test.comparison == "=":
        values, threshold = np.abs(values - threshold), 0.5
    steps = all_perceived(values, scale.step, scale.knee) - perceived(
        threshold, scale.step, scale.knee
    )
    return steps if test.comparison == ">" else -steps


@kernel
def _band(steps: Floats, kept: Bools, past: bool) -> tuple[int, float, float, float]:
    count, low, high, total = 0, math.inf, -math.inf, 0.0
    for panel in range(len(steps)):
        if kept[panel] and (steps[panel] > 0 if past else steps[panel] <= 0):
            count, total = count + 1, total + steps[panel]
            low, high = min(low, steps[panel]), max(high, steps[panel])
    return (count, low, high, total / count) if count else (0, 0.0, 0.0, 0.0)


def parting_of(test: Test, examples: Evaluator, described: Bools, fitting: Bools) -> Parting:
    """In a conjunction, the other side's panels that pass this test are the other's business."""
    steps = steps_past(test, examples)
    kept = fitting & (described | ((steps > 0) == test.negated))
    short, past = Band(*_band(steps, kept, False)), Band(*_band(steps, kept, True))
    return Parting(short, past, int(kept.sum()) - short.panels - past.panels)
