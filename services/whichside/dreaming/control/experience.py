"""What the agent's world is made of."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from whichside.common.arrays import Bools, Floats, Ints
from whichside.common.errors import InvalidInputError
from whichside.dreaming import limits


class Steps(NamedTuple):
    """Transitions, one to a row. A discrete state is a row of one number."""

    states: Floats
    actions: Ints
    nexts: Floats
    signals: Floats
    """The score that the world showed. It is part of the percept, and the reward may read it."""
    ended: Bools
    """The world stopped for good, not merely at a time limit."""
    weights: Floats
    """How likely each is among the outcomes of its state and action."""

    @classmethod
    def of(
        cls,
        states: ArrayLike,
        actions: ArrayLike,
        nexts: ArrayLike,
        signals: ArrayLike = 0.0,
        ended: ArrayLike = False,
    ) -> "Steps":
        taken = np.asarray(actions)
        shown, over = np.full(len(taken), signals, np.float64), np.full(len(taken), ended, bool)
        return cls(rows(states), taken, rows(nexts), shown, over, np.ones(len(taken)))

    @classmethod
    def none(cls, dimensions: int) -> "Steps":
        nothing = np.empty((0, dimensions))
        return cls.of(nothing, np.empty(0, np.int64), nothing)

    @classmethod
    def joined(cls, batches: Sequence["Steps"]) -> "Steps":
        if len(batches) == 1:
            return batches[0]
        return cls(*map(np.concatenate, zip(*batches, strict=True)))

    def only(self, index: NDArray[Any] | slice) -> "Steps":
        return Steps._make(column[index] for column in self)


def rows(states: ArrayLike) -> Floats:
    array = np.asarray(states, dtype=np.float64)
    return array[:, None] if array.ndim == 1 else array


class Babbles(NamedTuple):
    """Actions to try in the imagination."""

    states: Floats
    actions: Ints

    @classmethod
    def everything_from(cls, states: Floats, actions: int) -> "Babbles":
        return cls(np.repeat(states, actions, axis=0), np.tile(np.arange(actions), len(states)))


class Verdicts(NamedTuple):
    rewards: Floats
    ends: Bools


Reward = Callable[[Steps], Verdicts]


@dataclass(frozen=True)
class Task:
    """Give `states` if they are numbered from 0, or else `low` and `high` (perhaps infinite)."""

    actions: int
    states: int = 0
    low: tuple[float, ...] = ()
    high: tuple[float, ...] = ()
    discount: float = 0.99
    remap: bool = False
    """Learn M: plan in the fewest coordinates that still tell the effects of actions apart."""

    def __post_init__(self) -> None:
        if self.actions < 1 or self.states < 0 or bool(self.states) == bool(self.low):
            raise InvalidInputError("task: needs actions, and either states or low and high")
        if len(self.low) != len(self.high) or not all(np.less(self.low, self.high)):
            raise InvalidInputError("task: each low needs a high above it")
        if any(limits.MAX_MAGNITUDE < abs(bound) < math.inf for bound in self.low + self.high):
            raise InvalidInputError(f"task: low and high must be within ±{limits.MAX_MAGNITUDE:g}")
        if not 0 <= self.discount < 1:
            raise InvalidInputError("task: discount must be at least 0 and less than 1")
        if self.remap and self.states:
            raise InvalidInputError("task: remap applies only to continuous states")
        limits.at_most("task: actions", self.actions, limits.MAX_ACTIONS)
        limits.at_most("task: states × actions", self.states * self.actions, limits.MAX_PAIRS)
        if self.remap:
            limits.at_most("task: numbers in a state", self.dimensions, limits.MAX_SENSORS)
        else:
            limits.at_most(
                "task: numbers in a state, without remap", self.dimensions, limits.MAX_AXES
            )

    @property
    def dimensions(self) -> int:
        return len(self.low) or 1

    def check_states(self, states: Floats, name: str) -> None:
        if states.ndim != 2 or states.shape[1] != self.dimensions:
            raise InvalidInputError(f"{name}: a state of this task has {self.dimensions} number(s)")
        if self.states:
            _check_indices(states[:, 0], self.states, name)
        _check_numbers(states, name)

    def check_steps(self, steps: Steps) -> None:
        if len(set(map(len, steps))) > 1:
            raise InvalidInputError("transitions: need as many states and nexts as actions")
        self.check_states(steps.states, "transitions[].state")
        self.check_states(steps.nexts, "transitions[].next")
        _check_indices(steps.actions, self.actions, "transitions[].action")
        _check_numbers(steps.signals, "transitions[].signal")


def _check_indices(values: NDArray[Any], count: int, name: str) -> None:
    good = (values >= 0) & (values < count) & (values == np.floor(values))
    _check(good, name, f"a whole number from 0 to {count - 1}")


def _check_numbers(values: Floats, name: str) -> None:
    _check(np.abs(values) <= limits.MAX_MAGNITUDE, name, f"within ±{limits.MAX_MAGNITUDE:g}")


def _check(good: Bools, name: str, wanted: str) -> None:
    if not good.all():
        place = name.replace("[]", f"[{np.argwhere(~good)[0, 0]}]")
        raise InvalidInputError(f"{place}: must be {wanted}")
