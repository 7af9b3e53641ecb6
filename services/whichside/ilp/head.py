"""Learns the clauses of one head. Each search yields its best so far, and its result last."""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

import numpy as np

from whichside.common.arrays import Bools
from whichside.ilp.database import Database
from whichside.ilp.examples import Examples, Trial, sample
from whichside.ilp.found import Found
from whichside.ilp.language import Language, Theory
from whichside.ilp.recursion.search import Recursion
from whichside.ilp.search.covering import mistakes
from whichside.ilp.search.prices import TOLERANT, Price
from whichside.ilp.search.rounds import WEIGHED_AFTER, Rounds
from whichside.ilp.search.validation import Validation

FIRST_SAMPLE = 400
"""Of each sign. The theory is checked on the rest, and its errors join the sample."""
LARGEST_SAMPLE = 20_000
AMPLE_POSITIVES = 40
LESS_HOPE = 0.3


def learn_head(
    language: Language, database: Database, examples: Examples, price: Price | None, theories: int
) -> Iterator[Found]:
    """Learns from a sample, which grows until the theory is right on the rest too."""
    share = min(1, LARGEST_SAMPLE / len(examples.both))
    widest = Examples(*(sample(each, math.ceil(share * len(each))) for each in examples))
    seen = examples.sampled(FIRST_SAMPLE)
    counts_matter = price or language.settings.noise or language.settings.minpos > 1
    if counts_matter or len(examples.both) <= 3 * FIRST_SAMPLE:
        seen = widest
    found, to_beat = Found(), math.inf
    while True:
        can_widen = len(seen.both) < len(widest.both)
        for found in _Search(language, database, seen, price, theories):
            if found.tolerant or sum(found.mistakes) <= to_beat:
                yield found
            if found.tolerant and can_widen:
                break
        if len(seen.both) == len(examples.both):
            break
        wrong = examples.wrong(database.run(database.write(found.theory), examples.both))
        if not found.exact and can_widen:
            more = widest
        elif found.tolerant:
            found = replace(found, sampled=True)
            break
        else:
            unseen = map(np.setdiff1d, wrong, seen)
            more = Examples(*(sample(each, len(seen.both) // 2) for each in unseen))
            if not found.exact:  # Positives are already left uncovered, so more would not help.
                more = more._replace(positives=more.positives[:0])
        if not len(more.both):
            break
        seen = Examples(*map(np.union1d, seen, more))
        to_beat = int(np.isin(wrong.both, seen.both).sum())
    yield found


class _Search:
    """The clause search, and beside it the search for recursion."""

    def __init__(
        self,
        language: Language,
        database: Database,
        seen: Examples,
        price: Price | None,
        theories: int,
    ) -> None:
        self._language, self._database, self._seen = language, database, seen
        self._price, self._theories = price, theories
        arguments = database.arguments(language.head, seen.both)
        self._rounds = Rounds(language, database, arguments, len(seen.positives), theories, price)

    def __iter__(self) -> Iterator[Found]:
        rounds, rival = self._rounds, None
        for number, _ in enumerate(rounds):
            yield self._better(self._plain(), rival)
            if self._language.recursive and number == 0:
                for rival in self._recursive():
                    yield self._better(self._plain(), rival)
                if rival and rival.exact:
                    yield replace(rival, rivals=self._rivals())
                    return
        plain = replace(self._plain(), theory=rounds.polished())
        yield replace(self._better(plain, rival), rivals=self._rivals())

    def _plain(self) -> Found:
        rounds = self._rounds
        errors = mistakes(rounds.choice.answer(), len(self._seen.positives))
        tolerant = rounds.noisy and any(errors) and not self._price
        return Found(rounds.theory, errors, tolerant, rounds.choice.validation, rounds.exhausted)

    def _better(self, plain: Found, recursive: Found | None) -> Found:
        if not recursive or recursive.exact:
            return recursive or plain
        return min(plain, recursive, key=self._cost)

    def _cost(self, found: Found) -> float:
        return (self._price or TOLERANT).of(found.theory.size, *found.mistakes)

    def _rivals(self) -> tuple[Theory, ...]:
        if self._theories == 1:
            return ()
        without_recursion = [self._rounds.theory] if self._language.recursive else []
        return (*without_recursion, *self._rounds.rivals(self._theories))

    def _recursive(self) -> Iterator[Found]:
        rounds = self._rounds
        size = rounds.theory.size if rounds.exact else math.inf
        is_needless = rounds.exact and rounds.convincing
        effort = 0.1 if is_needless else 1.0
        if self._price and not self._plain().mistakes[0]:
            # Without negatives, a few positives could not tell a better theory from this one.
            effort = min(effort, len(self._seen.positives) / AMPLE_POSITIVES)
        recursion = Recursion(self._language, self._database, self._seen, effort)
        found = None
        for trial in recursion.by_steps(size):
            yield (found := Found(trial.theory))
        if found:
            return
        price = self._price or TOLERANT
        may_err = not is_needless and (self._price or self._language.settings.noise != 0)
        for trial in recursion.tolerant_by_steps(price) if may_err else ():
            if found := self._if_better(trial, found, recursion):
                yield found
        # A theory that fits but for a few errors leaves less hope of an exact one.
        effort = LESS_HOPE if found else 1.0
        for trial in () if found and found.exact else recursion.otherwise(size, effort):
            yield (found := Found(trial.theory))
        if is_needless or (found and found.exact):
            return
        for trial in recursion.tolerant_otherwise(price, effort) if may_err else ():
            if found := self._if_better(trial, found, recursion):
                yield found
        for trial in recursion.at_length(size, LESS_HOPE if found else 1.0):
            yield Found(trial.theory)

    def _if_better(self, trial: Trial, earlier: Found | None, recursion: Recursion) -> Found | None:
        """A theory with errors in place of `earlier`, if the task or held-out examples allow it."""
        noise, plain = self._language.settings.noise, self._plain()
        found = Found(trial.theory, trial.mistakes, tolerant=not (self._price or trial.right.all()))
        if self._cost(found) >= min(self._cost(each) for each in (plain, earlier) if each):
            return earlier
        if self._price or found.exact:
            return found
        if noise:
            return found if trial.mistakes[1] <= noise * len(trial.theory.clauses) else earlier
        validation = Validation(self._exact_held_out, recursion.held_out())
        is_favoured = validation.favours_tolerance(plain.mistakes[0] / len(self._seen.positives))
        return replace(found, validation=validation) if is_favoured else earlier

    @cached_property
    def _exact_held_out(self) -> Bools:
        return self._rounds.validation(WEIGHED_AFTER / 2).exact
