"""Runs programs, and tabulates every predicate on every thing that they draw."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from whichside.common.call import Call
from whichside.logic.facts import Facts, Table
from whichside.logo.drawing import Drawing
from whichside.transducer.perception.scene import Scene
from whichside.transducer.perception.things import Batch, Things
from whichside.transducer.vocabulary import all_definitions
from whichside.transducer.vocabulary.defining import Definition, Role
from whichside.v1.facts_pb2 import Predicate, Wording

DECIMALS = 3
"""Facts are rounded, so that their text says exactly what the tables hold."""


def tabulate(drawings: Sequence[Drawing], invented: dict[str, Drawing], call: Call) -> Facts:
    scenes = []
    for drawing in drawings:
        call.check()
        scenes.append(Scene(drawing))
    batch = Batch(scenes, invented)
    kinds = sorted({d.kind for d in all_definitions()}, key=lambda kind: (kind.cost, kind.name))
    facts = {}
    for kind in kinds:
        call.check()
        with np.errstate(invalid="ignore", divide="ignore"):
            facts[kind.name] = _table(batch.things(kind))
    return facts


def _table(things: Things[Any]) -> Table:
    kind, (firsts, seconds) = things.kind, things.pairs
    properties, truths = _columns(things, "property", len(things))
    measures, values = _columns(things, "measure", len(things))
    relations, pair_values = _columns(things, "relation", len(firsts))
    pair_values[firsts == seconds] = np.nan
    return Table(
        kind=Predicate(name=kind.name, cost=kind.cost, wording=Wording(noun=kind.noun)),
        counts=things.counts,
        properties=properties,
        truths=truths == 1,
        measures=measures,
        values=values,
        relations=relations,
        pair_values=pair_values,
        most_related=kind.most_related,
        boxes=things.shapes.boxes,
    )


def _columns(things: Things[Any], role: Role, rows: int) -> tuple[list[Predicate], Any]:
    definitions = (d for d in all_definitions() if d.kind is things.kind and d.role == role)
    columns = [column for d in definitions for column in _instances(d, things, rows)]
    values = np.array([values for _, values in columns], float).reshape(len(columns), rows).T
    values = np.where(np.isfinite(values), values.round(DECIMALS) + 0.0, np.nan)
    return [predicate for predicate, _ in columns], np.ascontiguousarray(values)


def _instances(
    definition: Definition, things: Things[Any], rows: int
) -> Iterator[tuple[Predicate, Any]]:
    compute = definition.compute
    if definition.per_function:
        for name, drawing in things.batch.invented.items():
            yield _about(definition.predicate, name), compute(things, drawing) if rows else []
    elif not rows:
        yield definition.predicate, []
    elif definition.role == "relation":
        yield definition.predicate, compute(things, *things.pairs)
    else:
        yield definition.predicate, things.of(compute)


def _about(template: Predicate, function: str) -> Predicate:
    predicate = Predicate()
    predicate.CopyFrom(template)
    predicate.name, predicate.function = f"{template.name}_{function}", function
    for field, words in template.wording.ListFields():
        setattr(predicate.wording, field.name, words.replace("{}", function.replace("_", " ")))
    return predicate
