"""Finds the parts that one skeleton makes with conditions, by a beam search over its table."""

from collections import Counter
from dataclasses import dataclass
from functools import partial, reduce
from operator import or_
from typing import NamedTuple

import numpy as np

from whichside.ilp.database import Bools, Ints, Meter
from whichside.ilp.language import Body, Language
from whichside.ilp.search.pool import Part, Pool, gain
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


class _Node(NamedTuple):
    bits: tuple[int, ...]
    rows: Ints | None
    """The rows that its parent keeps, or None for all."""
    size: int
    anonymous: int
    pieces: tuple[int, ...]
    loose_ends: tuple[int, ...]
    unsettled: tuple[int, ...]
    negatives: int
    """A longer part must cover fewer negatives than this."""


class Beam:
    def __init__(
        self, language: Language, pool: Pool, meter: Meter, skeleton: Skeleton, table: Table
    ) -> None:
        assert table.words is not None
        self._language, self._pool, self._meter = language, pool, meter
        self._skeleton, self._examples, self._words = skeleton, table.examples, table.words
        self._groups = table.groups
        traits = np.hstack([np.zeros((4, 0), np.int64), *(g.block.traits for g in table.groups)])
        self._family, _, self._anonymous, self._nested = traits
        widths = [group.block.traits.shape[1] for group in table.groups]
        self._group = np.repeat(np.arange(len(widths)), widths)
        self._starts = np.cumsum([0, *widths]).tolist()
        self._mentions = [sum(1 << each for each in group.variables) for group in table.groups]
        self._supplied = reduce(or_, map(language.supplied, skeleton.literals), 0)
        self._added = len(skeleton.types) - language.arity

    def search(self, aim: Aim) -> float:
        """Adds parts to the pool, and returns the best gain among them."""
        skeleton = self._skeleton
        unsettled = tuple(group.settles for group in self._groups if group.settles >= 0)
        size, pieces, ends = len(skeleton.literals), skeleton.pieces, skeleton.loose_ends
        level = [_Node((), None, size, 0, pieces, ends, unsettled, self._pool.negatives + 1)]
        self._best = 0.0
        self._seen: set[int] = set()
        while level and self._groups:
            children = [child for node in level for child in self._expand(node, aim)]
            children.sort(key=lambda child: -child[0])
            distinct = {frozenset(node.bits): node for _, node in children}
            settling = len(level[0].unsettled) > 0
            level = list(distinct.values())[: aim.width * (3 if settling else 1)]
        return self._best

    def _choices(self, node: _Node, aim: Aim) -> list[_Node | None]:
        """For each group, what `node` becomes with one of its bits; None if not allowed now.

        Constants are settled first, then pieces joined, then loose ends used. So the beam holds
        only what no smaller skeleton could give.
        """
        choices: list[_Node | None] = []
        for group, mentions in zip(self._groups, self._mentions, strict=True):
            if node.unsettled or group.settles >= 0:
                allowed = node.unsettled[:1] == (group.settles,)
                choices.append(node._replace(unsettled=node.unsettled[1:]) if allowed else None)
                continue
            pieces = joined(node.pieces, mentions)
            ends = tuple(end for end in node.loose_ends if not end & mentions)
            if len(node.pieces) > 1:
                allowed = len(pieces) < len(node.pieces)
            else:
                allowed = not node.loose_ends or bool(node.loose_ends[0] & mentions)
            size = node.size + 1
            allowed &= size + max(len(pieces) - 1, (len(ends) + 1) // 2) <= aim.most_size
            changed = _Node(node.bits, None, size, 0, pieces, ends, (), 0) if allowed else None
            choices.append(changed)
        return choices

    def _expand(self, node: _Node, aim: Aim) -> list[tuple[float, _Node]]:
        pool, choices = self._pool, self._choices(node, aim)
        if not any(choices):
            return []
        rows, words, examples = node.rows, self._words, self._examples
        if node.bits:
            word, bit = divmod(node.bits[-1], 64)
            column = words[:, word] if rows is None else words[rows, word]
            kept = np.flatnonzero(column & np.uint64(1 << bit))
            rows = kept if rows is None else rows[kept]
            identity = hash((rows.tobytes(), node.pieces, node.loose_ends, node.unsettled))
            if identity in self._seen:
                return []
            self._seen.add(identity)
            words, examples = words.take(rows, 0), examples[rows]
        starts = np.flatnonzero(np.r_[True, examples[1:] != examples[:-1]])
        examples = examples[starts]
        union = np.bitwise_or.reduceat(words, starts).view(np.uint8)
        holds = np.unpackbits(union, axis=1, count=len(self._group), bitorder="little")
        split = examples.searchsorted(pool.positives)
        positives = holds[:split][aim.wanted[examples[:split]]].sum(0, np.int32)
        negatives = holds[split:].sum(0, np.int32)
        self._meter.spend(150 + 0.008 * words.size + 0.001 * holds.size)

        room = self._language.settings.max_vars - len(self._skeleton.types) - node.anonymous
        useful = np.array([choice is not None for choice in choices])[self._group]
        useful &= (positives >= aim.least_positives) & (self._anonymous <= room)
        useful[list(node.bits)] = False
        if not aim.keep_all:
            # A threshold is outdone by a neighbour with as many positives or as few negatives.
            nested = (self._nested[1:] & self._nested[:-1] & (np.diff(self._family) == 0)) > 0
            useful[:-1] &= ~(nested & (np.diff(positives) == 0) & (np.diff(negatives) < 0))
            useful[1:] &= ~(nested & (np.diff(negatives) == 0))
        bits = np.flatnonzero(useful)
        wanted = np.count_nonzero(aim.wanted)
        gains = gain(positives[bits], negatives[bits], wanted / (wanted + pool.negatives + 1))
        order = np.argsort(-gains, kind="stable")[: None if aim.keep_all else KEPT_PER_NODE]
        bits = bits[order]
        covers = pool.pack(holds[:, bits].T.view(bool), examples)
        self._meter.spend(6 * len(bits))

        children: list[tuple[float, _Node]] = []
        thresholds: Counter[tuple[int, int]] = Counter()
        traits = (self._group, self._anonymous, self._nested, self._family, negatives)
        for bit, merit, cover, group, anonymous, nested, family, left in zip(
            bits.tolist(),
            gains[order].tolist(),
            covers,
            *(each[bits].tolist() for each in traits),
            strict=True,
        ):
            choice = choices[group]
            chosen, anonymous = (*node.bits, bit), anonymous + node.anonymous
            whole = len(choice.pieces) <= 1 and not choice.loose_ends and not choice.unsettled
            if whole and (left < node.negatives or aim.keep_all):
                self._best = max(self._best, merit)
                spell = partial(_spell, self._skeleton, self._groups, self._starts, chosen)
                supplied = self._supplies(chosen)
                pool.add(Part(cover, choice.size, self._added + anonymous, supplied, spell))
            worth_more = not whole or left > 0 or aim.keep_all
            has_room = choice.unsettled or choice.size < aim.most_size
            if worth_more and has_room and self._skeleton.parent and len(children) < 3 * aim.width:
                thresholds[group, family] += nested
                if thresholds[group, family] <= THRESHOLDS_PER_NODE:
                    child = _Node(
                        chosen,
                        rows,
                        choice.size,
                        anonymous,
                        *choice[4:7],
                        left if whole else node.negatives,
                    )
                    children.append((merit, child))
        return children

    def _supplies(self, bits: tuple[int, ...]) -> int:
        supplied = self._supplied
        for bit in bits:
            number = self._group[bit]
            if self._mentions[number] & self._language.required & ~supplied:
                literal = self._groups[number].literal(bit - self._starts[number])
                supplied |= self._language.supplied(literal)
        return supplied


def _spell(
    skeleton: Skeleton, groups: tuple[Group, ...], starts: list[int], bits: tuple[int, ...]
) -> Body:
    body = list(skeleton.literals)
    for bit in bits:
        number = int(np.searchsorted(starts, bit, "right")) - 1
        group = groups[number]
        literal = group.literal(bit - starts[number])
        if group.settles >= 0:
            body[group.settles] = literal
        else:
            body.append(literal)
    return tuple(body)
