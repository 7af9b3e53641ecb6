"""The world model: what had to happen for a rule to fit the examples by accident.

Each function gives amounts of several sorts of accident, which `weights` turns into bits.
"""

import math
from collections.abc import Sequence

import numpy as np

from whichside.common.arrays import Bools, Floats
from whichside.common.jit import kernel
from whichside.rules.binders import EXTREMES
from whichside.rules.checking import objection_to
from whichside.rules.evaluation import Evaluator
from whichside.rules.margins import margins
from whichside.rules.operators import COMPARISONS
from whichside.rules.scales import MOST_CREDITED, separation
from whichside.rules.terms import Compound, Term, head_of, subterms
from whichside.scoring import cast
from whichside.scoring.splits import Split

Accidents = dict[str, float]

MOST_BAND_BITS = 2.5
"""For each panel."""
ENOUGH_EXAMPLES = 36
"""So many show what is usual among panels like them better than dreams in other styles do."""
IMAGINED_DREAMS = 20
"""So many evenly spread dreams are added to the real ones, which may be few or none."""


def split_bits(is_left: Bools) -> float:
    """Which side is called left is no accident: the rule would simply be turned round."""
    return max(math.log2(math.comb(len(is_left), int(is_left.sum()))) - 1, 0)


def seen_in_examples(splits: Sequence[Split], examples: Evaluator) -> Accidents:
    tests = [split.test for split in splits]
    # The tests of a conjunction look at the same panels, so they share the credit.
    margin = sum(separation(s.gap, s.span, s.short.panels + s.past.panels) for s in splits)
    return {
        "margin": margin / len(splits),
        "steady": sum(map(_steady_sides, splits)) / len(splits),
        "both_extremes": sum(_holds_at_both_extremes(test, examples) for test in tests),
        **cast.accidents(tests, examples),
    }


def _steady_sides(split: Split) -> int:
    """On how many sides a count or a truth is the very same in every panel."""
    return sum(
        band.panels > 2 and band.high - band.low < 1e-6 for band in (split.short, split.past)
    )


def seen_in_dreams(splits: Sequence[Split], dreams: Evaluator, examples: int) -> Accidents:
    def bits(split: Split) -> tuple[float, float]:
        if _is_about_colour(split.test, dreams):
            # Which colours are usual is a matter of style, so each panel counts as a coin's toss.
            return min(split.short.panels + split.past.panels, MOST_CREDITED), 0.0
        is_dreamt_of = objection_to(split.test, dreams.facts) is None
        dreamt = margins(split.test, dreams) if is_dreamt_of else np.zeros(0)
        return _base_rate_bits(dreamt, *split.short[:3], *split.past[:3])

    bands, presence = np.mean([bits(split) for split in splits], axis=0).tolist()
    trust = np.interp(examples, (MOST_CREDITED, ENOUGH_EXAMPLES), (1, 0))
    return {"bands": float(trust * bands), "presence": float(trust * presence)}


def _is_about_colour(test: Compound, dreams: Evaluator) -> bool:
    names = set(map(head_of, subterms(test)))
    predicates = (each for (name, _), (each, _) in dreams.facts.primitives.items() if name in names)
    return "same_colour" in names or any(each.topic == "colour" for each in predicates)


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
    each = min(max(bits, 0.0) / max(shorts + pasts, 1), MOST_BAND_BITS)
    return each * min(shorts + pasts, MOST_CREDITED), math.log2((len(dreamt) + 5) / (defined + 5))


def _holds_at_both_extremes(test: Compound, examples: Evaluator) -> bool:
    """Each side is all one way: "every" is true of one, and "none" of the other."""

    def swapped(term: Term) -> Term:
        if isinstance(term, tuple) and term[0] in EXTREMES:
            return ("least" if term[0] == "most" else "most", *term[1:4], swapped(term[4]))
        return term

    if test[0] not in COMPARISONS or head_of(test[1]) not in EXTREMES:
        return False
    other = (test[0], swapped(test[1]), test[2])
    values, verdicts = examples.number(test[1]), examples.holds(test)
    differ = np.mean(np.abs(values - examples.number(other[1])) > 0) > 0.5
    return bool(differ and (verdicts == examples.holds(other)).all())
