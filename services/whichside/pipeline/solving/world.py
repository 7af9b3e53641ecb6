"""The world model: what had to happen for a theory to fit the examples by accident.

The weights were fitted to held-out panels: docs/results.md says on which problems.
"""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from whichside.common.arrays import Bools, Floats
from whichside.common.jit import kernel
from whichside.logic.evaluation import Evaluator
from whichside.logic.facts import panel_count
from whichside.logic.scales import margin_bits
from whichside.logic.theory import Quantity, Selection, Test, Theory
from whichside.pipeline.solving.partings import Parting, steps_past

BAND_WEIGHT = 0.3
MOST_BAND_BITS = 2.5
"""For each panel."""
PRESENCE_WEIGHT = 1.15
ROLE_BITS = 1.7
_ALWAYS_THERE = (Selection("figure"), Selection("whole"), Selection("part"))
IMAGINED_DREAMS = 20
"""So many evenly spread dreams are added to the real ones, which may be few or none."""


def accidents(
    theory: Theory,
    partings: Sequence[Parting],
    is_left: Bools,
    examples: Evaluator,
    dreams: Evaluator,
) -> list[float]:
    """The bits of independent events."""
    # Which side is called left is no accident: the rule would simply be turned round.
    split = max(math.log2(math.comb(len(is_left), int(is_left.sum()))) - 1, 0)
    events = [split]
    dreamt_of = dreams.objection_to(theory) is None
    for test, parting in zip(theory.tests, partings, strict=True):
        margin = margin_bits(parting.gap, parting.span, parting.short.panels + parting.past.panels)
        dreamt = steps_past(test, dreams) if dreamt_of else np.zeros(0)
        bands, presence = _base_rate_bits(dreamt, *parting.short[:3], *parting.past[:3])
        # The tests of a conjunction look at the same panels, so they share the credit.
        events += [bits / len(theory.tests) for bits in (margin, bands, presence)]
        events += _cast(test, examples)
    return events


@kernel
def _base_rate_bits(
    dreamt: Floats,
    shorts: int,
    low: float,
    short_high: float,
    pasts: int,
    past_low: float,
    high: float,
) -> tuple[float, float]:
    """How rarely dreams fall in each side's band, and how rarely they have a value at all.

    Only dreams within the range of all the examples count for the bands, so that a common style
    gets no credit for each panel. That the things to measure are there is credited once.
    """
    defined = in_range = in_short = in_past = 0
    for steps in dreamt:
        defined += not np.isnan(steps)
        in_range += low - 1 < steps < high + 1
        in_short += low - 1 < steps < short_high + 1
        in_past += past_low - 1 < steps < high + 1
    density, total = IMAGINED_DREAMS / (high - low + 2), in_range + IMAGINED_DREAMS
    bits = -shorts * math.log2((in_short + density * (short_high - low + 2)) / total)
    bits -= pasts * math.log2((in_past + density * (high - past_low + 2)) / total)
    bands = BAND_WEIGHT * min(max(bits, 0.0), MOST_BAND_BITS * (shorts + pasts))
    return bands, PRESENCE_WEIGHT * math.log2((len(dreamt) + 5) / (defined + 5))


def _cast(test: Test, examples: Evaluator) -> Iterator[float]:
    """An author who means certain things puts the same number in each panel, and little else."""
    most = 0.85 * panel_count(examples.facts)

    def is_constant(selection: Selection) -> bool:
        tally = np.bincount(examples.quantity(Quantity("count", selection)).astype(np.intp))
        return bool(tally[1:].max(initial=0) > most)

    counts = {s: examples.quantity(Quantity("count", s)) for s in test.selections}
    kinds = {selection.kind for selection in counts}
    subject = test.quantity.of
    if not test.quantity.counts:
        yield from (ROLE_BITS for s in counts if s not in _ALWAYS_THERE and is_constant(s))
    elif test.minus is None and len(subject.having) == 2:
        # "The solid figure is a triangle" has a cast too, which nothing else credits.
        alone = (Selection(subject.kind, (name,)) for name in subject.having)
        predicates = examples.facts[subject.kind].predicates
        plain = not any(predicates[name].only_counted for name in subject.having)
        yield 2 * ROLE_BITS * (plain and any(map(is_constant, alone)))
    if len(counts) == 2 and len(kinds) == 1:
        everything = examples.facts[kinds.pop()].counts
        if np.count_nonzero((sum(counts.values()) == everything) & (everything > 1)) > most:
            yield ROLE_BITS
