"""Alternates between finding parts and choosing clauses, with more work in each round."""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from whichside.common.arrays import Bools, Ints
from whichside.ilp.database import Database
from whichside.ilp.language import Body, Clause, Language, Theory
from whichside.ilp.search.beam import Aim
from whichside.ilp.search.bottom import reduce_bottom
from whichside.ilp.search.choice import Choice
from whichside.ilp.search.covering import Rules, covered, errors, mistakes, own_positives, size
from whichside.ilp.search.explorer import explore
from whichside.ilp.search.lazy import evaluate_lazily
from whichside.ilp.search.paths import find_paths
from whichside.ilp.search.pool import Part, Pool
from whichside.ilp.search.prices import EXACT, Price
from whichside.ilp.search.rules import Rule
from whichside.ilp.search.tables import Tables
from whichside.ilp.search.thresholds import centred
from whichside.ilp.search.validation import FOLDS, Validation, validate
from whichside.ilp.settings import UNLIMITED

# Work is in the meter's units.
FIRST_ROUND = 25_000
GROWTH = 2.5
WIDEST = 50
WORK_PER_NODE = 1.6
"""The whole search may do `nodes` times this, trebled for each literal or variable, up to seven."""
USUAL_EXAMPLES = 400
MOST_PATIENCE = 100
NOISY_PATIENCE = 20
"""The search stops once its work is so many times what its best theory took."""
CHOICE_BITS = 3
WEIGHED_AFTER = 500_000
"""Until then, a poor exact theory more likely lacks a part than meets noise."""
TWINS_IF_GUARDED = 6
REVISITING = 0.25
VALIDATING = 0.6
"""The work of all the folds together, as a share of the search's own."""


def _bits(rule: Rule) -> int:
    """A clause is convincing when it explains more bits of the labels than this."""
    return CHOICE_BITS * (len(rule.body) + rule.constants)


