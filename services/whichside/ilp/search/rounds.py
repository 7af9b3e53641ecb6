"""Alternates between finding parts and choosing clauses, with more work in each round."""

import math
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain

import numpy as np

from whichside.common.arrays import Bools, Ints
from whichside.ilp.database import Database
from whichside.ilp.language import Clause, Language, Theory
from whichside.ilp.search.beam import Aim
from whichside.ilp.search.bottom import reduce_bottom
from whichside.ilp.search.covering import Covering, Rules, covered, errors, own_positives, size
from whichside.ilp.search.explorer import explore
from whichside.ilp.search.pool import Part, Pool
from whichside.ilp.search.rules import Joiner, Rule
from whichside.ilp.search.tables import Tables
from whichside.ilp.search.thresholds import centred

# Work is in the meter's units.
FIRST_ROUND = 25_000
GROWTH = 2.5
WIDEST = 50
WORK_PER_NODE = 1.6
"""The whole search may do `nodes` times this, trebled for each body literal up to seven."""
USUAL_EXAMPLES = 400
MOST_PATIENCE = 100
NOISY_PATIENCE = 20
"""The search stops once its work is so many times what its best theory took."""
CHOICE_BITS = 3


def _bits(rule: Rule) -> int:
    """A clause is convincing when it explains more bits of the labels than this."""
    constants = sum(len(literal.constants) for literal in rule.body)
    return CHOICE_BITS * (len(rule.body) + constants)


