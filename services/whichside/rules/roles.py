"""The things that a term speaks of, as sets that can be counted in each panel."""

from collections.abc import Iterator
from typing import NamedTuple

from whichside.rules.checking import Kinds, kind_of, within
from whichside.rules.facts import Facts
from whichside.rules.terms import (
    Compound,
    Term,
    conjunction,
    conjuncts,
    free_variables,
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
    variable = binder[1]
    own = (each for each in conjuncts(binder[3]) if free_variables(each) <= {variable})
    return Role(kind_of(binder[2], kinds, facts), substitute(conjunction(*own), {variable: "x"}))


def roles_in(
    term: Term, facts: Facts, kinds: Kinds | None = None
) -> Iterator[tuple[Compound, Role]]:
    """Each binder with its role, outermost first."""
    kinds = kinds or {}
    if isinstance(term, tuple) and is_binder(term):
        yield term, role_of(term, kinds, facts)
        kinds = within(term, kinds, facts)
    for part in parts_of(term):
        yield from roles_in(part, facts, kinds)
