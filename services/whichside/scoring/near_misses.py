"""An author who means several conditions shows, on the other side, that each is needed."""

import numpy as np

from whichside.common.arrays import Bools
from whichside.rules.evaluation import Evaluator
from whichside.rules.terms import TRUE, Term, conjunction, conjuncts, negation

MOST_NEAR_MISSES = 2
"""That are credited, for the condition that has the fewest."""


def in_examples(rule: Term, is_left: Bools, examples: Evaluator) -> dict[str, float]:
    for claim, others in ((rule, ~is_left), (negation(rule), is_left)):
        if others.any() and (weaker := _without_one_condition(claim)):
            nearly = np.array([examples.holds(each) & ~examples.holds(claim) for each in weaker])
            nearly = nearly[:, others]
            needed = (nearly & (nearly.sum(axis=0) == 1)).sum(axis=1)
            return {
                "near_misses": min(int(needed.min()), MOST_NEAR_MISSES),
                "far_misses": float(1 - nearly.any(axis=0).mean()),
            }
    return {}


def _without_one_condition(claim: Term) -> list[Term]:
    assert isinstance(claim, tuple)
    is_existence = claim[0] == "some"
    conditions = conjuncts(conjunction(*claim[3:]) if is_existence else claim)
    rests = [conjunction(*conditions[:i], *conditions[i + 1 :]) for i in range(len(conditions))]
    return [(*claim[:3], rest, TRUE) if is_existence else rest for rest in rests if rest != TRUE]
