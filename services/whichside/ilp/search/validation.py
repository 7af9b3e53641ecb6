"""Compares an exact and a tolerant theory, on examples that are withheld from their search."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from whichside.common.arrays import Bools, Ints
from whichside.ilp.database import Database
from whichside.ilp.language import Body
from whichside.ilp.search.bindings import Bindings, join

FOLDS = 3
CLEAR, STRONG, DECISIVE = 1.0, 2.0, 4.0
"""Leads, in standard errors."""
WIDE_GAP = 0.05
"""In accuracy."""
NEARLY_EXACT = 0.1
"""The share of the positives that a theory may miss, and still be preferred as exact."""

Learn = Callable[[Ints, int], tuple[Sequence[Body], Sequence[Body]]]
"""From examples, and how many of them are positives, to an exact and a tolerant theory."""


class Validation(NamedTuple):
    """For each example, whether each theory had it right when it was withheld."""

    exact: Bools
    tolerant: Bools

    @property
    def lead(self) -> float:
        """The tolerant one's, in standard errors, by the sign test."""
        disputed = int((self.exact != self.tolerant).sum())
        return int(self.tolerant.sum() - self.exact.sum()) / math.sqrt(max(disputed, 1))

    def favours_tolerance(self, missed: float) -> bool:
        """The fewer positives the exact theory has `missed`, the more it takes to give it up."""
        if missed:
            return self.lead > (CLEAR if missed <= NEARLY_EXACT else 0)
        is_wide = self.tolerant.mean() - self.exact.mean() >= WIDE_GAP
        return self.lead > (STRONG if is_wide else DECISIVE)


def folds(positives: int, negatives: int) -> Ints:
    """The fold of each example: stratified, and the same on every run."""
    dice = np.random.default_rng(0)
    return np.concatenate([dice.permutation(count) % FOLDS for count in (positives, negatives)])


def validate(database: Database, arguments: Ints, positives: int, learn: Learn) -> Validation:
    fold_of = folds(positives, len(arguments) - positives)
    labels = np.arange(len(arguments)) < positives
    proved = np.zeros((2, len(arguments)), bool)
    for fold in range(FOLDS):
        withheld, kept = np.flatnonzero(fold_of == fold), fold_of != fold
        if not len(withheld) or not labels[kept].any():
            continue
        head = Bindings.of_head(arguments[withheld])
        for row, bodies in zip(
            proved, learn(arguments[kept], int(labels[kept].sum())), strict=True
        ):
            for body in bodies:
                if bindings := join(database, head, body):
                    row[withheld[bindings.examples]] = True
    return Validation(*(proved == labels))
