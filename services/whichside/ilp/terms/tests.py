"""Tests: quantities with their thresholds."""

import math
from dataclasses import dataclass, replace

import numpy as np

from whichside.common.arrays import Bools, Floats, Indices
from whichside.ilp.terms import cuts
from whichside.ilp.terms.arithmetic import comparison
from whichside.ilp.terms.banks import COUNT, FORM, LANDMARK, TRUTH, WHOLE, Bank, joined
from whichside.ilp.terms.cuts import ABOVE, MERIT, THRESHOLD
from whichside.ilp.terms.space import Space
from whichside.rules.binders import EXTREMES
from whichside.rules.quantifiers import quantified
from whichside.rules.terms import TRUE, Term, head_of, negation


@dataclass(frozen=True)
class Tests:
    quantities: Bank
    cuts: Floats

    @property
    def merits(self) -> Floats:
        return self.cuts[:, MERIT] - self.quantities.costs

    def take(self, rows: Indices) -> "Tests":
        return Tests(self.quantities.take(rows), self.cuts[rows])

    def best(self, most: int) -> "Tests":
        merits = self.merits
        rows = np.flatnonzero(merits > -np.inf)
        return self.take(rows[np.argsort(-merits[rows], kind="stable")[:most]])

    def distinct(self, most: int, by_verdicts: bool = False, copies: int = 1) -> "Tests":
        """The best, with so many for each row of values or of verdicts."""
        bank = self.truths() if by_verdicts else self.quantities
        return self.take(replace(bank, costs=-self.merits).cheapest_rows(most, copies=copies))

    def truths(self) -> Bank:
        values, thresholds = self.quantities.values, self.cuts[:, [THRESHOLD]]
        passes = np.where(self.cuts[:, [ABOVE]] == 1, values > thresholds, values < thresholds)
        return replace(self.quantities, values=passes, spell=lambda row, _: self._spell(row))

    def _spell(self, row: int) -> Term:
        quantity, scale = self.quantities.spell(row, ()), self.quantities.scales[row]
        threshold, above = float(self.cuts[row, THRESHOLD]), bool(self.cuts[row, ABOVE])
        assert isinstance(quantity, tuple)
        if scale[FORM] == TRUTH:
            if above or quantity[0] != "=":
                return quantity if above else negation(quantity)
            return ("!=", *quantity[1:])
        if scale[FORM] == COUNT and threshold < 1:
            return ("some" if above else "no", *quantity[1:], TRUE)
        if threshold == scale[LANDMARK]:
            return comparison(">" if above else "<", quantity, threshold)
        if not scale[WHOLE]:
            rounded = _short(threshold, self.quantities.values[row])
            return comparison(">" if above else "<", quantity, rounded)
        if abs(threshold) < 1:
            name = (">" if above else "<=") if threshold > 0 else (">=" if above else "<")
            test = comparison(name, quantity, 0.0)
            return quantified(test) if _is_about_existence(quantity) else test
        return (">=", quantity, threshold + 0.5) if above else ("<=", quantity, threshold - 0.5)


def _is_about_existence(quantity: Term) -> bool:
    """The extreme of a count, which is 0 or not as "some" and "all" would say."""
    return (
        isinstance(quantity, tuple) and quantity[0] in EXTREMES and head_of(quantity[4]) == "count"
    )


def _short(threshold: float, values: Floats) -> float:
    """In as few digits as leave it near the middle of its gap."""
    room = float(np.nanmin(np.abs(values - threshold)))
    return round(threshold, math.ceil(-math.log10(room / 5))) + 0.0 if room else threshold


def all_of(batches: list[Tests]) -> Tests:
    return Tests(
        joined([each.quantities for each in batches]), np.vstack([e.cuts for e in batches])
    )


def tests_on(bank: Bank, is_left: Bools, excuses: Floats, space: Space) -> list[Tests]:
    """As whole rules, as parts for the left, and as parts for the right."""
    prices = np.array([space.operators["threshold"], space.operators["offset"]])
    in_parts = bank.costs < space.ceiling - 4
    found = cuts.best_cuts(bank.values, bank.scales, in_parts, is_left, prices, excuses)
    return [Tests(bank, each) for each in found]
