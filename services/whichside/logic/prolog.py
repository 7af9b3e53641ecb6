"""Facts as Prolog text."""

import itertools
from collections import defaultdict
from collections.abc import Container, Iterator

import numpy as np

from whichside.logic.facts import Facts, Table, panel_count
from whichside.logic.theory import Theory


def panel_name(index: int) -> str:
    return f"p{index + 1}"


def facts_text(facts: Facts, only: Container[tuple[str, str]] | None = None) -> str:
    """`only` keeps some predicates, each named with its kind. A kind is named with itself."""
    clauses: dict[str, list[str]] = defaultdict(list)
    clauses["panel/1"] = [f"panel({panel_name(i)})." for i in range(panel_count(facts))]
    for kind, table in facts.items():
        if only is None or (kind, kind) in only:
            for signature, lines in _clauses(table, only):
                clauses[signature] += lines
    # A predicate with no facts must fail, not be unknown.
    blocks = ((f":- dynamic {signature}.", *lines) for signature, lines in clauses.items())
    return "\n".join(itertools.chain.from_iterable(blocks)) + "\n"


def _clauses(
    table: Table, only: Container[tuple[str, str]] | None
) -> Iterator[tuple[str, list[str]]]:
    kind = table.kind.name
    by_panel = [
        [f"{panel_name(panel)}_{kind}{number + 1}" for number in range(count)]
        for panel, count in enumerate(table.counts)
    ]
    names = [name for panel in by_panel for name in panel]
    related = (panel for panel in by_panel if len(panel) <= table.most_related)
    pairs = [f"{a}, {b}" for panel in related for a in panel for b in panel]
    yield (
        f"{kind}/2",
        [f"{kind}({panel_name(i)}, {n})." for i, panel in enumerate(by_panel) for n in panel],
    )
    for column, name in enumerate(predicate.name for predicate in table.properties):
        if only is None or (kind, name) in only:
            yield (
                f"{name}/1",
                [f"{name}({names[r]})." for r in table.truths[:, column].nonzero()[0]],
            )
    for predicates, values, subjects, arity in (
        (table.measures, table.values, names, 2),
        (table.relations, table.pair_values, pairs, 3),
    ):
        for column, name in enumerate(predicate.name for predicate in predicates):
            if only is None or (kind, name) in only:
                rows = np.flatnonzero(~np.isnan(values[:, column]))
                known = zip(rows.tolist(), values[rows, column].tolist(), strict=True)
                yield (
                    f"{name}/{arity}",
                    [f"{name}({subjects[r]}, {number_text(v)})." for r, v in known],
                )


def used_by(theory: Theory) -> set[tuple[str, str]]:
    """What `facts_text` must keep for the theory to run."""
    kinds = {(s.kind, s.kind) for test in theory.tests for s in test.selections}
    return kinds.union(*(test.predicates() for test in theory.tests))


def number_text(value: float) -> str:
    return np.format_float_positional(value, trim="-")
