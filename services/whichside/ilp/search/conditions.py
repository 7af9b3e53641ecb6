"""Conditions: literals that bind no variable for later use, and so only filter rows.

All the conditions on variables of given types form a block, whose truth is a row of bits for each
tuple of values. Every table that has such variables shares it.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from whichside.common.arrays import Bools, Ints
from whichside.ilp.database import Database, keys_of, locate
from whichside.ilp.language import ANY, OPEN, Language, Literal, Mode
from whichside.ilp.search.constants import Choices, choose

Bytes = NDArray[np.uint8]


@dataclass(frozen=True)
class Family:
    """A literal, with each choice for its OPEN places."""

    literal: Literal
    constants: Ints
    nested: bool

    def member(self, choice: int) -> Literal:
        return self.literal.with_constants(self.constants[choice].tolist())


@dataclass(frozen=True)
class Block:
    families: tuple[Family, ...]
    traits: Ints
    """For each bit: its family, its choice, its anonymous variables, and whether it is nested."""


def block_of(found: Sequence[tuple[Literal, Choices]], length: int) -> tuple[Block, Bytes]:
    """With its bits for each of `length` rows, in whole bytes."""
    families = tuple(Family(literal, each.constants, each.nested) for literal, each in found)
    holds: Bools = np.hstack([np.zeros((length, 0), bool), *(each.holds for _, each in found)])
    bits = np.packbits(holds, axis=1, bitorder="little")
    traits = np.zeros((4, 8 * bits.shape[1]), np.int64)
    start = 0
    for number, (literal, each) in enumerate(found):
        span = traits[:, start : start + len(each.constants)]
        span[:] = [[number], [0], [literal.arguments.count(ANY)], [each.nested]]
        span[1] = np.arange(len(each.constants))
        start += len(each.constants)
    return Block(families, traits), bits


@dataclass
class _Memo:
    keys: Ints
    values: list[Ints]
    block: Block
    bits: Bytes


class Conditions:
    def __init__(self, language: Language, database: Database) -> None:
        self._language = language
        self._database = database
        self.widest = max((len(m.roles) - m.roles.count("#") for m in language.modes), default=1)
        self._patterns: dict[tuple[str, ...], list[Literal]] = {}
        self._memos: dict[tuple[str, ...], _Memo] = {}

    def patterns(self, types: tuple[str, ...]) -> list[Literal]:
        """The conditions that mention each of the variables 0, 1, ... of these types."""
        if types not in self._patterns:
            self._patterns[types] = [
                pattern for mode in self._language.modes for pattern in self._fill(mode, types)
            ]
        return self._patterns[types]

    def _fill(self, mode: Mode, types: tuple[str, ...]) -> Iterator[Literal]:
        if not Counter(types) <= Counter(mode.types):
            return
        room = min(self._language.settings.max_vars, len(mode.roles)) - len(types)
        for arguments in self._language.fillings(mode, types, room):
            self._database.meter.spend(4)
            if sum(each < ANY for each in arguments) == len(types):
                yield Literal(mode, arguments)
        is_link = list(mode.types) == [*types, *types] and "#" not in mode.roles
        if is_link and len(types) == 1 and mode.definition == "facts":
            yield Literal(mode, (0, 0))

    def evaluate(self, types: tuple[str, ...], columns: list[Ints]) -> tuple[Block, Bytes]:
        """The block for `types`, and its bits for each row of `columns`."""
        keys = keys_of(columns, 0)
        self._database.meter.spend(20 + 0.04 * len(keys))
        memo = self._memos.get(types)
        if memo:
            places, found = locate(memo.keys, keys)
            if found.all():
                return memo.block, memo.bits[places]
        distinct, firsts = np.unique(keys, return_index=True)
        values = [column[firsts] for column in columns]
        if memo and len(memo.keys) <= 3 * len(distinct):
            distinct, firsts = np.unique(np.concatenate([distinct, memo.keys]), return_index=True)
            values = [
                np.concatenate(pair)[firsts] for pair in zip(values, memo.values, strict=True)
            ]
        truths = [(pattern, self._truth(pattern, values)) for pattern in self.patterns(types)]
        block, bits = block_of([pair for pair in truths if pair[1].holds.any()], len(distinct))
        self._database.meter.spend(60 + 0.06 * len(keys) + 0.01 * bits.size)
        self._memos[types] = _Memo(distinct, values, block, bits)
        return block, bits[distinct.searchsorted(keys)]

    def _truth(self, pattern: Literal, values: list[Ints]) -> Choices:
        inputs = [values[each] if each < ANY else None for each in pattern.arguments]
        length = len(values[0])
        if OPEN in pattern.arguments:
            choices = choose(self._database, pattern.mode, inputs, length)
        else:
            counts = self._database.match(pattern.mode, inputs, length).counts
            choices = Choices(np.zeros((1, 0), np.int64), counts[:, None] > 0)
        if pattern.mode.negated:
            return Choices(choices.constants[::-1], ~choices.holds[:, ::-1], choices.nested)
        return choices
