"""Binders in bulk: from terms about each thing in a range, terms about the range's owner."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from whichside.common.arrays import Bools, Floats, Indices
from whichside.common.jit import kernel
from whichside.ilp.terms.banks import (
    COUNT,
    COUNTED,
    FORM,
    KNEE,
    LANDMARK,
    NO_UNIT,
    NUMBER,
    STEP,
    SUMMARY,
    UNIT,
    WHOLE,
    Bank,
)
from whichside.ilp.terms.space import Space, scale_rows
from whichside.rules import scales
from whichside.rules.terms import VARIABLES, Term, conjunction

SUMMARIES = ("least", "most", "spread", "mean", "sum", "distinct")
LEAST, MOST, SPREAD, MEAN, SUM, DISTINCT = range(6)


@dataclass(frozen=True)
class Range:
    """For each owner, which is a panel or a thing, a run of cases with one more thing."""

    starts: Indices
    source: Callable[[tuple[Term, ...]], Term]
    """Given the owner's variable, if it is a thing."""
    nesting_bits: float = 0.0
    """For a count or a sum within another binder."""

    @staticmethod
    def variable(owner: tuple[Term, ...]) -> str:
        return VARIABLES[VARIABLES.index(str(owner[-1])) + 1 if owner else 0]

    def bind(self, name: str, owner: tuple[Term, ...], condition: Term, *bodies: Term) -> Term:
        return (name, self.variable(owner), self.source(owner), condition, *bodies)

    def within(self, owner: tuple[Term, ...]) -> tuple[Term, ...]:
        return (*owner, self.variable(owner))


@kernel
def count(members: Bools, starts: Indices) -> Floats:
    counts = np.empty((len(members), len(starts) - 1))
    for row in range(len(members)):
        for owner in range(len(starts) - 1):
            total = 0
            for case in range(starts[owner], starts[owner + 1]):
                total += members[row, case]
            counts[row, owner] = total
    return counts


def counts(space: Space, within: Range, selections: Bank) -> Bank:
    spell = selections.spell
    return Bank(
        count(selections.values, within.starts),
        selections.costs + space.operators["count"] + within.nesting_bits,
        selections.names,
        scale_rows(scales.COUNTS, len(selections), COUNTED, COUNT),
        lambda row, owner: within.bind("count", owner, spell(row, within.within(owner))),
    )


def both(space: Space, first: Bank, second: Bank, most: int, allowed: Bools | None = None) -> Bank:
    """Conjunctions of two truths about the same cases."""
    pairs = space.pair_up(first, second, space.operators["also"], most, allowed, spare=1.5)
    return pairs.bank(
        first.values[pairs.firsts] & second.values[pairs.seconds],
        first.scales[pairs.firsts],
        lambda a, b, variables: conjunction(first.spell(a, variables), second.spell(b, variables)),
    )


@kernel
def _summarise(
    members: Bools,
    values: Floats,
    starts: Indices,
    firsts: Indices,
    seconds: Indices,
    prices: Floats,
    room: Floats,
) -> tuple[Floats, Indices, Indices]:
    """Values, and for each row its pair and its summary, which is -1 for a sole value.

    `prices` is by row of `values` and summary, and `room` is what each pair can afford.
    """
    owners = len(starts) - 1
    size = 0
    for pair in range(len(firsts)):
        size += max((prices[seconds[pair]] <= room[pair]).sum(), 1)
    found, pairs, summaries = (
        np.empty((size, owners)),
        np.empty(size, np.intp),
        np.empty(size, np.intp),
    )
    each, rows = np.empty((6, owners)), 0
    for pair in range(len(firsts)):
        chosen, numbers = members[firsts[pair]], values[seconds[pair]]
        several = measured = 0
        for owner in range(owners):
            least, most, total, seen, kinds = math.inf, -math.inf, 0.0, 0, 0
            for case in range(starts[owner], starts[owner + 1]):
                number = numbers[case]
                if chosen[case] and not math.isnan(number):
                    least, most, total = min(least, number), max(most, number), total + number
                    seen, kinds = seen + 1, kinds | 1 << (int(number) & 63)
            several, measured = several + (seen > 1), measured + (seen > 0)
            each[LEAST, owner] = least if seen else math.nan
            each[MOST, owner] = most if seen else math.nan
            each[SPREAD, owner] = most - least if seen > 1 else math.nan
            each[MEAN, owner] = total / seen if seen else math.nan
            each[SUM, owner], each[DISTINCT, owner] = total, 0
            while kinds and prices[seconds[pair], DISTINCT] <= room[pair]:
                each[DISTINCT, owner], kinds = each[DISTINCT, owner] + 1, kinds & (kinds - 1)
        for summary in range(6 if several else min(measured, 1)):
            if not several or prices[seconds[pair], summary] <= room[pair]:
                found[rows], pairs[rows] = each[summary], pair
                summaries[rows] = summary if several else -1
                rows += 1
    return found[:rows], pairs[:rows], summaries[:rows]


def summaries(
    space: Space, within: Range, selections: Bank, numbers: Bank, most: int, spare: float = 0.0
) -> Bank:
    """The least, most, spread, mean, sum and variety of each number over each selection."""
    pairs = space.pair_up(selections, numbers, 0, most, spare=spare)
    bits = np.array(
        [space.operators.get(name, space.operators["quantifier"]) for name in SUMMARIES]
    )
    bits[SPREAD:] += within.nesting_bits
    prices = np.tile(bits, (len(numbers), 1))
    prices[numbers.scales[:, WHOLE] == 0, DISTINCT] = np.inf
    prices[numbers.scales[:, KNEE] == 0, SUM] = np.inf
    # Nobody thinks of the mean of the least of something.
    prices[numbers.scales[:, FORM] == SUMMARY, SPREAD:] = np.inf
    prices[numbers.scales[:, UNIT] == NO_UNIT, SPREAD:] = np.inf
    room = space.ceiling - spare - pairs.costs
    values, rows, which = _summarise(
        selections.values, numbers.values, within.starts, pairs.firsts, pairs.seconds, prices, room
    )
    space.tried += len(rows) - len(room)
    firsts, seconds = pairs.firsts[rows], pairs.seconds[rows]
    spell_selection, spell_number = selections.spell, numbers.spell

    def spell(row: int, owner: tuple[Term, ...]) -> Term:
        variables = within.within(owner)
        condition = spell_selection(int(firsts[row]), variables)
        body = spell_number(int(seconds[row]), variables)
        return within.bind(SUMMARIES[max(which[row], 0)], owner, condition, body)

    costs = pairs.costs[rows] + np.where(which < 0, 0, bits[which])
    return Bank(values, costs, pairs.names[rows], _scales(numbers.scales[seconds], which), spell)


def _scales(of_numbers: Floats, which: Indices) -> Floats:
    """As `scales.of_summary` gives them, in bulk."""
    spread, distinct = which == SPREAD, which == DISTINCT
    of_numbers[spread, KNEE] = 5 * of_numbers[spread, STEP]
    of_numbers[spread, LANDMARK] = np.nan
    of_numbers[which == MEAN, WHOLE] = 0
    of_numbers[distinct, :UNIT] = scales.COUNTS
    is_count = of_numbers[:, UNIT] == COUNTED
    of_numbers[~((which < 0) | (which == SUM) | is_count & (which != MEAN)), UNIT] = NO_UNIT
    of_numbers[:, FORM] = np.where(which < 0, NUMBER, SUMMARY)
    return of_numbers
