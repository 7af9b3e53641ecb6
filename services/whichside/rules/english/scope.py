"""What is known at one place in a sentence."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace

from whichside.common.arrays import Bools, Floats
from whichside.rules.binders import BINDERS, EXTREMES, QUANTIFIERS
from whichside.rules.checking import Kinds, kind_of, predicate_of, within
from whichside.rules.evaluation import Evaluator
from whichside.rules.roles import Role, role_of
from whichside.rules.terms import TRUE, Compound, Term, head_of, parts_of
from whichside.v1.facts_pb2 import Predicate, Wording


def mentions(term: Term) -> Iterator[str]:
    """Its free variables, each time, but not where they are only left out of `others`."""
    if isinstance(term, str):
        yield term
    elif isinstance(term, tuple) and term[0] != "others":
        bound = term[1] if term[0] in BINDERS else None
        yield from only_left_out(term) if bound else ()
        yield from (each for part in parts_of(term) for each in mentions(part) if each != bound)


def only_left_out(binder: Compound) -> tuple[str, ...]:
    """The x of a hull or a summary of `others(x)` that says no more of it. It must be named."""
    if binder[0] in (*QUANTIFIERS, *EXTREMES, "count") or head_of(binder[2]) != "others":
        return ()
    said = {each for part in binder[3:] for each in mentions(part)}
    return tuple(each for each in binder[2][1:] if isinstance(each, str) and each not in said)


@dataclass(frozen=True)
class Scope:
    examples: Evaluator
    panels: Bools | None = None
    """Those that are spoken of, if not all."""
    seen: tuple[float, ...] = ()
    """The values of the test's quantity on them."""
    kinds: Kinds = field(default_factory=dict)
    names: Mapping[str, str] = field(default_factory=dict)
    """What to call each variable."""
    roles: Mapping[str, Role] = field(default_factory=dict)

    @property
    def aside(self) -> "Scope":
        """For a part of the test, whose values are not those seen."""
        return replace(self, seen=())

    def naming(self, binder: Compound, name: str) -> "Scope":
        facts, variable = self.examples.facts, binder[1]
        return replace(
            self,
            kinds=within(binder, self.kinds, facts),
            names={**self.names, variable: name},
            roles={**self.roles, variable: role_of(binder, self.kinds, facts)},
        )

    def kind(self, term: Term) -> str:
        return kind_of(term, self.kinds, self.examples.facts)

    def predicate(self, call: Term) -> Predicate | None:
        is_call = isinstance(call, tuple)
        return predicate_of(call, self.kinds, self.examples.facts) if is_call else None  # type: ignore[arg-type]

    def wording(self, call: Term) -> Wording:
        predicate = self.predicate(call)
        return predicate.wording if predicate else Wording()

    def owner(self, binder: Compound) -> Term | None:
        """The x of a binder over `corners(x)`."""
        source = binder[2]
        return source[1] if head_of(source) in self.examples.facts.tables and source[1:] else None

    def tally(self, role: Role) -> Floats:
        counts = self.examples.number(role.tally)
        return counts if self.panels is None else counts[self.panels]

    def is_one_more(self, binder: Compound) -> bool:
        """Whether it ranges over things like one that is already spoken of."""
        role = role_of(binder, self.kinds, self.examples.facts)
        earlier = binder[2][1:] if head_of(binder[2]) == "others" else ()
        return any(self.roles.get(variable) == role for variable in earlier)

    def has_just(self, number: int, binder: Compound) -> bool:
        """Whether each panel has so many things for it to range over."""
        role = role_of(binder, self.kinds, self.examples.facts)
        left_out = int(self.is_one_more(binder))
        if head_of(binder[2]) == "others" and role.condition == TRUE:
            left_out = len(binder[2][1:])
        return bool((self.tally(role) - left_out == number).all())
