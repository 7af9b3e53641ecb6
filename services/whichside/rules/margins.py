"""By how much a test is met or missed, in just noticeable steps."""

import numpy as np

from whichside.common.arrays import Floats
from whichside.rules import scales
from whichside.rules.binders import QUANTIFIERS, greatest
from whichside.rules.checking import Kinds, within
from whichside.rules.doubts import doubts
from whichside.rules.evaluation import Cases, Evaluator
from whichside.rules.operators import COMPARISONS, EPSILON
from whichside.rules.scales import PLAINLY, compared, past, scale_of_term
from whichside.rules.terms import Compound, Term, head_of


def margins(test: Term, panels: Evaluator) -> Floats:
    """Above 0 where it holds. NaN where it has nothing to measure, whether it holds or not.

    It is small where a number is near its threshold, and where perception was in doubt.
    """
    if test not in panels.margins:
        with np.errstate(all="ignore"):
            steps = np.abs(_margins(test, panels, panels.panels, {}))
            steps = np.minimum(steps, doubts(test, panels))
        steps[panels.too_crowded(test)] = np.nan
        panels.margins[test] = np.where(panels.holds(test), 1, -1) * (steps + EPSILON)
    return panels.margins[test]


def is_graded(test: Term) -> bool:
    """Whether it compares numbers, under any quantifiers."""
    if isinstance(test, tuple) and test[0] in QUANTIFIERS:
        return is_graded(test[4])
    return head_of(test) in COMPARISONS


def _margins(test: Term, panels: Evaluator, cases: Cases, kinds: Kinds) -> Floats:
    assert isinstance(test, tuple)
    name = test[0]
    if name in COMPARISONS:
        return _of_comparison(test, panels, cases, kinds)
    if name not in QUANTIFIERS:
        numbers = [panels.value(part, cases) for part in test[1:] if isinstance(part, tuple)]
        missing = sum(0 * each for each in numbers if getattr(each, "dtype", None) == np.float64)
        return np.asarray(np.where(panels.holds(test, cases), PLAINLY, -PLAINLY) + missing)
    things, inner = panels.range_of(test, cases)
    inward, outward = -1 if name == "all" else 1, 1 if name == "some" else -1
    if is_graded(test):
        each = _margins(test[4], panels, inner, within(test, kinds, panels.facts))
        return outward * greatest(things.owners, cases.size, inward * each)
    witnesses = panels.holds(test[4], inner) == (name != "all")
    counts = np.bincount(things.owners[witnesses], minlength=cases.size).astype(float)
    if name == "all":
        counts[np.bincount(things.owners, minlength=cases.size) == 0] = np.nan
    return outward * past(counts, 0.5, scales.COUNTS)


def _of_comparison(test: Compound, panels: Evaluator, cases: Cases, kinds: Kinds) -> Floats:
    name, (quantity, threshold) = test[0], compared(test)
    values = panels.number(quantity, cases)
    scale = scale_of_term(quantity, kinds, panels.facts) or scales.PLAIN
    if name in ("=", "!="):
        away = np.abs(values - threshold)
        steps = past(away if scale.whole_numbers else np.sign(away), 0.5, scales.COUNTS)
        return steps if name == "!=" else -steps
    if scale.whole_numbers:
        scale = scales.COUNTS  # Also for a difference: being out by one is no near miss.
        threshold = np.floor(threshold) + 0.5 if name in (">", "<=") else np.ceil(threshold) - 0.5
    steps = past(values, threshold, scale)
    return steps if name in (">", ">=") else -steps
