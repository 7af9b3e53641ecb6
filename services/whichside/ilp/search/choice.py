"""Chooses a theory from the pool's parts, and whether it should tolerate errors."""

from collections.abc import Callable, Iterator
from itertools import chain

from whichside.ilp.database import Meter
from whichside.ilp.language import Language
from whichside.ilp.search.covering import Covering, Rules, errors
from whichside.ilp.search.pool import Part, Pool
from whichside.ilp.search.prices import DECLARED_NOISE, EXACT, TOLERANT, Price, tolerant_at
from whichside.ilp.search.rules import Goal, Joiner, Rule
from whichside.ilp.search.validation import DECISIVE, Validation

LOOSE = Price(1, (1,), noise=1)
SHORTER = 0.75
"""To rival a theory with no errors, a tolerant one must cost less than this share of it."""


class Choice:
    def __init__(self, language: Language, pool: Pool, meter: Meter, price: Price | None) -> None:
        self._language, self._pool, self._meter = language, pool, meter
        noise = language.settings.noise
        self.is_open = price is None and noise is None and pool.negatives > 0
        self._price = price or (DECLARED_NOISE if noise else EXACT)
        self._noise = noise if noise and not price else int(self._price.noise * pool.negatives)
        self._parts: list[Part] = []
        self._first: Rules = ()
        """At the price given, which is the exact one if the choice is open."""
        self._lenient: Rules = ()
        self.is_tolerance_chosen = self._cut_short = False
        self._validated: tuple[Rules, Rules] = (), ()
        self.validation: Validation | None = None

    @property
    def rules(self) -> Rules:
        return self._lenient if self.is_tolerance_chosen else self._first

    def answer(self) -> Rules:
        """The rules, without any that do not pay at the rate of errors that they leave."""
        if not self.is_tolerance_chosen:
            return self._first
        pool = self._pool
        rate = errors(self._lenient, pool.positives) / (pool.positives + pool.negatives)
        return Covering(self._joiner([], True), tolerant_at(rate), 0).pruned(self._lenient)

    @property
    def price(self) -> Price:
        return TOLERANT if self.is_tolerance_chosen else self._price

    @property
    def tolerant(self) -> bool:
        return self.price is not EXACT

    def _joiner(self, parts: list[Part], lenient: bool) -> Joiner:
        language, noise = self._language, self._noise
        if lenient:
            language, noise = language.with_settings(evalfn="compression"), self._pool.negatives
        return Joiner(language, self._pool, self._meter, noise, parts)

    def _covering(self, parts: list[Part], lenient: bool, allowance: float) -> Covering:
        return Covering(
            self._joiner(parts, lenient), TOLERANT if lenient else self._price, allowance
        )

    def update(self, allowance: float) -> None:
        """Takes in the parts that have been found since the last time."""
        if self._parts != (parts := self._pool.parts()) or self._cut_short or not parts:
            self._parts, covering = parts, self._covering(parts, False, allowance)
            self._first, self._cut_short = covering.best(self._first), covering.cut_short

    def weigh(self, allowance: float, validate: Callable[[], Validation]) -> None:
        """Tolerates errors only if that gives a shorter account, and predicts better too."""
        if not self.is_open:
            return
        covering = self._covering(self._parts, True, allowance)
        self._lenient = covering.best(self._lenient)
        wrong = errors(self._lenient, self._pool.positives)
        missed = errors(self._first, self._pool.positives) / self._pool.positives
        to_beat = covering.cost(self._first) * (1 if missed else SHORTER)
        is_plausible = 0 < wrong < min(self._pool.positives, self._pool.negatives)
        if not is_plausible or covering.cost(self._lenient) >= to_beat:
            self.is_tolerance_chosen, self.validation = False, None
            return
        is_new = self._validated != (self._first, self._lenient)
        if not self.validation or (is_new and abs(self.validation.lead) <= DECISIVE):
            self.validation, self._validated = validate(), (self._first, self._lenient)
        self.is_tolerance_chosen = self.validation.favours_tolerance(missed)

    def improve_tolerant(self, allowance: float) -> None:
        self._parts = self._pool.parts()
        self._lenient = self._covering(self._parts, True, allowance).improved(self._lenient)

    def loose(self, allowance: float) -> Rules:
        return Covering(self._joiner(self._parts, True), LOOSE, allowance).greedy()

    def both_ways(self, allowance: float) -> tuple[Rules, Rules]:
        """An exact and a tolerant theory, chosen greedily."""
        exact, tolerant = (
            self._covering(self._pool.parts(), way, allowance) for way in (False, True)
        )
        return exact.greedy(), tolerant.greedy()

    def rivals(self, most: int, allowance: float) -> list[Rules]:
        """The next best theories, found by forbidding parts of better ones."""
        parts = self._pool.parts()
        found: dict[frozenset[frozenset[Part]], tuple[float, Rules]] = {}
        waiting: list[tuple[Rules, frozenset[Part]]] = [(self.rules, frozenset())]
        tries = 4 * most
        for rules, forbidden in waiting:
            for part in list(chain.from_iterable(rule.parts for rule in rules))[:tries]:
                tries -= 1
                others = [p for p in parts if p is not part and p not in forbidden]
                covering = self._covering(others, self.is_tolerance_chosen, allowance)
                rival = covering.best(tuple(rule for rule in rules if part not in rule.parts))
                identity = frozenset(frozenset(rule.parts) for rule in rival)
                if rival and identity not in found:
                    found[identity] = covering.cost(rival), rival
                    waiting.append((rival, forbidden | {part}))
        return [rules for _, rules in sorted(found.values(), key=lambda pair: pair[0])[:most]]

    def candidates(self) -> Iterator[Rule]:
        """The chosen clauses and the best of each size, as they are and with a part's twin."""
        joiner, rules = self._joiner(self._parts, False), list(self.rules)
        everyone = (1 << self._pool.positives) - 1
        for size in range(1, min(4, self._language.settings.max_body) + 1):
            for caution in self._price.cautions:
                rules += joiner.find(Goal(everyone, 1, size, caution=caution))[:2]
        for rule in rules:
            yield rule
            for place, part in enumerate(rule.parts):
                for twin in self._pool.twins_of(part):
                    varied = joiner.rule((*rule.parts[:place], twin, *rule.parts[place + 1 :]))
                    if twin.size <= part.size + 1 and self._language.accepts(varied.body):
                        yield varied
