"""Tries the ways of finding a recursive theory, the cheapest first."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from whichside.common.arrays import Bools
from whichside.ilp.database import Database
from whichside.ilp.examples import Examples, Trial
from whichside.ilp.language import Language
from whichside.ilp.recursion.bootstrapping import Bootstrapping
from whichside.ilp.recursion.programs import ENDLESS_STAGES, RecursiveSearch
from whichside.ilp.search.prices import EXACT, Price
from whichside.ilp.search.validation import FOLDS, folds

WORK_PER_NODE = 500
"""For each way. The last has several times as much."""
SMALLEST_WITH_THREE_CLAUSES = 7


class Recursion:
    def __init__(
        self, language: Language, database: Database, examples: Examples, effort: float
    ) -> None:
        self._language, self._database, self._examples = language, database, examples
        self._work = effort * language.settings.nodes * WORK_PER_NODE
        self._steps = RecursiveSearch(language, database, examples, EXACT)
        self._has_more = True
        self._is_finite = language.is_finite
        self._tolerant: list[Trial] = []

    def by_steps(self, size: float) -> Iterator[Trial]:
        """Ever smaller theories with no errors, as `otherwise` and `at_length` give too."""
        trial = None
        for trial in self._steps.better_than(size, self._work):
            yield trial
        self._has_more = self._steps.is_spent
        if trial and self._is_finite and trial.theory.size > SMALLEST_WITH_THREE_CLAUSES:
            yield from self._exact_of_any_shape(trial.theory.size, self._work / 5)

    def otherwise(self, size: float, effort: float) -> Iterator[Trial]:
        trial = None
        for trial in self._exact_of_any_shape(size, effort * self._work):
            yield trial
        if not trial and not self._is_finite:
            yield from self._steps.better_than(size, effort * self._work / 2, ENDLESS_STAGES)

    def at_length(self, size: float, effort: float) -> Iterator[Trial]:
        if self._has_more:
            yield from self._steps.better_than(size, 7 * effort * self._work)

    def _exact_of_any_shape(self, size: float, work: float) -> Iterator[Trial]:
        for trial in self._bootstrapped(EXACT, work):
            if trial.right.all() and trial.theory.size < size:
                size = trial.theory.size
                yield trial

    def tolerant_by_steps(self, price: Price) -> Iterator[Trial]:
        """Theories at a price that allows errors."""
        steps = RecursiveSearch(self._language, self._database, self._examples, price)
        self._tolerant = steps.trials
        return steps.better_than(math.inf, self._work)

    def tolerant_otherwise(self, price: Price, effort: float) -> Iterator[Trial]:
        for trial in self._bootstrapped(price, effort * self._work / 2):
            self._tolerant.append(trial)
            yield trial

    def held_out(self) -> Bools:
        """Whether each example is right under the theory that is best without its fold."""
        fold_of = folds(*map(len, self._examples))
        right = np.zeros(len(fold_of), bool)
        for fold in range(FOLDS):
            withheld = fold_of == fold
            right[withheld] = _best_on(self._tolerant, ~withheld).right[withheld]
        return right

    def _bootstrapped(self, price: Price, work: float) -> Iterator[Trial]:
        return Bootstrapping([self._language], self._database, self._examples, price).theories(work)


def _best_on(trials: Sequence[Trial], examples: Bools) -> Trial:
    return min(trials, key=lambda trial: trial.theory.size + int((~trial.right[examples]).sum()))
