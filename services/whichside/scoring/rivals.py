"""The other rules that fit, without paraphrases of one another."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from whichside.common.arrays import Bools, Floats
from whichside.rules.checking import Kinds, predicate_of, within
from whichside.rules.facts import Facts
from whichside.rules.roles import contrary, predication, roles_in
from whichside.rules.terms import TRUE, Term, is_binder, parts_of
from whichside.scoring.cast import NEARLY_ALL
from whichside.scoring.evidence import Evidence, Ranked
from whichside.scoring.side_effects import FOLLOWING, agreements, following

MOST_RIVALS = 5
LEAST_UNEXPECTEDNESS = -3.0
SAME_RULE = 0.75
"""Two rules whose verdicts on dreams go together more than this say the same thing."""
SAME_IDEA = 0.55
"""Above this, two on one topic are variants of an idea, as "is higher" and "reaches higher"."""


class Gist(NamedTuple):
    """What tells a rule from its paraphrases."""

    exceptions: int
    tests: int
    topics: set[str]
    cost: float
    on_dreams: Floats
    flips: Bools
    contrast: set[object]
    """A subject and its two contrary properties, whichever of them the rule names."""


def gist_of(evidence: Evidence) -> Gist:
    rule, examples = evidence.rule, evidence.examples
    claim = predication(rule, examples, NEARLY_ALL)
    other = contrary(claim, examples) if claim else None
    return Gist(
        len(evidence.exceptions),
        len(evidence.splits),
        _topics(rule, examples.facts),
        evidence.cost.bits,
        evidence.on_dreams,
        evidence.flips,
        {*claim, other} if claim and other else set(),
    )


def rivals_of(ranked: Sequence[Ranked]) -> list[Ranked]:
    """Of all but the first, those that fit as many examples as it does."""
    gists = gists_of(ranked)
    shown, rivals = [next(gists)], []
    for rival, gist in zip(ranked[1:], gists, strict=False):
        if _is_new(gist, shown, SAME_RULE):
            rivals.append(rival)
        if len(rivals) == MOST_RIVALS:
            break
    return rivals


def other_idea(gists: Iterator[Gist]) -> int | None:
    """The place of the first rival that is neither a variant of the best nor its side effect."""
    best = next(gists)
    shown = [best]
    for place, gist in enumerate(gists, 1):
        follows = following(best.flips[None], gist.flips[None]).item() > np.mean(FOLLOWING)
        if not (follows and gist.cost > best.cost) and _is_new(gist, shown, SAME_IDEA):
            return place
    return None


def gists_of(ranked: Sequence[Ranked]) -> Iterator[Gist]:
    likely = (each for each in ranked[1:] if each.unexpectedness >= LEAST_UNEXPECTEDNESS)
    return (gist_of(each.evidence) for each in (ranked[0], *likely))


def _is_new(gist: Gist, shown: list[Gist], alike: float) -> bool:
    """If so, or if it is the other side's word for one of them, it is added to them."""
    is_contrary = bool(gist.contrast) and any(gist.contrast == each.contrast for each in shown)
    is_new = not is_contrary and gist.exceptions <= shown[0].exceptions
    is_new = is_new and not any(_paraphrases(gist, each, alike) for each in shown)
    shown += [gist] * (is_contrary or is_new)
    return is_new


def _paraphrases(one: Gist, other: Gist, alike: float) -> bool:
    one_topic = not one.topics.isdisjoint(other.topics)
    agreement = agreements(one.on_dreams[None], other.on_dreams[None]).item()
    is_nested = one.topics <= other.topics or other.topics <= one.topics
    if math.isnan(agreement) or (is_nested and one.tests > 1):
        return one_topic
    return bool(agreement > (alike if one_topic else SAME_RULE))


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
