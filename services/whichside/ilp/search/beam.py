"""Finds the parts that one skeleton makes with conditions, by a beam search over its table."""

from bisect import bisect
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial, reduce
from itertools import accumulate
from operator import or_
from typing import NamedTuple

import numpy as np

from whichside.common.arrays import Bools, Floats, Ints
from whichside.ilp.database import Meter
from whichside.ilp.language import Body, Language
from whichside.ilp.search.pool import Part, Pool, column_sums
from whichside.ilp.search.skeletons import Skeleton, joined
from whichside.ilp.search.tables import Group, Table

KEPT_PER_NODE = 40
THRESHOLDS_PER_NODE = 2


@dataclass
class Aim:
    """What makes a part worth having."""

    wanted: Bools
    """Which positives count."""
    most_size: int
    least_positives: int = 1
    width: int = 6
    keep_all: bool = False
    """Collect every part, as when there are no labels to steer by."""


class _Shape(NamedTuple):
    """What a part still lacks. See `Skeleton`."""

    size: int
    pieces: tuple[int, ...]
    loose_ends: tuple[int, ...]
    unsettled: tuple[int, ...]
    """The literals whose constants are yet to be chosen."""

    @property
    def is_whole(self) -> bool:
        return len(self.pieces) <= 1 and not self.loose_ends and not self.unsettled


class _Node(NamedTuple):
    bits: tuple[int, ...]
    rows: Ints
    """Those that meet all but its last bit."""
    shape: _Shape
    anonymous: int
    negatives: int
    """A longer part must cover fewer negatives than this."""
    merit: float = 0.0


