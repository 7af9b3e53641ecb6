"""Candidate rules from ILP, ranked by CompLog's unexpectedness."""

from collections.abc import Sequence

from whichside.api import ConceptFile, Effort
from whichside.common.arrays import Bools
from whichside.common.context import Context
from whichside.rules.evaluation import Evaluator
from whichside.rules.syntax import parse
from whichside.rules.terms import Term
from whichside.scoring.evidence import Ranked, evidence_for, with_dreams
from whichside.scoring.mind import mind_model
from whichside.scoring.world import split_bits
from whichside.v1.complog_pb2 import RankSituationsRequest, RankSituationsResponse
from whichside.v1.facts_pb2 import Facts
from whichside.v1.ilp_pb2 import InduceRequest, InduceResponse

WORK = {"quick": 0.15, "normal": 1.0, "deep": 30.0}
CANDIDATES = {"quick": 32, "normal": 80, "deep": 400}


def learn(facts: Facts, is_left: Bools, context: Context, effort: Effort = "normal") -> list[Term]:
    request = InduceRequest(
        facts=facts, is_left=is_left.tolist(), most_rules=CANDIDATES[effort], work=WORK[effort]
    )
    return list(map(parse, context.ask(request, InduceResponse).rules))


def rank(
    candidates: Sequence[Term],
    is_left: Bools,
    examples: Evaluator,
    dreams: Evaluator,
    context: Context,
    concepts: ConceptFile | None = None,
) -> list[Ranked]:
    """Most unexpected first."""
    if not candidates:
        return []
    found = with_dreams([evidence_for(rule, is_left, examples) for rule in candidates], dreams)
    request = RankSituationsRequest(
        mind=mind_model((each.cost for each in found), concepts, examples.facts),
        situations=(each.situation(split_bits(is_left)) for each in found),
    )
    ranks = context.ask(request, RankSituationsResponse)
    return [
        Ranked(found[i], ranks.world_complexities[i], ranks.description_complexities[i])
        for i in ranks.ranking
    ]
