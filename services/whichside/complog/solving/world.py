"""World complexity: the cheapest firing sequence after which all goals are met."""

import contextlib
import math
from collections.abc import Iterable, Sequence

from whichside.complog.model import Goals, WorldRule, events_for
from whichside.complog.solving.budget import (
    UNREACHABLE,
    Budget,
    ExhaustedError,
    Solution,
    optimal,
    together,
)
from whichside.complog.solving.graph import ROOT, Graph
from whichside.complog.solving.planning import plan
from whichside.complog.solving.spreading import downstream, event_floors
from whichside.complog.solving.task import Task
from whichside.complog.solving.walks import START, Walks

# Ordering the goals takes 2^goals steps.
MAX_WALK_GOALS = 14


class World:
    """One world model. Its graph's nodes are events, and a condition depends on its `+` event.

    A world that `race` derives from a mind can use that `mind_graph`, in which x stands for +x.
    """

    def __init__(
        self, rules: Sequence[WorldRule], budget: Budget, mind_graph: Graph | None = None
    ) -> None:
        self.rules = rules
        self.graph = mind_graph or _graph(enumerate(rules), budget)
        self.nodes_for = _concepts_for if mind_graph else events_for
        self._budget = budget
        self._walks = Walks(self.graph.incoming, budget)

    def solve(self, goals: Iterable[str]) -> Solution:
        groups = self.graph.independent_groups(goals, self.nodes_for)
        return together(self._solve_group(*group) for group in groups)

    def floors(self, goals: Iterable[str]) -> dict[str, float]:
        """For each goal, a cost that no firing sequence can beat."""
        least = event_floors(self.rules)
        return {goal: min(least.get(e, math.inf) for e in events_for(goal)) for goal in goals}

    def costs_of_each(self, goals: Iterable[str]) -> dict[str, float]:
        """Of each goal alone, but for those that need a search of their own."""
        joined = downstream(self.graph.incoming, self.graph.hubs)
        return self.floors(goal for goal in goals if joined.isdisjoint(self.nodes_for(goal)))

    def relevant_rules(self, goals: Goals) -> dict[int, WorldRule]:
        scopes = (scope for _, scope in self.graph.independent_groups(goals, self.nodes_for))
        return {index: self.rules[index] for index in self.graph.rules_within(set().union(*scopes))}

    def task(self, goals: Goals) -> Task:
        return Task(self.relevant_rules(goals), goals)

    def _solve_group(self, goals: Goals, scope: set[str]) -> Solution:
        # If the budget runs out, the planner still gives bounds.
        with contextlib.suppress(ExhaustedError):
            if len(goals) <= MAX_WALK_GOALS:
                if self.graph.hubs.isdisjoint(scope):
                    return self._walked(self._walks, map(self.nodes_for, goals))
                if walks := self._trimmed_walks(goals):
                    return self._walked(walks, map(events_for, goals))
        return plan(self.task(goals), self._budget.share())

    def _walked(self, walks: Walks, goals: Iterable[Sequence[str]]) -> Solution:
        steps = walks.cheapest(list(goals))
        return UNREACHABLE if steps is None else optimal(steps, self.rules, "walks")

    def _trimmed_walks(self, goals: Goals) -> Walks | None:
        """Walks still apply if every rule is an edge but for effects that nothing can notice."""
        rules = self.relevant_rules(goals)
        noticed = {event for goal in goals for event in events_for(goal)}
        noticed.update("-" + goal for goal in goals)
        noticed.update(trigger for rule in rules.values() for trigger in rule.triggers)
        trimmed = (
            (index, rule._replace(effects=effects))
            for index, rule in rules.items()
            if (effects := tuple(effect for effect in rule.effects if effect in noticed))
        )
        graph = _graph(trimmed, self._budget)
        if graph.hubs or any(rule.conditions for rule in rules.values()):
            return None
        return Walks(graph.incoming, self._budget.share())


def _concepts_for(goal: str) -> tuple[str, ...]:
    return tuple(event[1:] for event in events_for(goal) if event[0] == "+")


def _graph(rules: Iterable[tuple[int, WorldRule]], budget: Budget) -> Graph:
    graph = Graph(budget.call)
    incoming = graph.incoming
    for index, (cost, triggers, conditions, effects, _, is_start) in rules:
        if len(triggers) <= 1 == len(effects) and not conditions and effects[0][0] != "-":
            source = triggers[0] if triggers else START if is_start else ROOT
            incoming[effects[0]].append((source, cost, index))
        else:
            # Clearing x ties a rule to whatever needs x, so it counts as depending on +x.
            held = (*conditions, *(effect[1:] for effect in effects if effect[0] == "-"))
            sources = [*triggers, *("+" + concept for concept in held), *[START] * is_start]
            graph.add_hub(index, cost, sources, effects)
    return graph
