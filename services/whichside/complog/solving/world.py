"""World complexity: the cheapest firing sequence after which all goals are met."""

import contextlib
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
from whichside.complog.solving.graph import ROOT, Graph, independent_groups
from whichside.complog.solving.planning import plan
from whichside.complog.solving.task import Task
from whichside.complog.solving.walks import START, Walks

# Ordering the goals takes 2^goals steps.
MAX_WALK_GOALS = 14


class World:
    """One world model. Its graph's nodes are events, and a condition depends on its `+` event."""

    def __init__(self, rules: Sequence[WorldRule], budget: Budget) -> None:
        self.rules = rules
        self.graph = _graph(enumerate(rules), budget)
        self._budget = budget
        self._walks = Walks(self.graph.incoming, budget)

    def solve(self, goals: Iterable[str]) -> Solution:
        groups = independent_groups(goals, self.scope)
        return together(self._solve_group(*group) for group in groups)

    def scope(self, goal: str) -> set[str]:
        return set().union(*map(self.graph.scope, events_for(goal)))

    def relevant_rules(self, goals: Goals) -> dict[int, WorldRule]:
        scope: set[str] = set()
        for goal in goals:
            scope |= self.scope(goal)
        return {index: self.rules[index] for index in self.graph.rules_within(scope)}

    def task(self, goals: Goals) -> Task:
        return Task(self.relevant_rules(goals), goals)

    def _solve_group(self, goals: Goals, scope: set[str]) -> Solution:
        # If the budget runs out, the planner still gives bounds.
        with contextlib.suppress(ExhaustedError):
            if len(goals) <= MAX_WALK_GOALS and (walks := self._walks_for(goals, scope)):
                steps = walks.cheapest(goals)
                return UNREACHABLE if steps is None else optimal(steps, self.rules, "walks")
        return plan(self.task(goals), self._budget.share())

    def _walks_for(self, goals: Goals, scope: set[str]) -> Walks | None:
        """Walks apply if every rule is an edge, but for effects that nothing can notice."""
        if self.graph.irregular.isdisjoint(scope):
            return self._walks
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
        if graph.irregular or any(rule.conditions for rule in rules.values()):
            return None
        return Walks(graph.incoming, self._budget.share())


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
            graph.irregular.add(graph.add_hub(index, cost, sources, effects))
    return graph
