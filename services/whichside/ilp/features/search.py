"""The n best theories of one or two tests that tell left panels from right ones."""

import itertools
import math
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from whichside.common.arrays import Bools, Floats
from whichside.common.call import Call
from whichside.ilp.features.cuts import ABOVE, FOR_LEFT, MERIT, THRESHOLD, best_cuts, partial_cuts
from whichside.ilp.features.families import Family, families_of
from whichside.logic.evaluation import compare
from whichside.logic.facts import Facts
from whichside.logic.operators import OPERATOR_BITS, exception_bits
from whichside.logic.theory import Comparison, Test, Theory

MOST_EXCEPTIONS = 24
HALVES = 40
"""How many tests of each side are tried as halves of a conjunction."""
DEAREST_HALF = 12.0


class Lead(NamedTuple):
    """A test that is not yet spelt out."""

    merit: float
    family: Family
    row: int
    comparison: Comparison
    threshold: float
    for_left: bool

    def passes(self) -> Bools:
        return compare(self.family.values[self.row], self.comparison, self.threshold)

    def test(self) -> Test:
        return Test(*self.family.spell(self.row), self.comparison, _short(self))


def induce(facts: Facts, is_left: Bools, most: int, call: Call) -> list[Theory]:
    """Best first, by a rough measure. Up to a fifth of the panels may be exceptions."""
    allowed = min(len(is_left) // 5, MOST_EXCEPTIONS)
    penalties = np.array([exception_bits(k, len(is_left)) for k in range(allowed + 1)])
    price = OPERATOR_BITS["threshold"]
    wholes: list[Lead] = []
    halves: dict[bool, list[Lead]] = {True: [], False: []}
    for family in families_of(facts):
        call.check()
        rows = np.flatnonzero(np.isfinite(family.costs))
        given = (family.values[rows], family.scales[rows], is_left, family.is_difference, price)
        wholes += _leads(family, rows, best_cuts(*given, penalties), most)
        wholes += _equalities(family, is_left, penalties)
        rows = np.flatnonzero(family.costs < DEAREST_HALF)
        given = (family.values[rows], family.scales[rows], is_left, family.is_difference, price)
        for for_left, found in halves.items():
            found += _leads(family, rows, partial_cuts(*given, for_left), HALVES)
    theories = [
        Theory((replace(lead.test(), negated=not lead.for_left),))
        for lead in _distinct(wholes, most - most // 4)
    ]
    pairs = (pair for side in halves for pair in _conjunctions(halves[side], is_left == side))
    for first, second in sorted(pairs, key=lambda p: -p[0].merit - p[1].merit)[: most // 4]:
        theories.append(Theory((first.test(), second.test()), not first.for_left))
    return theories


def _leads(family: Family, rows: np.ndarray, cuts: Floats, most: int) -> Iterator[Lead]:
    merits = cuts[:, MERIT] - family.costs[rows]
    found = np.flatnonzero(merits > -np.inf)
    found = found[np.argsort(-merits[found], kind="stable")[:most]]
    for merit, row, cut in zip(
        merits[found].tolist(), rows[found].tolist(), cuts[found].tolist(), strict=True
    ):
        yield Lead(
            merit, family, row, ">" if cut[ABOVE] else "<", cut[THRESHOLD], bool(cut[FOR_LEFT])
        )


def _equalities(family: Family, is_left: Bools, penalties: Floats) -> Iterator[Lead]:
    """One side has exactly some number, and the other has both more and fewer."""
    rows = np.flatnonzero((family.scales[:, 3] == 1) & np.isfinite(family.costs))
    values = family.values[rows]
    for for_left in (True, False) if len(rows) else ():
        own = is_left == for_left
        usual = np.sort(values[:, own])[:, own.sum() // 2, None] * (not family.is_difference)
        errors = ((values == usual) != own).sum(axis=1)
        around = (values[:, ~own] < usual).any(axis=1) & (values[:, ~own] > usual).any(axis=1)
        for at in np.flatnonzero(around & (errors < len(penalties))):
            merit = (
                0.8 * len(is_left)
                - penalties[errors[at]]
                - family.costs[rows[at]]
                - OPERATOR_BITS["equal"]
            )
            yield Lead(merit, family, int(rows[at]), "=", float(usual[at, 0]) + 0.0, for_left)


def _distinct(leads: Iterable[Lead], most: int) -> list[Lead]:
    """Of tests on the same values, only the cheapest."""
    best: dict[bytes, Lead] = {}
    for lead in sorted(leads, key=lambda lead: -lead.merit):
        best.setdefault(np.abs(lead.family.values[lead.row]).tobytes(), lead)
        if len(best) == most:
            break
    return list(best.values())


def _conjunctions(leads: list[Lead], own: Bools) -> Iterator[tuple[Lead, Lead]]:
    """Pairs that are both needed, and together admit no panel of the other side."""
    admitted = (
        (lead, int.from_bytes(np.packbits(lead.passes()[~own])))
        for lead in _distinct(leads, HALVES)
    )
    for (first, one), (second, other) in itertools.combinations(admitted, 2):
        if one and other and not one & other:
            yield first, second


def _short(lead: Lead) -> float:
    """The threshold in as few digits as leave it near the middle of its gap."""
    values = lead.family.values[lead.row]
    room = np.nanmin(np.abs(values - lead.threshold))
    if lead.family.scales[lead.row, 3] or not room:
        return lead.threshold
    return round(lead.threshold, math.ceil(-math.log10(room / 5))) + 0.0
