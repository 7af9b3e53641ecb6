"""Facts as Prolog text."""

import itertools
from collections import defaultdict
from collections.abc import Container, Iterator, Sequence

import numpy as np

from whichside.common.arrays import Floats, Indices
from whichside.rules.facts import Facts, Table
from whichside.v1.facts_pb2 import Predicate


def panel_name(index: int) -> str:
    return f"p{index + 1}"


def facts_text(
    facts: Facts, names: Container[str] | None = None, kinds: Container[str] | None = None
) -> str:
    """`names` keeps only some predicates, and `kinds` only the facts about some kinds."""
    clauses: dict[str, list[str]] = defaultdict(list)
    clauses["panel/1"] = [f"panel({panel_name(i)})." for i in range(len(facts))]
    things = {k: _names(t) for k, t in facts.tables.items() if kinds is None or k in kinds}

    def state(predicate: Predicate, values: Floats, *about: tuple[str, Indices]) -> None:
        if names is None or predicate.name in names:
            lines = clauses[f"{predicate.name}/{len(about) + bool(predicate.step)}"]
            if all(kind in things for kind, _ in about):
                lines += _lines(predicate, values, [(things[k], rows) for k, rows in about])

    for kind, table in facts.tables.items():
        clauses[f"{table.kind.predicate}/2"] += [
            f"{table.kind.predicate}({panel_name(panel)}, {name})."
            for panel, name in zip(table.panels.tolist(), things.get(kind, ()), strict=False)
        ]
        for predicate, values in zip(table.predicates, table.values, strict=True):
            state(predicate, values, (kind, np.arange(len(table))))
    for each in facts.relations:
        state(
            each.predicate, each.values, *zip(each.kinds, (each.firsts, each.seconds), strict=True)
        )
    # A predicate with no facts must fail, not be unknown.
    blocks = ((f":- dynamic {signature}.", *lines) for signature, lines in clauses.items())
    return "\n".join(itertools.chain.from_iterable(blocks)) + "\n"


def _names(table: Table) -> list[str]:
    return [
        f"{panel_name(panel)}_{table.kind.predicate}{number + 1}"
        for panel, count in enumerate(table.counts.tolist())
        for number in range(count)
    ]


def _lines(
    predicate: Predicate, values: Floats, about: Sequence[tuple[list[str], Indices]]
) -> Iterator[str]:
    stated = np.flatnonzero(~np.isnan(values) if predicate.step else values == 1)
    columns = [[names[row] for row in rows[stated].tolist()] for names, rows in about]
    if predicate.step:
        # Facts have three decimals, which repr writes out in full.
        columns.append([repr(value).removesuffix(".0") for value in values[stated].tolist()])
    return (f"{predicate.name}({', '.join(each)})." for each in zip(*columns, strict=True))
