"""The other rules that fit, without paraphrases of one another."""

from collections.abc import Sequence

import numpy as np

from whichside.logic.evaluation import Evaluator
from whichside.logic.theory import Theory
from whichside.pipeline.solving.ranking import Ranked

MOST_RIVALS = 5
LEAST_UNEXPECTEDNESS = -3.0
PARAPHRASE = 0.75
"""Two rules whose verdicts on dreams correlate more than this say the same thing."""


def rivals_of(ranked: Sequence[Ranked], dreams: Evaluator) -> list[Ranked]:
    """Of all but the first, those that fit as many examples as it does."""
    shown = [ranked[0]]
    for rival in ranked[1:]:
        if len(shown) > MOST_RIVALS or rival.unexpectedness < LEAST_UNEXPECTEDNESS:
            break
        fits = len(rival.exceptions) <= len(ranked[0].exceptions)
        if fits and not any(_paraphrases(rival.theory, each.theory, dreams) for each in shown):
            shown.append(rival)
    return shown[1:]


def _paraphrases(theory: Theory, other: Theory, dreams: Evaluator) -> bool:
    mine, theirs = _topics(theory), _topics(other)
    if theirs <= mine or mine <= theirs:
        return True
    if dreams.objection_to(theory) or dreams.objection_to(other):
        return False
    values = [dreams.values(test) for test in theory.tests + other.tests]
    defined = ~np.isnan(values).any(axis=0)
    first, second = (dreams.says_left(each)[defined] for each in (theory, other))
    both, neither = (first & second).sum(), (~first & ~second).sum()
    only_first, only_second = (first & ~second).sum(), (~first & second).sum()
    # Yule's Y, which unlike a correlation does not shrink when one verdict is rare.
    odds = np.sqrt((both + 0.5) * (neither + 0.5) / ((only_first + 0.5) * (only_second + 0.5)))
    return bool((odds - 1) / (odds + 1) > PARAPHRASE)


def _topics(theory: Theory) -> set[str]:
    """What each test is about: its measure, or else what it counts."""
    topics = set()
    for quantity in (quantity for test in theory.tests for quantity in test.quantities):
        named = quantity.of.having + quantity.of.lacking
        topics |= {quantity.measure} if quantity.measure else set(named or [quantity.of.kind])
    return topics
