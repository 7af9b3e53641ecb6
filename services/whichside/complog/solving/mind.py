"""Description complexity: the cheapest set of facts and rules that derives all goals."""

import math
from collections.abc import Iterable, Sequence

from whichside.complog.model import Goals, MindRule
from whichside.complog.solving.branching import cheapest_without_cycles
from whichside.complog.solving.budget import (
    UNREACHABLE,
    Budget,
    ExhaustedError,
    Solution,
    optimal,
    together,
)
from whichside.complog.solving.closure import Closure
from whichside.complog.solving.graph import ROOT, Graph
from whichside.complog.solving.spreading import downstream, tree_costs
from whichside.complog.solving.steiner import SteinerTrees

# The tree search takes 3^goals steps, so other solvers do better with more goals than this.
MAX_TREE_GOALS = 10
# One pass for many goals spreads once for each subset of those that stand beside them.
MAX_GOALS_BESIDE = 4


class Mind:
    """One mind model, which remembers what it has worked out for earlier goals."""

    def __init__(self, rules: Sequence[MindRule], budget: Budget) -> None:
        self.rules = rules
        self.graph = Graph(budget.call)
        self._conjunctions: set[str] = set()
        """The hubs that need several concepts at once, which no tree search can follow."""
        incoming = self.graph.incoming
        for index, (cost, conditions, conclusions, _) in enumerate(rules):
            if len(conditions) <= 1 == len(conclusions):
                incoming[conclusions[0]].append(
                    (conditions[0] if conditions else ROOT, cost, index)
                )
            else:
                hub = self.graph.add_hub(index, cost, conditions, conclusions)
                if len(set(conditions)) > 1:
                    self._conjunctions.add(hub)
        self._budget = budget
        self._trees = SteinerTrees(incoming, budget)
        self._solved: dict[Goals, Solution] = {}

    def solve(self, goals: Iterable[str]) -> Solution:
        groups = self.graph.independent_groups(goals)
        for group, scope in groups:
            if group not in self._solved:
                self._solved[group] = self._solve_group(group, scope)
        return together([self._solved[group] for group, _ in groups])

    def costs_of_each(self, goals: Iterable[str], beside: Goals) -> dict[str, float]:
        """Of each goal together with `beside`, but for those that need a search of their own."""
        joined = downstream(self.graph.incoming, self._conjunctions)
        if len(beside) > MAX_GOALS_BESIDE or not joined.isdisjoint(beside):
            return {}
        costs = tree_costs(self.graph.incoming, beside, self._budget.share())
        return {goal: costs.get(goal, math.inf) for goal in goals if goal not in joined}

    def _solve_group(self, goals: Goals, scope: set[str]) -> Solution:
        if len(goals) <= MAX_TREE_GOALS and self._conjunctions.isdisjoint(scope):
            try:
                steps = self._trees.cheapest(goals)
            except ExhaustedError:
                return self._bounds(goals, self._rules_within(scope))
            return UNREACHABLE if steps is None else optimal(steps, self.rules, "steiner tree")
        rules = self._rules_within(scope)
        bounds = self._bounds(goals, rules)
        if bounds.exact:
            return bounds
        if (found := cheapest_without_cycles(rules, goals, bounds)) is not None:
            return optimal(found, self.rules, "branch and bound")
        # Only now, since ranking with single-condition rules must start quickly.
        from whichside.complog.solving.asp import cheapest_derivation

        return cheapest_derivation(rules, goals, self._budget, bounds)

    def _rules_within(self, scope: set[str]) -> dict[int, MindRule]:
        return {index: self.rules[index] for index in self.graph.rules_within(scope)}

    def _bounds(self, goals: Goals, rules: dict[int, MindRule]) -> Solution:
        least = Closure(rules).costs
        if any(goal not in least for goal in goals):
            return UNREACHABLE
        found = optimal(Closure(rules, sum).derivation(goals), self.rules, "closure")
        return found._replace(lower=min(found.upper, max(least[goal] for goal in goals)))
