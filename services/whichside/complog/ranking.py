"""Scores many situations against one mind model. It needs neither a parser nor, mostly, clingo."""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple, Protocol

from whichside.common.call import Call
from whichside.common.errors import InvalidInputError, LimitExceededError
from whichside.complog.model import MindRule
from whichside.complog.solving.budget import Budget
from whichside.complog.solving.mind import Mind


class Situation(Protocol):
    @property
    def goals(self) -> Iterable[str]: ...

    @property
    def extra_description(self) -> float: ...

    @property
    def event_costs(self) -> Iterable[float]:
        """Of independent events that all had to happen, so that C_W is their sum."""


class Ranking(NamedTuple):
    world_complexities: list[float]
    description_complexities: list[float]
    differences: list[float]
    ranking: list[int]


def rank(rules: Sequence[MindRule], situations: Iterable[Situation], call: Call) -> Ranking:
    for index, rule in enumerate(rules):
        _check_costs([rule.cost], "mind", index)
        if not all(concept[:1] > " " for concept in rule.conditions + rule.conclusions):
            raise InvalidInputError(f"mind[{index}]: a concept is empty, or starts with a blank")
    mind = Mind(rules, Budget(call))
    worlds, minds = [], []
    for index, situation in enumerate(situations):
        events, goals = tuple(situation.event_costs), tuple(situation.goals)
        _check_costs((situation.extra_description, *events), "situations", index)
        if "" in goals:
            raise InvalidInputError(f"situations[{index}]: a goal is empty")
        found = mind.solve(goals)
        if not found.exact:
            raise LimitExceededError(f"situations[{index}]: the search needs too much memory")
        worlds.append(math.fsum(events))
        minds.append(found.upper + situation.extra_description)
    differences = [world - mind for world, mind in zip(worlds, minds, strict=True)]
    order = sorted(range(len(minds)), key=lambda index: (-differences[index], minds[index]))
    return Ranking(worlds, minds, differences, order)


def _check_costs(costs: Iterable[float], field: str, index: int) -> None:
    for cost in costs:
        if not 0 <= cost < math.inf:
            raise InvalidInputError(f"{field}[{index}]: the cost {cost} is negative or not finite")
