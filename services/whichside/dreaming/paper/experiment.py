"""Section 4: two agents make the same real moves, and one of them also dreams.

Where the paper is silent, we take the span as 100, its union sign as the discrete uniform, and
x(i) = i. Babbles are chained moves to uniform targets. Dreams interpolate linearly, and accumulate.
A test takes the best action of the nearest stored percept, clipped to the window. Action error is
the RMS distance to the true peak.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from whichside.common.arrays import Floats, Ints
from whichside.dreaming.agent import Agent, Real
from whichside.dreaming.paper.landscape import (
    FIRST_POSITION,
    Bigrams,
    Interpolator,
    Walk,
    landscapes,
    percept_reached,
)

REAL_BABBLES = 4
DREAMED_BABBLES_PER_SPAN = 2
TESTS_PER_SPAN = 3
PERCEPT_BINS = 16


class Scores(NamedTuple):
    """One value for each run."""

    reward: Floats
    action_error: Floats
    quantization_error: Floats


@dataclass(frozen=True)
class Cycle:
    awake: Scores
    dreaming: Scores
    best_sample: Floats
    """The reward of an agent that knows where it is, and returns to its best real sample."""
    real_moves: Ints
    dreamed_moves: Ints
    """This cycle's moves in the first run, counted by the percept before and the percept after."""


def run_experiment(span: int, cycles: int, runs: int, rng: Generator) -> Iterator[Cycle]:
    world, places = landscapes(span, runs, rng), span - FIRST_POSITION
    sleepless, dreamer = (Bigrams(runs, places, DREAMED_BABBLES_PER_SPAN * span) for _ in range(2))
    awake = Agent(Interpolator(runs, places), sleepless, percept_reached)
    dreaming = Agent(Interpolator(runs, places), dreamer, percept_reached)
    here, best_sample = rng.integers(places, size=(runs, 1)), np.zeros(runs)
    for _ in range(cycles):
        day = Walk.over(world, np.hstack([here, rng.integers(places, size=(runs, REAL_BABBLES))]))
        here, best_sample = day.places[:, -1:], np.maximum(best_sample, day.percepts.max(axis=1))
        awake.wake(Real(day))
        dreaming.wake(Real(day))
        night = dreaming.dream(rng)
        tests = rng.integers(places, size=(runs, TESTS_PER_SPAN * span))
        tested = np.bincount((tests + places * np.arange(runs)[:, None]).ravel(), None, world.size)
        shares = tested.reshape(world.shape) / tests.shape[1]
        yield Cycle(
            _test(sleepless, world, shares),
            _test(dreamer, world, shares),
            best_sample,
            _moves(day, world),
            _moves(night, world),
        )


def _test(strategy: Bigrams, world: Floats, shares: Floats) -> Scores:
    """`shares` says how many of the tests start at each place, so each place is tried once."""
    moves, stand_ins = strategy.act(world)
    reached = np.clip(np.arange(world.shape[1]) + moves, 0, world.shape[1] - 1)
    return Scores(
        np.vecdot(shares, np.take_along_axis(world, reached, axis=1)),
        np.sqrt(np.vecdot(shares, (reached - world.argmax(axis=1, keepdims=True)) ** 2)),
        np.sqrt(np.vecdot(shares, (world - stand_ins) ** 2)),
    )


def _moves(walk: Walk, world: Floats) -> Ints:
    bins = (walk.percepts[0] / world[0].max() * (PERCEPT_BINS - 1e-9)).astype(np.int64)
    pairs = np.bincount(bins[:-1] * PERCEPT_BINS + bins[1:], minlength=PERCEPT_BINS**2)
    return pairs.reshape(PERCEPT_BINS, PERCEPT_BINS)
