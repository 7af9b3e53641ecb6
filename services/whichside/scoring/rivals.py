"""The other rules that fit, without paraphrases of one another."""

from collections.abc import Iterator, Sequence

import numpy as np

from whichside.rules.checking import Kinds, objection_to, predicate_of, within
from whichside.rules.evaluation import Evaluator
from whichside.rules.facts import Facts
from whichside.rules.margins import margins
from whichside.rules.roles import roles_in
from whichside.rules.terms import TRUE, Term, is_binder, parts_of, tests_of
from whichside.scoring.evidence import Ranked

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
        fits = len(rival.evidence.exceptions) <= len(ranked[0].evidence.exceptions)
        if fits and not any(_paraphrases(rival.rule, each.rule, facts, dreams) for each in shown):
            shown.append(rival)
    return shown[1:]


def _paraphrases(rule: Term, other: Term, facts: Facts, dreams: Evaluator) -> bool:
    one_topic = not _topics(rule, facts).isdisjoint(_topics(other, facts))
    agreement = _agreement(rule, other, dreams)
    if agreement is None or (one_topic and len(tests_of(rule)) > 1):
        return one_topic
    return agreement > (ALIKE_ON_ONE_TOPIC if one_topic else ALIKE)


def _agreement(rule: Term, other: Term, dreams: Evaluator) -> float | None:
    """Yule's Y, which unlike a correlation does not shrink when one verdict is rare.

    None if too few dreams have what both rules measure.
    """
    if objection_to(rule, dreams.facts) or objection_to(other, dreams.facts):
        return None
    defined = ~np.isnan([margins(test, dreams) for test in tests_of(rule) + tests_of(other)]).any(
        axis=0
    )
    verdicts = 2 * dreams.holds(rule)[defined] + dreams.holds(other)[defined]
    neither, second, first, both = np.bincount(verdicts, minlength=4) + 0.5
    odds = float(np.sqrt(both * neither / (first * second)))
    return (odds - 1) / (odds + 1) if len(verdicts) >= FEWEST_DREAMS else None


def _topics(rule: Term, facts: Facts) -> set[str]:
    """What it measures or counts, and the topics of the properties that pick things out."""

    def topics(term: Term, kinds: Kinds, is_asked: bool) -> Iterator[str]:
        if not isinstance(term, tuple):
            return
        if is_binder(term):
            kinds = within(term, kinds, facts)
            yield from topics(term[3], kinds, is_asked and term[4:] in ((), (TRUE,)))
        elif predicate := predicate_of(term, kinds, facts):
            yield predicate.topic or predicate.name * is_asked
        for part in term[4:] if is_binder(term) else parts_of(term):
            yield from topics(part, kinds, is_asked)

    return set(topics(rule, {}, True)) - {""} or {role.kind for _, role in roles_in(rule, facts)}
