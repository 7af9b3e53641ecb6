"""Best-first search over the states of a task, forwards or backwards, one step at a time."""

import heapq
import itertools
import math
from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import Protocol

from whichside.complog.solving.task import State, Task

# Sums of the same costs in another order should tie, so that the search goes deep, not wide.
_DIGITS = 10


class Direction(Protocol):
    origin: State

    def moves(self, state: State) -> Iterator[tuple[int, State]]: ...

    def is_final(self, state: State) -> bool: ...

    def in_firing_order(self, latest_first: list[int]) -> list[int]: ...


class Forwards:
    """A state is what is true. Best where little can happen at a time."""

    def __init__(self, task: Task) -> None:
        self.origin = task.start
        self._task = task
        self._users: dict[str, list[int]] = defaultdict(list)
        for index, operator in enumerate(task.operators):
            self._users[max(operator.needs, default="")].append(index)

    def moves(self, state: State) -> Iterator[tuple[int, State]]:
        for index in sorted(user for atom in ("", *state) for user in self._users.get(atom, ())):
            _, needs, adds, deletes, _ = self._task.operators[index]
            if needs <= state and not adds <= state:
                yield index, state - deletes | adds

    def is_final(self, state: State) -> bool:
        return self._task.goal <= state

    def in_firing_order(self, latest_first: list[int]) -> list[int]:
        return latest_first[::-1]


class Backwards:
    """A state is what is still needed. Best where much can happen, but little of it helps."""

    def __init__(self, task: Task) -> None:
        self.origin = task.goal
        self._task = task
        self._givers: dict[str, list[int]] = defaultdict(list)
        for index, operator in enumerate(task.operators):
            for atom in operator.adds - operator.needs:
                self._givers[atom].append(index)

    def moves(self, state: State) -> Iterator[tuple[int, State]]:
        for index in sorted({giver for atom in state for giver in self._givers.get(atom, ())}):
            _, needs, adds, deletes, _ = self._task.operators[index]
            if deletes.isdisjoint(state):
                yield index, state - adds | needs

    def is_final(self, state: State) -> bool:
        return state <= self._task.start

    def in_firing_order(self, latest_first: list[int]) -> list[int]:
        return latest_first


class Search:
    """A*. If `estimate` never overestimates, `lower` is a true bound and `plan` is the cheapest."""

    def __init__(
        self, task: Task, direction: Direction, estimate: Callable[[State], float]
    ) -> None:
        self.plan: list[int] | None = None
        self.work = 0
        self._task, self._direction, self._estimate = task, direction, estimate
        self._order = itertools.count(0, -1)
        self._best: dict[State, tuple[float, int, State]] = {direction.origin: (0.0, -1, State())}
        self._frontier = [(0.0, -0.0, 1, direction.origin)]

    @property
    def lower(self) -> float:
        return self._frontier[0][0] if self._frontier else math.inf

    def advance(self, limit: float) -> Iterator[int]:
        """Expands one state, skipping all that cost `limit` or more. Yields the memory it takes."""
        state = self._frontier[0][3]
        if self._direction.is_final(state):
            self.plan = self._path(state)
            return
        negated_cost = heapq.heappop(self._frontier)[1]
        self.work += 1 + len(state)
        if -negated_cost > self._best[state][0]:
            return
        for index, following in self._direction.moves(state):
            self.work += 4 + len(following)
            cost = round(self._task.operators[index].cost - negated_cost, _DIGITS)
            if following in self._best and self._best[following][0] <= cost:
                continue
            total = round(cost + self._estimate(following), _DIGITS)
            if total < limit:
                self._best[following] = cost, index, state
                heapq.heappush(self._frontier, (total, -cost, next(self._order), following))
                yield 4 + len(following) // 3

    def _path(self, state: State) -> list[int]:
        steps = []
        while state != self._direction.origin:
            _, index, state = self._best[state]
            steps.append(index)
        return self._direction.in_firing_order(steps)
