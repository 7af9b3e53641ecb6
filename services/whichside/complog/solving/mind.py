"""Description complexity: the cheapest set of facts and rules that derives all goals."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence

from whichside.complog.model import MindRule
from whichside.complog.solving.budget import UNREACHABLE, Budget, ExhaustedError, Solution, together
from whichside.complog.solving.closure import Closure
from whichside.complog.solving.graph import ROOT, Edge, ancestors, independent_groups
from whichside.complog.solving.steiner import Goals, SteinerTrees

# The tree search takes 3^goals steps, so clingo does better with more goals than this.
MAX_TREE_GOALS = 10


class Mind:
    """One mind model, which remembers what it has worked out for earlier goals."""

    def __init__(self, rules: Sequence[MindRule], budget: Budget) -> None:
        self.rules = rules
        self._budget = budget
        self._incoming: dict[str, list[Edge]] = defaultdict(list)
        self._sources: dict[str, list[str]] = defaultdict(list)
        self._joins: set[str] = set()
        for index, (cost, conditions, conclusion) in enumerate(rules):
            self._incoming[conclusion].append((conditions[0] if conditions else ROOT, cost, index))
            self._sources[conclusion] += conditions
            if len(conditions) > 1:
                self._joins.add(conclusion)
        self._trees = SteinerTrees(self._incoming, budget)
        self._scopes: dict[str, set[str]] = {}
        self._solved: dict[Goals, Solution] = {}

    def describe(self, goals: Iterable[str]) -> Solution:
        groups = independent_groups(sorted(set(goals)), self._scope)
        return together([self._group(tuple(sorted(group)), scope) for group, scope in groups])

    def _scope(self, goal: str) -> set[str]:
        if goal not in self._scopes:
            self._scopes[goal] = ancestors([goal], self._sources)
        return self._scopes[goal]

    def _group(self, goals: Goals, scope: set[str]) -> Solution:
        if goals not in self._solved:
            self._solved[goals] = self._solve(goals, scope)
        return self._solved[goals]

    def _solve(self, goals: Goals, scope: set[str]) -> Solution:
        if len(goals) <= MAX_TREE_GOALS and self._joins.isdisjoint(scope):
            try:
                steps = self._trees.cheapest(goals)
            except ExhaustedError:
                return self._bounds(goals, self._rules_within(scope))
            if steps is None:
                return UNREACHABLE
            cost = self._cost(steps)
            return Solution(cost, cost, tuple(steps), ("steiner tree",))
        rules = self._rules_within(scope)
        bounds = self._bounds(goals, rules)
        if bounds.exact:
            return bounds
        # Only now, since ranking with single-condition rules must start quickly.
        from whichside.complog.solving.asp import cheapest_derivation

        return cheapest_derivation(rules, goals, self._budget, bounds)

    def _rules_within(self, scope: set[str]) -> dict[int, MindRule]:
        indices = sorted(index for node in scope for _, _, index in self._incoming.get(node, ()))
        return {index: self.rules[index] for index in indices}

    def _bounds(self, goals: Goals, rules: dict[int, MindRule]) -> Solution:
        least = Closure(rules).costs
        if any(goal not in least for goal in goals):
            return UNREACHABLE
        steps = Closure(rules, sum).derivation(goals)
        upper = self._cost(steps)
        lower = min(upper, max(least[goal] for goal in goals))
        return Solution(lower, upper, tuple(steps), ("closure",))

    def _cost(self, steps: Iterable[int]) -> float:
        return math.fsum(self.rules[step].cost for step in steps)
