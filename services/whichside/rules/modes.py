"""What a search may try: the primitives and library terms that have a price on some kinds."""

from functools import cache, lru_cache
from typing import NamedTuple

from whichside.rules.facts import Facts
from whichside.rules.library import library, names_within
from whichside.rules.terms import TRUE, Compound, Term
from whichside.v1.facts_pb2 import Predicate

DEAREST_CLASS = 3.5


class Mode(NamedTuple):
    predicate: Predicate
    constants: tuple[float, ...] = ()

    def call(self, *arguments: Term) -> Compound:
        return (self.predicate.name, *arguments, *self.constants)


def modes_by_kinds(facts: Facts) -> dict[tuple[str, ...], list[Mode]]:
    """Cheapest first."""
    if "modes" not in facts.derived:
        lacked = _library_kinds().difference(facts.tables)
        modes = {kinds: list(each) for kinds, each in _library_modes(lacked).items()}
        for (_, kinds), (predicate, _) in facts.primitives.items():
            if not predicate.is_auxiliary:
                modes.setdefault(kinds, []).append(Mode(predicate))
        facts.derived["modes"] = {
            kinds: sorted(
                [Mode(facts.priced(p), c) for p, c in each] if facts.price_changes else each,
                key=lambda mode: mode.predicate.cost,
            )
            for kinds, each in modes.items()
            if all(kind in facts.tables for kind in kinds)
        }
    return dict(facts.derived["modes"])


@cache
def _library_kinds() -> frozenset[str]:
    return frozenset(k for each in library().values() for kinds in each.prices for k in kinds)


@lru_cache(maxsize=16)
def _library_modes(lacked: frozenset[str]) -> dict[tuple[str, ...], list[Mode]]:
    """Without those that speak of some kinds."""
    modes: dict[tuple[str, ...], list[Mode]] = {}
    for definition in (d for d in library().values() if lacked.isdisjoint(names_within(d.body))):
        for kinds in definition.prices:
            predicate, values = definition.predicate(kinds), definition.values
            found = [Mode(predicate, (value,)) for value in values] or [Mode(predicate)]
            modes.setdefault(kinds, []).extend(found)
    return modes


def classes_of(kind: str, facts: Facts) -> list[Term]:
    """The plain conditions on x by which things are seen as a group."""
    if ("classes", kind) not in facts.derived:
        facts.derived["classes", kind] = _classes(kind, facts)
    return list(facts.derived["classes", kind])


def _classes(kind: str, facts: Facts) -> list[Term]:
    predicates = (mode.predicate for mode in modes_by_kinds(facts).get((kind,), ()))
    plain = (p for p in predicates if not (p.step or p.only_counted or looks_at_others(p.name)))
    return [TRUE, *((p.name, "x") for p in plain if p.cost <= DEAREST_CLASS)]


def looks_at_others(name: str) -> bool:
    """Whether its work grows with the square of the things in a panel."""
    return "others" in names_within((name,))
