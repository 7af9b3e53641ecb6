"""The world model: what had to happen for a rule to fit the examples by accident.

Each function gives amounts of several sorts of accident, which `weights` turns into bits.
"""

import math
from collections import Counter
from collections.abc import Sequence

import numpy as np

from whichside.common.arrays import Bools, Floats
from whichside.common.jit import kernel
from whichside.rules.checking import objection_to, predicate_of
from whichside.rules.evaluation import Evaluator
from whichside.rules.margins import margins
from whichside.rules.operators import COMPARISONS
from whichside.rules.roles import Role, roles_in
from whichside.rules.scales import MOST_CREDITED, separation
from whichside.rules.terms import TRUE, Compound, Term, conjuncts, head_of, is_binder
from whichside.scoring.splits import Split

Accidents = dict[str, float]

MOST_BAND_BITS = 2.5
"""For each panel."""
IMAGINED_DREAMS = 20
"""So many evenly spread dreams are added to the real ones, which may be few or none."""
NEARLY_ALL = 0.85
_ALWAYS_THERE = (Role("figures", TRUE), Role("drawing", TRUE), Role("parts", TRUE))


def split_bits(is_left: Bools) -> float:
    """Which side is called left is no accident: the rule would simply be turned round."""
    return max(math.log2(math.comb(len(is_left), int(is_left.sum()))) - 1, 0)


def seen_in_examples(splits: Sequence[Split], examples: Evaluator) -> Accidents:
    accidents: Counter[str] = Counter()
    for split in splits:
        accidents.update(_cast(split.test, examples))
    # The tests of a conjunction look at the same panels, so they share the credit.
    margin = sum(separation(s.gap, s.span, s.short.panels + s.past.panels) for s in splits)
    steady = np.mean([_is_steady(split) for split in splits])
    return {**accidents, "margin": margin / len(splits), "steady": float(steady)}


def _is_steady(split: Split) -> float:
    """On how many sides a count or a truth is the very same in every panel."""
    return sum(
        band.panels > 2 and band.high - band.low < 1e-6 for band in (split.short, split.past)
    )


def seen_in_dreams(splits: Sequence[Split], dreams: Evaluator) -> Accidents:
    def bits(split: Split) -> tuple[float, float]:
        is_dreamt_of = objection_to(split.test, dreams.facts) is None
        dreamt = margins(split.test, dreams) if is_dreamt_of else np.zeros(0)
        return _base_rate_bits(dreamt, *split.short[:3], *split.past[:3])

    bands, presence = np.mean([bits(split) for split in splits], axis=0).tolist()
    return {"bands": bands, "presence": presence}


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


def _cast(test: Compound, examples: Evaluator) -> Counter[str]:
    """An author who means certain things puts the same number in each panel, and little else."""
    facts, found = examples.facts, Counter[str]()

    def is_constant(role: Role) -> bool:
        tally = np.bincount(examples.number(role.tally).astype(np.intp))
        return bool(tally[1:].max(initial=0) > NEARLY_ALL * len(facts))

    binders = list(roles_in(test, facts))
    measured = dict.fromkeys(role for binder, role in binders if binder[4:] not in ((), (TRUE,)))
    measured |= dict.fromkeys(role for binder, role in binders if binder[0] == "hull")
    found["role"] = sum(role not in _ALWAYS_THERE and is_constant(role) for role in measured)
    for place, (binder, role) in enumerate(binders):
        if binder[0] in ("least", "most", "some", "no", "all") and binder[4] != TRUE:
            taken = head_of(binder[2]) == "others" and binders[place - 1][1] in (
                role,
                Role(role.kind, TRUE),
            )
            found["sole"] += examples.number(role.tally).max() <= 1 + taken
    if len(measured) == 2 and len(kinds := {role.kind for role in measured}) == 1:
        everything = facts.tables[kinds.pop()].counts
        is_all = sum(examples.number(role.tally) for role in measured) == everything
        found["whole_cast"] = int(np.mean(is_all & (everything > 1)) > NEARLY_ALL)
    if (
        is_binder(test)
        and len(binders) == 1
        and len(both := conjuncts(binders[0][1].condition)) == 2
    ):
        # "The solid figure is a triangle" has a cast too, which nothing else credits.
        kind = binders[0][1].kind
        predicates = [predicate_of(each, {"x": kind}, facts) for each in both]
        plain = all(predicate and not predicate.only_counted for predicate in predicates)
        found["property_of_role"] = int(plain and any(is_constant(Role(kind, c)) for c in both))
    found["both_extremes"] = int(_holds_at_both_extremes(test, examples))
    return found


def _holds_at_both_extremes(test: Compound, examples: Evaluator) -> bool:
    """Each side is all one way: "every" is true of one, and "none" of the other."""

    def swapped(term: Term) -> Term:
        if isinstance(term, tuple) and term[0] in ("least", "most"):
            return ("least" if term[0] == "most" else "most", *term[1:4], swapped(term[4]))
        return term

    if head_of(test[1]) not in ("least", "most") or test[0] not in COMPARISONS:
        return False
    other = (test[0], swapped(test[1]), test[2])
    values, verdicts = examples.number(test[1]), examples.holds(test)
    differ = np.mean(np.abs(values - examples.number(other[1])) > 0) > 0.5
    return bool(differ and (verdicts == examples.holds(other)).all())


def excuses(test: Compound, examples: Evaluator) -> Accidents:
    """Signs that a test picks its things out by luck."""
    binders = list(roles_in(test, examples.facts))
    measured = [role for binder, role in binders if binder[4:] not in ((), (TRUE,))]
    named = [role for role in measured if role.condition != TRUE]
    counts = [examples.number(role.tally) for role in named]
    return {
        # Things that are now there and now not, in any number, are not what an author measures.
        "bystanders": sum(bool(each.min() == 0 or np.ptp(each) > 1) for each in counts),
        "unnamed": int(0 < len(named) < len(measured)),
        "needless": sum(
            bool(np.mean(each == examples.facts.tables[role.kind].counts) > 0.5)
            for role, each in zip(named, counts, strict=True)
        ),
    }
