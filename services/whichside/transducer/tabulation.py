"""Tabulates every primitive on every thing that some programs draw."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from whichside.common.arrays import Floats
from whichside.common.call import Call
from whichside.rules.checking import objection_to
from whichside.rules.facts import HAS, Facts, Relation, Table
from whichside.rules.library import names_within
from whichside.rules.pairing import MOST_PAIRS, partial_relations
from whichside.rules.terms import Term
from whichside.transducer import constructions
from whichside.transducer.perception.things import Batch, Kind, Pairs, Things
from whichside.transducer.vocabulary import all_definitions
from whichside.transducer.vocabulary.defining import DOUBTS, Definition, spelled
from whichside.transducer.vocabulary.groups import HULL
from whichside.v1 import facts_pb2
from whichside.v1.facts_pb2 import Predicate

DECIMALS = 3
"""Facts are rounded, so that their text says exactly what the tables hold."""
MOST_CROSSED = 480
"""Pairs in one panel, of things of two kinds."""


def tabulate(
    batch: Batch,
    rules: Sequence[Term],
    call: Call,
    only_for_rules: bool = False,
    at_a_glance: bool = False,
) -> Facts:
    """With the hulls that a search may ask for, and any others that `rules` speak of."""
    definitions = _needed_by(rules) if only_for_rules else all_definitions()
    if at_a_glance:
        definitions = [d for d in definitions if all(kind.at_a_glance for kind in d.kinds)]
    kinds = sorted({k for d in definitions for k in d.kinds}, key=lambda k: (k.cost, k.name))
    facts = _restated(Facts({}, []), batch, kinds, definitions, call)
    wanted = set() if only_for_rules else constructions.usual_hulls(facts)
    while HULL in kinds:
        batch.hulled |= wanted
        batch.forget(HULL)
        facts = _restated(facts, batch, [HULL], definitions, call)
        # Which things one hull is of may depend on the measures of another.
        if not (wanted := constructions.missing_hulls(rules, facts, call) - batch.hulled):
            break
    return facts if only_for_rules else _with_more_pairs(facts, batch, rules, definitions, call)


def _with_more_pairs(
    facts: Facts, batch: Batch, rules: Sequence[Term], definitions: Sequence[Definition], call: Call
) -> Facts:
    """A search does without the pairs of a crowded panel, but a given rule gets those it needs."""
    sound = (rule for rule in rules if not objection_to(rule, facts))
    partial = {
        (r.predicate.name, r.kinds) for rule in sound for r in partial_relations(rule, facts)
    }
    wider = {}
    for definition in definitions if partial else ():
        signature = definition.predicate.name, tuple(kind.name for kind in definition.kinds)
        if signature in partial:
            call.check()
            with np.errstate(invalid="ignore", divide="ignore"):
                wider[signature] = _relation(definition, batch, MOST_PAIRS)
    relations = [wider.get((r.predicate.name, r.kinds), r) for r in facts.relations]
    return Facts(facts.tables, relations) if wider else facts


def _needed_by(rules: Sequence[Term]) -> list[Definition]:
    """With all that is said of a kind which they only count, so that it has its table."""
    names = {"figures", "size", HAS}.union(*map(names_within, rules))
    names |= {HULL.name} if "hull" in names else set()

    def is_named(definition: Definition) -> bool:
        name = definition.predicate.name
        return (
            any(n.startswith(f"{name}_") for n in names)
            if definition.per_function
            else name in names
        )

    about = [d for d in all_definitions() if all(kind.name in names for kind in d.kinds)]
    stated = {d.kinds for d in about if is_named(d)}
    return [d for d in about if is_named(d) or (len(d.kinds) == 1 and d.kinds not in stated)]


def _restated(
    facts: Facts,
    batch: Batch,
    kinds: Sequence[Kind[Any]],
    definitions: Sequence[Definition],
    call: Call,
) -> Facts:
    """The facts, with all that is about some kinds stated afresh."""
    tables, relations = (
        dict(facts.tables),
        {(r.predicate.name, r.kinds): r for r in facts.relations},
    )
    about, restated = defaultdict(list), set(kinds)
    for definition in definitions:
        about[definition.kinds].append(definition)
    with np.errstate(invalid="ignore", divide="ignore"):
        for kind in kinds:
            call.check()
            tables[kind.name] = _table(batch.things(kind), about[kind,])
        for definition in definitions:
            if len(definition.kinds) == 2 and not restated.isdisjoint(definition.kinds):
                call.check()
                relation = _relation(definition, batch)
                relations[relation.predicate.name, relation.kinds] = relation
    return Facts(tables, list(relations.values()))


def _rounded(values: Floats) -> Floats:
    """With no infinity and no negative zero."""
    return values.round(DECIMALS) + (values - values)


def _table(things: Things[Any], definitions: Sequence[Definition]) -> Table:
    kind = things.kind
    columns = [column for definition in definitions for column in _instances(definition, things)]
    values = np.array([values for _, values in columns], float).reshape(len(columns), len(things))
    message = facts_pb2.Kind(
        name=kind.name,
        predicate=kind.predicate,
        noun=kind.noun,
        cost=kind.cost,
        is_single=kind.is_single,
    )
    predicates = [predicate for predicate, _ in columns]
    doubts = {
        name: np.fmin(steps, np.inf).round(DECIMALS)
        for about in (kind, *(definition.compute for definition in definitions))
        if about in DOUBTS and len(things)
        for name, steps in things.of(DOUBTS[about]).items()
    }
    return Table(message, things.counts, predicates, _rounded(values), things.shapes.boxes, doubts)


def _relation(definition: Definition, batch: Batch, most: int = 0) -> Relation:
    """`most` is a higher limit than usual on the pairs in a panel."""
    first, second = map(batch.things, definition.kinds)
    if definition.is_sparse:
        firsts, seconds = definition.compute(first, second)
        values, most = np.ones(len(firsts)), 0
    else:
        if first is second:
            pairs = (first.with_pairs_up_to(most) if most else first).pairs
            most = most or first.kind.most_related**2
        else:
            most = most or MOST_CROSSED
            pairs = Pairs.among(first, second, most)
        values = _rounded(definition.compute(pairs) if len(pairs.firsts) else np.zeros(0))
        kept = ~np.isnan(values) & ((pairs.firsts != pairs.seconds) | (first is not second))
        firsts, seconds, values = pairs.firsts[kept], pairs.seconds[kept], values[kept]
    return Relation(
        definition.predicate, (first.kind.name, second.kind.name), firsts, seconds, values, most
    )


def _instances(definition: Definition, things: Things[Any]) -> Iterator[tuple[Predicate, Any]]:
    compute = definition.compute
    if not definition.per_function:
        yield definition.predicate, things.of(compute) if len(things) else []
        return
    for name, value in definition.per_function(things.batch).items():
        yield _about(definition.predicate, name), compute(things, value) if len(things) else []


def _about(template: Predicate, function: str) -> Predicate:
    predicate = Predicate()
    predicate.CopyFrom(template)
    predicate.name = f"{template.name}_{spelled(function)}"
    predicate.function = function
    for field, words in template.wording.ListFields():
        if isinstance(words, str):
            setattr(predicate.wording, field.name, words.replace("{}", function.replace("_", " ")))
    return predicate
