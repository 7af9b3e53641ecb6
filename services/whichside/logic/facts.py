"""Ground facts, held as one table for each kind of thing."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from whichside.common.arrays import Bools, Floats, Indices
from whichside.common.errors import InvalidInputError
from whichside.v1 import facts_pb2
from whichside.v1.facts_pb2 import Predicate


def starts_of(counts: Indices) -> Indices:
    """Where each run of rows begins, and last where they all end."""
    return np.concatenate(([0], np.cumsum(counts))).astype(np.intp)


def pair_counts(counts: Indices, most_related: int) -> Indices:
    return np.where(counts <= most_related, counts * counts, 0)


def _rows_of(starts: Indices, runs: Indices) -> Indices:
    lengths = np.diff(starts)[runs]
    return np.arange(lengths.sum()) + np.repeat(starts[runs] - starts_of(lengths)[:-1], lengths)


@dataclass(frozen=True, eq=False)
class Table:
    """See facts.proto for the layout."""

    kind: Predicate
    counts: Indices
    properties: Sequence[Predicate]
    truths: Bools
    measures: Sequence[Predicate]
    values: Floats
    relations: Sequence[Predicate]
    pair_values: Floats
    most_related: int
    boxes: Floats

    @cached_property
    def starts(self) -> Indices:
        return starts_of(self.counts)

    @cached_property
    def pair_starts(self) -> Indices:
        return starts_of(pair_counts(self.counts, self.most_related))

    @cached_property
    def columns(self) -> dict[str, int]:
        """Each predicate's column in the array of its role."""
        roles = (self.properties, self.measures, self.relations)
        return {p.name: column for role in roles for column, p in enumerate(role)}

    @cached_property
    def roles(self) -> dict[str, str]:
        roles = {"property": self.properties, "measure": self.measures, "relation": self.relations}
        return {p.name: role for role, predicates in roles.items() for p in predicates}

    @cached_property
    def predicates(self) -> dict[str, Predicate]:
        return {p.name: p for p in (*self.properties, *self.measures, *self.relations)}

    def only(self, panels: Indices) -> "Table":
        rows, pairs = _rows_of(self.starts, panels), _rows_of(self.pair_starts, panels)
        return replace(
            self,
            counts=self.counts[panels],
            truths=self.truths[rows],
            values=self.values[rows],
            pair_values=self.pair_values[pairs],
            boxes=self.boxes[rows],
        )


Facts = dict[str, Table]
"""Tables by the name of their kind, all about the same panels."""


def panel_count(facts: Facts) -> int:
    return len(next(iter(facts.values())).counts)


def only_panels(facts: Facts, panels: Iterable[int]) -> Facts:
    chosen = np.fromiter(panels, np.intp)
    return {kind: table.only(chosen) for kind, table in facts.items()}


def concatenate(batches: Sequence[Facts]) -> Facts:
    """The panels of several batches that share a vocabulary, in order."""

    def joined(tables: Sequence[Table]) -> Table:
        return replace(
            tables[0],
            counts=np.concatenate([table.counts for table in tables]),
            truths=np.concatenate([table.truths for table in tables]),
            values=np.concatenate([table.values for table in tables]),
            pair_values=np.concatenate([table.pair_values for table in tables]),
            boxes=np.concatenate([table.boxes for table in tables]),
        )

    return {kind: joined([batch[kind] for batch in batches]) for kind in batches[0]}


def to_messages(facts: Facts) -> list[facts_pb2.Table]:
    return [
        facts_pb2.Table(
            kind=table.kind,
            counts=table.counts.tolist(),
            properties=table.properties,
            truths=table.truths.tobytes(),
            measures=table.measures,
            values=table.values.tobytes(),
            relations=table.relations,
            pair_values=table.pair_values.tobytes(),
            most_related=table.most_related,
            boxes=table.boxes.tobytes(),
        )
        for table in facts.values()
    ]


def from_messages(messages: Iterable[facts_pb2.Table]) -> Facts:
    try:
        return {message.kind.name: _table(message) for message in messages}
    except ValueError as error:
        raise InvalidInputError(f"a table's arrays do not match its counts: {error}") from error


def _table(message: facts_pb2.Table) -> Table:
    counts = np.array(message.counts, np.intp)
    things, pairs = counts.sum(), pair_counts(counts, message.most_related).sum()
    return Table(
        message.kind,
        counts,
        list(message.properties),
        np.frombuffer(message.truths, np.bool_).reshape(things, len(message.properties)).copy(),
        list(message.measures),
        np.frombuffer(message.values).reshape(things, len(message.measures)).copy(),
        list(message.relations),
        np.frombuffer(message.pair_values).reshape(pairs, len(message.relations)).copy(),
        message.most_related,
        np.frombuffer(message.boxes).reshape(things, 4).copy(),
    )
