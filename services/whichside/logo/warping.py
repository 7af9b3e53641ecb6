"""How alike two drawings are, if another hand drew the second.

One is bent onto the other: as a whole, region by region and stroke by stroke. The distance is
what still differs, plus the effort of the bending. Unlike `likeness`, it minds which way is up.
"""

import math
from typing import NamedTuple

import numpy as np

from whichside.common.arrays import Floats
from whichside.common.jit import kernel
from whichside.logo.drawing import Drawing
from whichside.logo.geometry import length_of, points
from whichside.logo.marks import expand

SAMPLES = 56
SQUARING = 0.5
DIRECTION = 0.35
LOPSIDED = 1.0
CROWDING = 0.3
REACH = 0.35
AFFINE = 0.04
REGION = 0.02
REGION_WIDTH = 0.8
STROKE = 0.008
STROKE_WIDTH = 1.0
FIRST_BLUR = 0.5
LAST_BLUR = 0.06
NOISE = 1.2
EFFORT_WEIGHT = 0.004
FAR = 0.6
SLACK = 0.02
ROUNDS = 8


class Outline(NamedTuple):
    """A drawing, sampled evenly along its strokes, about its centre and in its own radii."""

    places: Floats
    traits: Floats
    """Of each sample: its direction, and how the ink lies around it, as at an end or a junction."""
    smoother: Floats
    """Turns a pull on each sample into a bend that a hand might make."""
    radius: float


def outline_of(drawing: Drawing) -> Outline | None:
    """None for a blank one."""
    strokes = [each for stroke in drawing for each in expand(stroke)]
    if not strokes:
        return None
    step = max(sum(map(length_of, strokes)) / (8 * SAMPLES), 0.05)
    paths = [points(stroke, step) @ (1, 1j) for stroke in strokes]
    steps = np.concatenate([np.diff(path) for path in paths])
    middles = np.concatenate([(path[1:] + path[:-1]) / 2 for path in paths])
    owners = np.repeat(np.arange(len(paths)), [len(path) - 1 for path in paths])
    # A dot, or a very short stroke, counts for as much as a short one.
    lengths = np.abs(steps) + 1e-6
    totals = np.bincount(owners, lengths)
    lengths *= np.maximum(1.5 * totals.sum() / SAMPLES / totals, 1)[owners]
    chosen = np.searchsorted(lengths.cumsum(), (np.arange(SAMPLES) + 0.5) * lengths.sum() / SAMPLES)
    centred = middles - np.average(middles, weights=lengths)
    spreads = np.sqrt([np.average(v**2, weights=lengths) for v in (centred.real, centred.imag)])
    radius = max(float(np.hypot(*spreads)), 0.5)
    across, up = radius * ((2 * spreads**2 / radius**2 + 0.1) / 1.1) ** (SQUARING / 2)
    ink, steps = (v.real / across + 1j * v.imag / up for v in (centred, steps))
    offsets = ink - ink[chosen, None]
    nearness = lengths * np.exp(-0.5 * np.abs(offsets / REACH) ** 2)
    lopsided = (nearness * offsets).sum(axis=1) / nearness.sum(axis=1)
    crowding = np.log(nearness.sum(axis=1) / radius)
    close = lengths * np.exp(-0.5 * np.abs(offsets / 0.08) ** 2)
    direction = close @ (steps**2 / (np.abs(steps) ** 2 + 1e-12)) / close.sum(axis=1)
    traits = np.column_stack(
        (
            *(DIRECTION * part for part in (direction.real, direction.imag)),
            *(LOPSIDED * part for part in (lopsided.real, lopsided.imag)),
            CROWDING * crowding,
        )
    )
    places = np.column_stack((ink.real, ink.imag))[chosen]
    return Outline(places, traits, _smoother(places, owners[chosen]), radius)


def _smoother(places: Floats, strokes: np.ndarray) -> Floats:
    """A Gaussian process, in which samples move together if they are near or on one stroke."""
    squares = ((places[:, None] - places) ** 2).sum(axis=2)
    together = AFFINE * (1 + places @ places.T)
    together += REGION * np.exp(-squares / (2 * REGION_WIDTH**2))
    on_one = strokes[:, None] == strokes
    together += STROKE * on_one * np.exp(-squares / (2 * STROKE_WIDTH**2))
    noise = NOISE * LAST_BLUR * np.eye(len(places))
    return np.ascontiguousarray(np.linalg.solve(together + noise, together).T)


def distance(first: Outline, second: Outline) -> float:
    """The same either way round. Two hands' copies are about a third as far as strangers."""
    unlike = _squared_distances(first.traits, second.traits)
    there = _bent(first.places, first.smoother, second.places, unlike)
    return (there + _bent(second.places, second.smoother, first.places, unlike.T.copy())) / 2


def rough_distance(first: Outline, second: Outline) -> float:
    """With no bending, for passing over most pairs."""
    costs = _squared_distances(first.places, second.places)
    costs += _squared_distances(first.traits, second.traits)
    return float(costs.min(axis=0).mean() + costs.min(axis=1).mean())


@kernel
def _squared_distances(first: Floats, second: Floats) -> Floats:
    found = np.zeros((len(first), len(second)))
    for i in range(len(first)):
        for j in range(len(second)):
            for column in range(first.shape[1]):
                found[i, j] += (first[i, column] - second[j, column]) ** 2
    return found


@kernel
def _bent(places: Floats, smoother: Floats, goals: Floats, unlike: Floats) -> float:
    """Pairs the samples softly, bends towards their partners, and does so again more sharply."""
    count, bends = len(places), np.zeros_like(places)
    wanted = np.zeros_like(places)
    for done in range(ROUNDS):
        blur = FIRST_BLUR * (LAST_BLUR / FIRST_BLUR) ** (done / (ROUNDS - 1))
        pairing = _paired(_squared_distances(places + bends, goals) + unlike, blur)
        wanted = bends.copy()
        for i in range(count):
            for j in range(count):
                for axis in range(2):
                    wanted[i, axis] += pairing[i, j] * (
                        goals[j, axis] - places[i, axis] - bends[i, axis]
                    )
        bends[:] = 0
        for i in range(count):
            for j in range(count):
                for axis in range(2):
                    bends[i, axis] += smoother[i, j] * wanted[j, axis]
    costs = _squared_distances(places + bends, goals) + unlike
    miss = 0.0
    for i in range(count):
        miss += min(costs[i].min(), FAR) + min(costs[:, i].min(), FAR)
    effort = (bends * (wanted - bends)).sum() / (NOISE * LAST_BLUR)
    return float(miss / (2 * count) + EFFORT_WEIGHT * effort)


@kernel
def _paired(costs: Floats, blur: float) -> Floats:
    """Sinkhorn's balancing: each sample has one partner in all, or `slack` for having none."""
    count = len(costs)
    pairing = np.zeros_like(costs)
    for i in range(count):
        for j in range(count):
            if costs[i, j] < 9 * blur:
                pairing[i, j] = math.exp(-costs[i, j] / blur)
    rows, columns = np.ones(count), np.ones(count)
    for _ in range(4):
        sums = np.full(count, SLACK)
        for i in range(count):
            for j in range(count):
                sums[j] += rows[i] * pairing[i, j]
        columns = 1 / sums
        for i in range(count):
            total = SLACK
            for j in range(count):
                total += pairing[i, j] * columns[j]
            rows[i] = 1 / total
    for i in range(count):
        for j in range(count):
            pairing[i, j] *= rows[i] * columns[j]
    return pairing
