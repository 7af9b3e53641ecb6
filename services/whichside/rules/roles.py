"""The things that a term speaks of, as sets that can be counted in each panel."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from whichside.common.arrays import Bools
from whichside.rules.checking import Kinds, kind_of, predicate_of, within
from whichside.rules.evaluation import Evaluator
from whichside.rules.facts import Facts
from whichside.rules.modes import classes_of
from whichside.rules.terms import (
    TRUE,
    Compound,
    Term,
    conjunction,
    conjuncts,
    free_variables,
    head_of,
    is_binder,
    parts_of,
    substitute,
)


class Role(NamedTuple):
    """A binder's kind, with those of its conditions that speak of no other variable."""

    kind: str
    condition: Term
    """On x."""

    @property
    def tally(self) -> Compound:
        return ("count", "x", (self.kind,), self.condition)


def role_of(binder: Compound, kinds: Kinds, facts: Facts) -> Role:
    return Role(kind_of(binder[2], kinds, facts), _own_condition(binder[1], binder[3]))


@lru_cache(maxsize=4096)
def _own_condition(variable: str, condition: Term) -> Term:
    own = (each for each in conjuncts(condition) if free_variables(each) <= {variable})
    return substitute(conjunction(*own), {variable: "x"})


def roles_in(term: Term, facts: Facts) -> list[tuple[Compound, Role]]:
    """Each binder with its role, outermost first."""
    return list(_roles_in(term, {}, facts))


def _roles_in(term: Term, kinds: Kinds, facts: Facts) -> Iterator[tuple[Compound, Role]]:
    if isinstance(term, tuple) and is_binder(term):
        yield term, role_of(term, kinds, facts)
        kinds = within(term, kinds, facts)
    for part in parts_of(term):
        if isinstance(part, tuple):
            yield from _roles_in(part, kinds, facts)


class Predication(NamedTuple):
    """ "The solid figure is a triangle": what is said of a thing that each panel has one of."""

    subject: Role
    said: Term
    """Of x."""


def predication(test: Term, examples: Evaluator, share: float = 1.0) -> Predication | None:
    """If the test is one, for a subject of which that share of the panels have just one."""
    if not (isinstance(test, tuple) and test[0] in ("some", "no") and test[4] == TRUE):
        return None
    kind, conditions = head_of(test[2]), conjuncts(substitute(test[3], {test[1]: "x"}))
    if kind not in examples.facts.tables or not conditions:
        return None
    for picking in ((), *((each,) for each in conditions if len(conditions) > 1)):
        subject = Role(kind, conjunction(*picking))
        if np.mean(examples.number(subject.tally) == 1) >= share:
            return Predication(subject, conjunction(*(c for c in conditions if c not in picking)))
    return None


def contrary(claim: Predication, examples: Evaluator, panels: Bools | None = None) -> Term | None:
    """The plainest property of the same part of speech, that holds just where the claim fails."""
    (kind, condition), facts = claim.subject, examples.facts

    def speech(call: Term) -> tuple[bool, bool]:
        predicate = predicate_of(call, {"x": kind}, facts) if isinstance(call, tuple) else None
        return (
            (bool(predicate.wording.noun), bool(predicate.wording.adjective))
            if predicate
            else (False, False)
        )

    if not any(wanted := speech(claim.said)):
        return None
    cases = examples.range_of(("each", "x", (kind,), condition), examples.panels)[1]
    fails = ~examples.holds(claim.said, cases)
    counted = fails if panels is None else fails & panels[cases.panels]
    for call in classes_of(kind, facts)[1:]:
        if speech(call) == wanted and counted.any():
            has = examples.holds(call, cases)
            if has[counted].all() and not has[~fails].any():
                return call
    return None
