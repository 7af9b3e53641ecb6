"""Examples by their numbers in the Prolog worker, and how a theory fares on them."""

from typing import NamedTuple

import numpy as np

from whichside.common.arrays import Bools, Ints
from whichside.ilp.database import Database, Proofs
from whichside.ilp.language import Mode, Theory
from whichside.ilp.search.prices import Price

LOOPING_COST = 2
"""In literals: of two theories that fit alike, the one whose proofs all finish is better."""


class Examples(NamedTuple):
    positives: Ints
    negatives: Ints

    @property
    def both(self) -> Ints:
        return np.concatenate(self)

    @property
    def labels(self) -> Bools:
        return np.arange(len(self.positives) + len(self.negatives)) < len(self.positives)

    def about(self, head: Mode, database: Database) -> "Examples":
        """Those that have the head's shape."""
        others = database.prolog.ask(f"unlike({head.index})")
        return Examples(*(each[~np.isin(each, others)] for each in self))

    def sampled(self, most: int) -> "Examples":
        """At most so many of each sign."""
        return Examples(*(sample(each, most) for each in self))

    def wrong(self, proofs: Proofs) -> "Examples":
        missed, proved = np.split(proofs.proved != self.labels, [len(self.positives)])
        return Examples(self.positives[missed], self.negatives[proved])


class Trial(NamedTuple):
    """A theory that Prolog has run."""

    theory: Theory
    examples: Examples
    proofs: Proofs

    @property
    def right(self) -> Bools:
        return np.equal(self.proofs.proved, self.examples.labels)

    @property
    def mistakes(self) -> tuple[int, int]:
        """Uncovered positives, and covered negatives."""
        missed, wrong = self.examples.wrong(self.proofs)
        return len(missed), len(wrong)

    def cost(self, price: Price) -> float:
        looping = LOOPING_COST * bool(self.proofs.unfinished)
        return price.of(self.theory.size, *self.mistakes) + looping


def sample(numbers: Ints, most: int) -> Ints:
    return (
        np.sort(np.random.default_rng(0).permutation(numbers)[:most])
        if len(numbers) > most
        else numbers
    )
