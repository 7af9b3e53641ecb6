"""The cheapest firing sequence, for rules that turn at most one event into one other.

Events then travel alone, so a sequence is some walks, one after another. Each sets out from a
fact, or, once only, from the start token. What is left to choose is the order of the goals.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

from whichside.complog.solving.budget import Budget
from whichside.complog.solving.graph import ROOT, Ball, Incoming

START = "=>"


class _Stop(NamedTuple):
    met: int
    """A bit for each goal."""
    at: str
    started: bool


class Walks:
    """Held and Karp's recurrence, over the distances between goals."""

    def __init__(self, incoming: Incoming, budget: Budget) -> None:
        self._incoming = incoming
        self._budget = budget
        self._balls: dict[str, Ball] = {}

    def cheapest(self, goals: Sequence[Sequence[str]]) -> list[int] | None:
        """Each goal is given as the events that can meet it."""
        targets = [
            (1 << place, event, self._ball(event).costs)
            for place, goal in enumerate(goals)
            for event in goal
            if event in self._incoming
        ]
        layer = {_Stop(0, ROOT, False): 0.0}
        legs: dict[_Stop, tuple[_Stop, str]] = {}
        for _ in goals:
            following: dict[_Stop, float] = {}
            for stop, cost in layer.items():
                self._budget.spend(1)
                origins = (stop.at, ROOT) if stop.started else (stop.at, ROOT, START)
                for bit, event, distances in targets:
                    for origin in () if stop.met & bit else origins:
                        if origin in distances:
                            reached = _Stop(stop.met | bit, event, stop.started or origin == START)
                            if cost + distances[origin] < following.get(reached, math.inf):
                                following[reached] = cost + distances[origin]
                                legs[reached] = stop, origin
            layer = following
        return self._rules(min(layer, key=layer.__getitem__), legs) if layer else None

    def _ball(self, event: str) -> Ball:
        if event not in self._balls:
            self._balls[event] = Ball(self._incoming, {event: 0.0}, self._budget)
        return self._balls[event]

    def _rules(self, stop: _Stop, legs: dict[_Stop, tuple[_Stop, str]]) -> list[int]:
        rules: list[int] = []
        while stop.met:
            previous, origin = legs[stop]
            rules, stop = self._ball(stop.at).path(origin)[0] + rules, previous
        return rules
