"""Joins parts into clauses, on bitsets of examples."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from whichside.common.arrays import Bools, Floats, Ints
from whichside.ilp.database import Meter
from whichside.ilp.language import Body, Language
from whichside.ilp.search.pool import Part, Pool, column_sums

BITS_PER_LITERAL = 3
RULES_PER_NODE = 4
RULES_PUT_TO_THE_TASK = 60


@dataclass(frozen=True, eq=False)
class Rule:
    parts: tuple[Part, ...]
    body: Body
    positives: int
    """A bit for each that it covers."""
    negatives: int

    @property
    def size(self) -> int:
        return 1 + len(self.body)

    @cached_property
    def constants(self) -> int:
        return sum(len(literal.constants) for literal in self.body)


class Goal(NamedTuple):
    wanted: int
    """A bit for each positive that counts."""
    least: int
    """How many of those a clause must cover."""
    most_size: int
    width: int = 5
    caution: float = 1.0
    """What a covered negative weighs."""


class _Node(NamedTuple):
    parts: tuple[int, ...]
    cover: NDArray[np.uint64]
    viable: Ints
    size: int
    variables: int
    supplied: int
    negatives: int
    merit: float = 0.0
    forbidden: bool = False
    """By the task, which might admit a longer clause that covers the same."""


class _Found(NamedTuple):
    score: float
    positives: int
    rule: Rule


class Joiner:
    def __init__(
        self, language: Language, pool: Pool, meter: Meter, noise: int, parts: list[Part]
    ) -> None:
        self.language, self.pool, self.meter, self.noise = language, pool, meter, noise
        self._parts = parts
        self._bodies: dict[tuple[Part, ...], Body] = {}
        covers = np.frombuffer(b"".join(part.cover for part in parts), np.uint64)
        self._covers = np.ascontiguousarray(covers.reshape(len(parts), pool.words).T)
        traits = np.array([(p.size, p.variables, p.supplied) for p in parts], np.int64)
        self._sizes, self._variables, self._supplied = traits.reshape(-1, 3).T.copy()
        meter.spend(len(parts))

    def find(self, goal: Goal) -> list[Rule]:
        """Acceptable clauses, best first, by a beam search that adds a part at each level."""
        pool = self.pool
        everyone = goal.wanted | ((1 << pool.negatives) - 1) << 64 * pool.positive_words
        cover = np.frombuffer(everyone.to_bytes(8 * pool.words, "little"), np.uint64)
        level = [_Node((), cover, np.arange(len(self._parts)), 0, 0, 0, pool.negatives)]
        found: list[_Found] = []
        positives, negatives = np.array([goal.wanted.bit_count()]), np.array([pool.negatives])
        is_bare = not self.language.required and self._accepts(positives, negatives)[0]
        if is_bare and self.language.accepts(()):
            score = self._score(positives, negatives, 0 * positives, goal)[0]
            found.append(_Found(score, positives[0], self.rule(())))
        while level:
            children = [child for node in level for child in self._expand(node, goal, found)]
            distinct: dict[tuple[bytes, int], _Node] = {}
            for child in sorted(children, key=lambda child: -child.merit):
                distinct.setdefault((child.cover.tobytes(), child.supplied), child)
            level = list(distinct.values())[: goal.width]
        return [each.rule for each in found]

    def _expand(self, node: _Node, goal: Goal, found: list[_Found]) -> list[_Node]:
        """Tries every part that fits. Adds to `found`, and returns what might still beat it."""
        language, split = self.language, self.pool.positive_words
        room = language.settings.max_vars - language.arity - node.variables
        fits = self._sizes[node.viable] <= goal.most_size - node.size
        parts = node.viable[fits & (self._variables[node.viable] <= room)]
        covers = self._covers.take(parts, 1) & node.cover[:, None]
        counts = np.bitwise_count(covers)
        positives, negatives = column_sums(counts[:split], 64), column_sums(counts[split:], 64)
        supplied = self._supplied[parts] | node.supplied
        self.meter.spend(50 + 0.02 * len(node.viable) + 0.004 * covers.size)
        helps = (negatives < node.negatives) | (supplied != node.supplied)
        if node.forbidden:
            helps = ~np.isin(parts, node.parts)
        kept = (helps & (positives >= goal.least)).nonzero()[0]
        if not len(kept):
            return []
        parts, positives, negatives = parts[kept], positives[kept], negatives[kept]
        supplied, sizes = supplied[kept], self._sizes[parts] + node.size
        self.meter.spend(100 + 0.05 * len(kept))

        scores = self._score(positives, negatives, sizes, goal)
        complete = supplied == language.required
        acceptable = self._accepts(positives, negatives) & (scores >= language.settings.minscore)
        done = (complete & acceptable).nonzero()[0]
        ranks = scores[done] + 1e-9 * positives[done] - 1e-12 * sizes[done]
        forbidden = np.zeros(len(parts), bool)
        most = RULES_PUT_TO_THE_TASK if language.admits else RULES_PER_NODE
        for each in done[_top(ranks, most)].tolist():
            rule = self.rule(tuple(self._parts[number] for number in (*node.parts, parts[each])))
            if self._is_memorised(rule):
                continue
            if not language.accepts(rule.body):
                forbidden[each] = bool(language.admits)
                continue
            found.append(_Found(scores[each], positives[each], rule))
            found.sort(key=lambda each: (-each.score, -each.positives, each.rule.size))
            if found[0].rule is not rule:
                break

        ceiling = self._score(positives, 0 * negatives, sizes + 1, goal)
        hopeful = ceiling >= (found[0].score if found else -np.inf)
        unfinished = (negatives > 0) | ~complete | forbidden
        growing = (hopeful & unfinished & (sizes < goal.most_size)).nonzero()[0]
        if not len(growing):
            return []
        merits = self.pool.gain(positives, negatives, goal.wanted.bit_count())
        merits -= BITS_PER_LITERAL * sizes
        viable = parts[hopeful]
        return [
            _Node(
                (*node.parts, parts[each]),
                covers[:, kept[each]],
                viable,
                sizes[each],
                node.variables + self._variables[parts[each]],
                supplied[each],
                negatives[each],
                merits[each],
                forbidden[each],
            )
            for each in growing[_top(merits[growing], goal.width)].tolist()
        ]

    def _score(self, positives: Ints, negatives: Ints, sizes: Ints, goal: Goal) -> Floats:
        """Aleph's evaluation functions."""
        settings, covered = self.language.settings, positives + negatives
        examples = goal.wanted.bit_count() + self.pool.negatives
        prior = goal.wanted.bit_count() / examples
        match settings.evalfn:
            case "coverage":
                return positives - goal.caution * negatives
            case "compression":
                return positives - goal.caution * negatives - sizes
            case "accuracy":
                return positives / covered
            case "laplace":
                return (positives + 1) / (covered + 2)
            case "mestimate":
                return np.asarray((positives + settings.m * prior) / (covered + settings.m))
        return np.asarray((positives - prior * covered) / examples)

    def _accepts(self, positives: Ints, negatives: Ints) -> Bools:
        minacc = self.language.settings.minacc
        return (negatives <= self.noise) & (positives >= minacc * (positives + negatives) - 1e-9)

    def _is_memorised(self, rule: Rule) -> bool:
        """Whether the clause picks out one example by its constants."""
        return rule.constants > 0 and rule.positives.bit_count() == 1 < self.pool.positives

    def rule(self, parts: tuple[Part, ...]) -> Rule:
        pool, cover = self.pool, -1
        for part in parts:
            cover &= int.from_bytes(part.cover, "little")
        self.meter.spend(60)
        if parts not in self._bodies:
            self._bodies[parts] = self.language.conjoin(part.body for part in parts)
        return Rule(
            parts,
            self._bodies[parts],
            cover & (1 << pool.positives) - 1,
            cover >> 64 * pool.positive_words & (1 << pool.negatives) - 1,
        )


def _top(values: Floats, most: int) -> Ints:
    """The places of the greatest values, best first, and the earliest among equals."""
    if len(values) <= 50 * most:
        return (-values).argsort(kind="stable")[:most]
    places: Ints = (values >= np.partition(values, -most)[-most]).nonzero()[0]
    return places[(-values[places]).argsort(kind="stable")[:most]]
