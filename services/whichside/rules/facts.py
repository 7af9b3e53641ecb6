"""Ground facts: a table for each kind of thing, and relations between their rows."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from whichside.common.arrays import Floats, Indices
from whichside.common.errors import InvalidInputError
from whichside.v1 import facts_pb2
from whichside.v1.facts_pb2 import Predicate

HAS = "has"
"""The relation of a thing to its parts or members."""
HULLS = "hulls"
"""The kind of what `hull` constructs. No rule ranges over it."""
THERE = "there"
"""Among a table's doubts, that of a thing's being there at all."""


def starts_of(counts: Indices) -> Indices:
    """Where each run of rows begins, and last where they all end."""
    starts = np.zeros(len(counts) + 1, np.intp)
    np.add.accumulate(counts, out=starts[1:])
    return starts


def rows_of_runs(starts: Indices, runs: Indices) -> tuple[Indices, Indices]:
    """Every row of each chosen run: its run's place in `runs`, and the row."""
    lengths = starts[runs + 1] - starts[runs]
    owners = np.arange(len(runs)).repeat(lengths)
    return owners, np.arange(len(owners)) + (starts[runs] - starts_of(lengths)[:-1])[owners]


@dataclass(frozen=True, eq=False)
class Table:
    """See facts.proto for the layout."""

    kind: facts_pb2.Kind
    counts: Indices
    predicates: Sequence[Predicate]
    values: Floats
    boxes: Floats
    doubts: Mapping[str, Floats] = field(default_factory=dict)
    """By the names in facts.proto's `doubted`."""

    def __len__(self) -> int:
        return len(self.boxes)

    def doubts_of(self, doubted: str) -> Floats:
        """Infinite where there is none."""
        return self.doubts[doubted] if doubted in self.doubts else np.full(len(self), np.inf)

    @cached_property
    def starts(self) -> Indices:
        return starts_of(self.counts)

    @cached_property
    def panels(self) -> Indices:
        """Of each row."""
        return np.repeat(np.arange(len(self.counts)), self.counts)


@dataclass(frozen=True, eq=False)
class Relation:
    predicate: Predicate
    kinds: tuple[str, str]
    firsts: Indices
    seconds: Indices
    values: Floats
    most_pairs: int = 0

    @cached_property
    def _index(self) -> tuple[Indices, Floats]:
        keys = self.firsts << 32 | self.seconds
        order = keys.argsort(kind="stable")
        return np.append(keys[order], np.iinfo(np.intp).max), np.append(self.values[order], np.nan)

    def at(self, firsts: Indices, seconds: Indices) -> Floats:
        """NaN for a pair that has no fact."""
        (known, values), keys = self._index, firsts << 32 | seconds
        places = known.searchsorted(keys)
        return np.where(known[places] == keys, values[places], np.nan)


Signature = tuple[str, tuple[str, ...]]
"""A name, and the kinds of the things that it is said of."""


class Rivals(NamedTuple):
    """Other readings of some panels' ink."""

    panels: Indices
    facts: "Facts"


