"""The cost of every goal in one pass from the facts, where a search for each would be quadratic.

Costs are added as whole numbers, so that each sum is the one that `math.fsum` gives for a witness.
"""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import combinations

from whichside.complog.model import Goals, MindRule, WorldRule
from whichside.complog.solving.budget import Budget
from whichside.complog.solving.closure import Closure
from whichside.complog.solving.graph import ROOT, Ball, Edge, Incoming
from whichside.complog.solving.steiner import SteinerTrees

_UNITS_PER_BIT = 2**90
_ORIGIN = "\0"
"""The root by another name, as a ball would stop at it."""


def _units(cost: float) -> int:
    return int(cost * _UNITS_PER_BIT)


def _outgoing(incoming: Incoming) -> Incoming:
    outgoing: dict[str, list[Edge]] = defaultdict(list)
    for node, edges in incoming.items():
        for source, cost, rule in edges:
            outgoing[source or _ORIGIN].append((node, cost, rule))
    return outgoing


def downstream(incoming: Incoming, nodes: Iterable[str]) -> set[str]:
    """The nodes, and all that may depend on them."""
    frontier = set(nodes)
    found, outgoing = set(frontier), _outgoing(incoming) if frontier else {}
    while frontier:
        frontier = {edge[0] for node in frontier for edge in outgoing.get(node, ())} - found
        found |= frontier
    return found


def tree_costs(incoming: Incoming, beside: Goals, budget: Budget) -> dict[str, float]:
    """For each node, the cheapest tree from the root to it and to all of `beside`.

    Along the path to a node, trees branch off to some of `beside` at a time.
    """
    whole = {node: [(s, _units(c), r) for s, c, r in edges] for node, edges in incoming.items()}
    outgoing, trees = _outgoing(whole), SteinerTrees(whole, budget)
    paths: dict[Goals, dict[str, float]] = {}
    for size in range(len(beside) + 1):
        for goals in combinations(beside, size):
            seeds: dict[str, float] = {} if goals else {_ORIGIN: 0}
            for earlier in (each for fewer in range(size) for each in combinations(goals, fewer)):
                branch = tuple(goal for goal in goals if goal not in earlier)
                for node, cost in trees.ball(branch).costs.items():
                    fork = _ORIGIN if node == ROOT else node
                    total = cost + paths[earlier].get(fork, math.inf)
                    if total < seeds.get(fork, math.inf):
                        seeds[fork] = total
            paths[goals] = Ball(outgoing, seeds, budget).costs
    return {node: cost / _UNITS_PER_BIT for node, cost in paths[beside].items()}


def event_floors(rules: Sequence[WorldRule]) -> dict[str, float]:
    """No event can cost less. One that depends only on rules with one premise costs just this."""
    relaxed = (
        MindRule(_units(r.cost), (*r.triggers, *("+" + each for each in r.conditions)), r.effects)
        for r in rules
    )
    costs = Closure(dict(enumerate(relaxed))).costs
    return {event: cost / _UNITS_PER_BIT for event, cost in costs.items()}
