"""What tells a rule from its paraphrases."""

from collections.abc import Iterator
from typing import NamedTuple

from whichside.common.arrays import Bools, Floats
from whichside.rules.checking import Kinds, predicate_of, within
from whichside.rules.evaluation import Evaluator
from whichside.rules.facts import Facts
from whichside.rules.roles import contrary, predication, roles_in
from whichside.rules.terms import TRUE, Term, is_binder, parts_of
from whichside.scoring.cast import NEARLY_ALL


class Gist(NamedTuple):
    exceptions: int
    tests: int
    topics: set[str]
    cost: float
    on_dreams: Floats
    flips: Bools
    contrast: set[object]
    """A subject and its two contrary properties, whichever of them the rule names."""


def contrast_of(rule: Term, examples: Evaluator) -> set[object]:
    claim = predication(rule, examples, NEARLY_ALL)
    other = contrary(claim, examples) if claim else None
    return {*claim, other} if claim and other else set()


def topics_of(rule: Term, facts: Facts) -> set[str]:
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
