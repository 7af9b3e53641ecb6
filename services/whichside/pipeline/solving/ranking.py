"""Candidate theories from ILP, ranked by CompLog's unexpectedness."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from whichside.api import ConceptFile
from whichside.common.arrays import Bools, Indices
from whichside.common.context import Context
from whichside.logic import theory as theories
from whichside.logic.evaluation import Evaluator
from whichside.logic.theory import Clause, Theory
from whichside.pipeline.solving import world
from whichside.pipeline.solving.mind import Mind
from whichside.pipeline.solving.partings import Parting, parting_of
from whichside.v1.complog_pb2 import RankSituationsRequest, RankSituationsResponse
from whichside.v1.facts_pb2 import Table
from whichside.v1.ilp_pb2 import InduceRequest, InduceResponse

CANDIDATES = 100


@dataclass(frozen=True, eq=False)
class Ranked:
    theory: Theory
    named: Sequence[Clause]
    """Its clauses that were learned from other problems."""
    partings: Sequence[Parting]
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
    concepts: ConceptFile,
    context: Context,
) -> list[Ranked]:
    """Most unexpected first."""
    if not candidates:
        return []
    mind, request, found = Mind(examples, concepts), RankSituationsRequest(), []
    for theory in candidates:
        fitting, described = (
            examples.says_left(theory) == is_left,
            is_left != theory.describes_right,
        )
        partings = [parting_of(test, examples, described, fitting) for test in theory.tests]
        exceptions = np.flatnonzero(~fitting)
        found.append((theory, mind.named_in(theory), partings, exceptions))
        request.situations.add(
            goals=mind.goals(theory),
            extra_description=mind.extra_bits(theory, partings, len(exceptions)),
            event_costs=world.accidents(theory, partings, is_left, examples, dreams),
        )
    request.mind.extend(mind.model())
    ranks = context.ask(request, RankSituationsResponse)
    return [
        Ranked(*found[i], ranks.world_complexities[i], ranks.description_complexities[i])
        for i in ranks.ranking
    ]
