"""The strategy for continuous states: values at the nodes of a grid, blended in between."""

import numpy as np
from numpy.random import Generator

from whichside.common.arrays import Floats, Ints
from whichside.dreaming.control.experience import Babbles, Steps, Task, Verdicts
from whichside.dreaming.control.planning import Blend, Plan, Values

MOST_PAIRS = 60_000
MOST_TICKS = 81
CROWDING = 0.8
"""The share of the grid's lines that gather round the states seen."""
BABBLING = 0.1
ONLINE_RATE = 0.05
BEYOND_SEEN = 1.0
"""Without a bound, the grid reaches past the states seen by this share of their range."""


class GridStrategy:
    def __init__(self, task: Task) -> None:
        self._task, axes = task, task.dimensions
        ticks = int(min((MOST_PAIRS / task.actions) ** (1 / axes), MOST_TICKS))
        self._ticks = max(ticks - 1 + ticks % 2, 3)
        self._strides = self._ticks ** np.arange(axes)[::-1]
        self._values = np.zeros((self._ticks**axes, task.actions), np.float32)
        self._seen: list[Floats] = []
        self._lines = np.tile(np.arange(float(self._ticks)), (axes, 1))
        self._has_dreamed = False

    @property
    def memory(self) -> list[Values]:
        return [self._values]

    def act(self, states: Floats) -> Ints:
        return np.asarray(self._values_at(states).argmax(axis=1))

    def explore(self, states: Floats, rng: Generator) -> Ints:
        babbles = rng.random(len(states)) < (BABBLING if self._has_dreamed else 1)
        return np.where(
            babbles, rng.integers(self._task.actions, size=len(states)), self.act(states)
        )

    def wonder(self, rng: Generator) -> Babbles:
        """Lays the grid afresh over what has been seen, and asks about all of it."""
        seen = np.vstack(self._seen).T
        self._lines = np.array(list(map(self._lines_for, seen, self._task.low, self._task.high)))
        self._has_dreamed = True
        ticks = np.arange(len(self._values))[:, None] // self._strides % self._ticks
        nodes = self._lines[np.arange(len(self._lines)), ticks]
        return Babbles.everything_from(nodes, self._task.actions)

    def _lines_for(self, seen: Floats, low: float, high: float) -> Floats:
        """Where the grid crosses one axis: everywhere, but closer where the agent has been."""
        margin = BEYOND_SEEN * np.ptp(seen) + 1e-6 * (1 + np.abs(seen).max())
        low = low if np.isfinite(low) else min(seen.min(), high) - margin
        high = high if np.isfinite(high) else max(seen.max(), low) + margin
        even = np.linspace(0, 1, 200)
        places = low + (high - low) * even
        crowd = np.arctan((places - np.median(seen)) / (2 * seen.std() + 1e-3 * (high - low)))
        shares = (1 - CROWDING) * even + CROWDING * (crowd - crowd[0]) / (np.ptp(crowd) + 1e-300)
        return np.interp(np.linspace(0, 1, self._ticks), shares, places)

    def learn(self, experience: Steps, verdict: Verdicts, *, awake: bool) -> None:
        if awake:
            self._learn_online(experience, verdict)
            return
        nodes = np.rint(self._in_ticks(experience.states)).astype(np.int64) @ self._strides
        pairs = nodes * self._task.actions + experience.actions
        plan = Plan.of(self._values.size, pairs, self._blend(experience.nexts), experience, verdict)
        self._values[:] = 0
        plan.settle(self._values, plan.rewards, self._task.discount)

    def _learn_online(self, steps: Steps, verdict: Verdicts) -> None:
        self._seen += [steps.states, steps.nexts]
        if self._has_dreamed:
            future = self._task.discount * ~verdict.ends * self._values_at(steps.nexts).max(axis=1)
            nodes, shares = self._blend(steps.states)
            taken = nodes, steps.actions[:, None]
            surprise = verdict.rewards + future - (self._values[taken] * shares).sum(axis=1)
            self._values[taken] += ONLINE_RATE * shares * surprise[:, None]

    def _values_at(self, states: Floats) -> Floats:
        nodes, shares = self._blend(states)
        return np.asarray((self._values[nodes] * shares[..., None]).sum(axis=1))

    def _in_ticks(self, states: Floats) -> Floats:
        ticks = np.linspace(0, self._ticks - 1 - 1e-9, self._ticks)
        columns = zip(states.T, self._lines, strict=True)
        return np.column_stack([np.interp(column, lines, ticks) for column, lines in columns])

    def _blend(self, states: Floats) -> Blend:
        """The corners of the simplex around each state: d + 1 nodes where a cube would need 2^d."""
        within, corner = np.modf(self._in_ticks(states))
        first = corner.astype(np.int64) @ self._strides[:, None]
        onwards = np.cumsum(self._strides[np.argsort(-within)], axis=1)
        shares = np.diff(np.sort(-within), prepend=-1, append=0)
        return np.hstack([first, first + onwards]), shares
