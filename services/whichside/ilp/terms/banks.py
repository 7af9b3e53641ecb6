"""A bank holds many terms of one type by their values, and spells a term out only when asked."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from whichside.common.arrays import Bools, Floats, Indices
from whichside.common.jit import kernel
from whichside.rules.facts import starts_of
from whichside.rules.terms import Term

Names = NDArray[np.uint64]
Spell = Callable[[int, tuple[Term, ...]], Term]
"""A row's term, given what its free variables are called."""

WORDS = 8
_SINGLE_NAMES = np.packbits(np.eye(64 * WORDS, dtype=np.bool_), 1, "little").view(np.uint64)
MOST_SHARED = 7.0
"""The bits that two terms are ever expected to save by using the same names."""

STEP, KNEE, LANDMARK, WHOLE, UNIT, FORM = range(6)
"""The columns of a scale. Numbers of one unit may be compared, and NO_UNIT is not one."""
NO_UNIT, COUNTED = -1.0, -2.0
NUMBER, COUNT, TRUTH, SUMMARY = range(4)
"""Forms: a truth is 0 or 1, and a summary is of several numbers."""


@dataclass(frozen=True)
class Bank:
    values: NDArray[Any]
    """By term and case."""
    costs: Floats
    names: Names
    """By term: a bit for each name that its cost has paid for."""
    scales: Floats
    spell: Spell

    def __len__(self) -> int:
        return len(self.costs)

    def take(self, chosen: Indices | Bools) -> "Bank":
        rows = np.flatnonzero(chosen) if chosen.dtype == np.bool_ else chosen
        spell = self.spell
        return Bank(
            self.values[rows],
            self.costs[rows],
            self.names[rows],
            self.scales[rows],
            lambda row, variables: spell(int(rows[row]), variables),
        )

    def cheapest(self, most: int, kept: Bools | None = None, copies: int = 1) -> "Bank":
        return self.take(self.cheapest_rows(most, kept, copies))

    def cheapest_rows(self, most: int, kept: Bools | None = None, copies: int = 1) -> Indices:
        """In order of cost, with so many terms for each distinct row of values."""
        rows = np.arange(len(self)) if kept is None else np.flatnonzero(kept)
        rows = rows[np.argsort(self.costs[rows], kind="stable")]
        values = self.values.view(np.uint8) if self.values.dtype == np.bool_ else self.values
        return _first_distinct(values, rows, most, copies)

    def map(self, values: NDArray[Any], bits: float, wrap: Callable[[Term], Term]) -> "Bank":
        spell = self.spell
        return replace(
            self, values=values, costs=self.costs + bits, spell=lambda r, v: wrap(spell(r, v))
        )


def joined(banks: Sequence[Bank]) -> Bank:
    starts = starts_of(np.array([len(bank) for bank in banks]))
    spells = [bank.spell for bank in banks]

    def spell(row: int, variables: tuple[Term, ...]) -> Term:
        index = int(starts.searchsorted(row, "right")) - 1
        return spells[index](row - int(starts[index]), variables)

    return Bank(
        np.concatenate([bank.values for bank in banks]),
        np.concatenate([bank.costs for bank in banks]),
        np.concatenate([bank.names for bank in banks]),
        np.concatenate([bank.scales for bank in banks]),
        spell,
    )


@kernel
def _first_distinct(values: NDArray[Any], rows: Indices, most: int, copies: int) -> Indices:
    """Rows are told apart by a weighted sum."""
    seen = {0.5: 0}
    found = np.empty(min(most, len(rows)), np.intp)
    count = 0
    for row in rows:
        if count == len(found):
            break
        digest, weight = 0.0, 0.618
        for value in values[row]:
            weight = 3.99 * weight * (1 - weight)
            digest += weight * (np.floor(value * 1e6 + 0.5) if value == value else -7.3)
        seen[digest] = seen.get(digest, 0) + 1
        if seen[digest] <= copies:
            found[count] = row
            count += 1
    return found[:count]


class Prices:
    """Gives each name its bit."""

    def __init__(self) -> None:
        self._places: dict[str, int] = {}
        self.bits = np.zeros(64 * WORDS)

    def place(self, name: str, cost: float) -> int:
        place = self._places.setdefault(name, len(self._places) % len(self.bits))
        self.bits[place] = cost
        return place

    @staticmethod
    def names(places: Sequence[int]) -> Names:
        return _SINGLE_NAMES.take(np.array(places, np.intp), axis=0)


@dataclass(frozen=True)
class Pairing:
    """Some pairs of rows of two banks, and what it costs to use both."""

    firsts: Indices
    seconds: Indices
    costs: Floats
    names: Names

    def bank(
        self,
        values: NDArray[Any],
        scales: Floats,
        spell: Callable[[int, int, tuple[Term, ...]], Term],
    ) -> Bank:
        firsts, seconds = self.firsts, self.seconds
        return Bank(
            values,
            self.costs,
            self.names,
            scales,
            lambda row, variables: spell(int(firsts[row]), int(seconds[row]), variables),
        )


def each_pair_once(bank: Bank) -> Bools:
    """For pairing a bank with itself: the second comes after the first."""
    return np.triu(np.ones((len(bank), len(bank)), np.bool_), 1)


def pair_up(
    first: Bank,
    second: Bank,
    prices: Prices,
    bits: float,
    ceiling: float,
    most: int,
    allowed: Bools | None = None,
) -> Pairing:
    """The cheapest pairs, with `bits` added and each name paid for once."""
    if allowed is None:
        allowed = np.ones((len(first), len(second)), np.bool_)
    costs = _costs_together(
        first.costs + bits, first.names, second.costs, second.names, prices.bits, allowed, ceiling
    ).ravel()
    chosen = np.flatnonzero(costs <= ceiling)
    if len(chosen) > most:
        chosen = np.sort(chosen[np.argpartition(costs[chosen], most)[:most]])
    firsts, seconds = np.divmod(chosen, max(len(second), 1))
    return Pairing(firsts, seconds, costs[chosen], first.names[firsts] | second.names[seconds])


@kernel
def _costs_together(
    costs: Floats,
    names: Names,
    other_costs: Floats,
    other_names: Names,
    bits: Floats,
    allowed: Bools,
    ceiling: float,
) -> Floats:
    together = np.full(allowed.shape, np.inf)
    one = np.uint64(1)
    for first in range(len(costs)):
        for second in range(len(other_costs)):
            cost = costs[first] + other_costs[second]
            if allowed[first, second] and cost < ceiling + MOST_SHARED:
                for word in range(WORDS):
                    shared = names[first, word] & other_names[second, word]
                    while shared:
                        lowest = shared & (~shared + one)
                        cost -= bits[64 * word + int(np.log2(lowest) + 0.5)]
                        shared ^= lowest
                together[first, second] = cost
    return together
