"""Candidate theories from ILP, ranked by CompLog's unexpectedness."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from whichside.logic import theory as theories
from whichside.logic.evaluation import Evaluator
from whichside.logic.facts import Bools, Indices
from whichside.logic.theory import Theory
from whichside.pipeline.context import Context
from whichside.pipeline.solving import mind, world
from whichside.v1.complog_pb2 import RankSituationsRequest, RankSituationsResponse, Situation
from whichside.v1.facts_pb2 import Table
from whichside.v1.ilp_pb2 import InduceRequest, InduceResponse

CANDIDATES = 100


@dataclass(frozen=True, eq=False)
class Ranked:
    theory: Theory
    exceptions: Indices
    world_complexity: float
    description_complexity: float

    @property
    def unexpectedness(self) -> float:
        return self.world_complexity - self.description_complexity


def learn(tables: Sequence[Table], is_left: Bools, context: Context) -> list[Theory]:
    request = InduceRequest(tables=tables, is_left=is_left.tolist(), most_theories=CANDIDATES)
    return [theories.from_message(m) for m in context.ask(request, InduceResponse).theories]


def rank(
    candidates: Sequence[Theory],
    is_left: Bools,
    examples: Evaluator,
    dreams: Evaluator,
    context: Context,
) -> list[Ranked]:
    """Most unexpected first."""
    if not candidates:
        return []
    exceptions = [np.flatnonzero(examples.says_left(theory) != is_left) for theory in candidates]
    situations = [
        Situation(
            goals=mind.concepts_in(theory),
            extra_description=mind.syntax_bits(theory, examples)
            + mind.exception_bits(len(wrong), len(is_left)),
            event_costs=world.accidents(theory, is_left, examples, dreams),
        )
        for theory, wrong in zip(candidates, exceptions, strict=True)
    ]
    model = mind.mind_model((goal for each in situations for goal in each.goals), examples.facts)
    request = RankSituationsRequest(mind=model, situations=situations)
    ranks = context.ask(request, RankSituationsResponse)
    return [
        Ranked(
            candidates[i],
            exceptions[i],
            ranks.world_complexities[i],
            ranks.description_complexities[i],
        )
        for i in ranks.ranking
    ]
