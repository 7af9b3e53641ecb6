"""Candidate rules from ILP, ranked by CompLog's unexpectedness."""

from collections.abc import Sequence

from whichside.api import ConceptFile, Effort
from whichside.common.arrays import Bools
from whichside.common.context import Context
from whichside.pipeline.solving.efforts import BUDGETS
from whichside.rules.evaluation import Evaluator
from whichside.rules.syntax import parse
from whichside.rules.terms import Term
from whichside.scoring.base_rates import Dreams
from whichside.scoring.evidence import Evidence, Ranked, weigh
from whichside.scoring.mind import Mind, Prior, shipped_prior
from whichside.v1.complog_pb2 import RankSituationsRequest, RankSituationsResponse, Situation
from whichside.v1.facts_pb2 import Facts
from whichside.v1.ilp_pb2 import InduceRequest, InduceResponse


def learn(facts: Facts, is_left: Bools, context: Context, effort: Effort = "normal") -> list[Term]:
    budget = BUDGETS[effort]
    request = InduceRequest(
        facts=facts, is_left=is_left.tolist(), most_rules=budget.candidates, work=budget.work
    )
    return list(map(parse, context.ask(request, InduceResponse).rules))


def rank(
    candidates: Sequence[Term],
    is_left: Bools,
    examples: Evaluator,
    dreams: Dreams,
    context: Context,
    concepts: ConceptFile | None = None,
    effort: Effort = "normal",
) -> list[Ranked]:
    """Most unexpected first."""
    most = BUDGETS[effort].ranked
    found = weigh(candidates, is_left, examples, dreams, most) if candidates else []
    return by_unexpectedness(found, priors_with(concepts), context)


def priors_with(concepts: ConceptFile | None) -> list[Prior]:
    return [shipped_prior(), Prior(concepts)] if concepts else [shipped_prior()]


def by_unexpectedness(
    found: Sequence[Evidence], priors: Sequence[Prior], context: Context
) -> list[Ranked]:
    if not found:
        return []
    mind = Mind(found[0].examples.facts, priors)
    situations = [
        Situation(
            goals=[mind.goal(each.rule)],
            extra_description=sum(each.excuses.values()),
            event_costs=each.accidents.values(),
        )
        for each in found
    ]
    request = RankSituationsRequest(mind=mind.rules, situations=situations)
    ranks = context.ask(request, RankSituationsResponse)
    return [
        Ranked(found[i], ranks.world_complexities[i], ranks.description_complexities[i])
        for i in ranks.ranking
    ]
