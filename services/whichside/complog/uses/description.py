"""The most relevant description of an event: its own name, or a more general one."""

import math
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass

from whichside.complog.answers import bits, finite
from whichside.complog.model import concept_of
from whichside.complog.reasoner import Reasoner


@dataclass(frozen=True)
class Descriptor:
    term: str
    description_complexity: float | None
    difference: float | None


@dataclass(frozen=True)
class Description:
    best: str | None
    world_complexity: float | None
    candidates: list[Descriptor]


def describe(reasoner: Reasoner, observed: str) -> Description:
    """The best term leaves the least unexpectedness that is not negative."""
    event = reasoner.goal(observed, "observed")
    parents: dict[str, list[str]] = defaultdict(list)
    for rule in reasoner.mind.rules:
        if len(set(rule.conditions)) == 1:
            parents[rule.conditions[0]] += rule.conclusions
    caused = reasoner.exactly(reasoner.cause((event,)))
    terms = _ancestors(concept_of(event), parents)
    solutions = reasoner.describe_each([(term,) for term in terms])
    costs = dict(zip(terms, map(reasoner.exactly, solutions), strict=True))
    candidates = [
        Descriptor(term, finite(cost), finite(caused - cost)) for term, cost in costs.items()
    ]
    gaps = {term: bits(caused - cost) for term, cost in costs.items() if cost <= caused < math.inf}
    least = min(gaps.values(), default=None)
    best = _most_specific([term for term in gaps if gaps[term] == least], parents)
    return Description(best, finite(caused), candidates)


def _ancestors(term: str, parents: Mapping[str, list[str]]) -> list[str]:
    """The term and its ancestors, nearest first."""
    found, seen = [term], {term}
    for child in found:
        for parent in parents.get(child, ()):
            if parent not in seen:
                seen.add(parent)
                found.append(parent)
    return found


def _most_specific(terms: list[str], parents: Mapping[str, list[str]]) -> str | None:
    """The first of the terms, unless a later one is a kind of it."""
    best: str | None = None
    general: set[str] = set()
    for term in terms:
        if term not in general:
            above = _ancestors(term, parents)
            general.update(above)
            if best is None or best in above:
                best = term
    return best
