"""Backward searches over rules, seen as edges from what they need to what they give."""

import heapq
import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence

from whichside.common.call import Call
from whichside.complog.model import Goals
from whichside.complog.solving.budget import Budget

# Where facts come from. It sorts first, so that a search stops as soon as it can.
ROOT = ""
# Keeping larger scopes would take memory in proportion to goals × nodes.
MAX_KEPT_SCOPE = 256

Edge = tuple[str, float, int]
"""A rule's source, cost and index."""
Incoming = Mapping[str, Sequence[Edge]]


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
        radius = known.get(ROOT, math.inf)
        while frontier:
            cost, node = heapq.heappop(frontier)
            if node in costs:
                continue
            costs[node] = cost
            if node == ROOT:
                break
            for source, step, rule in incoming.get(node, ()):
                total = cost + step
                if total < radius and total < known.get(source, math.inf):
                    known[source] = total
                    onward[source] = rule, node
                    heapq.heappush(frontier, (total, source))
                    if source == ROOT:
                        radius = total
        budget.spend(len(known))

    def path(self, node: str) -> tuple[list[int], str]:
        """The rules that lead from `node` to a seed, and that seed."""
        rules = []
        while node in self.onward:
            rule, node = self.onward[node]
            rules.append(rule)
        return rules, node


class Graph:
    """Which rules give each node, and what those rules depend on."""

    def __init__(self, call: Call) -> None:
        self.incoming: dict[str, list[Edge]] = defaultdict(list)
        self.hubs: set[str] = set()
        """The rules that are more than an edge."""
        self._call = call
        self._scopes: dict[str, set[str]] = {}

    def add_hub(self, rule: int, cost: float, sources: Sequence[str], ends: Iterable[str]) -> str:
        """A rule with several sources or ends is a node of its own, so that it is paid once."""
        hub = f"\0{rule}"
        self.hubs.add(hub)
        self.incoming[hub] = [(source, cost, rule) for source in sources or [ROOT]]
        for end in ends:
            self.incoming[end].append((hub, 0.0, rule))
        return hub

    def scope(self, node: str) -> set[str]:
        """The node, and all that it may depend on."""
        if node in self._scopes:
            return self._scopes[node]
        self._call.check()
        found, frontier = {node}, {node}
        while frontier:
            frontier = {edge[0] for end in frontier for edge in self.incoming.get(end, ())} - found
            found |= frontier
        found.discard(ROOT)
        if len(found) <= MAX_KEPT_SCOPE:
            self._scopes[node] = found
        return found

    def rules_within(self, scope: set[str]) -> list[int]:
        return sorted({edge[2] for node in scope for edge in self.incoming.get(node, ())})

    def independent_groups(
        self, goals: Iterable[str], nodes_of: Callable[[str], Iterable[str]] = lambda goal: (goal,)
    ) -> list[tuple[Goals, set[str]]]:
        """Splits goals into sorted groups, with their scopes, such that no two scopes overlap."""
        groups: list[tuple[Goals, set[str]]] = []
        for goal in sorted(set(goals)):
            members: Goals = (goal,)
            scope: set[str] = set()
            for node in nodes_of(goal):
                # A scope that has the node has all that it depends on, which saves a search.
                known = next((seen for _, seen in groups if node in seen), None)
                scope |= known or self.scope(node)
            apart = []
            for group in groups:
                if scope.isdisjoint(group[1]):
                    apart.append(group)
                else:
                    members = tuple(sorted(group[0] + members))
                    scope |= group[1]
            groups = [*apart, (members, scope)]
        return groups
