"""Joins parts into clauses, on bitsets of examples."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from whichside.ilp.database import Ints, Meter
from whichside.ilp.language import Body, Language
from whichside.ilp.search.pool import Part, Pool, gain

BITS_PER_LITERAL = 3
Floats = NDArray[np.float64]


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


class _Node(NamedTuple):
    parts: tuple[int, ...]
    cover: NDArray[np.uint64]
    viable: Ints
    size: int
    variables: int
    supplied: int
    negatives: int


class Joiner:
    def __init__(
        self, language: Language, pool: Pool, meter: Meter, noise: int, parts: list[Part]
    ) -> None:
        self.language, self.pool, self.meter, self.noise = language, pool, meter, noise
        self._parts = parts
        covers = np.frombuffer(b"".join(part.cover for part in parts), np.uint64)
        self._covers = np.ascontiguousarray(covers.reshape(len(parts), pool.words).T)
        traits = np.array([(p.size, p.variables, p.supplied) for p in parts], np.int64)
        self._sizes, self._variables, self._supplied = traits.reshape(-1, 3).T.copy()
        meter.spend(len(parts))

    def score(self, positives: Ints, negatives: Ints, sizes: Ints, wanted: int) -> Floats:
        """Aleph's evaluation functions."""
        settings, covered = self.language.settings, positives + negatives
        prior = wanted / (wanted + self.pool.negatives)
        match settings.evalfn:
            case "coverage":
                return (positives - negatives).astype(float)
            case "compression":
                return (positives - negatives - sizes).astype(float)
            case "accuracy":
                return positives / covered
            case "laplace":
                return (positives + 1) / (covered + 2)
            case "mestimate":
                return (positives + settings.m * prior) / (covered + settings.m)
        return (positives - prior * covered) / (wanted + self.pool.negatives)

    def find(self, wanted: int, least: int, most_size: int, width: int) -> list[Rule]:
        """Acceptable clauses that cover at least `least` of the `wanted` positives, best first."""
        language, pool, settings = self.language, self.pool, self.language.settings
        split, total = pool.positive_words, wanted.bit_count()
        everyone = wanted | ((1 << pool.negatives) - 1) << 64 * split
        cover = np.frombuffer(everyone.to_bytes(8 * pool.words, "little"), np.uint64)
        level = [_Node((), cover, np.arange(len(self._parts)), 0, 0, 0, pool.negatives)]
        found: list[tuple[tuple[float, int, int], Rule]] = []
        if not language.required and self._accepts(np.array(total), np.array(pool.negatives)):
            score = self.score(np.array(total), np.array(pool.negatives), np.array(0), total)
            found.append(((-float(score), 0, -total), self._rule(())))
        while level:
            children: list[tuple[float, _Node]] = []
            for node in level:
                viable = node.viable
                fits = self._sizes[viable] <= most_size - node.size
                fits &= (
                    self._variables[viable] <= settings.max_vars - language.arity - node.variables
                )
                viable = viable[fits]
                covers = self._covers.take(viable, 1) & node.cover[:, None]
                counts = np.bitwise_count(covers)
                positives, negatives = (
                    counts[:split].sum(0, np.int64),
                    counts[split:].sum(0, np.int64),
                )
                self.meter.spend(120 + len(node.viable) * 0.01 + 0.006 * covers.size)
                supplied = self._supplied[viable] | node.supplied
                helps = (negatives < node.negatives) | (supplied != node.supplied)
                kept = np.flatnonzero(helps & (positives >= least))
                viable, positives, negatives, supplied = (
                    each[kept] for each in (viable, positives, negatives, supplied)
                )
                sizes = self._sizes[viable] + node.size
                scores = self.score(positives, negatives, sizes, total)
                complete = supplied == language.required
                done = np.flatnonzero(
                    complete & self._accepts(positives, negatives) & (scores >= settings.minscore)
                )
                best = done[_top(scores[done] - 1e-9 * sizes[done] + 1e-12 * positives[done], 4)]
                for each in best.tolist():
                    rule = self._rule((*node.parts, int(viable[each])))
                    if self._is_general(rule):
                        found.append(((-scores[each], sizes[each], -positives[each]), rule))
                        if scores[each] < -found[0][0][0]:
                            break
                found.sort(key=lambda pair: pair[0])

                ceiling = self.score(positives, 0 * negatives, sizes + 1, total)
                hopeful = ceiling >= (-found[0][0][0] if found else -np.inf)
                open_ = np.flatnonzero(
                    hopeful & (sizes < most_size) & ((negatives > 0) | ~complete)
                )
                merits = gain(
                    positives[open_], negatives[open_], total / (total + pool.negatives + 1)
                )
                merits -= BITS_PER_LITERAL * sizes[open_]
                for rank in _top(merits, width).tolist():
                    each = open_[rank]
                    part = int(viable[each])
                    child = _Node(
                        (*node.parts, part),
                        covers[:, kept[each]],
                        viable[hopeful],
                        int(sizes[each]),
                        node.variables + int(self._variables[part]),
                        int(supplied[each]),
                        int(negatives[each]),
                    )
                    children.append((merits[rank], child))
            children.sort(key=lambda child: -child[0])
            distinct: dict[tuple[bytes, int], _Node] = {}
            for _, child in children:
                distinct.setdefault((child.cover.tobytes(), child.supplied), child)
            level = list(distinct.values())[:width]
        return [rule for _, rule in found]

    def _accepts(self, positives: Ints, negatives: Ints) -> NDArray[np.bool_]:
        minacc = self.language.settings.minacc
        return (negatives <= self.noise) & (positives >= minacc * (positives + negatives) - 1e-9)

    def _is_general(self, rule: Rule) -> bool:
        """A clause that picks out one example by its constants has only memorised it."""
        constants = any(each < 0 for literal in rule.body for each in literal.arguments)
        memorised = constants and rule.positives.bit_count() == 1 < self.pool.positives
        return not memorised and self.language.allows(rule.body)

    def _rule(self, numbers: tuple[int, ...]) -> Rule:
        parts, pool = tuple(self._parts[number] for number in numbers), self.pool
        cover = -1
        for part in parts:
            cover &= int.from_bytes(part.cover, "little")
        self.meter.spend(60)
        return Rule(
            parts,
            self.language.conjoin(part.body for part in parts),
            cover & (1 << pool.positives) - 1,
            cover >> 64 * pool.positive_words & (1 << pool.negatives) - 1,
        )


def _top(values: Floats, most: int) -> Ints:
    """The places of the greatest values, best first, and the earliest among equals."""
    places = np.arange(len(values))
    if len(values) > 8 * most:
        places = np.flatnonzero(values >= np.partition(values, -most)[-most])
    return places[np.argsort(-values[places], kind="stable")[:most]]