class Rounds:
    def __init__(
        self, language: Language, database: Database, arguments: Ints, positives: int, twins: int
    ) -> None:
        self._language, self._database, self._arguments = language, database, arguments
        self._meter, self._settings = database.meter, language.settings
        self._pool = Pool(positives, len(arguments) - positives, twins)
        self._tables = Tables(language, database, arguments)
        self._scale = max(1, len(arguments) / USUAL_EXAMPLES)
        self._bits_per_positive = max(1, math.log2((len(arguments) + 1) / positives))
        self._strict: Rules = ()
        self._lenient: Rules = ()
        self.rules: Rules = ()
        self.noisy = bool(self._settings.noise)
        self.exhausted = False
        """Whether every skeleton within the limits was searched."""

    @property
    def theory(self) -> Theory:
        return self._theory(self.rules)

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
        bodies = centred(
            self._database, self._arguments, labels, [rule.body for rule in self.rules]
        )
        return Theory(tuple(Clause(self._language.head, body) for body in bodies))

    def __iter__(self) -> Iterator[None]:
        """Pauses after each round, when `rules` is the best so far."""
        settings, pool = self._settings, self._pool
        aim = Aim(np.ones(pool.positives, bool), settings.max_body, max(1, settings.minpos))
        broad, doubted = self._explore(aim), aim.wanted
        narrow: Iterator[None] = iter(())
        limit = settings.nodes * WORK_PER_NODE * 3 ** min(settings.max_body, 7) * self._scale
        allowance, spent, spent_on_best = min(FIRST_ROUND * self._scale, limit), 0.0, 0.0
        while True:
            started = self._meter.work
            drained = not self._work_on(broad, allowance)
            used = min(allowance, self._meter.work - started + 1)
            if spent and doubted.any():
                self._work_on(narrow, allowance / 2)
                self._reduce_bottoms(replace(aim, wanted=doubted), allowance / 4)
            before, spent = self._fault(), spent + used
            self.exhausted = drained and aim.width >= WIDEST
            last = spent >= limit or self.exhausted
            self._choose(10 * limit if last else allowance)
            yield
            if self._fault() < before:
                spent_on_best = spent
            if not np.array_equal(doubted, now := self._doubted()):
                doubted = now
                narrow = iter(()) if now.all() else self._explore(replace(aim, wanted=doubted))
            if last or self._is_settled(spent / max(spent_on_best, 1), drained):
                return
            if self.exact:
                aim.most_size = min(aim.most_size, size(self.rules) - 2)
                aim.least_positives = max(1, min(map(int.bit_count, own_positives(self.rules))))
            if drained:
                aim.width *= 3
                broad = self._explore(aim)
            allowance = min(allowance * GROWTH, limit - spent)

    def _is_settled(self, patience_shown: float, drained: bool) -> bool:
        """The less a theory compresses the labels, the longer the search waits for a better one."""
        if not self.exact:
            return self.noisy and bool(self.rules) and patience_shown >= NOISY_PATIENCE
        ratio = sum(map(_bits, self.rules)) / (self._pool.positives * self._bits_per_positive)
        needed = np.clip(7 * ratio**2, GROWTH, MOST_PATIENCE) if self._pool.negatives else 0
        return drained or bool(patience_shown >= needed)

    def _explore(self, aim: Aim) -> Iterator[None]:
        return explore(self._language, self._tables, self._pool, self._meter, aim)

    def _work_on(self, search: Iterator[None], allowance: float) -> bool:
        """False once the search has nothing left to try."""
        stop = self._meter.work + allowance
        return any(self._meter.work >= stop for _ in search)

    def _reduce_bottoms(self, aim: Aim, allowance: float) -> None:
        seeds = (
            np.flatnonzero(aim.wanted)[[0, -1]] if aim.wanted.sum() > 1 else [aim.wanted.argmax()]
        )
        for seed in seeds:
            search = reduce_bottom(
                self._language, self._database, self._pool, self._arguments, int(seed), aim
            )
            self._work_on(search, allowance / len(seeds))

    def _covering(self, noise: int, parts: list[Part], allowance: float) -> Covering:
        return Covering(Joiner(self._language, self._pool, self._meter, noise, parts), allowance)

    def _choose(self, allowance: float) -> None:
        """Where no setting says, labels count as noisy if that more than halves the theory."""
        noise, pool, parts = self._settings.noise, self._pool, self._pool.parts()
        self._strict = self._covering(noise or 0, parts, allowance).best(self._strict)
        self.rules = self._strict
        if noise is None:
            self.noisy = False
            wrong = errors(self._strict, pool.positives)
            # A literal or two is about what it would take to put each error right.
            strict_cost = size(self._strict) + 2 * wrong
            if strict_cost > 12 and not self.convincing:
                self._lenient = self._covering(pool.negatives + 1, parts, allowance).best(
                    self._lenient
                )
                wrong = errors(self._lenient, pool.positives)
                # A few errors are more likely a rare case than noise.
                saving = strict_cost / (size(self._lenient) + wrong)
                plausible = 0 < 1.5 * wrong <= min(pool.positives, pool.negatives)
                self.noisy = plausible and saving > (2 if self.exact else 1.3) + 4 / wrong
                self.rules = self._lenient if self.noisy else self._strict

    def _fault(self) -> int:
        literals_per_error = 1 if self.noisy else 4
        return size(self.rules) + literals_per_error * errors(self.rules, self._pool.positives)

    def _doubted(self) -> Bools:
        """The positives that no convincing clause covers."""
        pool = self._pool
        trusted = covered(
            rule
            for rule, own in zip(self.rules, own_positives(self.rules), strict=True)
            if own.bit_count() * self._bits_per_positive >= _bits(rule)
        )
        return np.array([not trusted >> each & 1 for each in range(pool.positives)], bool)

    def rivals(self, most: int) -> list[Theory]:
        """The next best theories, found by forbidding parts of better ones."""
        noise = self._settings.noise or (self._pool.negatives + 1) * self.noisy
        parts = self._pool.parts()
        found: dict[frozenset[frozenset[Part]], tuple[int, Rules]] = {}
        waiting: list[tuple[Rules, frozenset[Part]]] = [(self.rules, frozenset())]
        tries = 4 * most
        for rules, forbidden in waiting:
            for part in list(chain.from_iterable(rule.parts for rule in rules))[:tries]:
                tries -= 1
                covering = self._covering(
                    noise,
                    [p for p in parts if p is not part and p not in forbidden],
                    10 * FIRST_ROUND * self._scale,
                )
                rival = covering.best(tuple(rule for rule in rules if part not in rule.parts))
                identity = frozenset(frozenset(rule.parts) for rule in rival)
                if rival and identity not in found:
                    found[identity] = covering.cost(rival), rival
                    waiting.append((rival, forbidden | {part}))
        ranked = sorted(found.values(), key=lambda pair: pair[0])
        return [self._theory(rules) for _, rules in ranked[:most]]