@dataclass(frozen=True, eq=False)
class Facts:
    tables: dict[str, Table]
    """By the name of their kind, all about the same panels."""
    relations: Sequence[Relation]
    rivals: Rivals | None = None
    price_changes: Mapping[str, float] = field(default_factory=dict)
    """Bits that a request adds to the price of a name."""
    derived: dict[object, Any] = field(default_factory=dict)
    """What has been worked out from them alone, such as the values of library terms."""

    def __len__(self) -> int:
        return len(next(iter(self.tables.values())).counts)

    def __reduce__(self) -> tuple[Any, ...]:
        """One message is far quicker to pickle than a message for each predicate."""
        return from_message, (to_message(self),)

    @cached_property
    def primitives(self) -> dict[Signature, tuple[Predicate, Floats | Relation]]:
        found: dict[Signature, tuple[Predicate, Floats | Relation]] = {
            (predicate.name, (kind,)): (predicate, column)
            for kind, table in self.tables.items()
            for predicate, column in zip(table.predicates, table.values, strict=True)
        }
        return found | {(r.predicate.name, r.kinds): (r.predicate, r) for r in self.relations}

    def priced(self, predicate: Predicate) -> Predicate:
        """The predicate, at its price in this request."""
        if predicate.name not in self.price_changes:
            return predicate
        changed = Predicate()
        changed.CopyFrom(predicate)
        changed.cost = max(predicate.cost + self.price_changes[predicate.name], 0)
        return changed

    def belong(self, kind: str, other: str) -> bool:
        """Whether things of one of these kinds have things of the other."""
        return (HAS, (kind, other)) in self.primitives or (HAS, (other, kind)) in self.primitives

    def belonging(self, kind: str, other: str) -> tuple[Indices, Indices]:
        """What each thing has or is had by: where its run starts, and the rows of `other`."""
        if (HAS, kind, other) not in self.derived:
            forwards = (HAS, (kind, other)) in self.primitives
            relation = self.primitives[HAS, (kind, other) if forwards else (other, kind)][1]
            assert isinstance(relation, Relation)
            own, theirs = (relation.firsts, relation.seconds)[:: 1 if forwards else -1]
            starts = starts_of(np.bincount(own, minlength=len(self.tables[kind])))
            self.derived[HAS, kind, other] = starts, theirs[np.lexsort((theirs, own))]
        found: tuple[Indices, Indices] = self.derived[HAS, kind, other]
        return found


def only_panels(facts: Facts, panels: Iterable[int]) -> Facts:
    """Each panel may be chosen once."""
    chosen = np.fromiter(panels, np.intp)
    tables, moved = {}, {}
    for kind, table in facts.tables.items():
        rows = rows_of_runs(table.starts, chosen)[1]
        tables[kind] = replace(
            table,
            counts=table.counts[chosen],
            values=np.ascontiguousarray(table.values[:, rows]),
            boxes=table.boxes[rows],
            doubts={name: steps[rows] for name, steps in table.doubts.items()},
        )
        moved[kind] = np.full(len(table), -1)
        moved[kind][rows] = np.arange(len(rows))
    relations = []
    for relation in facts.relations:
        firsts, seconds = moved[relation.kinds[0]][relation.firsts], moved[relation.kinds[1]]
        kept = firsts >= 0
        relations.append(
            replace(
                relation,
                firsts=firsts[kept],
                seconds=seconds[relation.seconds[kept]],
                values=relation.values[kept],
            )
        )
    return Facts(
        tables, relations, facts.rivals and _rivals_of(chosen, facts.rivals), facts.price_changes
    )


def _rivals_of(chosen: Indices, rivals: Rivals) -> Rivals | None:
    kept, places = np.nonzero(rivals.panels[:, None] == chosen)
    return Rivals(places, only_panels(rivals.facts, kept)) if len(kept) else None


def concatenate(batches: Sequence[Facts]) -> Facts:
    """The panels of several batches, in order. Their programs may call different functions."""
    if len(batches) == 1:
        return batches[0]
    tables, offsets = {}, {}
    for kind, table in batches[0].tables.items():
        each = [batch.tables[kind] for batch in batches]
        offsets[kind] = starts_of(np.array([len(one) for one in each]))[:-1]
        predicates = list({p.name: p for one in each for p in one.predicates}.values())
        tables[kind] = replace(
            table,
            counts=np.concatenate([one.counts for one in each]),
            predicates=predicates,
            values=np.hstack([_values_of(predicates, one) for one in each]),
            boxes=np.concatenate([one.boxes for one in each]),
            doubts={
                name: np.concatenate([one.doubts_of(name) for one in each])
                for name in {name: None for one in each for name in one.doubts}
            },
        )

    def joined(alike: Sequence[Relation]) -> Relation:
        lengths, (first, second) = [len(one.values) for one in alike], alike[0].kinds
        return replace(
            alike[0],
            firsts=np.concatenate([r.firsts for r in alike]) + offsets[first].repeat(lengths),
            seconds=np.concatenate([r.seconds for r in alike]) + offsets[second].repeat(lengths),
            values=np.concatenate([r.values for r in alike]),
            most_pairs=max(r.most_pairs for r in alike),
        )

    relations = list(map(joined, zip(*(b.relations for b in batches), strict=True)))
    return Facts(tables, relations, _joined_rivals(batches))


