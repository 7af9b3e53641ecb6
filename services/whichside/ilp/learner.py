"""Learns a theory for given examples, and always holds the best so far."""

import math
from collections.abc import Generator, Iterator
from typing import NamedTuple

import numpy as np

from whichside.common.arrays import Ints
from whichside.ilp.database import Database, Program, Proofs
from whichside.ilp.language import Language, Mode, Theory
from whichside.ilp.recursion.programs import RecursiveSearch
from whichside.ilp.search.rounds import Rounds
from whichside.ilp.task import Task

FIRST_SAMPLE = 400
"""Of each sign. The theory is checked on the rest, and its errors join the sample."""
LARGEST_SAMPLE = 20_000
RECURSION_WORK_PER_NODE = 4000


class Examples(NamedTuple):
    """By their numbers in the Prolog worker."""

    positives: Ints
    negatives: Ints

    @property
    def both(self) -> Ints:
        return np.concatenate(self)

    def about(self, head: Mode, database: Database) -> "Examples":
        """Those that have the head's shape."""
        others = database.prolog.ask(f"unlike({head.index})")
        return Examples(*(each[~np.isin(each, others)] for each in self))


def sample(numbers: Ints, most: int) -> Ints:
    return (
        np.sort(np.random.default_rng(0).permutation(numbers)[:most])
        if len(numbers) > most
        else numbers
    )


class Learner:
    def __init__(self, task: Task, database: Database, examples: Examples, theories: int) -> None:
        self._task, self._database, self._examples = task, database, examples
        self._theories = theories
        self._settled = self._current = Theory()
        self.best = Program()
        self.rivals: list[Program] = []
        self.noisy = False
        """Whether errors were tolerated as noise."""
        self.exhausted = True
        self.sampled = False
        """Whether a theory with errors was chosen on only some of the examples."""
        self.proofs: dict[Program, Proofs] = {}
        """Of all the examples, for the programs that have been run on them."""

    def __iter__(self) -> Iterator[None]:
        """Pauses whenever `best` may have improved."""
        for language in self._task.languages:
            positives, negatives = self._examples.about(language.head, self._database)
            if self._settled.clauses:
                positives = np.setdiff1d(positives, self._proved())
            if len(positives):
                yield from self._learn_head(language, Examples(positives, negatives))
                self._settled += self._current

    def fall_back(self, database: Database) -> None:
        """After an interruption, returns to the program with the fewest errors of those run."""
        self._database = database
        if self.proofs:
            self._proved()
            labels = np.arange(len(self._examples.both)) < len(self._examples.positives)
            self.best = min(
                self.proofs, key=lambda each: (self.proofs[each].proved != labels).sum()
            )

    def _adopt(self, theory: Theory) -> None:
        self.best = self._database.write(self._settled + theory)
        self._current = theory

    def _proved(self) -> Ints:
        if self.best not in self.proofs:
            self.proofs[self.best] = self._database.run(self.best, self._examples.both)
        return self._examples.both[self.proofs[self.best].proved]

    def _wrong(self, examples: Examples) -> Examples:
        proved = self._proved()
        return Examples(
            np.setdiff1d(examples.positives, proved), np.intersect1d(examples.negatives, proved)
        )

    def _learn_head(self, language: Language, examples: Examples) -> Iterator[None]:
        """Learns from a sample, which grows until the theory is right on the rest too."""
        share = min(1, LARGEST_SAMPLE / len(examples.both))
        widest = Examples(*(sample(each, math.ceil(share * len(each))) for each in examples))
        seen = Examples(*(sample(each, FIRST_SAMPLE) for each in examples))
        counts_matter = language.settings.noise or language.settings.minpos > 1
        if counts_matter or len(examples.both) <= 3 * FIRST_SAMPLE:
            seen = widest
        while True:
            arguments = self._database.arguments(language.head, seen.both)
            rounds = Rounds(
                language, self._database, arguments, len(seen.positives), self._theories
            )
            exact = yield from self._search(language, rounds, seen)
            if len(seen.both) == len(examples.both):
                break
            wrong = self._wrong(examples)
            if not exact and len(seen.both) < len(widest.both):
                more = widest
            elif rounds.noisy:
                self.sampled = True
                break
            else:
                unseen = map(np.setdiff1d, wrong, seen)
                more = Examples(*(sample(each, len(seen.both) // 2) for each in unseen))
                if not exact:  # Positives are already left uncovered, so more would not help.
                    more = more._replace(positives=more.positives[:0])
            if not len(more.both):
                break
            seen = Examples(*map(np.union1d, seen, more))
        self.exhausted &= rounds.exhausted
        self.noisy |= rounds.noisy and not exact
        if self._theories > 1 and len(self._task.languages) == 1:
            self.rivals = self._rivals(language, rounds)

    def _rivals(self, language: Language, rounds: Rounds) -> list[Program]:
        without_recursion = [rounds.theory] if language.recursive else []
        others = map(self._database.write, without_recursion + rounds.rivals(self._theories))
        distinct = [each for each in dict.fromkeys(others) if each.size and each != self.best]
        return distinct[: self._theories - 1]

    def _search(
        self, language: Language, rounds: Rounds, seen: Examples
    ) -> Generator[None, None, bool]:
        """Returns whether the theory is right on all of `seen`."""
        for number, _ in enumerate(rounds):
            self._adopt(rounds.theory)
            yield
            if language.recursive and number == 0:
                size = rounds.theory.size if rounds.exact else math.inf
                work = language.settings.nodes * RECURSION_WORK_PER_NODE
                search = RecursiveSearch(language, self._database, seen.both, len(seen.positives))
                if rounds.exact and rounds.convincing:
                    work //= 20
                for theory in search.better_than(size, work):
                    self._adopt(theory)
                    yield
                if self._current != rounds.theory:
                    return True
        self._adopt(rounds.polished())
        return rounds.exact
