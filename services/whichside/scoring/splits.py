"""How a test splits the examples, on the scale of noticeable differences."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from whichside.common.arrays import Bools, Floats
from whichside.common.jit import kernel
from whichside.rules.evaluation import Evaluator
from whichside.rules.margins import margins
from whichside.rules.terms import CONNECTIVES, Compound, Term


class Band(NamedTuple):
    """Where some panels' margins lie."""

    panels: int
    low: float
    high: float
    mean: float


class Split(NamedTuple):
    """The examples that the test helps to sort rightly: those that fail it, and that pass."""

    test: Compound
    short: Band
    past: Band
    undefined: int

    @property
    def gap(self) -> float:
        return self.past.low - self.short.high if self.past.panels and self.short.panels else 0.0

    @property
    def span(self) -> float:
        return self.past.high - self.short.low


@kernel
def _band(steps: Floats, kept: Bools, past: bool) -> tuple[int, float, float, float]:
    count, low, high, total = 0, math.inf, -math.inf, 0.0
    for panel in range(len(steps)):
        if kept[panel] and (steps[panel] > 0 if past else steps[panel] <= 0):
            count, total = count + 1, total + steps[panel]
            low, high = min(low, steps[panel]), max(high, steps[panel])
    return (count, low, high, total / count) if count else (0, 0.0, 0.0, 0.0)


def splits_of(term: Term, examples: Evaluator, kept: Bools) -> Iterator[Split]:
    """In a conjunction, the panels that pass one test and fail another are the other's business."""
    assert isinstance(term, tuple)
    if term[0] not in CONNECTIVES:
        steps = margins(term, examples)
        short, past = Band(*_band(steps, kept, False)), Band(*_band(steps, kept, True))
        yield Split(term, short, past, int(kept.sum()) - short.panels - past.panels)
        return
    for part in term[1:]:
        agrees = term[0] in ("not", "iff") or examples.holds(part) == examples.holds(term)
        yield from splits_of(part, examples, kept & agrees)
