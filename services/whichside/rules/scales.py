"""How large a difference in a value looks, and how striking a gap between two sides is."""

import math
from typing import NamedTuple

import numpy as np

from whichside.common.arrays import Floats
from whichside.common.jit import kernel
from whichside.rules.binders import BINDERS
from whichside.rules.checking import Kinds, predicate_of, within
from whichside.rules.facts import Facts
from whichside.rules.terms import Compound, Term
from whichside.v1.facts_pb2 import Predicate


class Scale(NamedTuple):
    """See Predicate in facts.proto. A `landmark` of NaN is none."""

    step: float
    knee: float
    landmark: float
    whole_numbers: bool


WIDEST_GAP = 0.35
MOST_CREDITED = 14
"""A gap is credited for only so many panels, so that among many no gap makes up for errors."""

COUNTS = Scale(0.3, 4.0, math.nan, True)
TRENDS = Scale(0.12, 0.0, 0.0, False)
RATIOS = Scale(0.04, 0.5, 1.0, False)
PLAIN = Scale(0.05, 0.5, math.nan, False)
PLAINLY = 0.5 / COUNTS.step
"""What is simply so is as clear as one thing against none."""


def scale_of(predicate: Predicate) -> Scale:
    landmark = predicate.landmark if predicate.HasField("landmark") else math.nan
    return Scale(predicate.step, predicate.knee, landmark, bool(predicate.wording.unit))


def scale_of_term(term: Term, kinds: Kinds, facts: Facts) -> Scale | None:
    """Of a term that gives a number. A constant has none."""
    if not isinstance(term, tuple):
        return None
    name = term[0]
    if name in ("count", "distinct"):
        return COUNTS
    if name == "trend":
        return TRENDS
    if name in BINDERS:
        scale = scale_of_term(term[4], within(term, kinds, facts), facts)
        return of_summary(scale or PLAIN, name)
    if predicate := predicate_of(term, kinds, facts):
        return scale_of(predicate)
    parts = term[2:] if name == "when" else term[1:]
    scales = [scale for part in parts if (scale := scale_of_term(part, kinds, facts))]
    if not scales:
        return None
    if name == "abs":
        return of_summary(scales[0], "spread")
    if name not in ("+", "-", "neg", "min", "max", "when", "either", "mod"):
        return RATIOS if name == "/" else PLAIN
    whole = all(s.whole_numbers for s in scales)
    whole &= all(part.is_integer() for part in parts if isinstance(part, float))
    scale = scales[0]._replace(whole_numbers=whole)
    return of_difference(scale) if name == "-" and len(scales) == 2 else scale


def of_difference(scale: Scale) -> Scale:
    """What matters in a difference is mostly its sign."""
    return Scale(scale.step, 2 * scale.step, 0.0, scale.whole_numbers)


def of_summary(scale: Scale, summary: str) -> Scale:
    if summary == "spread":
        return Scale(scale.step, 5 * scale.step, math.nan, scale.whole_numbers)
    return scale._replace(whole_numbers=False) if summary == "mean" else scale


def compared(test: Compound) -> tuple[Term, float]:
    """A comparison's quantity, and the threshold that it is set against."""
    _, first, second = test
    return (first, second) if isinstance(second, float) else (("-", first, second), 0.0)


def past(values: Floats, threshold: float, scale: Scale) -> Floats:
    at = perceived(threshold, scale.step, scale.knee)
    return all_perceived(values, scale.step, scale.knee) - at


@kernel
def perceived(value: float, step: float, knee: float) -> float:
    """The value in just noticeable differences from 0."""
    return (knee * math.asinh(value / knee) if knee else value) / step


@kernel
def all_perceived(values: Floats, step: float, knee: float) -> Floats:
    steps = np.empty(len(values))
    for index in range(len(values)):
        steps[index] = perceived(values[index], step, knee)
    return steps


@kernel
def unperceived(steps: float, step: float, knee: float) -> float:
    return knee * math.sinh(steps * step / knee) if knee else steps * step


@kernel
def separation(gap: float, span: float, values: int) -> float:
    """How striking it is that values leave a gap of these perceived units just where sides part.

    The gap's share of the span counts once for each value, up to a limit: past it, wide gaps
    come from lumpy quantities as often as from design.
    """
    return min(values, MOST_CREDITED) * min(gap / (span + 3), WIDEST_GAP)