class Beam:
    def __init__(
        self,
        language: Language,
        pool: Pool,
        meter: Meter,
        skeleton: Skeleton,
        table: Table,
        aim: Aim,
    ) -> None:
        assert table.words is not None
        self._language, self._pool, self._meter, self._aim = language, pool, meter, aim
        self._skeleton, self._examples, self._words = skeleton, table.examples, table.words
        self._groups = table.groups
        traits = np.hstack([np.zeros((4, 0), np.int64), *(g.block.traits for g in table.groups)])
        self._family, _, self._anonymous, nested = traits
        self._nested = nested > 0
        self._in_series = self._nested[1:] & self._nested[:-1] & (np.diff(self._family) == 0)
        widths = [group.block.traits.shape[1] for group in table.groups]
        self._group = np.repeat(np.arange(len(widths)), widths)
        self._starts = [0, *accumulate(widths)]
        self._mentions = [sum(1 << each for each in group.variables) for group in table.groups]
        self._numeric = reduce(
            or_, (self._mentions[g] for g in set(self._group[self._nested].tolist())), 0
        )
        self._supplied = language.supplied(skeleton.literals)
        self._wanted = int(np.count_nonzero(aim.wanted))
        self._seen: set[int] = set()
        self._growth: dict[_Shape, tuple[list[_Shape | None], Bools]] = {}
        self._best = 0.0

    def search(self) -> float:
        """Adds parts to the pool, and returns the best gain among them."""
        skeleton, every_row = self._skeleton, np.arange(len(self._examples))
        unsettled = tuple(group.settles for group in self._groups if group.settles >= 0)
        shape = _Shape(len(skeleton.literals), skeleton.pieces, skeleton.loose_ends, unsettled)
        level = [_Node((), every_row, shape, 0, self._pool.negatives + 1)]
        while level and len(self._group):
            width = self._aim.width * (3 if level[0].shape.unsettled else 1)
            children = [child for node in level for child in self._expand(node)]
            children.sort(key=lambda child: -child.merit)
            children = list({frozenset(child.bits): child for child in children}.values())
            if self._nested.any():
                for child in children[: self._aim.width]:
                    self._refit(child, every_row)
            level = [child for child in children if self._can_grow(child)][:width]
        return self._best

    def _can_grow(self, node: _Node) -> bool:
        has_room = bool(node.shape.unsettled) or node.shape.size < self._aim.most_size
        # Conditions on the head alone are each a part of their own.
        return (
            has_room and bool(node.negatives or self._aim.keep_all) and bool(self._skeleton.parent)
        )

    def _meeting(self, rows: Ints, bit: int) -> Ints:
        return rows.compress(self._words[:, bit // 64][rows] & np.uint64(1 << bit % 64) != 0)

    def _expand(self, node: _Node) -> list[_Node]:
        if node.shape not in self._growth:
            shapes = [self._grown(node.shape, number) for number in range(len(self._groups))]
            allowed = np.array([shape is not None for shape in shapes])[self._group]
            self._growth[node.shape] = shapes, allowed
        shapes, allowed = self._growth[node.shape]
        if not any(shapes):
            return []
        rows = self._meeting(node.rows, node.bits[-1]) if node.bits else node.rows
        if (identity := hash((rows.tobytes(), node.shape[1:]))) in self._seen:
            return []
        self._seen.add(identity)
        return self._children(node._replace(rows=rows), shapes, allowed)

    def _refit(self, node: _Node, every_row: Ints) -> None:
        """Chooses a threshold again, now that later conditions have narrowed its rows."""
        for bit in node.bits[:-1] if node.shape.is_whole else ():
            if self._nested[bit]:
                others = tuple(each for each in node.bits if each != bit)
                rows = reduce(self._meeting, others, every_row)
                family = (self._group == self._group[bit]) & (self._family == self._family[bit])
                without = _Node(others, rows, node.shape, node.anonymous, self._pool.negatives)
                self._children(without, [node.shape] * len(self._groups), family)

    def _grown(self, shape: _Shape, number: int) -> _Shape | None:
        """`shape` with a bit of this group, if that is allowed now.

        Constants are settled first, then pieces joined, then loose ends used. So the beam holds
        only what no smaller skeleton could give. A threshold may wait for other conditions.
        """
        settles, mentions = self._groups[number].settles, self._mentions[number]
        if shape.unsettled or settles >= 0:
            is_next = shape.unsettled[:1] == (settles,)
            return shape._replace(unsettled=shape.unsettled[1:]) if is_next else None
        pieces = joined(shape.pieces, mentions)
        if len(shape.pieces) > 1:
            allowed = len(pieces) < len(shape.pieces)
        else:
            urgent = [end for end in shape.loose_ends if not end & self._numeric]
            allowed = not urgent or bool(urgent[0] & mentions)
        ends = tuple(end for end in shape.loose_ends if not end & mentions)
        fits = shape.size + max(len(pieces) - 1, (len(ends) + 1) // 2) < self._aim.most_size
        return _Shape(shape.size + 1, pieces, ends, ()) if allowed and fits else None

    def _children(
        self, node: _Node, shapes: Sequence[_Shape | None], allowed: Bools
    ) -> list[_Node]:
        """Tries every allowed bit on `node.rows` at once."""
        pool, aim, skeleton = self._pool, self._aim, self._skeleton
        words, examples = self._words.take(node.rows, 0), self._examples[node.rows]
        starts = (np.concatenate([[True], examples[1:] != examples[:-1]])).nonzero()[0]
        examples = examples[starts]
        union = np.bitwise_or.reduceat(words, starts).view(np.uint8)
        holds = np.unpackbits(union, axis=1, count=len(self._group), bitorder="little")
        split = examples.searchsorted(pool.positives)
        positives = column_sums(holds[:split].compress(aim.wanted[examples[:split]], 0))
        negatives = column_sums(holds[split:])

        room = self._language.settings.max_vars - len(skeleton.types) - node.anonymous
        allowed = allowed & (positives >= aim.least_positives) & (self._anonymous <= room)
        if skeleton.parent and not node.shape.unsettled:
            implied = np.bitwise_and.reduce(words).view(np.uint8)
            allowed &= np.unpackbits(implied, count=len(allowed), bitorder="little") == 0
        gains = pool.gain(positives, negatives, self._wanted)
        bits = (
            allowed.nonzero()[0]
            if aim.keep_all
            else self._best_bits(allowed, positives, negatives, gains)
        )
        self._meter.spend(100 + 0.008 * words.size + 0.0005 * holds.size + 5 * len(bits))
        if not len(bits):
            return []
        covers = pool.pack(holds[:, bits].T.view(bool), examples)

        children: list[_Node] = []
        thresholds: dict[tuple[int, int], int] = defaultdict(int)
        traits = (self._group, self._anonymous, self._nested, self._family, negatives, gains)
        columns = (each[bits].tolist() for each in traits)
        for bit, cover, group, anonymous, nested, family, left, merit in zip(
            bits.tolist(), covers, *columns, strict=True
        ):
            shape, chosen = shapes[group], (*node.bits, bit)
            assert shape
            anonymous += node.anonymous
            if not shape.is_whole:
                left = node.negatives
            elif left < node.negatives or aim.keep_all:
                self._best = max(self._best, merit)
                spell = partial(_spell, skeleton, self._groups, self._starts, chosen)
                variables = len(skeleton.types) - self._language.arity + anonymous
                pool.add(Part(cover, shape.size, variables, self._supplies(chosen), spell))
            thresholds[group, family] += nested
            if thresholds[group, family] <= THRESHOLDS_PER_NODE and len(children) < 3 * aim.width:
                children.append(_Node(chosen, node.rows, shape, anonymous, left, merit))
        return children

    def _best_bits(self, allowed: Bools, positives: Ints, negatives: Ints, gains: Floats) -> Ints:
        """Best first. Thresholds are many and alike, so they do not compete with the rest."""
        # A threshold is outdone by a neighbour with as many positives or as few negatives.
        as_many, as_few = positives[1:] == positives[:-1], negatives[1:] == negatives[:-1]
        allowed[:-1] &= ~(self._in_series & as_many & ~as_few)
        allowed[1:] &= ~(self._in_series & as_few)
        bits = allowed.nonzero()[0]
        bits = bits[(-gains[bits]).argsort(kind="stable")]
        if len(bits) <= KEPT_PER_NODE:
            return bits
        nested = self._nested[bits]
        ranks = np.where(nested, nested.cumsum(), (~nested).cumsum())
        return bits.compress((ranks <= KEPT_PER_NODE) | nested & (negatives[bits] == 0))

    def _supplies(self, bits: tuple[int, ...]) -> int:
        lacking = self._language.required & ~self._supplied
        if not lacking:
            return self._supplied
        more = [
            self._groups[number].literal(bit - self._starts[number])
            for bit in bits
            if self._mentions[number := self._group[bit]] & lacking
        ]
        # Only outputs depend on what the skeleton reads.
        earlier = self._skeleton.literals if lacking & self._language.outputs else ()
        return self._supplied | self._language.supplied((*earlier, *more))


def _spell(
    skeleton: Skeleton, groups: tuple[Group, ...], starts: list[int], bits: tuple[int, ...]
) -> Body:
    body = list(skeleton.literals)
    for bit in bits:
        number = bisect(starts, bit) - 1
        group = groups[number]
        literal = group.literal(bit - starts[number])
        if group.settles >= 0:
            body[group.settles] = literal
        else:
            body.append(literal)
    return tuple(body)
