"""What one search works within: its panels, its prices and how much it may try."""

import math
from collections.abc import Sequence

import numpy as np

from whichside.common.arrays import Bools, Floats
from whichside.ilp.terms.banks import (
    COUNTED,
    NO_UNIT,
    NUMBER,
    Bank,
    Pairing,
    Prices,
    pair_up,
)
from whichside.rules.cost import name_of, operator_prices
from whichside.rules.evaluation import Cases, Evaluator
from whichside.rules.facts import Facts
from whichside.rules.modes import Mode, looks_at_others, modes_by_kinds
from whichside.rules.scales import Scale, scale_of

USUAL_PANELS = 12
USUAL_CASES = 24
"""In a panel. Where there are more, fewer terms are tried on them."""
MOST_PAIRS = 4000
"""In a panel, on average. Past it, no term looks at pairs of that kind."""
MOST_PANEL_WORK = 1600
"""Memory grows with the work times the panels. This keeps a search under 2 GB."""
DEAREST = 15.0
"""The bits of the dearest test worth trying, on the usual panels."""


def scale_rows(scale: Scale, count: int, unit: float = NO_UNIT, form: int = NUMBER) -> Floats:
    return np.array([(*scale, unit, form)], float).repeat(count, axis=0)


class Space:
    def __init__(self, facts: Facts, work: float) -> None:
        self.facts, self.panels = facts, Evaluator(facts)
        self.prices, self.operators = Prices(), operator_prices()
        self.modes = modes_by_kinds(facts)
        # More examples can pay for a longer rule.
        evidence = min(math.log2(max(len(facts) / USUAL_PANELS, 1)), 2)
        self._breadth = min(work * (1 + evidence / 2), MOST_PANEL_WORK / len(facts))
        self.ceiling = DEAREST + 3 * evidence + math.log2(work)
        self.tried = 0
        self.tries_clauses = work >= 1 or len(facts) > USUAL_PANELS
        """Among a few panels they seldom win, so a search of less than the usual work has none."""

    def most(self, usual: int, cases: int = 0) -> int:
        """How many terms to make, of a sort that is evaluated on so many cases."""
        crowding = max(cases / (USUAL_CASES * len(self.facts)), 1)
        return math.ceil(usual * self._breadth / crowding)

    def few(self, usual: int) -> int:
        """How many terms to keep, of a sort that will be paired."""
        return math.ceil(usual * math.sqrt(self._breadth))

    def is_crowded(self, kind: str, other: str) -> bool:
        pairs = self.facts.tables[kind].counts @ self.facts.tables[other].counts
        return bool(pairs > MOST_PAIRS * len(self.facts))

    def pair_up(
        self,
        first: Bank,
        second: Bank,
        bits: float,
        most: int,
        allowed: Bools | None = None,
        spare: float = 0.0,
    ) -> Pairing:
        """`spare` is what the terms are yet to pay, before they make a test."""
        pairing = pair_up(first, second, self.prices, bits, self.ceiling - spare, most, allowed)
        self.tried += len(pairing.costs)
        return pairing

    def named(self, kinds: tuple[str, ...], cases: Cases) -> tuple[Bank, Bank, list[Mode]]:
        """The truths and the numbers that have a name, and the modes of both in that order."""
        crowded = any(self.is_crowded(kind, kind) for kind in kinds)
        modes = [
            mode
            for mode in self.modes.get(kinds, ())
            if not (crowded and looks_at_others(mode.predicate.name))
        ]
        truths = [mode for mode in modes if not mode.predicate.step]
        numbers = [mode for mode in modes if mode.predicate.step]
        return (
            self._bank(truths, kinds, cases, np.bool_),
            self._bank(numbers, kinds, cases, np.float64),
            truths + numbers,
        )

    def _bank(
        self, modes: Sequence[Mode], kinds: tuple[str, ...], cases: Cases, dtype: type
    ) -> Bank:
        values = [self.panels.value(mode.call(*cases.bound), cases) for mode in modes]
        predicates = [mode.predicate for mode in modes]
        places = [self.prices.place(name_of(m.call(), kinds), m.predicate.cost) for m in modes]
        scales = [
            (*scale_of(p), COUNTED if p.wording.unit else place, NUMBER)
            for p, place in zip(predicates, places, strict=True)
        ]
        return Bank(
            np.array(values, dtype).reshape(len(modes), cases.size),
            np.array([predicate.cost for predicate in predicates], float),
            self.prices.names(places),
            np.array(scales, float).reshape(len(modes), 6),
            lambda row, variables: modes[row].call(*variables),
        )
