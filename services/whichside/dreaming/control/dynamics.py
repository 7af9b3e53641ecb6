"""The model of continuous states: a polynomial for each number's change, of a fitted degree."""

import math
from collections.abc import Sequence
from itertools import combinations_with_replacement

import numpy as np
from numpy.random import Generator

from whichside.common.arrays import Floats, Ints
from whichside.dreaming.agent import Real
from whichside.dreaming.control.experience import Babbles, Steps, Task

MOST_MONOMIALS = 220
HIGHEST_DEGREE = 5
MOST_ROWS = 3000
RIDGES = 10.0 ** np.arange(-8, 1, 2)
GOOD_ENOUGH = 0.005
"""A miss this small, against the spread of the changes, is not worth a wilder polynomial."""
TRUSTED_BEYOND = 0.5
"""How far past the states seen, as a share of their range, curved terms are believed."""
BATCH = 4096


class PolynomialModel:
    def __init__(self, task: Task) -> None:
        self._task = task
        self._days: list[Steps] = []

    def learn(self, real: Real[Steps]) -> None:
        self._days.append(real.experience)

    def imagine(self, question: Babbles, rng: Generator) -> Steps:
        steps = Steps.joined(self._days)
        if len(steps.actions) > MOST_ROWS:
            steps = steps.only(rng.choice(len(steps.actions), MOST_ROWS, replace=False))
        terms = _Terms(steps.states, self._task.actions)
        inputs, changes = terms.at(steps.states, steps.actions), steps.nexts - steps.states
        weights = _fit(inputs, changes, terms.ends)
        states, actions = question
        nexts = states.copy()
        for start in range(0, len(states), BATCH):
            batch = slice(start, start + BATCH)
            nexts[batch] += terms.at(states[batch], actions[batch]) @ weights
        return Steps.of(states, actions, nexts.clip(self._task.low, self._task.high))


class _Terms:
    """The inputs of the regression, simplest first. Each of `ends` closes one degree."""

    def __init__(self, states: Floats, actions: int) -> None:
        low, high = states.min(axis=0), states.max(axis=0)
        self._centre, self._scale = (low + high) / 2, (high - low) / 2 + 1e-12
        self._actions, axes = actions, states.shape[1]
        self._monomials: list[tuple[int, ...]] = []
        self.ends = [actions + axes, actions + axes + actions * axes]
        for degree in range(2, HIGHEST_DEGREE + 1):
            if math.comb(axes + degree, degree) <= MOST_MONOMIALS:
                self._monomials += combinations_with_replacement(range(axes), degree)
                self.ends.append(self.ends[1] + len(self._monomials))

    def at(self, states: Floats, actions: Ints) -> Floats:
        scaled = ((states - self._centre) / self._scale).T
        trusted = scaled.clip(-1 - 2 * TRUSTED_BEYOND, 1 + 2 * TRUSTED_BEYOND)
        taken = actions == np.arange(self._actions)[:, None]
        products: dict[tuple[int, ...], Floats] = {(at,): row for at, row in enumerate(trusted)}
        for monomial in self._monomials:
            products[monomial] = products[monomial[:-1]] * trusted[monomial[-1]]
        by_action = (taken[:, None] * trusted).reshape(-1, len(states))
        return np.vstack([taken, scaled, by_action, *map(products.__getitem__, self._monomials)]).T


def _fit(inputs: Floats, changes: Floats, ends: Sequence[int]) -> Floats:
    """Refits without the steps that a smooth law cannot explain, such as hitting a wall."""
    weights, misses = _best_fit(inputs, changes, ends)
    for _ in range(2):
        usual = (misses <= 8 * np.quantile(misses, 0.75, axis=0) + 1e-12).all(axis=1)
        if usual.all() or usual.mean() < 0.5:
            break
        inputs, changes = inputs[usual], changes[usual]
        weights, misses = _best_fit(inputs, changes, ends)
    return weights


def _best_fit(inputs: Floats, changes: Floats, ends: Sequence[int]) -> tuple[Floats, Floats]:
    """For each column, the degree and ridge that best predict each step from all the others."""
    weights = np.zeros((inputs.shape[1], changes.shape[1]))
    misses = np.full_like(changes, np.inf)
    for end in (end for end in ends if end == ends[0] or 2 * end <= len(inputs)):
        wanting = misses.mean(axis=0) > GOOD_ENOUGH * changes.std(axis=0)
        if not wanting.any():
            break
        spread, axes = np.linalg.eigh(inputs[:, :end].T @ inputs[:, :end])
        turned = inputs[:, :end] @ axes
        squared, pull = turned**2, turned.T @ changes
        for ridge in RIDGES:
            inverse = 1 / (spread.clip(0) + ridge)
            solution = inverse[:, None] * pull
            unexplained = (1 - squared @ inverse).clip(1e-9)[:, None]
            left_out = np.abs(changes - turned @ solution) / unexplained
            better = wanting & (left_out.mean(axis=0) < 0.9 * misses.mean(axis=0))
            weights[:end, better] = axes @ solution[:, better]
            misses[:, better] = left_out[:, better]
    return weights, misses
