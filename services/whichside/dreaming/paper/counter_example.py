"""The introduction's warning: a learner gains nothing from data that it labels itself."""

from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from whichside.common.arrays import Floats

DIMENSIONS = 5
REAL_POINTS = 10
ADDED_POINTS = 40
EPOCHS = 30


class Accuracies(NamedTuple):
    """In percent, one for each run."""

    real_only: Floats
    self_labelled: Floats
    truly_labelled: Floats


def run_counter_example(runs: int, rng: Generator) -> Accuracies:
    """Trains a perceptron on a few points, then afresh on more, labelled by it or the truth."""
    truth = rng.standard_normal((runs, 1, DIMENSIONS))
    real = _labelled(rng.standard_normal((runs, REAL_POINTS, DIMENSIONS)), truth)
    added = rng.standard_normal((runs, ADDED_POINTS, DIMENSIONS))
    first = _perceptron(real)
    retrained = (_perceptron(np.hstack([real, _labelled(added, by)])) for by in (first, truth))
    return Accuracies(*(_accuracy(weights, truth) for weights in (first, *retrained)))


def _labelled(points: Floats, weights: Floats) -> Floats:
    """Each point times its label, which is all that a perceptron needs."""
    return np.asarray(points * np.sign(np.vecdot(points, weights))[..., None])


def _perceptron(examples: Floats) -> Floats:
    weights = np.zeros((len(examples), DIMENSIONS))
    for _ in range(EPOCHS):
        for example in examples.swapaxes(0, 1):
            weights += example * (np.vecdot(weights, example) <= 0)[:, None]
    return weights[:, None]


def _accuracy(weights: Floats, truth: Floats) -> Floats:
    """Exact: on Gaussian points, two planes disagree in proportion to the angle between them."""
    lengths = np.sqrt(np.vecdot(weights, weights) * np.vecdot(truth, truth))
    angles = np.arccos(np.clip(np.vecdot(weights, truth) / lengths, -1, 1))
    return np.asarray(100 * (1 - angles[:, 0] / np.pi))
