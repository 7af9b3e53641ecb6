"""What speaks for and against each rule, as situations for CompLog to rank."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from whichside.common.arrays import Bools, Floats, Indices
from whichside.rules.cost import Cost, cost_of
from whichside.rules.evaluation import Evaluator
from whichside.rules.margins import margins
from whichside.rules.terms import Term
from whichside.scoring import base_rates, cast, near_misses, side_effects, world
from whichside.scoring.base_rates import Dreams
from whichside.scoring.mind import DECIMALS
from whichside.scoring.splits import Split, splits_of
from whichside.scoring.weights import weights

MOST_DREAMT_OF = 30
"""Only the best rules are tried on the dreams, and ranked."""
INHERITED = (
    *("measure", "measure_margin", "tally", "tally_margin", "truth", "truth_margin"),
    *("bands", "own_bands", "both_rare", "undefined"),
)
"""How cleanly the sides part. What speaks for a rule's cast is its own."""
MOST_INHERITED, MOST_FOR_A_WORD = 2.5, 8.0
"""From side effects. A rule also agrees with much that merely implies it, hence the limit."""


@dataclass(frozen=True, eq=False)
class Evidence:
    rule: Term
    examples: Evaluator
    splits: Sequence[Split]
    exceptions: Indices
    cost: Cost
    amounts: dict[str, float]
    """By the name of their weight, which is negative for what counts against a rule."""
    on_dreams: Floats = field(default_factory=lambda: np.zeros(0))
    """Its verdict on each, or NaN where one lacks what it measures."""

    @cached_property
    def _bits(self) -> dict[str, float]:
        return {name: round(weights()[name] * n, DECIMALS) for name, n in self.amounts.items()}

    @property
    def accidents(self) -> dict[str, float]:
        """The bits of what had to happen in the world."""
        return {name: bits for name, bits in self._bits.items() if bits > 0 or name == "split"}

    @property
    def excuses(self) -> dict[str, float]:
        """The bits that its description needs, besides its term."""
        return {name: -bits for name, bits in self._bits.items() if bits < 0}


@dataclass(frozen=True, eq=False)
class Ranked:
    evidence: Evidence
    world_complexity: float
    description_complexity: float

    @property
    def rule(self) -> Term:
        return self.evidence.rule

    @property
    def unexpectedness(self) -> float:
        return self.world_complexity - self.description_complexity


def weigh(
    rules: Sequence[Term],
    is_left: Bools,
    examples: Evaluator,
    dreams: Dreams,
    most: int = MOST_DREAMT_OF,
) -> list[Evidence]:
    """The evidence for the most promising."""
    found = [_in_examples(rule, is_left, examples) for rule in rules]
    found = sorted(found, key=lambda each: each.cost.bits - sum(each._bits.values()))[:most]
    mutants = dreams.mutants([each.rule for each in found], is_left)
    panels = [dreams.general, *([mutants.panels] if mutants else [])]

    def with_dreams(each: Evidence) -> Evidence:
        amounts = each.amounts | base_rates.in_general(each.splits, dreams.general, len(is_left))
        if mutants:
            amounts |= base_rates.among_mutants(each.rule, each.splits, examples, mutants)
        on_dreams = np.concatenate([base_rates.verdicts(each.rule, dreamt) for dreamt in panels])
        return replace(each, amounts=amounts, on_dreams=on_dreams)

    return _with_side_effects(list(map(with_dreams, found)), is_left)


def _with_side_effects(found: Sequence[Evidence], is_left: Bools) -> list[Evidence]:
    def steps(each: Evidence) -> Floats:
        is_one_test = len(each.splits) == 1
        return (
            margins(each.splits[0].test, each.examples) if is_one_test else np.zeros(len(is_left))
        )

    def most(each: Evidence) -> float:
        is_one_word = len(each.cost.names) == 2 and each.amounts.get("truth")
        return MOST_FOR_A_WORD if is_one_word else MOST_INHERITED

    inherited = side_effects.inherited_bits(
        np.array([sum(each._bits.get(name, 0) for name in INHERITED) for each in found]),
        np.array([each.cost.bits for each in found]),
        np.array([each.examples.holds(each.rule) == is_left for each in found]),
        np.array(list(map(steps, found))),
        np.array([each.on_dreams for each in found]),
        is_left,
    )
    return [
        replace(each, amounts=each.amounts | {"side_effects": min(bits, most(each))})
        for each, bits in zip(found, inherited.tolist(), strict=True)
    ]


def _in_examples(rule: Term, is_left: Bools, examples: Evaluator) -> Evidence:
    fitting = examples.holds(rule) == is_left
    splits = list(splits_of(rule, examples, fitting))
    tests = [split.test for split in splits]
    amounts = {
        "split": world.split_bits(is_left),
        "rule": 1.0,
        **world.faults(splits, examples, fitting),
        **world.separations(splits, examples, fitting),
        **cast.accidents(tests, examples),
        **cast.excuses(tests, examples),
        **near_misses.in_examples(rule, is_left, examples),
    }
    exceptions = np.flatnonzero(~fitting)
    return Evidence(rule, examples, splits, exceptions, cost_of(rule, examples.facts), amounts)