def _joined_rivals(batches: Sequence[Facts]) -> Rivals | None:
    starts = starts_of(np.array(list(map(len, batches))))
    found = [(start, b.rivals) for start, b in zip(starts, batches, strict=False) if b.rivals]
    if not found:
        return None
    panels = np.concatenate([start + rivals.panels for start, rivals in found])
    return Rivals(panels, concatenate([rivals.facts for _, rivals in found]))


def _values_of(predicates: Sequence[Predicate], table: Table) -> Floats:
    """Undefined for those that the table lacks."""
    rows = {predicate.name: row for row, predicate in enumerate(table.predicates)}
    padded = np.vstack([table.values, np.full(len(table), np.nan)])
    return padded[[rows.get(predicate.name, -1) for predicate in predicates]]


def to_message(facts: Facts) -> facts_pb2.Facts:
    message = facts_pb2.Facts(price_changes=facts.price_changes)
    for table in facts.tables.values():
        message.tables.add(
            kind=table.kind,
            counts=table.counts.tolist(),
            predicates=table.predicates,
            values=table.values.tobytes(),
            boxes=table.boxes.tobytes(),
            doubted=table.doubts,
            doubts=b"".join(steps.tobytes() for steps in table.doubts.values()),
        )
    for relation in facts.relations:
        message.relations.add(
            predicate=relation.predicate,
            kinds=relation.kinds,
            pairs=np.array([relation.firsts, relation.seconds], np.uint32).tobytes(),
            values=relation.values.tobytes(),
            most_pairs=relation.most_pairs,
        )
    if facts.rivals:
        message.rivalled.extend(facts.rivals.panels.tolist())
        message.rivals.CopyFrom(to_message(facts.rivals.facts))
    return message


def from_message(message: facts_pb2.Facts) -> Facts:
    try:
        tables = {table.kind.name: _table(table) for table in message.tables}
        if len({len(table.counts) for table in tables.values()}) != 1:
            raise ValueError("they are not about the same panels")
        relations = [_relation(relation, tables) for relation in message.relations]
        facts = Facts(tables, relations, price_changes=dict(message.price_changes))
        if not message.rivalled:
            return facts
        rivals = Rivals(np.array(message.rivalled, np.intp), from_message(message.rivals))
        if len(rivals.panels) != len(rivals.facts) or rivals.panels.max() >= len(facts):
            raise ValueError("a rival is of no panel")
        return replace(facts, rivals=rivals)
    except (ValueError, KeyError) as error:
        raise InvalidInputError(f"the facts' tables and relations do not match: {error}") from error


def _table(message: facts_pb2.Table) -> Table:
    counts = np.array(message.counts, np.intp)
    values = np.frombuffer(message.values).reshape(len(message.predicates), counts.sum())
    boxes = np.frombuffer(message.boxes).reshape(counts.sum(), 4)
    steps = np.frombuffer(message.doubts).reshape(len(message.doubted), counts.sum())
    doubts = dict(zip(message.doubted, steps, strict=True))
    return Table(message.kind, counts, list(message.predicates), values.copy(), boxes, doubts)


def _relation(message: facts_pb2.Relation, tables: dict[str, Table]) -> Relation:
    values, (first, second) = np.frombuffer(message.values).copy(), message.kinds
    firsts, seconds = (
        np.frombuffer(message.pairs, np.uint32).reshape(2, len(values)).astype(np.intp)
    )
    if len(values) and (firsts.max() >= len(tables[first]) or seconds.max() >= len(tables[second])):
        raise ValueError(f"{message.predicate.name} relates a thing that is not there")
    return Relation(message.predicate, (first, second), firsts, seconds, values, message.most_pairs)
