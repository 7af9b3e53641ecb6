"""The remote procedures of complog.proto."""

import math

from whichside.common.call import Call
from whichside.common.errors import InvalidInputError, LimitExceededError
from whichside.complog.model import MindRule
from whichside.complog.solving.budget import Budget
from whichside.complog.solving.mind import Mind
from whichside.v1 import complog_pb2 as pb


def rank_situations(request: pb.RankSituationsRequest, call: Call) -> pb.RankSituationsResponse:
    rules = [MindRule(rule.cost, tuple(rule.conditions), rule.conclusion) for rule in request.mind]
    if not all(0 <= rule.cost < math.inf for rule in rules):
        raise InvalidInputError("mind: a cost is negative or not finite")
    mind = Mind(rules, Budget(call))
    worlds, minds = [], []
    for index, situation in enumerate(request.situations):
        if not all(
            0 <= c < math.inf for c in (situation.extra_description, *situation.event_costs)
        ):
            raise InvalidInputError(f"situations[{index}]: a cost is negative or not finite")
        found = mind.describe(situation.goals)
        if not found.exact:
            raise LimitExceededError(f"situations[{index}]: too many states")
        worlds.append(math.fsum(situation.event_costs))
        minds.append(found.upper + situation.extra_description)
    differences = [world - mind for world, mind in zip(worlds, minds, strict=True)]
    return pb.RankSituationsResponse(
        world_complexities=worlds,
        description_complexities=minds,
        differences=differences,
        ranking=sorted(range(len(minds)), key=lambda index: (-differences[index], minds[index])),
    )
