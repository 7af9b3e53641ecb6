"""Which way things lie from one another."""

import numpy as np

from whichside.common.arrays import Floats, Indices
from whichside.transducer.geometry.shapes import Complex, from_horizontal
from whichside.transducer.perception.thing import Thing
from whichside.transducer.perception.things import Things
from whichside.transducer.vocabulary.defining import measure, relation
from whichside.transducer.vocabulary.direction import axis_of
from whichside.transducer.vocabulary.kinds import BAY, END, FIGURE, PART, SIDE, STROKE, WHOLE


@relation(
    FIGURE, END, BAY, also=[PART, SIDE, STROKE], cost=3.5, topic="parallelism", step=5, landmark=45,
    noun="angle", high="is at a wide angle to", low="is parallel to",
)  # fmt: skip
def angle_between(things: Things[Thing], firsts: Indices, seconds: Indices) -> Floats:
    """The angle between their long axes: 0 to 90."""
    return from_horizontal(things.of(axis_of)[firsts] - things.of(axis_of)[seconds])


def _bearing(things: Things[Thing], firsts: Indices, seconds: Indices) -> Complex:
    offsets = things.shapes.centre[seconds] - things.shapes.centre[firsts]
    return np.asarray(offsets / np.where(np.abs(offsets) > 2, np.abs(offsets), np.nan))


@relation(
    FIGURE, cost=4.5, step=2.5, knee=15,
    noun="aim", high="does not point at", low="points along its axis at",
)  # fmt: skip
def aim(things: Things[Thing], firsts: Indices, seconds: Indices) -> Floats:
    """The angle between the first one's long axis and the way to the second."""
    bearing = np.angle(_bearing(things, firsts, seconds), deg=True)
    return from_horizontal(bearing - things.of(axis_of)[firsts])


@relation(
    FIGURE, cost=5, step=2, knee=8,
    noun="obliqueness", high="is nearer with one end to", low="is equally far at both ends from",
)  # fmt: skip
def obliqueness(things: Things[Thing], firsts: Indices, seconds: Indices) -> Floats:
    """The angle between the first one's short axis and the way to the second."""
    return 90 - aim(things, firsts, seconds)


@relation(
    FIGURE, PART, cost=5.5, step=0.15, landmark=0,
    noun="direction", high="points the same way as", low="points the opposite way from",
)  # fmt: skip
def agreement(things: Things[Thing], firsts: Indices, seconds: Indices) -> Floats:
    """The cosine of the angle between the ways in which their narrow ends point."""
    return np.asarray(
        (things.shapes.pointing[firsts] * things.shapes.pointing[seconds].conj()).real
    )


@measure(
    FIGURE, PART, cost=5.5, step=0.12, landmark=0,
    noun="direction", high="points away from the rest", low="points towards the rest",
)  # fmt: skip
def outwardness(things: Things[Thing]) -> Floats:
    """The cosine of the angle between its narrow end and the way out from the drawing's centre."""
    wholes = things.batch.things(WHOLE)
    outward = things.shapes.centre - wholes.shapes.centre[wholes.starts[things.panel]]
    cosines = np.cos(np.angle(things.shapes.pointing * outward.conj()))
    return np.where(np.abs(outward) > 2, cosines, np.nan)


def _bearing_from_opening(things: Things[Thing], firsts: Indices, seconds: Indices) -> Complex:
    return np.asarray(_bearing(things, firsts, seconds) * things.shapes.opening[firsts].conj())


@relation(
    FIGURE, cost=5, step=0.15, landmark=0,
    noun="facing", high="has {} on its concave side", low="has {} on its convex side",
)  # fmt: skip
def facing(things: Things[Thing], firsts: Indices, seconds: Indices) -> Floats:
    """The cosine of the angle between the first one's opening and the way to the second."""
    return _bearing_from_opening(things, firsts, seconds).real


@relation(
    PART, also=[FIGURE], cost=6, step=0.12, landmark=0,
    noun="side", high="has {} to the left of its concavity, seen from inside",
    low="has {} to the right of its concavity, seen from inside",
)  # fmt: skip
def flanking(things: Things[Thing], firsts: Indices, seconds: Indices) -> Floats:
    """The sine of the angle from the first one's opening to the way to the second."""
    return _bearing_from_opening(things, firsts, seconds).imag


@measure(
    FIGURE, cost=6.5, step=0.3,
    noun="balance", high="divides the other figures unevenly",
    low="divides the other figures in half",
)  # fmt: skip
def imbalance(things: Things[Thing]) -> Floats:
    """How many more of the other figures lie on one side of its long axis than on the other."""
    firsts, seconds = things.pairs
    heading = np.exp(-1j * np.radians(things.shapes.axis[firsts]))
    sides = np.sign(np.nan_to_num((_bearing(things, firsts, seconds) * heading).imag))
    excess = np.abs(np.bincount(firsts, sides, len(things)))
    others = np.bincount(firsts, minlength=len(things)) - 1
    return np.where((things.shapes.elongation > 2) & (others > 1), excess, np.nan)
