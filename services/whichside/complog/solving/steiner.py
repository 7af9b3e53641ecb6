"""The cheapest tree from the root to a few goals, for rules with at most one condition."""

import math

from whichside.complog.model import Goals
from whichside.complog.solving.budget import Budget
from whichside.complog.solving.graph import ROOT, Ball, Incoming


class SteinerTrees:
    """Dreyfus and Wagner's recurrence, on balls instead of the whole graph.

    The ball of a set of goals holds the cost of the cheapest tree from each node to all of them.
    Balls are kept, so that questions with goals in common share the work.
    """

    def __init__(self, incoming: Incoming, budget: Budget) -> None:
        self._incoming = incoming
        self._budget = budget
        self._balls: dict[Goals, Ball] = {}

    def cheapest(self, goals: Goals) -> list[int] | None:
        """The rules of the tree, each after the one that gives its condition."""
        if any(ROOT not in self.ball((goal,)).costs for goal in goals):
            return None
        return list(dict.fromkeys(self._rules(goals, ROOT)))

    def ball(self, goals: Goals) -> Ball:
        if goals not in self._balls:
            seeds: dict[str, float] = {goals[0]: 0} if len(goals) == 1 else self._forks(goals)
            self._balls[goals] = Ball(self._incoming, seeds, self._budget)
        return self._balls[goals]

    def _forks(self, goals: Goals) -> dict[str, float]:
        """For each node, the cheapest tree that divides the goals right there."""
        forks: dict[str, float] = {}
        for left, right in _splits(goals):
            one, other = self.ball(left).costs, self.ball(right).costs
            for node in one.keys() & other.keys():
                cost = one[node] + other[node]
                if cost < forks.get(node, math.inf):
                    forks[node] = cost
        return forks

    def _rules(self, goals: Goals, node: str) -> list[int]:
        rules, fork = self.ball(goals).path(node)
        if len(goals) == 1:
            return rules
        left, right = min(
            _splits(goals),
            key=lambda split: sum(self.ball(part).costs.get(fork, math.inf) for part in split),
        )
        return rules + self._rules(left, fork) + self._rules(right, fork)


def _splits(goals: Goals) -> list[tuple[Goals, Goals]]:
    """Every way to divide the goals in two, keeping their order."""
    splits: list[tuple[Goals, Goals]] = [(goals[:1], ())]
    for goal in goals[1:]:
        splits = [
            split
            for left, right in splits
            for split in (((*left, goal), right), (left, (*right, goal)))
        ]
    return splits[1:]
