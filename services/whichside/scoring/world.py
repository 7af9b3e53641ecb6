"""What the examples' values show: how cleanly a rule parts them, and where it fails.

Each function gives amounts, which `weights` turns into bits.
"""

import math
from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np

from whichside.common.arrays import Bools, Floats
from whichside.rules.binders import EXTREMES
from whichside.rules.checking import kind_of
from whichside.rules.cost import exception_bits
from whichside.rules.evaluation import Cases, Evaluator
from whichside.rules.margins import is_graded, margins
from whichside.rules.operators import COMPARISONS
from whichside.rules.scales import (
    MOST_CREDITED,
    PLAINLY,
    compared,
    scale_of_term,
    separation,
)
from whichside.rules.terms import Compound, Term, head_of, is_binder
from whichside.scoring.splits import Split

MOST_UNDEFINED = 8
MOST_EXCHANGED = 24


def split_bits(is_left: Bools) -> float:
    """Which side is called left is no accident: the rule would simply be turned round."""
    return max(math.log2(math.comb(len(is_left), int(is_left.sum()))) - 1, 0)


def faults(splits: Sequence[Split], examples: Evaluator, fitting: Bools) -> dict[str, float]:
    doubts = np.max([_doubts(split.test, examples) for split in splits], axis=0)
    return {
        "exceptions": exception_bits(int((~fitting).sum()), len(fitting)),
        "narrow_exceptions": min(float(doubts[~fitting].sum()), 3),
        "undefined": min(sum(split.undefined for split in splits) / len(splits), MOST_UNDEFINED),
    }


def _doubts(test: Compound, examples: Evaluator) -> Floats:
    """From 0, for a panel that plainly passes or fails, to 1."""
    return np.nan_to_num(np.maximum(1 - np.abs(margins(test, examples)) / PLAINLY, 0))


def separations(splits: Sequence[Split], examples: Evaluator, fitting: Bools) -> dict[str, float]:
    """The tests of a conjunction look at the same panels, so they share the credit."""
    total = Counter[str]()
    for split in splits:
        total.update(dict(_of_one_test(split, examples, fitting)))
    return {name: amount / len(splits) for name, amount in total.items()}


def _of_one_test(split: Split, examples: Evaluator, fitting: Bools) -> Iterator[tuple[str, float]]:
    test, sort = split.test, _sort_of(split.test, examples)
    panels = min(split.short.panels + split.past.panels, MOST_CREDITED)
    yield f"{sort}_margin", separation(split.gap, split.span, panels)
    yield sort, panels / 12
    yield "both_extremes", _holds_at_both_extremes(test, examples)
    if operands := _operands(test, examples):
        values = [examples.number(operand)[fitting] for operand in operands]
        holds = examples.holds(test)[fitting]
        if len(values) == 2:
            yield "coupling", _coupling(test[0], values[0], values[1], holds, examples)
        elif sort == "truth":
            ordered = holds[np.lexsort((holds, values[0]))]
            yield "alternation", float(np.clip(np.count_nonzero(np.diff(ordered)) - 1, 0, 5))
        yield "number_truth", sort == "truth"


def _sort_of(test: Compound, examples: Evaluator) -> str:
    """Whether it sets a threshold on a measure or on a count, or is plainly so or not."""
    if test[0] not in COMPARISONS:
        return "measure" if is_graded(test) else "truth"
    scale = scale_of_term(compared(test)[0], {}, examples.facts)
    if test[0] in ("=", "!="):
        return "truth"
    return "tally" if scale and scale.whole_numbers else "measure"


def _operands(test: Compound, examples: Evaluator) -> list[Term]:
    """The numbers that it is about, other than constants."""
    parts = [] if is_binder(test) else [part for part in test[1:] if isinstance(part, tuple)]
    return [part for part in parts if not kind_of(part, {}, examples.facts)]


def _coupling(name: str, first: Floats, second: Floats, holds: Bools, examples: Evaluator) -> float:
    """The bits for each side to keep its verdict, if its panels exchanged one of two numbers."""
    bits = 0.0
    for verdict in (True, False):
        own = np.flatnonzero((holds == verdict) & ~np.isnan(first + second))[:MOST_EXCHANGED]
        if len(own) > 1:
            bound = {"n": first[own].repeat(len(own)), "m": np.tile(second[own], len(own))}
            cases = Cases(np.zeros(len(own) ** 2, np.intp), bound)
            kept = np.mean(examples.holds((name, "n", "m"), cases) == verdict)
            bits -= min(len(own), MOST_CREDITED // 2) * math.log2(max(kept, 1 / len(own)))
    return bits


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
