"""Ranking, disjunction and negation: questions about several situations at once."""

import heapq
import itertools
import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from whichside.common import complog_limits as limits
from whichside.common.errors import InvalidInputError, LimitExceededError
from whichside.complog.answers import Score, bits, finite
from whichside.complog.language.parser import parse_goals
from whichside.complog.model import WorldRule, events_for
from whichside.complog.reasoner import Reasoner
from whichside.complog.solving.world import World

_SEARCHES_BEFORE_BOUNDING = 3
"""Then one pass gives a floor for every rival, and few of them need a search."""


@dataclass(frozen=True)
class Disjunction:
    alternatives: list[Score]
    world_complexity: float | None
    aggregate: float | None
    exclusive: bool


@dataclass(frozen=True)
class Alternative:
    goal: str
    world_complexity: float
    aggregate: float


@dataclass(frozen=True)
class Negation:
    target_complexity: float | None
    world_complexity: float | None
    alternatives: list[Alternative]
    stop_reason: Literal["costly_alternative", "cheap_aggregate", "no_more_alternatives"]


def aggregate(costs: Iterable[float]) -> float:
    """−log2 Σ 2^−C, without underflow."""
    least, *others = sorted([*costs, math.inf])
    if least == math.inf:
        return least
    return bits(least - math.log2(1 + math.fsum(2 ** (least - cost) for cost in others)))


def rank(reasoner: Reasoner, situations: Sequence[Sequence[str]]) -> list[Score]:
    """Most unexpected first, by the raw difference. Those without one come last."""
    asked = reasoner.situations(situations, "situations")
    scores, found = [], reasoner.scores(asked)
    for goals in asked:
        if reasoner.budget.is_spent:
            scores.append(Score(list(goals), False, None, None, None, None, None))
        else:
            scores.append(next(found))
    return sorted(scores, key=lambda s: math.inf if s.difference is None else -s.difference)


def disjoin(reasoner: Reasoner, alternatives: Sequence[Sequence[str]]) -> Disjunction:
    situations = list(
        {frozenset(s): s for s in reasoner.situations(alternatives, "alternatives")}.values()
    )
    if len(situations) > limits.MAX_DISJUNCTS:
        raise LimitExceededError(f"alternatives: more than {limits.MAX_DISJUNCTS}")
    costs = [reasoner.exactly(reasoner.cause(goals)) for goals in situations]
    pairs = itertools.combinations(situations, 2)
    return Disjunction(
        alternatives=[reasoner.score(goals) for goals in situations],
        world_complexity=finite(min(costs)),
        aggregate=finite(aggregate(costs)),
        exclusive=all(
            reasoner.exactly(reasoner.cause(one + other)) == math.inf for one, other in pairs
        ),
    )


def negate(
    reasoner: Reasoner,
    target: str,
    among: Sequence[str] = (),
    costlier_by: float = limits.DEFAULT_MARGIN,
    cheaper_by: float = limits.DEFAULT_MARGIN,
) -> Negation:
    """Adds up what could happen instead of `target`, cheapest first, until a rule says stop."""
    goal = reasoner.goal(target, "target")
    if not reasoner.world.relevant_rules((goal,)):
        raise InvalidInputError(f"target: nothing in the world gives {goal}")
    cost = reasoner.exactly(reasoner.cause((goal,)))
    named = parse_goals(among, "among", reasoner.call)
    rivals = [rival for each in named for (rival,) in reasoner.instances((each,), "among")]
    rivals = list(dict.fromkeys(rivals)) or _rivals(goal, reasoner.world.rules)
    taken: list[Alternative] = []
    total = math.inf
    for rival, complexity in _cheapest_first(reasoner, goal, rivals):
        total = aggregate([total, complexity])
        taken.append(Alternative(rival, complexity, total))
        if complexity >= bits(cost + costlier_by):
            return Negation(finite(cost), total, taken, "costly_alternative")
        if total <= bits(cost - cheaper_by):
            return Negation(finite(cost), total, taken, "cheap_aggregate")
    return Negation(finite(cost), finite(total), taken, "no_more_alternatives")


def _gives(rule: WorldRule, goal: str) -> bool:
    return any(event in rule.effects for event in events_for(goal))


def _rivals(goal: str, rules: Sequence[WorldRule]) -> list[str]:
    """What the goal's own premises could give instead or, failing that, any other event."""

    def context(rule: WorldRule) -> tuple[bool, frozenset[str]]:
        return rule.is_start, frozenset(rule.triggers or rule.conditions)

    contexts = {context(rule) for rule in rules if _gives(rule, goal)}
    others = [rule for rule in rules if not _gives(rule, goal)]
    racing = [rule for rule in others if context(rule) in contexts]
    return list(dict.fromkeys(e for rule in racing or others for e in rule.effects if e[0] != "-"))


def _cheapest_first(
    reasoner: Reasoner, removed: str, rivals: Sequence[str]
) -> Iterator[tuple[str, float]]:
    """Each rival with its complexity, in the world without the target and the earlier rivals."""
    rules = reasoner.world.rules
    queue = [(0.0, place, rival) for place, rival in enumerate(rivals)]
    while queue:
        rules = [rule for rule in rules if not _gives(rule, removed)]
        world = World(rules, reasoner.budget.share())
        # Removing rules only raises costs, so a rival whose cost has not changed is still first.
        searches = itertools.count(1)
        while (cost := reasoner.exactly(reasoner.cause((queue[0][2],), world))) > queue[0][0]:
            heapq.heapreplace(queue, (cost, *queue[0][1:]))
            if next(searches) == _SEARCHES_BEFORE_BOUNDING:
                floors = reasoner.floors(rivals, world)
                queue = sorted((max(old, floors[each]), place, each) for old, place, each in queue)
        if cost == math.inf:
            return
        removed = heapq.heappop(queue)[2]
        yield removed, cost
