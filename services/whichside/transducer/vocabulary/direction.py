"""Which way things lie, point and open, in degrees anticlockwise from east."""

from typing import Any

import numpy as np

from whichside.common.arrays import Floats
from whichside.transducer.geometry.shapes import Complex
from whichside.transducer.perception.figures import Figure
from whichside.transducer.perception.thing import Thing
from whichside.transducer.perception.things import Things
from whichside.transducer.vocabulary.defining import measure
from whichside.transducer.vocabulary.groups import OUTLINED
from whichside.transducer.vocabulary.kinds import (
    ARM,
    BAY,
    CORNER,
    END,
    FIGURE,
    NECK,
    PART,
    SIDE,
    STROKE,
    WHOLE,
)

SHORTEST_CHORD = 3


@measure(stated=[*OUTLINED, END, ARM, NECK], cost=3, topic="direction", step=5, noun="axis")
def axis(things: Things[Any]) -> Floats:
    """The direction of its long axis, either way along it. A line's joins its ends."""
    if things.kind in (END, BAY, ARM):
        return things.of(pointing)
    if things.kind is NECK:
        return things.shapes.axis + 90
    if things.kind is STROKE:
        chords = things.each(lambda path: path.chord, complex)
        is_open = np.abs(chords) > SHORTEST_CHORD
        return np.where(is_open, np.angle(chords, deg=True), things.shapes.long_axis)
    return things.shapes.long_axis


@measure(
    stated=[FIGURE, PART, CORNER, END, ARM, BAY, SIDE], cost=3, topic="direction", step=8,
    noun="direction",
)  # fmt: skip
def pointing(things: Things[Any]) -> Floats:
    """The way that it points: a figure to its arrowhead or narrow end, and a side outwards."""
    if things.kind is SIDE:
        outward = things.each(lambda side: -1j * side.chord * side.handedness, complex)
        return np.where(np.abs(outward) > 1, np.angle(outward, deg=True), np.nan)
    if things.kind is END:
        return things.each(lambda end: end.arms[0] + 180)
    if things.kind in (CORNER, ARM, BAY):
        return things.each(lambda thing: thing.pointing)
    return np.asarray(np.angle(things.shapes.pointing, deg=True))


@measure(stated=[FIGURE, PART, STROKE], cost=3, step=8, noun="direction of opening")
def opening(things: Things[Thing]) -> Floats:
    """The way out of its deepest bay."""
    return np.asarray(np.angle(things.shapes.opening, deg=True))


def _mean_directions(figures: Things[Figure]) -> Complex:
    """Of the strokes, with angles doubled so that opposite directions agree."""

    def mean(figure: Figure) -> complex:
        steps = np.concatenate([np.diff(p.points, axis=0) for p in figure.paths] or [np.eye(2)])
        steps = steps[:, 0] + 1j * steps[:, 1]
        lengths = np.abs(steps) + 1e-9
        return complex((steps / lengths) ** 2 @ lengths / lengths.sum())

    return figures.each(mean, complex)


@measure(stated=[WHOLE, FIGURE], cost=3, topic="direction", step=5, noun="direction of the lines")
def grain(figures: Things[Figure]) -> Floats:
    """The direction that its lines favour."""
    return np.asarray(np.angle(figures.of(_mean_directions), deg=True) / 2)


@measure(
    WHOLE, stated=[FIGURE], cost=4, topic="parallelism", step=0.04, noun="parallelism",
    high="has nearly parallel lines", low="has lines in different directions", high_over=0.7,
)  # fmt: skip
def parallelism(figures: Things[Figure]) -> Floats:
    """From 0, if its lines favour no direction, to 1 if all are parallel."""
    return np.asarray(np.abs(figures.of(_mean_directions)))
