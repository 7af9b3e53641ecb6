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
from whichside.scoring import base_rates, cast, naming, near_misses, side_effects, world
from whichside.scoring.base_rates import Dreams, Mutants
from whichside.scoring.gist import Gist, contrast_of, topics_of
from whichside.scoring.mind import DECIMALS
from whichside.scoring.splits import Split, splits_of
from whichside.scoring.weights import weights

MOST_DREAMT_OF = 24
"""Only the best rules are tried on the dreams, and ranked."""
FEWEST_TO_MUTATE = 3
"""Examples on a side."""
PLAIN_BITS = 5.45
"""What one everyday word costs, such as "square", or a count of circles."""
INHERITED = (
    *("measure", "measure_margin", "tally", "tally_margin", "truth", "truth_margin"),
    *("bands", "own_bands", "both_rare", "undefined"),
)
"""How cleanly the sides part. What speaks for a rule's cast is its own."""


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
    flips: Bools = field(default_factory=lambda: np.zeros(0, np.bool_))
    """The mutants on which its verdict is not that of their parent."""

    @cached_property
    def _bits(self) -> dict[str, float]:
        return {name: round(weights()[name] * n, DECIMALS) for name, n in self.amounts.items()}

    @cached_property
    def gist(self) -> Gist:
        return Gist(
            len(self.exceptions),
            len(self.splits),
            topics_of(self.rule, self.examples.facts),
            self.cost.bits,
            self.on_dreams,
            self.flips,
            contrast_of(self.rule, self.examples),
        )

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
    has_sides = min(is_left.sum(), (~is_left).sum()) >= FEWEST_TO_MUTATE
    measured = dreams.mutants([each.rule for each in found]) if has_sides else lambda: None
    alike = base_rates.like_examples(dreams.general, examples)
    found = [_in_general(each, dreams.general, alike) for each in found]
    if mutants := measured():
        found = [_among_mutants(each, mutants) for each in found]
    inherited = side_effects.inherited_bits([_behaviour(each, is_left) for each in found], is_left)
    return [
        replace(each, amounts=each.amounts | {"side_effects": bits})
        for each, bits in zip(found, inherited.tolist(), strict=True)
    ]


def _in_general(each: Evidence, dreams: Evaluator, alike: Bools) -> Evidence:
    amounts = base_rates.in_general(each.splits, dreams, alike, len(each.examples.facts))
    verdicts = base_rates.verdicts(each.rule, dreams)[alike]
    return replace(each, amounts=each.amounts | amounts, on_dreams=verdicts)


def _among_mutants(each: Evidence, mutants: Mutants) -> Evidence:
    verdicts = np.append(each.on_dreams, base_rates.verdicts(each.rule, mutants.panels))
    if not mutants.panels.can_evaluate(each.rule):
        return replace(each, on_dreams=verdicts, flips=np.zeros(len(mutants.parents), np.bool_))
    before = each.examples.holds(each.rule)[mutants.parents]
    flips = mutants.panels.holds(each.rule) != before
    amounts = base_rates.among_mutants(each.splits, mutants.panels, len(each.examples.facts))
    amounts["fragile"] = base_rates.fragility(before, flips, len(each.examples.facts))
    return replace(each, amounts=each.amounts | amounts, on_dreams=verdicts, flips=flips)


def _behaviour(each: Evidence, is_left: Bools) -> side_effects.Behaviour:
    return side_effects.Behaviour(
        sum(each._bits.get(name, 0) for name in INHERITED),
        each.cost.bits,
        each.cost.bits < PLAIN_BITS and not each.amounts.get("measure"),
        each.examples.holds(each.rule) == is_left,
        margins(each.splits[0].test, each.examples) * (len(each.splits) == 1),
        each.on_dreams,
        each.flips,
        frozenset(each.cost.names),
        "measure" not in each.amounts and "tally" in each.amounts,
        "measure" in each.amounts,
    )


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
        **naming.excuses(tests, examples),
        **near_misses.in_examples(rule, is_left, examples),
    }
    exceptions = np.flatnonzero(~fitting)
    return Evidence(rule, examples, splits, exceptions, cost_of(rule, examples.facts), amounts)
