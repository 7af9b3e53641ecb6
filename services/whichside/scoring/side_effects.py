"""An idea's side effects often part the sides more cleanly than it does: "triangle" is simply so,
but "fills the triangle round it" leaves a wide gap. If the idea is meant, that gap is to be
expected, so it counts for the idea too, and the shorter description wins.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from whichside.common.arrays import Bools, Floats

FEWEST_DREAMS = 20
AGREEING = (0.8, 0.92)
"""From where rules that agree on dreams begin to share their evidence, to where they do fully."""
CORRELATED = (0.9, 0.98)
"""The same, for tests whose values go together within each side."""
FOLLOWING = (0.55, 0.75)
"""The same, for a rule that the changes to a plain one turn too."""
MOST_INHERITED = 2.5
"""A rule also agrees with much that merely implies it, so only a plain one has no limit."""


def agreements(verdicts: Floats, others: Floats) -> Floats:
    """Yule's Y for each pair of rows, which unlike a correlation stays high for a rare verdict.

    NaN where too few dreams have what both rules measure.
    """
    (no, yes), (other_no, other_yes) = (
        ((v == 0) + 0.0, (v == 1) + 0.0) for v in (verdicts, others)
    )
    counts = np.array([no @ other_no.T, yes @ other_yes.T, no @ other_yes.T, yes @ other_no.T])
    neither, both, second, first = counts + 0.5
    odds = np.sqrt(both * neither / (first * second))
    return np.where(counts.sum(axis=0) >= FEWEST_DREAMS, (odds - 1) / (odds + 1), np.nan)


def following(flips: Bools, others: Bools) -> Floats:
    """For each pair of rows: of the changes that turn the first rule, the share that turn both."""
    return np.asarray((flips + 0.0) @ others.T / (flips.sum(axis=1, keepdims=True) + 1))


class Behaviour(NamedTuple):
    """Of one rule."""

    bits: float
    """For how cleanly it parts the sides."""
    cost: float
    is_plain: bool
    """It is one everyday word or count."""
    fitting: Bools
    steps: Floats
    """Its margins on the examples, if it is one test."""
    on_dreams: Floats
    flips: Bools
    names: frozenset[str]
    is_tally: bool
    is_measure: bool


def inherited_bits(each: Sequence[Behaviour], is_left: Bools) -> Floats:
    """For each rule, by how much the evidence for its best side effect passes its own."""
    columns = map(np.array, zip(*each, strict=True))
    bits, costs, is_plain, fitting, steps, dreamt, flips, names, is_tally, is_measure = columns
    fits_as_well = ~(fitting & ~fitting[:, None]).any(axis=2)
    same_measure = np.interp(_correlations(steps, is_left), CORRELATED, (0, 1)) * fits_as_well
    agreeing = np.interp(agreements(dreamt, dreamt), AGREEING, (0, 1))
    caused = np.interp(following(flips, flips), FOLLOWING, (0, 1)) * is_plain[:, None]
    # An author chooses how many corners there are, and how round the figure is follows.
    one_word_apart = np.array([[len(a - b) == len(b - a) == 1 for b in names] for a in names])
    counted = one_word_apart & is_tally[:, None] & is_measure
    shares = np.fmax.reduce([same_measure, agreeing, caused, counted]) * fits_as_well
    at_best = bits + (same_measure * (bits - bits[:, None])).max(axis=1).clip(0)
    gains = shares * (at_best - bits[:, None]) * (costs > costs[:, None])
    return np.asarray(gains.max(axis=1).clip(0, np.where(is_plain, np.inf, MOST_INHERITED)))


def _correlations(steps: Floats, is_left: Bools) -> Floats:
    """0 for a test that hardly varies within the sides, or lacks a value."""
    sides = [steps[:, own] for own in (is_left, ~is_left) if own.any()]
    within = np.hstack([side - side.mean(axis=1, keepdims=True) for side in sides])
    lengths = np.maximum(np.linalg.norm(within, axis=1, keepdims=True), 1)
    units = np.nan_to_num(within / lengths)
    return np.asarray(np.abs(units @ units.T))
