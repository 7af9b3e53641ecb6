"""Signs that a rule is a symptom of the idea, and not what its author would say."""

from collections.abc import Sequence

import numpy as np

from whichside.rules.checking import predicate_of
from whichside.rules.english.grammar import is_superlative
from whichside.rules.evaluation import Evaluator
from whichside.rules.operators import COMPARISONS
from whichside.rules.scales import compared, scale_of_term
from whichside.rules.terms import TRUE, Compound, head_of

NIL_STEPS = 1.5
"""A measure that is this near 0 is a plain word, such as "parallel" or "symmetric"."""


def excuses(tests: Sequence[Compound], examples: Evaluator) -> dict[str, float]:
    def share(found: list[bool]) -> float:
        return sum(found) / len(tests)

    return {
        "free_threshold": share([_has_free_threshold(test, examples) for test in tests]),
        "bare_superlative": share([_is_bare_superlative(test, examples) for test in tests]),
    }


def _has_free_threshold(test: Compound, examples: Evaluator) -> bool:
    """As in "elongation under 15", where the number has no meaning of its own."""
    if test[0] not in COMPARISONS:
        return False
    quantity, threshold = compared(test)
    scale = scale_of_term(quantity, {}, examples.facts)
    if not scale or scale.whole_numbers or threshold == scale.landmark:
        return False
    sizes, holds = np.abs(examples.number(quantity)), examples.holds(test)
    sides = (sizes[own & ~np.isnan(sizes)] for own in (holds, ~holds))
    return not any(len(side) and side.mean() < NIL_STEPS * scale.step for side in sides)


def _is_bare_superlative(test: Compound, examples: Evaluator) -> bool:
    """As in "there is no largest figure", for figures of one size."""
    if test[0] not in ("some", "no") or test[4] != TRUE or test[3] == TRUE:
        return False
    predicate = predicate_of(test[3], {test[1]: head_of(test[2])}, examples.facts)
    return bool(predicate and is_superlative(predicate.wording.adjective))
