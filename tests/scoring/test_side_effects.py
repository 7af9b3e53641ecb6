"""A rule is credited with the evidence for its side effects."""

import numpy as np

from whichside.scoring.side_effects import inherited_bits

IS_LEFT = np.arange(12) < 6
STEADY = np.zeros((2, 12))
RNG = np.random.default_rng(0)
VERDICTS, UNRELATED = RNG.integers(0, 2, (2, 200)).astype(float)


def inherited(on_dreams, steps=STEADY, costs=(4, 6), missed=0):
    """For a rule with 5 bits of evidence, and one with 8."""
    fitting = np.array([np.arange(12) >= missed, np.ones(12, bool)])
    bits = np.array([5.0, 8.0])
    return inherited_bits(bits, np.array(costs), fitting, steps, np.array(on_dreams), IS_LEFT)


def test_the_shorter_of_two_rules_that_agree_on_dreams_gets_the_evidence_of_both():
    assert inherited([VERDICTS, VERDICTS]).tolist() == [3, 0]
    assert inherited([VERDICTS, VERDICTS], costs=(6, 4)).tolist() == [0, 0]


def test_a_different_rule_or_one_that_fits_worse_gets_nothing():
    assert inherited([VERDICTS, UNRELATED]).tolist() == [0, 0]
    assert inherited([VERDICTS, VERDICTS], missed=1).tolist() == [0, 0]


def test_two_measures_that_vary_together_within_the_sides_are_one():
    sizes, others = RNG.uniform(1, 5, (2, 12)) * np.where(IS_LEFT, 1, -1)
    assert inherited([VERDICTS, UNRELATED], np.array([sizes, 2 * sizes])).tolist() == [3, 0]
    assert inherited([VERDICTS, UNRELATED], np.array([sizes, others])).tolist() == [0, 0]
