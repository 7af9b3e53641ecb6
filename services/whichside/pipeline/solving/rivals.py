"""The other rules that fit, without paraphrases of one another."""

from collections.abc import Sequence

import numpy as np

from whichside.logic.evaluation import Evaluator
from whichside.logic.facts import Facts
from whichside.logic.theory import Theory
from whichside.pipeline.solving.ranking import Ranked

MOST_RIVALS = 5
LEAST_UNEXPECTEDNESS = -3.0
ALIKE = 0.75
ALIKE_ON_ONE_TOPIC = 0.55
"""Two rules whose verdicts on dreams go together more than this say the same thing."""
FEWEST_DREAMS = 20


def rivals_of(ranked: Sequence[Ranked], facts: Facts, dreams: Evaluator) -> list[Ranked]:
    """Of all but the first, those that fit as many examples as it does."""
    shown = [ranked[0]]
    for rival in ranked[1:]:
        if len(shown) > MOST_RIVALS or rival.unexpectedness < LEAST_UNEXPECTEDNESS:
            break
        fits = len(rival.exceptions) <= len(ranked[0].exceptions)
        if fits and not any(
            _paraphrases(rival.theory, each.theory, facts, dreams) for each in shown
        ):
            shown.append(rival)
    return shown[1:]


def _paraphrases(theory: Theory, other: Theory, facts: Facts, dreams: Evaluator) -> bool:
    one_topic = not _topics(theory, facts).isdisjoint(_topics(other, facts))
    agreement = _agreement(theory, other, dreams)
    if agreement is None or (one_topic and len(theory.tests) > 1):
        return one_topic
    return agreement > (ALIKE_ON_ONE_TOPIC if one_topic else ALIKE)


def _agreement(theory: Theory, other: Theory, dreams: Evaluator) -> float | None:
    """Yule's Y, which unlike a correlation does not shrink when one verdict is rare.

    None if too few dreams have what both rules measure.
    """
    if dreams.objection_to(theory) or dreams.objection_to(other):
        return None
    defined = ~np.isnan([dreams.values(test) for test in theory.tests + other.tests]).any(axis=0)
    verdicts = 2 * dreams.says_left(theory)[defined] + dreams.says_left(other)[defined]
    neither, second, first, both = np.bincount(verdicts, minlength=4) + 0.5
    odds = float(np.sqrt(both * neither / (first * second)))
    return (odds - 1) / (odds + 1) if len(verdicts) >= FEWEST_DREAMS else None


def _topics(theory: Theory, facts: Facts) -> set[str]:
    """What it measures or counts, and the topics of the properties that pick things out."""
    topics = set()
    for clause in theory.clauses:
        for kind, name in clause.predicates():
            asked_about = name == clause.measure or not clause.measure
            topics.add(facts[kind].predicates[name].topic or name * asked_about)
    return topics - {""} or {clause.of.kind for clause in theory.clauses}
