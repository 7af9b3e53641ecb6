"""An idea's side effects often part the sides more cleanly than it does: "triangle" is simply so,
but "fills the triangle round it" leaves a wide gap. If the idea is meant, that gap is to be
expected, so it counts for the idea too, and the shorter description wins.
"""

import numpy as np

from whichside.common.arrays import Bools, Floats

FEWEST_DREAMS = 20
AGREEING = (0.8, 0.92)
"""From where rules that agree on dreams begin to share their evidence, to where they do fully."""
CORRELATED = (0.9, 0.98)
"""The same, for tests whose values go together within each side."""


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


def inherited_bits(
    bits: Floats, costs: Floats, fitting: Bools, steps: Floats, on_dreams: Floats, is_left: Bools
) -> Floats:
    """For each rule, by how much the evidence for its best side effect passes its own.

    All but `is_left` are by rule. `steps` has its margins on the examples, if it is one test.
    """
    fits_as_well = ~(fitting & ~fitting[:, None]).any(axis=2)
    same_measure = np.interp(_correlations(steps, is_left), CORRELATED, (0, 1)) * fits_as_well
    agreeing = np.interp(agreements(on_dreams, on_dreams), AGREEING, (0, 1)) * fits_as_well
    at_best = bits + (same_measure * (bits - bits[:, None])).max(axis=1).clip(0)
    gains = np.fmax(same_measure, agreeing) * (at_best - bits[:, None]) * (costs > costs[:, None])
    return np.asarray(gains.max(axis=1).clip(0))


def _correlations(steps: Floats, is_left: Bools) -> Floats:
    """0 for a test that hardly varies within the sides, or lacks a value."""
    sides = [steps[:, own] for own in (is_left, ~is_left) if own.any()]
    within = np.hstack([side - side.mean(axis=1, keepdims=True) for side in sides])
    lengths = np.maximum(np.linalg.norm(within, axis=1, keepdims=True), 1)
    units = np.nan_to_num(within / lengths)
    return np.asarray(np.abs(units @ units.T))
