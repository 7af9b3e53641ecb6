"""Parts, the connected pieces of a body, with the examples that each covers.

Parts share only the head's variables, so a clause covers what all of its parts cover.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from whichside.common.arrays import Bools, Floats, Ints
from whichside.ilp.language import ANY, SAME, Body, Language, Literal

MOST_BYTES = 150 << 20


@dataclass(eq=False)
class Part:
    cover: bytes
    """A bit for each example: see `Pool.pack`."""
    size: int
    variables: int
    """How many it adds to the head's."""
    supplied: int
    """See `Language.supplied`."""
    spell: Callable[[], Body]

    @cached_property
    def body(self) -> Body:
        return self.spell()


class Pool:
    """Keeps the shortest `twins` parts among those that cover the same examples."""

    def __init__(self, positives: int, negatives: int, twins: int = 1) -> None:
        self.positives = positives
        self.negatives = negatives
        self.positive_words = -(-positives // 64)
        self.words = self.positive_words + -(-negatives // 64)
        self.bit_of = np.r_[np.arange(positives), 64 * self.positive_words + np.arange(negatives)]
        self._twins = twins
        self._parts: dict[tuple[bytes, int], list[Part]] = {}

    def pack(self, holds: Bools, examples: Ints) -> list[bytes]:
        """A cover for each row of `holds`, whose columns are `examples`.

        The positives come first, and the negatives start on a new 64-bit word.
        """
        spread = np.zeros((len(holds), 64 * self.words), bool)
        spread[:, self.bit_of[examples]] = holds
        packed = np.packbits(spread, bitorder="little").tobytes()
        step = 8 * self.words
        return [packed[start : start + step] for start in range(0, len(packed), step)]

    def add(self, part: Part) -> None:
        key = part.cover, part.supplied
        if (twins := self._parts.get(key)) is None:
            if len(self._parts) * (len(part.cover) + 1000) <= MOST_BYTES:
                self._parts[key] = [part]
            return
        if len(twins) == self._twins and _length(twins[-1]) <= _length(part):
            return
        if self._twins == 1 or all(_sketch(twin) != _sketch(part) for twin in twins):
            twins[:] = sorted([*twins, part], key=_length)[: self._twins]

    def gain(self, positives: Ints, negatives: Ints, wanted: int) -> Floats:
        """The bits saved in naming the covered positives, of `wanted` that count."""
        prior = wanted / (wanted + self.negatives + 1)
        return np.asarray(
            positives * np.log2((positives + prior) / (positives + negatives + 1) / prior)
        )

    def add_body(self, language: Language, body: Body, covered: Ints, size: int) -> None:
        (cover,) = self.pack(np.ones((1, len(covered)), bool), covered)
        variables = {v for each in body for v in each.variables() if v >= language.arity}
        added = len(variables) + sum(each.arguments.count(ANY) for each in body)
        self.add(Part(cover, size, added, language.supplied(body), partial(tuple, body)))

    def add_equalities(self, language: Language, arguments: Ints, size: int) -> None:
        """A part for each two of the head's places that hold one term in some positive."""
        head = language.head
        inputs_first = sorted(range(language.arity), key=lambda place: head.roles[place] == "-")
        for pair in combinations(inputs_first, 2):
            equal = np.equal(*arguments.T[list(pair)])
            if head.types[pair[0]] == head.types[pair[1]] and equal[: self.positives].any():
                self.add_body(language, (Literal(SAME, pair),), np.flatnonzero(equal), size)

    def twins_of(self, part: Part) -> list[Part]:
        return self._parts[part.cover, part.supplied]

    def parts(self) -> list[Part]:
        return [part for twins in self._parts.values() for part in twins]


def column_sums(rows: NDArray[np.uint8], most_each: int = 1) -> Ints:
    """They are quickest in the narrowest type that holds them."""
    return np.asarray(np.add.reduce(rows, 0, np.min_scalar_type(len(rows) * most_each)), np.int64)


def _length(part: Part) -> tuple[int, int]:
    return part.size, part.variables


def _sketch(part: Part) -> list[str]:
    return sorted(f"{each.mode.index}{each.mode.negated}{each.constants}" for each in part.body)
