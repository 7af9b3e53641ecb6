"""A skeleton's table: a row for each way to bind its variables, in each example."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from whichside.common.arrays import Ints
from whichside.ilp.database import Database, Matches
from whichside.ilp.language import OPEN, Language, Literal
from whichside.ilp.search.conditions import Block, Bytes, Conditions, block_of
from whichside.ilp.search.constants import tally
from whichside.ilp.search.skeletons import Skeleton

KEPT_BYTES = 150 << 20
MOST_TABLE_BYTES = 40 << 20


@dataclass(frozen=True)
class Group:
    """A block, applied to some of a table's variables."""

    block: Block
    variables: tuple[int, ...]
    settles: int = -1
    """The skeleton's literal whose OPEN places these bits choose, if they are not conditions."""

    def literal(self, bit: int) -> Literal:
        family, choice = map(int, self.block.traits[:2, bit])
        return self.block.families[family].member(choice).renamed(dict(enumerate(self.variables)))


@dataclass
class Table:
    examples: Ints
    """Ascending."""
    columns: list[Ints]
    parent_rows: Ints
    constants: Ints
    """What the last literal answered in its OPEN places."""
    groups: tuple[Group, ...] = ()
    words: NDArray[np.uint64] | None = None
    """The bits of each group, side by side. Filled in only for a table that is searched."""

    @property
    def nbytes(self) -> int:
        words = 0 if self.words is None else self.words.nbytes
        return self.examples.nbytes * (2 + len(self.columns)) + words


class Tables:
    """Builds each table from its parent's, and forgets the least recently used."""

    def __init__(self, language: Language, database: Database, arguments: Ints) -> None:
        self.root = Skeleton.of_head(language.head)
        self._database = database
        self._conditions = Conditions(language, database)
        rows = np.arange(len(arguments))
        self._head = Table(rows, list(arguments.T.copy()), rows, arguments[:, :0])
        self._kept: dict[Skeleton, Table] = {}
        self._bytes = 0

    def count_rows(self, skeleton: Skeleton) -> int:
        if skeleton.parent is None or skeleton in self._kept:
            return len(self.rows(skeleton).examples)
        return int(self._match(skeleton, skeleton.parent).counts.sum())

    def _match(self, skeleton: Skeleton, parent: Skeleton) -> Matches:
        table, (mode, arguments) = self.rows(parent), skeleton.literals[-1]
        inputs = [table.columns[each] if each < len(table.columns) else None for each in arguments]
        return self._database.match(mode, inputs, len(table.examples))

    def rows(self, skeleton: Skeleton) -> Table:
        if skeleton.parent is None:
            return self._head
        table = self._kept.pop(skeleton, None)
        if table is None:
            rows, answers = self._match(skeleton, skeleton.parent).expand()
            parent, arguments = self.rows(skeleton.parent), skeleton.literals[-1].arguments
            chosen = np.array([each == OPEN for each in arguments if each >= len(parent.columns)])
            columns = [column[rows] for column in parent.columns] + list(answers.T[~chosen])
            table = Table(parent.examples[rows], columns, rows, answers[:, chosen])
            self._database.meter.spend(40 + 0.002 * table.nbytes)
            self._bytes += table.nbytes
            while self._bytes > KEPT_BYTES and self._kept:
                self._kept.pop(next(iter(self._kept)))
                self._bytes = table.nbytes + sum(each.nbytes for each in self._kept.values())
        self._kept[skeleton] = table
        return table

    def repeats_variables(self, skeleton: Skeleton) -> bool:
        """Whether the last literal only finds again, on every row, what is already bound."""
        if skeleton.parent is None:
            return False
        table, known = self.rows(skeleton), skeleton.parent
        return all(
            any(
                column[0] == table.columns[old][0] and np.array_equal(column, table.columns[old])
                for old in known.variables_of(skeleton.types[new])
            )
            for new, column in enumerate(table.columns[len(known.types) :], len(known.types))
        )

    def can_join(self, skeleton: Skeleton) -> bool:
        """Whether some condition mentions two of the skeleton's pieces."""
        pieces = skeleton.pieces
        places = range(len(skeleton.types))
        piece_of = [sum(piece for piece in pieces if piece >> each & 1) for each in places]
        return any(
            len({piece_of[each] for each in variables} - {0}) > 1
            for variables in self._subsets(skeleton, 0)
        )

    def _subsets(self, skeleton: Skeleton, first_new: int) -> Iterator[tuple[int, ...]]:
        for size in range(1, self._conditions.widest + 1):
            places = combinations(range(len(skeleton.types)), size)
            for variables, types in zip(places, combinations(skeleton.types, size), strict=True):
                self._database.meter.work += 1
                if variables[-1] >= first_new and self._conditions.patterns(types):
                    yield variables
            self._database.meter.call.check()

    def with_bits(self, skeleton: Skeleton) -> Table | None:
        """None if the bits would take too much memory."""
        table = self.rows(skeleton)
        if table.words is not None:
            return table
        groups: list[Group] = []
        bits: list[Bytes] = []
        length, known = len(table.examples), skeleton.parent
        # Conditions on the head alone belong to the root.
        if known and known.parent:
            parent = self.with_bits(known)
            if not parent or parent.words is None:
                return None
            if length * parent.words[0].nbytes > MOST_TABLE_BYTES:
                return None
            groups += parent.groups
            width = sum(group.block.traits.shape[1] for group in groups) // 8
            bits.append(parent.words.take(table.parent_rows, 0).view(np.uint8)[:, :width])
        for group, more in self._new_groups(skeleton, table):
            groups.append(group)
            bits.append(more)
            if sum(each.nbytes for each in bits) > MOST_TABLE_BYTES:
                return None
        padding = np.zeros((length, 8 - sum(each.shape[1] for each in bits) % 8), np.uint8)
        table.groups = tuple(groups)
        table.words = np.ascontiguousarray(np.hstack([*bits, padding])).view(np.uint64)
        self._bytes += table.words.nbytes
        self._database.meter.spend(30 + 0.01 * length * len(bits) + 0.002 * table.words.nbytes)
        return table

    def _new_groups(self, skeleton: Skeleton, table: Table) -> Iterator[tuple[Group, Bytes]]:
        length = len(table.examples)
        if table.constants.size:
            choices = tally(np.arange(length), table.constants, length)
            block, bits = block_of([(skeleton.literals[-1], choices)], length)
            yield Group(block, (), len(skeleton.literals) - 1), bits
        first_new = len(skeleton.parent.types) if skeleton.parent else 0
        for variables in self._subsets(skeleton, first_new):
            types = tuple(skeleton.types[each] for each in variables)
            block, bits = self._conditions.evaluate(types, [table.columns[v] for v in variables])
            yield Group(block, variables), bits
