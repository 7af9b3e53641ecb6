"""The candidate causes of a situation: U(s) = min over c of C_W(c) + C_W(s ‖ c) − C_D(s).

A candidate c is a set of spontaneous events: those of facts and of bare rules. The cheapest firing
sequence gives the first. Any other must do without one of its events, so each is banned in turn.
"""

import heapq
import math
from collections.abc import Sequence
from dataclasses import dataclass

from whichside.complog.answers import Step, bits
from whichside.complog.model import Goals, WorldRule
from whichside.complog.reasoner import Reasoner, steps_of
from whichside.complog.solving.budget import Solution
from whichside.complog.solving.world import World


@dataclass(frozen=True)
class Explanation:
    causes: list[str]
    prior: float
    likelihood: float
    world_complexity: float
    difference: float | None
    steps: list[Step]


@dataclass(frozen=True)
class Abduction:
    explanations: list[Explanation]
    description_complexity: float | None
    complete: bool


def abduce(reasoner: Reasoner, goals: Sequence[str], most: int) -> Abduction:
    asked = reasoner.goals(goals)
    described = reasoner.score(asked).description_complexity
    relevant = reasoner.world.relevant_rules(asked + reasoner.evidence).values()
    found: dict[frozenset[Goals], Explanation] = {}
    # A ban waits in the queue at its parent's cost, which it cannot beat, until it is solved.
    queue: list[tuple[float, bool, tuple[Goals, ...]]] = [(0, True, ())]
    solved: dict[tuple[Goals, ...], tuple[set[Goals], Explanation]] = {}
    seen: set[tuple[Goals, ...]] = set()
    while queue and len(found) < most:
        cost, unsolved, banned = heapq.heappop(queue)
        if unsolved:
            rules = [rule for rule in relevant if rule.premises or rule.effects not in banned]
            solution = reasoner.cause(asked, World(rules, reasoner.budget.share()))
            if not solution.exact or reasoner.budget.is_spent:
                return Abduction(list(found.values()), described, complete=False)
            if solution.upper < math.inf:
                solved[banned] = _explain(solution, rules, described)
                heapq.heappush(queue, (bits(solution.upper), False, banned))
            continue
        causes, explanation = solved.pop(banned)
        if not any(earlier <= causes for earlier in found):
            found[frozenset(causes)] = explanation
        for wider in {tuple(sorted((*banned, cause))) for cause in causes} - seen:
            seen.add(wider)
            heapq.heappush(queue, (cost, True, wider))
    return Abduction(list(found.values()), described, complete=True)


def _explain(
    solution: Solution, rules: Sequence[WorldRule], described: float | None
) -> tuple[set[Goals], Explanation]:
    fired = [rules[step] for step in solution.steps]
    spontaneous = [rule for rule in fired if not rule.premises]
    return {rule.effects for rule in spontaneous}, Explanation(
        causes=sorted({event for rule in spontaneous for event in rule.effects}),
        prior=bits(math.fsum(rule.cost for rule in spontaneous)),
        likelihood=bits(math.fsum(rule.cost for rule in fired if rule.premises)),
        world_complexity=bits(solution.upper),
        difference=None if described is None else bits(solution.upper - described),
        steps=steps_of(solution, rules),
    )
