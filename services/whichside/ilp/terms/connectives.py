"""Rules that join several tests."""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from whichside.common.arrays import Bools, Floats
from whichside.ilp.terms.banks import COUNT, FORM, LANDMARK, NUMBER, SUMMARY, Bank
from whichside.ilp.terms.cuts import MARGIN, MARGIN_BITS, OWN_FAILURE_BITS, THRESHOLD
from whichside.ilp.terms.space import Space
from whichside.ilp.terms.tests import Tests, all_of
from whichside.rules.cost import exception_bits
from whichside.rules.scales import separation
from whichside.rules.terms import Term, conjunction, conjuncts, negation

MANY = 20
"""Panels. From so many, what a rule gets right says more than its margins do."""
THRESHOLD_BITS = 4.0
"""Among many panels, for placing a threshold on a measure."""
SLACK = 3.0
"""The bits by which a further test may fail to pay for itself, or a rule trail the shortest."""


class Rule(NamedTuple):
    merit: float
    term: Term


def worth_joining(parts: Tests, space: Space) -> Tests:
    """The best, and then the cheapest: the last of several conditions may shut out few panels."""
    cheapest = np.argsort(parts.quantities.costs, kind="stable")[: space.few(30)]
    return all_of([parts.distinct(space.few(400), by_verdicts=True), parts.take(cheapest)])


def conjunctions(
    parts: Tests, own: Bools, excuses: Floats, most: int, space: Space
) -> Iterator[Rule]:
    """That hold on `own`. Among many panels, only the shortest, with their exceptions counted."""
    tests, is_many = parts.truths(), len(own) >= MANY
    is_placed = np.isin(tests.scales[:, FORM], (NUMBER, SUMMARY))
    is_placed &= parts.cuts[:, THRESHOLD] != tests.scales[:, LANDMARK]
    tests = replace(tests, costs=tests.costs + THRESHOLD_BITS * is_many * is_placed)
    found = list(_grown(tests, parts.cuts[:, MARGIN], own, excuses, most, space))
    longest = min((bits for _, bits in found), default=0) + SLACK if is_many else np.inf
    return (rule for rule, bits in found if bits <= longest)


def _grown(
    tests: Bank, margins: Floats, own: Bools, excuses: Floats, most: int, space: Space
) -> Iterator[tuple[Rule, float]]:
    """With their bits. Each round adds to a beam a test that shuts out more of the rest."""
    beam = tests.take(np.arange(min(len(tests), space.few(40))))
    beam_margins = margins[: len(beam)]
    # Each further test must earn its place on a few panels at least.
    needed = max((~own).sum() // 16, 1)
    longest = 2 + (len(own) >= MANY) + (len(own) >= 3 * MANY)
    for size in range(2, longest + 1):
        passing, admitted = (
            beam.values[:, side].astype(np.float32) @ tests.values[:, side].T.astype(np.float32)
            for side in (own, ~own)
        )
        useful = admitted <= beam.values[:, ~own].sum(axis=1, keepdims=True) - needed
        useful &= admitted <= tests.values[:, ~own].sum(axis=1) - needed
        useful &= own.sum() - passing + admitted * (size == longest) < len(excuses)
        spare = -space.ceiling * (size - 1) / 2
        pairs = space.pair_up(beam, tests, space.operators["and"], useful.size, useful, spare)
        at = pairs.firsts, pairs.seconds
        lost, admitted = own.sum() - passing[at].astype(np.intp), admitted[at].astype(np.intp)
        bits = pairs.costs + _exception_bits(len(own))[lost + admitted]
        mean_margins = (beam_margins[pairs.firsts] * (size - 1) + margins[pairs.seconds]) / size
        # The ranking credits the mean margin, so a clear test that sorts nothing would gain bits.
        alone = np.minimum(_bits(beam, own)[pairs.firsts], _bits(tests, own)[pairs.seconds])
        fitting = np.flatnonzero((bits < alone + SLACK) & (lost + admitted < len(excuses)))
        merits = mean_margins - bits

        def spell(first: int, second: int, _: tuple[Term, ...], beam: Bank = beam) -> Term:
            return conjunction(beam.spell(first, ()), tests.spell(second, ()))

        found = pairs.bank(pairs.firsts, np.zeros(len(merits)), spell)
        seen = set()
        for row in fitting[np.argsort(-merits[fitting], kind="stable")[: 2 * most]].tolist():
            term = found.spell(row, ())
            if (key := frozenset(conjuncts(term))) not in seen:
                seen.add(key)
                yield Rule(float(merits[row]), term), bits[row]
        promise = mean_margins - pairs.costs - admitted - OWN_FAILURE_BITS * lost
        rows = np.argsort(-np.where(admitted > 0, promise, -np.inf), kind="stable")[: 2 * len(beam)]
        values = beam.values[pairs.firsts[rows]] & tests.values[pairs.seconds[rows]]
        beam, beam_margins = replace(found.take(rows), values=values), mean_margins[rows]


def _bits(tests: Bank, own: Bools) -> Floats:
    """To state each test, and the panels that it gets wrong."""
    return np.asarray(tests.costs + _exception_bits(len(own))[(tests.values != own).sum(axis=1)])


@lru_cache(maxsize=16)
def _exception_bits(panels: int) -> Floats:
    return np.array(
        [exception_bits(min(count, panels // 2), panels) for count in range(panels + 1)]
    )


def plain(bank: Bank, space: Space) -> Tests:
    """Cheap tests that need no threshold: that there is something, or that a landmark is passed."""
    is_count, landmarks = bank.scales[:, FORM] == COUNT, bank.scales[:, LANDMARK]
    usable = (is_count | ~np.isnan(landmarks)) & (bank.costs < space.ceiling / 2)
    bank = bank.cheapest(space.few(80), usable)
    thresholds = np.nan_to_num(bank.scales[:, LANDMARK], nan=0.5)
    zeros = np.zeros(len(bank))
    return Tests(bank, np.column_stack((zeros, thresholds, zeros + 1, zeros, zeros)))


def equivalences(parts: Tests, is_left: Bools, excuses: Floats, space: Space) -> Iterator[Rule]:
    """One side has both of two things or neither, and the other has just one."""
    tests = parts.distinct(space.few(60), by_verdicts=True).truths()
    signs = np.where(tests.values, 1.0, -1.0)
    agreement = signs * np.where(is_left, 1.0, -1.0) @ signs.T
    errors = ((len(is_left) - np.abs(agreement)) / 2).astype(np.intp)
    is_mixed = np.all(
        [np.abs(signs[:, own].mean(axis=1)) < 0.7 for own in (is_left, ~is_left)], axis=0
    )
    useful = np.triu((errors < len(excuses)) & is_mixed & is_mixed[:, None], 1)
    pairs = space.pair_up(tests, tests, space.operators["iff"], 20, useful, spare=-4)
    margin = MARGIN_BITS * separation(1.0, 0.0, len(is_left))
    for first, second, cost in zip(pairs.firsts, pairs.seconds, pairs.costs.tolist(), strict=True):
        term = ("iff", tests.spell(first, ()), tests.spell(second, ()))
        merit = margin - cost - float(excuses[errors[first, second]])
        yield Rule(merit, term if agreement[first, second] > 0 else negation(term))
