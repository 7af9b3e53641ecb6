"""Backward searches over rules, seen as edges from what they need to what they give."""

import heapq
import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TypeVar

from whichside.complog.solving.budget import Budget

# Where facts come from. It sorts first, so that a search stops as soon as it can.
ROOT = ""

Edge = tuple[str, float, int]
"""A rule's source, cost and index."""
Incoming = Mapping[str, Sequence[Edge]]
Goal = TypeVar("Goal")


class Ball:
    """Dijkstra's search against the edges, from `seeds` until it meets the root.

    Nothing farther matters: from there, it is cheaper to start afresh at the root.
    """

    def __init__(self, incoming: Incoming, seeds: dict[str, float], budget: Budget) -> None:
        self.costs: dict[str, float] = {}
        self.onward: dict[str, tuple[int, str]] = {}
        costs, onward, known = self.costs, self.onward, seeds
        frontier = [(cost, node) for node, cost in seeds.items()]
        heapq.heapify(frontier)
        while frontier:
            cost, node = heapq.heappop(frontier)
            if node in costs:
                continue
            costs[node] = cost
            if node == ROOT:
                break
            for source, step, rule in incoming.get(node, ()):
                total = cost + step
                if total < known.get(source, math.inf):
                    known[source] = total
                    onward[source] = rule, node
                    heapq.heappush(frontier, (total, source))
        budget.spend(len(known))

    def path(self, node: str) -> tuple[list[int], str]:
        """The rules that lead from `node` to a seed, and that seed."""
        rules = []
        while node in self.onward:
            rule, node = self.onward[node]
            rules.append(rule)
        return rules, node


def ancestors(nodes: Iterable[str], sources: Mapping[str, Iterable[str]]) -> set[str]:
    """`nodes`, and all that they may depend on."""
    found = set(nodes)
    frontier = found
    while frontier:
        frontier = {source for node in frontier for source in sources.get(node, ())} - found
        found |= frontier
    return found


def independent_groups(
    goals: Iterable[Goal], scope_of: Callable[[Goal], set[str]]
) -> list[tuple[list[Goal], set[str]]]:
    """Splits goals into groups, with their scopes, such that no two scopes overlap."""
    groups: list[tuple[list[Goal], set[str]]] = []
    for goal in goals:
        members, scope = [goal], scope_of(goal)
        apart = []
        for group in groups:
            if scope.isdisjoint(group[1]):
                apart.append(group)
            else:
                members, scope = group[0] + members, scope | group[1]
        groups = [*apart, (members, scope)]
    return groups
