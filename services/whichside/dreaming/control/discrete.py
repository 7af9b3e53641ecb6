"""The environment model and the strategy for numbered states."""

from collections import Counter

import numpy as np
from numpy.random import Generator

from whichside.common.arrays import Floats, Ints
from whichside.dreaming.agent import Real
from whichside.dreaming.control.experience import Babbles, Steps, Task, Verdicts
from whichside.dreaming.control.planning import Plan, Values

NEIGHBOURS = 2
"""On each side."""
BORROWED_OUTCOMES = 4
ONLINE_RATE = 0.1
SIDELINE_INTEREST = 0.2
"""In an action that is not the best known, against one that is."""
CURIOSITY_DISCOUNT = 0.9
RETRY_INTEREST = 1e-4
"""In a second try, against a first."""


class OutcomeModel:
    """The outcomes of each action in each state, as often as they were seen.

    Where an action is untried, it is imagined to do what it did in the nearest tried states:
    to shift the state's number by as much, and to show the same signal.
    """

    def __init__(self, task: Task, neighbours: int = NEIGHBOURS) -> None:
        self._states, self._neighbours = task.states, neighbours
        self._seen: Counter[tuple[float, ...]] = Counter()

    def learn(self, real: Real[Steps]) -> None:
        states, actions, nexts, signals, ended, _ = real.experience
        table = np.column_stack(
            [actions * self._states + states[:, 0], nexts - states, signals, ended]
        )
        self._seen.update(map(tuple, table.tolist()))

    def imagine(self, question: Babbles, rng: Generator) -> Steps:
        """Every outcome of every babble, weighted by its chance, so `rng` is not needed."""
        table = np.column_stack([list(self._seen), list(self._seen.values())])
        pair, shift, signal, ended, count = table[np.lexsort((-table[:, 4], table[:, 0]))].T
        tried, firsts, outcomes = np.unique(pair, return_index=True, return_counts=True)
        chance = count / np.repeat(np.add.reduceat(count, firsts), outcomes)

        babble, source, distance = self._sources(question, tried)
        taken = np.where(
            distance, np.minimum(outcomes[source], BORROWED_OUTCOMES), outcomes[source]
        )
        row = np.repeat(firsts[source] - np.cumsum(taken) + taken, taken) + np.arange(taken.sum())
        babble, distance = np.repeat(babble, taken), np.repeat(distance, taken)
        states = question.states[babble]
        return Steps(
            states,
            question.actions[babble],
            (states + shift[row, None]).clip(0, self._states - 1),
            signal[row],
            ended[row] != 0,
            chance[row] / np.maximum(distance, 1) ** 2,
        )

    def _sources(self, question: Babbles, tried: Floats) -> tuple[Ints, Ints, Floats]:
        """Rows of a babble, a tried pair that stands for it, and how many states apart they are."""
        asked = question.actions * self._states + question.states[:, 0]
        offsets = np.arange(-self._neighbours, max(self._neighbours, 1))
        near = np.searchsorted(tried, asked)[:, None] + offsets
        found = np.append(tried, -1)[near.clip(-1, len(tried))]
        distance = np.abs(found - asked[:, None])
        may_guess = distance.all(axis=1, keepdims=True) & (self._neighbours > 0)
        same_action = found // self._states == question.actions[:, None]
        usable = (distance == 0) | (may_guess & same_action)
        return np.nonzero(usable)[0], near[usable], distance[usable]


class TableStrategy:
    """A value for each action in each state, and a second one for how much there is to find out.

    Its babbling is directed: it heads for what it has tried least, above all among its own choices.
    """

    def __init__(self, task: Task) -> None:
        shape = task.states, task.actions
        self._discount = task.discount
        self._tries = np.zeros(shape)
        self._visited = np.zeros(task.states, bool)
        self._values = np.zeros(shape, np.float32)
        self._curiosity = np.ones(shape, np.float32)

    @property
    def memory(self) -> list[Values]:
        return [self._values, self._curiosity]

    def act(self, states: Floats) -> Ints:
        return np.asarray(self._values[_numbers(states)].argmax(axis=1))

    def explore(self, states: Floats, rng: Generator) -> Ints:
        curiosity = self._curiosity[_numbers(states)]
        return np.asarray((curiosity * rng.uniform(1, 1.001, curiosity.shape)).argmax(axis=1))

    def wonder(self, rng: Generator) -> Babbles:
        everywhere = np.arange(len(self._values), dtype=np.float64)[:, None]
        return Babbles.everything_from(everywhere, self._values.shape[1])

    def learn(self, experience: Steps, verdict: Verdicts, *, awake: bool) -> None:
        states, nexts = _numbers(experience.states), _numbers(experience.nexts)
        if awake:
            taken, going = (states, experience.actions), ~verdict.ends
            np.add.at(self._tries, taken, 1)
            self._visited[states] = self._visited[nexts[going]] = True
            target = verdict.rewards + self._discount * going * self._values[nexts].max(axis=1)
            self._values[taken] += ONLINE_RATE * (target - self._values[taken])
            ahead = CURIOSITY_DISCOUNT * self._curiosity[nexts].max(axis=1)
            ahead[verdict.ends] = self._afresh() if verdict.ends.any() else 0
            self._curiosity[taken] = (
                self._interest(states)[np.arange(len(states)), taken[1]] + ahead
            )
            return
        pairs = states * self._values.shape[1] + experience.actions
        after = nexts[:, None], np.ones((len(nexts), 1))
        plan = Plan.of(self._values.size, pairs, after, experience, verdict)
        plan.settle(self._values, plan.rewards, self._discount)
        interest = self._interest(np.arange(len(self._values))).ravel()
        interest += plan.endings * self._afresh()
        plan.settle(self._curiosity, interest, CURIOSITY_DISCOUNT)

    def _afresh(self) -> float:
        """An ending is no loss to the curious: the next episode starts somewhere typical."""
        return CURIOSITY_DISCOUNT * float(self._curiosity[self._visited].max(axis=1).mean())

    def _interest(self, states: Ints) -> Floats:
        values = self._values[states]
        chosen = values == values.max(axis=1, keepdims=True)
        tries = self._tries[states]
        novelty = np.where(tries, RETRY_INTEREST / np.maximum(tries, 1), 1)
        return np.where(chosen, 1, SIDELINE_INTEREST) * novelty


def _numbers(states: Floats) -> Ints:
    return states[:, 0].astype(np.int64)
