"""Numbers and truths made from a panel's other numbers."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from whichside.common.arrays import Bools
from whichside.ilp.terms.banks import (
    COUNT,
    COUNTED,
    FORM,
    KNEE,
    LANDMARK,
    NO_UNIT,
    STEP,
    TRUTH,
    UNIT,
    WHOLE,
    Bank,
    each_pair_once,
    joined,
)
from whichside.ilp.terms.space import Space, scale_rows
from whichside.rules import scales
from whichside.rules.evaluation import Cases
from whichside.rules.library import library
from whichside.rules.terms import Term

COUPLING_BITS = 5.0
"""Two numbers that go together are strong evidence, so their test may cost this much more."""


def comparable(bank: Bank, space: Space) -> Bank:
    """The part of a bank that arithmetic may use."""
    usable = (bank.scales[:, UNIT] != NO_UNIT) & (bank.costs < space.ceiling - 3)
    return bank.cheapest(space.few(1200), usable)


def arithmetic(numbers: Bank, space: Space) -> Iterator[Bank]:
    values = numbers.values
    varies = ~np.isnan(values).any(axis=1) & (values.max(axis=1) > values.min(axis=1))
    is_count = numbers.scales[:, UNIT] == COUNTED
    counts = numbers.cheapest(space.few(60), varies & is_count)
    measures = numbers.cheapest(space.few(400), varies & ~is_count)
    allowed = each_pair_once(counts) & ~_complementary(counts)
    yield _differences(counts, counts, space, allowed, 1200)
    alike = measures.scales[:, UNIT, None] == measures.scales[:, UNIT]
    yield _differences(measures, measures, space, each_pair_once(measures) & alike, 1200)
    few = counts.take(np.arange(min(len(counts), space.few(14))))
    yield _sums_against(few, space)
    yield from _number_truths(counts.cheapest(space.few(24), counts.values.max(axis=1) > 3), space)


def _complementary(counts: Bank) -> Bools:
    """Where two counts always add up to the same, their difference says no more than either."""
    return np.asarray(np.ptp(counts.values[:, None] + counts.values, axis=2) == 0)


def _differences(first: Bank, second: Bank, space: Space, allowed: Bools, most: int) -> Bank:
    bits = space.operators["-"]
    pairs = space.pair_up(first, second, bits, space.most(most), allowed, spare=-COUPLING_BITS)
    of_difference = first.scales[pairs.firsts]
    of_difference[:, KNEE], of_difference[:, LANDMARK:] = 2 * of_difference[:, STEP], 0
    of_difference[:, WHOLE] = first.scales[pairs.firsts, WHOLE]
    return pairs.bank(
        first.values[pairs.firsts] - second.values[pairs.seconds],
        of_difference,
        lambda a, b, _: ("-", first.spell(a, ()), second.spell(b, ())),
    )


def _sums_against(counts: Bank, space: Space) -> Bank:
    """Whether two counts add up to a third."""
    bits = space.operators["+"]
    pairs = space.pair_up(counts, counts, bits, space.most(100), each_pair_once(counts))
    sums = pairs.bank(
        counts.values[pairs.firsts] + counts.values[pairs.seconds],
        counts.scales[pairs.firsts],
        lambda a, b, _: ("+", counts.spell(a, ()), counts.spell(b, ())),
    )
    third = np.arange(len(counts))
    allowed = (third != pairs.firsts[:, None]) & (third != pairs.seconds[:, None])
    return _differences(sums, counts, space, allowed, 500)


def _truths(bank: Bank) -> Bank:
    of_truth = scale_rows(scales.COUNTS, len(bank), form=TRUTH)
    return replace(bank, values=bank.values.astype(float), scales=of_truth)


def _number_truths(counts: Bank, space: Space) -> Iterator[Bank]:
    """Such as parity and primality, and that one count divides another."""
    pairs = space.pair_up(counts, counts, 0, space.most(200), ~np.eye(len(counts), dtype=np.bool_))
    both = pairs.bank(counts.values[pairs.firsts], counts.scales[pairs.firsts], lambda *_: 0.0)
    priced = {"prime": space.operators["prime"]}
    priced |= {mode.predicate.name: mode.predicate.cost for mode in space.modes[()]}
    for name, bits in priced.items():
        is_binary = name in library() and len(library()[name].parameters) == 2
        bank, each = (
            (both, (pairs.firsts, pairs.seconds))
            if is_binary
            else (counts, (np.arange(len(counts)),))
        )
        bound = {
            variable: counts.values[rows].ravel()
            for variable, rows in zip("nm", each, strict=False)
        }
        cases = Cases(np.zeros(bank.values.size, np.intp), bound)
        values = space.panels.holds((name, *bound), cases).reshape(bank.values.shape)

        def spell(row: int, _: tuple[Term, ...], name: str = name, each: tuple = each) -> Term:  # type: ignore[type-arg]
            return (name, *(counts.spell(int(rows[row]), ()) for rows in each))

        yield _truths(replace(bank, values=values, costs=bank.costs + bits, spell=spell))


def equalities(bank: Bank, is_left: Bools, space: Space) -> Bank:
    """That most of one side has a certain whole number, where the other has both more and fewer."""
    bits = space.operators["equal"]
    is_unitless = (bank.scales[:, FORM] == COUNT) & (bank.scales[:, UNIT] == NO_UNIT)
    is_difference = bank.scales[:, LANDMARK] == 0
    is_usable = (bank.scales[:, WHOLE] == 1) & (
        bank.costs < space.ceiling + COUPLING_BITS * is_difference - bits
    )
    wholes = bank.take(is_usable & ~is_unitless)
    found = []
    for own in (is_left, ~is_left):
        usual = np.sort(wholes.values[:, own])[:, [own.sum() // 2]]
        others = wholes.values[:, ~own]
        kept = (wholes.values[:, own] == usual).mean(axis=1) > 0.7
        kept &= (others < usual).any(axis=1) & (others > usual).any(axis=1)
        found.append(_equal_to(wholes.take(kept), usual[kept], bits, space.operators["offset"]))
    return joined(found)


def _equal_to(numbers: Bank, wanted: np.ndarray, bits: float, offset: float) -> Bank:
    def spell(row: int, _: tuple[Term, ...]) -> Term:
        return comparison("=", numbers.spell(row, ()), float(wanted[row, 0]) + 0.0)

    is_offset = (numbers.scales[:, LANDMARK] == 0) & (wanted[:, 0] != 0)
    values = (numbers.values == wanted) + 0 * numbers.values
    costs = numbers.costs + bits + offset * is_offset
    return _truths(replace(numbers, values=values, costs=costs, spell=spell))


def comparison(name: str, quantity: Term, threshold: float) -> Term:
    if isinstance(quantity, tuple) and quantity[0] == "-" and threshold == 0:
        return (name, *quantity[1:])
    return (name, quantity, threshold)
