"""The other rules that fit, without paraphrases of one another."""

import math
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from whichside.common.arrays import Floats
from whichside.rules.checking import Kinds, predicate_of, within
from whichside.rules.facts import Facts
from whichside.rules.roles import roles_in
from whichside.rules.terms import TRUE, Term, is_binder, parts_of
from whichside.scoring.evidence import Evidence, Ranked
from whichside.scoring.side_effects import agreements

MOST_RIVALS = 5
LEAST_UNEXPECTEDNESS = -3.0
ALIKE = 0.75
ALIKE_ON_ONE_TOPIC = 0.55
"""Two rules whose verdicts on dreams go together more than this say the same thing."""


class Gist(NamedTuple):
    """What tells a rule from its paraphrases."""

    exceptions: int
    tests: int
    topics: set[str]
    on_dreams: Floats


def gist_of(evidence: Evidence) -> Gist:
    topics = _topics(evidence.rule, evidence.examples.facts)
    return Gist(len(evidence.exceptions), len(evidence.splits), topics, evidence.on_dreams)


def rivals_of(ranked: Sequence[Ranked], most: int = MOST_RIVALS) -> list[Ranked]:
    """Of all but the first, those that fit as many examples as it does."""
    likely = (each for each in ranked[1:] if each.unexpectedness >= LEAST_UNEXPECTEDNESS)
    gists = (gist_of(each.evidence) for each in (ranked[0], *likely))
    return [ranked[place] for place in islice(places_of_rivals(gists), most)]


def places_of_rivals(gists: Iterator[Gist]) -> Iterator[int]:
    shown = [next(gists)]
    for place, gist in enumerate(gists, 1):
        fits = gist.exceptions <= shown[0].exceptions
        if fits and not any(paraphrases(gist, each) for each in shown):
            shown.append(gist)
            yield place


def paraphrases(one: Gist, other: Gist) -> bool:
    one_topic = not one.topics.isdisjoint(other.topics)
    agreement = agreements(one.on_dreams[None], other.on_dreams[None]).item()
    if math.isnan(agreement) or (one_topic and one.tests > 1):
        return one_topic
    return bool(agreement > (ALIKE_ON_ONE_TOPIC if one_topic else ALIKE))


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
