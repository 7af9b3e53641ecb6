"""What speaks for and against each rule, as situations for CompLog to rank."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from whichside.common.arrays import Bools, Indices
from whichside.rules.cost import Cost, cost_of, exception_bits
from whichside.rules.evaluation import Evaluator
from whichside.rules.terms import Term
from whichside.scoring import cast, world
from whichside.scoring.splits import Split, splits_of
from whichside.scoring.weights import weights
from whichside.v1.complog_pb2 import Situation

MOST_DREAMT_OF = 30
"""Only the best rules are tried on the dreams, and ranked."""


@dataclass(frozen=True, eq=False)
class Evidence:
    rule: Term
    splits: Sequence[Split]
    exceptions: Indices
    cost: Cost
    accidents: dict[str, float]
    """Amounts that add to the world's complexity, by the name of their weight."""
    excuses: dict[str, float]
    """Those that add to the description's."""
    examples: int

    def situation(self, split_bits: float) -> Situation:
        return Situation(
            goals=self.cost.names,
            extra_description=self.cost.operator_bits + sum(_bits(self.excuses)),
            event_costs=[split_bits, *_bits(self.accidents)],
        )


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


def _bits(amounts: dict[str, float]) -> list[float]:
    return [weights()[name] * amount for name, amount in amounts.items()]


def evidence_for(rule: Term, is_left: Bools, examples: Evaluator) -> Evidence:
    fitting = examples.holds(rule) == is_left
    splits, exceptions = list(splits_of(rule, examples, fitting)), np.flatnonzero(~fitting)
    excuses = {
        "rule": 1.0,
        "exceptions": exception_bits(len(exceptions), len(is_left)),
        "undefined": min(sum(split.undefined for split in splits) / len(splits), 8),
    }
    excuses |= cast.excuses([split.test for split in splits], examples)
    accidents = world.seen_in_examples(splits, examples)
    cost = cost_of(rule, examples.facts)
    return Evidence(rule, splits, exceptions, cost, accidents, excuses, len(is_left))


def with_dreams(
    found: Sequence[Evidence], dreams: Evaluator, most: int = MOST_DREAMT_OF
) -> list[Evidence]:
    def rough(each: Evidence) -> float:
        return each.cost.bits + sum(_bits(each.excuses)) - sum(_bits(each.accidents))

    return [
        replace(
            each,
            accidents=each.accidents | world.seen_in_dreams(each.splits, dreams, each.examples),
        )
        for each in sorted(found, key=rough)[:most]
    ]