class Rounds:
    def __init__(
        self,
        language: Language,
        database: Database,
        arguments: Ints,
        positives: int,
        twins: int,
        price: Price | None,
    ) -> None:
        """Without a `price`, the setting `noise` or else held-out examples say what errors cost."""
        self._language, self._database, self._arguments = language, database, arguments
        self._meter, self._settings = database.meter, language.settings
        twins = max(twins, TWINS_IF_GUARDED) if language.admits else twins
        self._pool = Pool(positives, len(arguments) - positives, twins)
        self._pool.add_equalities(language, arguments, size=0)
        self._tables = Tables(language, database, arguments)
        self._scale = max(1, len(arguments) / USUAL_EXAMPLES)
        self._bits_per_positive = max(1, math.log2((len(arguments) + 1) / positives))
        self.choice = Choice(language, self._pool, self._meter, price)
        self.exhausted = False
        """Whether every skeleton within the limits was searched."""

    @property
    def rules(self) -> Rules:
        return self.choice.rules

    @property
    def noisy(self) -> bool:
        return self.choice.tolerant

    @property
    def theory(self) -> Theory:
        return self._theory(self.choice.answer())

    @property
    def exact(self) -> bool:
        return not errors(self.rules, self._pool.positives)

    @property
    def convincing(self) -> bool:
        return not self._doubted().any()

    def _theory(self, rules: Rules) -> Theory:
        return Theory(tuple(Clause(self._language.head, rule.body) for rule in rules))

    def polished(self) -> Theory:
        labels = np.arange(len(self._arguments)) < self._pool.positives
        chosen = [rule.body for rule in self.choice.answer()]
        bodies = centred(self._database, self._arguments, labels, chosen)
        return Theory(tuple(Clause(self._language.head, body) for body in bodies))

    def __iter__(self) -> Iterator[None]:
        """Pauses after each round, when `rules` is the best so far."""
        settings, pool = self._settings, self._pool
        aim = self._whole_aim()
        broad, doubted = self._explore(aim), aim.wanted
        narrow: Iterator[None] = iter(())
        reach = max(settings.max_body, settings.max_vars if settings.max_vars < UNLIMITED else 0)
        limit = settings.nodes * WORK_PER_NODE * 3 ** min(reach, 7) * self._scale
        allowance, spent, spent_on_best = min(FIRST_ROUND * self._scale, limit), 0.0, 0.0
        when_drained, found_at = None, dict[Part, float]()
        while True:
            started = self._meter.work
            drained = not self._work_on(broad, allowance)
            used = min(allowance, self._meter.work - started + 1)
            if spent and doubted.any():
                self._work_on(narrow, allowance / 2)
                self._search_examples(replace(aim, wanted=doubted), allowance / 4)
            lazily = evaluate_lazily(self._language, self._database, pool, self._arguments, doubted)
            self._work_on(lazily, allowance)
            before, spent = self.rules, spent + used
            # A wider beam that finds nothing new is as good as the widest.
            self.exhausted = drained and (aim.width >= WIDEST or pool.parts() == when_drained)
            when_drained = pool.parts() if drained else when_drained
            last = spent >= limit or self.exhausted
            self.choice.update(allowance)
            if self._fault(self.rules) < self._fault(before):
                spent_on_best = spent
            ending = last or self._is_settled(spent / max(spent_on_best, 1), drained)
            if ((ending or spent >= WEIGHED_AFTER) and not self.convincing) or self.noisy:
                self.choice.weigh(allowance, partial(self.validation, spent))
            if last and not self.choice.is_tolerance_chosen:
                self.choice.update(10 * limit)
            yield
            found_at = dict.fromkeys(pool.parts(), spent) | found_at
            if self.choice.is_tolerance_chosen:
                # It is chosen late, but may have been there to choose for long.
                parts = (part for rule in self.rules for part in rule.parts)
                spent_on_best = max((found_at[part] for part in parts), default=spent)
            if not np.array_equal(doubted, now := self._focus(is_first=spent == used)):
                doubted = now
                narrow = iter(()) if now.all() else self._explore(replace(aim, wanted=doubted))
            if last or self._is_settled(spent / max(spent_on_best, 1), drained):
                if self.choice.is_tolerance_chosen:
                    self._revisit(REVISITING * spent)
                    yield
                return
            if self.exact:
                aim.most_size = min(aim.most_size, size(self.rules) - 2)
                aim.least_positives = max(1, min(map(int.bit_count, own_positives(self.rules))))
            if drained:
                aim.width *= 3
                broad = self._explore(aim)
            allowance = min(allowance * GROWTH, limit - spent)

    def _revisit(self, work: float) -> None:
        """Looks for a better part for each clause, among the positives that the others leave."""
        rules = self.rules
        for rule in rules:
            wanted = self._outside(covered(each for each in rules if each is not rule))
            aim = replace(self._whole_aim(), wanted=wanted, most_size=len(rule.body))
            self._work_on(self._explore(aim), work / len(rules))
        self.choice.improve_tolerant(work)

    def validation(self, work: float) -> Validation:
        """Searches afresh without each fold, since the pool's parts were picked by every label."""

        def learn(arguments: Ints, positives: int) -> tuple[list[Body], list[Body]]:
            fresh = Rounds(self._language, self._database, arguments, positives, 1, EXACT)
            fresh._work_on(fresh._explore(fresh._whole_aim()), VALIDATING * work / FOLDS)
            exact, tolerant = fresh.choice.both_ways(10 * work)
            return [rule.body for rule in exact], [rule.body for rule in tolerant]

        return validate(self._database, self._arguments, self._pool.positives, learn)

    def _whole_aim(self) -> Aim:
        settings = self._settings
        return Aim(np.ones(self._pool.positives, bool), settings.max_body, max(1, settings.minpos))

    def _is_settled(self, patience_shown: float, drained: bool) -> bool:
        """The less a theory compresses the labels, the longer the search waits for a better one."""
        if not self.exact:
            return self.noisy and bool(self.rules) and patience_shown >= NOISY_PATIENCE
        ratio = sum(map(_bits, self.rules)) / (self._pool.positives * self._bits_per_positive)
        most = NOISY_PATIENCE / 2 if self.noisy else MOST_PATIENCE
        needed = np.clip(7 * ratio**2, GROWTH, most) if self._pool.negatives else 0
        return drained or bool(patience_shown >= needed)

    def _explore(self, aim: Aim) -> Iterator[None]:
        return explore(self._language, self._tables, self._pool, self._meter, aim)

    def _work_on(self, search: Iterator[None], allowance: float) -> bool:
        """False once the search has nothing left to try."""
        stop = self._meter.work + allowance
        return any(self._meter.work >= stop for _ in search)

    def _search_examples(self, aim: Aim, allowance: float) -> None:
        seeds = (
            np.flatnonzero(aim.wanted)[[0, -1]] if aim.wanted.sum() > 1 else [aim.wanted.argmax()]
        )
        for seed in seeds:
            example = self._language, self._database, self._pool, self._arguments, int(seed)
            self._work_on(find_paths(*example), allowance / len(seeds))
            self._work_on(reduce_bottom(*example, aim), allowance / len(seeds))

    def _fault(self, rules: Rules) -> float:
        if self.noisy:
            return self.choice.price.of(size(rules), *mistakes(rules, self._pool.positives))
        return size(rules) + 4 * errors(rules, self._pool.positives)

    def _focus(self, is_first: bool) -> Bools:
        """The doubted positives. If few are at first, those that no loose clause covers.

        A loose clause marks where the broad search is already on the track.
        """
        doubted = self._doubted()
        if is_first and 0 < doubted.mean() <= 0.5 and not self.noisy:
            missed = doubted & self._outside(covered(self.choice.loose(FIRST_ROUND)))
            return missed if missed.any() else doubted
        return doubted

    def _outside(self, positives: int) -> Bools:
        packed = positives.to_bytes(8 * self._pool.positive_words, "little")
        count = self._pool.positives
        bits = np.unpackbits(np.frombuffer(packed, np.uint8), count=count, bitorder="little")
        return ~bits.astype(bool)

    def _doubted(self) -> Bools:
        """The positives that no convincing clause covers."""
        trusted = covered(
            rule
            for rule, own in zip(self.rules, own_positives(self.rules), strict=True)
            if own.bit_count() * self._bits_per_positive >= _bits(rule)
        )
        return self._outside(trusted)

    def rivals(self, most: int) -> list[Theory]:
        """The next best theories."""
        return list(map(self._theory, self.choice.rivals(most, 10 * FIRST_ROUND * self._scale)))

    def candidates(self) -> list[Clause]:
        """Clauses that might belong to a theory, each also with its parts' twins."""
        return [Clause(self._language.head, rule.body) for rule in self.choice.candidates()]
