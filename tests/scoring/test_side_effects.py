"""A rule is credited with the evidence for its side effects."""

import numpy as np

from whichside.scoring.side_effects import MOST_INHERITED, Behaviour, inherited_bits

IS_LEFT = np.arange(12) < 6
RNG = np.random.default_rng(0)
VERDICTS, UNRELATED = RNG.integers(0, 2, (2, 200)).astype(float)
MUTANTS = np.arange(36)
SHORT = Behaviour(
    5, 4, True, np.ones(12, bool), np.zeros(12), VERDICTS, MUTANTS < 8, {"a", "b"}, False, False
)
LONG = SHORT._replace(bits=9, cost=6, is_plain=False, on_dreams=UNRELATED, flips=MUTANTS > 20)


def inherited(short=SHORT, **long):
    return inherited_bits([short, LONG._replace(**long)], IS_LEFT).tolist()


def test_the_shorter_of_two_rules_that_agree_on_dreams_gets_the_evidence_of_both():
    assert inherited(on_dreams=VERDICTS) == [4, 0]
    assert inherited(on_dreams=VERDICTS, cost=3) == [0, 0]
    assert inherited(SHORT._replace(is_plain=False), on_dreams=VERDICTS) == [MOST_INHERITED, 0]


def test_a_different_rule_or_one_that_fits_worse_gets_nothing():
    assert inherited() == [0, 0]
    assert inherited(SHORT._replace(fitting=np.arange(12) > 0), on_dreams=VERDICTS) == [0, 0]


def test_a_rule_that_every_change_to_a_plain_one_turns_is_its_side_effect():
    assert inherited(flips=MUTANTS < 16) == [4, 0]
    assert inherited(flips=MUTANTS < 3) == [0, 0]


def test_a_count_gets_the_evidence_of_a_measure_in_its_place():
    count = SHORT._replace(is_tally=True)
    assert inherited(count, is_measure=True, names={"a", "c"}) == [4, 0]
    assert inherited(count, is_measure=True, names={"c", "d"}) == [0, 0]
    assert inherited(is_measure=True, names={"a", "c"}) == [0, 0]


def test_two_measures_that_vary_together_within_the_sides_are_one():
    sizes, others = RNG.uniform(1, 5, (2, 12)) * np.where(IS_LEFT, 1, -1)
    assert inherited(SHORT._replace(steps=sizes), steps=2 * sizes) == [4, 0]
    assert inherited(SHORT._replace(steps=sizes), steps=others) == [0, 0]
