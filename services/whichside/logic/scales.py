"""How large a difference in a value looks, and how striking a gap between two sides is."""

import math
from typing import NamedTuple

import numpy as np

from whichside.common.arrays import Floats
from whichside.common.jit import kernel
from whichside.logic.facts import Facts
from whichside.logic.theory import Test
from whichside.v1.facts_pb2 import Predicate


class Scale(NamedTuple):
    """See Predicate in facts.proto. A `landmark` of NaN is none."""

    step: float
    knee: float
    landmark: float
    whole_numbers: bool


MARGIN_BITS = 2.7
WIDEST_GAP = 0.35

COUNTS = Scale(0.3, 4.0, math.nan, True)


def scale_of(predicate: Predicate) -> Scale:
    landmark = predicate.landmark if predicate.HasField("landmark") else math.nan
    return Scale(predicate.step, predicate.knee, landmark, bool(predicate.wording.unit))


def scale_of_test(test: Test, facts: Facts) -> Scale:
    quantity = test.quantity
    if quantity.counts:
        scale = COUNTS
    else:
        scale = scale_of(facts[quantity.of.kind].predicates[quantity.measure])
    if test.minus:
        return of_difference(scale)
    return of_summary(scale, quantity.summary)


def of_difference(scale: Scale) -> Scale:
    """What matters in a difference is mostly its sign."""
    return Scale(scale.step, 2 * scale.step, 0.0, scale.whole_numbers)


def of_summary(scale: Scale, summary: str) -> Scale:
    if summary == "spread":
        return Scale(scale.step, 5 * scale.step, math.nan, scale.whole_numbers)
    return scale._replace(whole_numbers=False) if summary == "mean" else scale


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
def margin_bits(gap: float, span: float, values: int) -> float:
    """The bits for values to leave a gap of these perceived units just where the sides part.

    The gap's share of the span counts once for each value, up to a limit: past it, wide gaps
    come from lumpy quantities as often as from design.
    """
    return MARGIN_BITS * values * min(gap / (span + 3), WIDEST_GAP)
