"""Which relations a term needs, and the panels that have too many things for them to be stated."""

from collections.abc import Iterable, Iterator

import numpy as np

from whichside.common.arrays import Bools
from whichside.rules.checking import Kinds, kind_of, within
from whichside.rules.evaluation import Evaluator
from whichside.rules.facts import Facts, Relation
from whichside.rules.library import library
from whichside.rules.terms import Term, is_binder, parts_of

MOST_PAIRS = 10_000
"""In a panel, of a relation that a given rule needs."""


def too_crowded(term: Term, panels: Evaluator) -> Bools:
    """Where it has too many cases, or lacks the pairs of a relation: its verdict means nothing."""
    crowded = panels.too_crowded(term)
    for relation in partial_relations(term, panels.facts):
        crowded |= _left_out(relation, panels.facts)
    return crowded


def workable(terms: Iterable[Term], panels: Evaluator) -> list[Term]:
    """Those that no panel is too crowded for."""
    return [term for term in terms if not too_crowded(term, panels).any()]


def partial_relations(term: Term, facts: Facts) -> set[Relation]:
    """Those that it needs, and that some panel lacks."""
    if "partial" not in facts.derived:
        facts.derived["partial"] = {r for r in facts.relations if _left_out(r, facts).any()}
    partial: set[Relation] = facts.derived["partial"]
    return partial and partial.intersection(_relations_in(term, {}, facts))


def _left_out(relation: Relation, facts: Facts) -> Bools:
    first, second = (facts.tables[kind].counts for kind in relation.kinds)
    return np.asarray(first * second > (relation.most_pairs or np.inf))


def _relations_in(term: Term, kinds: Kinds, facts: Facts) -> Iterator[Relation]:
    if not isinstance(term, tuple):
        return
    name, parts = term[0], parts_of(term)
    if is_binder(term):
        yield from _relations_in(parts[0], kinds, facts)
        kinds, parts = within(term, kinds, facts), parts[1:]
    else:
        about = [kind_of(part, kinds, facts) for part in parts]
        if primitive := facts.primitives.get((name, tuple(about))):
            yield from (each for each in primitive if isinstance(each, Relation))
        elif definition := library().get(name):
            given = dict(zip(definition.parameters, about, strict=False))
            yield from _relations_in(definition.body, given, facts)
    for part in parts:
        yield from _relations_in(part, kinds, facts)
