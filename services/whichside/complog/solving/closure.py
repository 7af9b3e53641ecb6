"""All that rules can derive when nothing is used up, cheapest first."""

import heapq
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence

from whichside.complog.model import MindRule


class Closure:
    """Knuth's generalisation of Dijkstra's search to rules with several conditions.

    Combining the conditions' costs with `max` never overestimates; `sum` ignores sharing.
    """

    def __init__(
        self, rules: Mapping[int, MindRule], combine: Callable[[Iterable[float]], float] = max
    ) -> None:
        self.costs: dict[str, float] = {}
        self.reasons: dict[str, int] = {}
        self._rules = rules
        waiting = {index: len(rule.conditions) for index, rule in rules.items()}
        users = defaultdict(list)
        for index, rule in rules.items():
            for condition in rule.conditions:
                users[condition].append(index)
        frontier = sorted((rules[index].cost, index) for index in rules if not waiting[index])
        while frontier:
            cost, index = heapq.heappop(frontier)
            for concept in rules[index].conclusions:
                if concept in self.costs:
                    continue
                self.costs[concept], self.reasons[concept] = cost, index
                for user in users[concept]:
                    waiting[user] -= 1
                    if not waiting[user]:
                        needs = combine(map(self.costs.__getitem__, rules[user].conditions))
                        heapq.heappush(frontier, (needs + rules[user].cost, user))

    def derivation(self, goals: Sequence[str]) -> list[int]:
        """The rules behind the goals, each after those that give its conditions."""
        needed, steps = set(goals), []
        for concept, index in reversed(self.reasons.items()):
            if concept in needed:
                needed.update(self._rules[index].conditions)
                steps.append(index)
        return list(dict.fromkeys(reversed(steps)))
