"""Section 4's world, model and strategy. Every array has one row for each independent run."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from whichside.common.arrays import Floats, Ints
from whichside.common.jit import kernel
from whichside.dreaming.agent import Real

FIRST_POSITION = 2
HUMPS = 3


def landscapes(span: int, runs: int, rng: Generator) -> Floats:
    """The percept at each position from 2 to span - 1: a sum of three Poisson humps."""
    root, shape = round(math.sqrt(span)), (runs, HUMPS, 1)
    height = rng.integers(1, span // 2, shape, endpoint=True) + 2 * span
    shift = rng.integers(1, root, shape, endpoint=True) + root
    rate = rng.integers(1, 9 * root, shape, endpoint=True) + 3 * root
    counts = np.arange(FIRST_POSITION, span) + shift
    log_factorials = np.append(0.0, np.cumsum(np.log(np.arange(1, counts.max() + 1))))
    humps = height * np.exp(counts * np.log(rate) - rate - log_factorials[counts])
    return np.asarray(humps.sum(axis=1))


@dataclass(frozen=True)
class Walk:
    """Chained moves: where the agent stood, and what it perceived there."""

    places: Ints
    percepts: Floats

    @classmethod
    def over(cls, landscape: Floats, places: Ints) -> "Walk":
        return cls(places, np.take_along_axis(landscape, places, axis=1))


def percept_reached(walk: Walk) -> Floats:
    """The reward of each move."""
    return walk.percepts[:, 1:]


class Interpolator:
    """The model: straight lines between the real samples."""

    def __init__(self, runs: int, places: int) -> None:
        self._seen = np.full((runs, places), np.nan)

    def learn(self, real: Real[Walk]) -> None:
        """A sample is what a move led to."""
        walk = real.experience
        np.put_along_axis(self._seen, walk.places[:, 1:], walk.percepts[:, 1:], axis=1)

    def imagine(self, question: Ints, rng: Generator) -> Walk:
        places, believed = np.arange(self._seen.shape[1]), np.empty_like(self._seen)
        for run, known in enumerate(~np.isnan(self._seen)):
            believed[run] = np.interp(places, places[known], self._seen[run, known])
        return Walk.over(believed, question)


class Bigrams:
    """The strategy: the best rewarded move from each percept that a move has started from."""

    def __init__(self, runs: int, places: int, babbles: int) -> None:
        self._places, self._babbles = places, babbles
        self._sizes = np.zeros(runs, np.int64)
        self._rows = np.empty((runs, 0, 3))
        """Percept, reward and move, in order of percept."""

    def wonder(self, rng: Generator) -> Ints:
        return rng.integers(self._places, size=(len(self._sizes), self._babbles + 1))

    def learn(self, experience: Walk, verdict: Floats, *, awake: bool) -> None:
        starts = np.ascontiguousarray(experience.percepts[:, :-1])
        needed = self._sizes.max() + starts.shape[1]
        if needed > self._rows.shape[1]:
            self._rows = np.pad(self._rows, ((0, 0), (0, needed), (0, 0)))
        moves, rewards = np.diff(experience.places), np.ascontiguousarray(verdict)
        _merge(self._rows, self._sizes, starts, rewards, moves, np.argsort(starts))

    def act(self, percepts: Floats) -> tuple[Ints, Floats]:
        """The move for each percept, and the stored percept that was taken to stand for it."""
        rows = np.empty((*percepts.shape, 3))
        _nearest(self._rows, self._sizes, percepts, rows)
        return rows[..., 2].astype(np.int64), rows[..., 0]


@kernel
def _merge(
    rows: Floats, sizes: Ints, starts: Floats, rewards: Floats, moves: Ints, order: Ints
) -> None:
    merged = np.empty((rows.shape[1], 3))
    for run in range(len(rows)):
        old, new, size = 0, 0, 0
        while old < sizes[run] or new < order.shape[1]:
            at = order[run, min(new, order.shape[1] - 1)]
            if old < sizes[run] and (new == order.shape[1] or rows[run, old, 0] <= starts[run, at]):
                percept, reward, move = rows[run, old, 0], rows[run, old, 1], rows[run, old, 2]
                old += 1
            else:
                percept, reward, move = starts[run, at], rewards[run, at], float(moves[run, at])
                new += 1
            if size and merged[size - 1, 0] == percept:
                if reward <= merged[size - 1, 1]:
                    continue
                size -= 1
            merged[size, 0], merged[size, 1], merged[size, 2] = percept, reward, move
            size += 1
        sizes[run] = size
        for row in range(size):
            for column in range(3):
                rows[run, row, column] = merged[row, column]


@kernel
def _nearest(rows: Floats, sizes: Ints, percepts: Floats, found: Floats) -> None:
    for run in range(len(rows)):
        for index in range(percepts.shape[1]):
            percept, low, high = percepts[run, index], 0, sizes[run] - 1
            while high - low > 1:
                middle = (low + high) // 2
                low, high = (middle, high) if rows[run, middle, 0] < percept else (low, middle)
            row = low if percept - rows[run, low, 0] <= rows[run, high, 0] - percept else high
            for column in range(3):
                found[run, index, column] = rows[run, row, column]
