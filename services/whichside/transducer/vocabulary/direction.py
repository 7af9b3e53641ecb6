"""Which way things lie, point, widen and open."""

import numpy as np

from whichside.common.arrays import Bools, Floats
from whichside.transducer.geometry.shapes import Complex, from_horizontal
from whichside.transducer.perception.bays import Bay
from whichside.transducer.perception.figures import Figure
from whichside.transducer.perception.nodes import Node
from whichside.transducer.perception.paths import Corner, Path
from whichside.transducer.perception.thing import Thing
from whichside.transducer.perception.things import Things
from whichside.transducer.vocabulary.defining import measure, trait
from whichside.transducer.vocabulary.kinds import (
    BAY,
    CORNER,
    END,
    FIGURE,
    PART,
    SIDE,
    STROKE,
    WHOLE,
    owners,
)


def axis_of(things: Things[Thing]) -> Floats:
    if things.kind is END:
        return things.each(lambda end: end.arms[0] if isinstance(end, Node) else np.nan)
    if things.kind is BAY:
        return things.each(lambda bay: bay.pointing if isinstance(bay, Bay) else np.nan)
    if things.kind is STROKE:
        chords = things.each(lambda path: path.chord if isinstance(path, Path) else 0, complex)
        return np.where(np.abs(chords) > 3, np.angle(chords, deg=True), things.shapes.long_axis)
    return things.shapes.long_axis


@measure(
    FIGURE, STROKE, also=[PART, SIDE, WHOLE, BAY], cost=3, topic="direction", step=5, landmark=45,
    noun="slope", high="is vertical", low="is horizontal", more="is steeper than",
)  # fmt: skip
def steepness(things: Things[Thing]) -> Floats:
    """The angle of its long axis to the horizontal."""
    return from_horizontal(things.of(axis_of))


@trait(FIGURE, SIDE, STROKE, cost=3.3, topic="direction", adjective="horizontal")
def horizontal(things: Things[Thing]) -> Bools:
    """Its long axis is within 15° of the horizontal."""
    return np.asarray(things.of(steepness) < 15)


@trait(FIGURE, SIDE, STROKE, cost=3.3, topic="direction", adjective="vertical")
def vertical(things: Things[Thing]) -> Bools:
    """Its long axis is within 15° of the vertical."""
    return np.asarray(things.of(steepness) > 75)


@measure(
    FIGURE, also=[WHOLE, PART], cost=3, topic="direction", step=0.12, landmark=0,
    noun="proportions", high="is taller than it is wide", low="is wider than it is tall",
)  # fmt: skip
def tallness(things: Things[Thing]) -> Floats:
    """The logarithm of its height over its width."""
    return np.asarray(np.log(things.shapes.extent.imag / things.shapes.extent.real))


@measure(
    FIGURE, also=[WHOLE, STROKE], cost=5, step=0.1, landmark=0,
    noun="slant", high="rises to the right", low="falls to the right",
)  # fmt: skip
def slant(things: Things[Thing]) -> Floats:
    """The sine of twice the angle of its long axis."""
    return np.asarray(np.sin(np.radians(2 * things.of(axis_of))))


@measure(
    FIGURE, also=[WHOLE], cost=5, step=0.012, landmark=0,
    noun="taper", high="widens to the right", low="widens to the left",
)  # fmt: skip
def widening_right(things: Things[Thing]) -> Floats:
    """How far its hull's centre is to the right of its middle, in widths."""
    shapes = things.shapes
    return np.asarray((shapes.centre - shapes.box_centre).real / shapes.extent.real)


@measure(
    FIGURE, also=[WHOLE], cost=5, step=0.012, landmark=0,
    noun="taper", high="is wider at the top", low="is wider at the bottom",
)  # fmt: skip
def widening_up(things: Things[Thing]) -> Floats:
    """How far its hull's centre is above its middle, in heights."""
    shapes = things.shapes
    return np.asarray((shapes.centre - shapes.box_centre).imag / shapes.extent.imag)


@measure(
    FIGURE, cost=5.5, step=0.15, landmark=0,
    noun="opening", high="opens to the right", low="opens to the left",
)  # fmt: skip
def opening_right(things: Things[Thing]) -> Floats:
    """The cosine of the direction in which its deepest bay opens."""
    return things.shapes.opening.real


@measure(
    FIGURE, also=[STROKE], cost=5.5, step=0.15, landmark=0,
    noun="opening", high="opens upwards", low="opens downwards",
)  # fmt: skip
def opening_up(things: Things[Thing]) -> Floats:
    """The sine of the direction in which its deepest bay opens."""
    return things.shapes.opening.imag


@measure(
    CORNER, cost=5, step=0.15, landmark=0,
    noun="direction", high="points up", low="points down",
)  # fmt: skip
def pointing_up(corners: Things[Corner]) -> Floats:
    """The sine of the direction in which it points."""
    return np.asarray(np.sin(np.radians(corners.each(lambda corner: corner.pointing))))


@measure(
    PART, also=[BAY], cost=4.5, step=6, landmark=45,
    noun="direction", high="lies across its figure's axis", low="lies along its figure's axis",
)  # fmt: skip
def angle_to_figure(things: Things[Thing]) -> Floats:
    """The angle between its long axis and its figure's."""
    axes = things.batch.things(FIGURE).shapes.long_axis[things.of(owners)]
    return from_horizontal(things.of(axis_of) - axes)


def _grain(figures: Things[Figure]) -> Complex:
    """The mean direction of the strokes, with angles doubled, and with angles quadrupled.

    Doubling makes opposite directions agree, and quadrupling perpendicular ones too.
    """

    def means(figure: Figure) -> tuple[complex, complex]:
        steps = np.concatenate([np.diff(p.points, axis=0) for p in figure.paths] or [np.eye(2)])
        steps = steps[:, 0] + 1j * steps[:, 1]
        lengths = np.abs(steps) + 1e-9
        doubled = (steps / lengths) ** 2
        return doubled @ lengths / lengths.sum(), doubled**2 @ lengths / lengths.sum()

    return figures.each(means, complex).T


@measure(
    WHOLE, also=[FIGURE], cost=4, topic="direction", step=0.06, landmark=0,
    noun="direction of the lines", high="has mostly horizontal lines",
    low="has mostly vertical lines",
)  # fmt: skip
def levelness(figures: Things[Figure]) -> Floats:
    """From -1, if all its lines are vertical, to 1 if all are horizontal."""
    return np.asarray(figures.of(_grain)[0].real)


@measure(
    WHOLE, cost=4, topic="parallelism", step=0.04,
    noun="parallelism", high="has nearly parallel lines", low="has lines in different directions",
)  # fmt: skip
def parallelism(figures: Things[Figure]) -> Floats:
    """From 0, if its lines favour no direction, to 1 if all are parallel."""
    return np.asarray(np.abs(figures.of(_grain)[0]))


@measure(
    WHOLE, cost=4.5, step=0.03, knee=0.1,
    noun="obliqueness", high="has lines at oblique angles",
    low="has only parallel and perpendicular lines",
)  # fmt: skip
def skewness(figures: Things[Figure]) -> Floats:
    """From 0, if all its lines are parallel or perpendicular, to 1."""
    return np.asarray(1 - np.abs(figures.of(_grain)[1]))


@measure(
    WHOLE, also=[FIGURE], cost=5, step=0.08, landmark=0,
    noun="direction of the lines", high="has mostly upright and level lines",
    low="has mostly diagonal lines",
)  # fmt: skip
def uprightness(figures: Things[Figure]) -> Floats:
    """From -1, if all its lines are diagonal, to 1 if all are horizontal or vertical."""
    return np.asarray(figures.of(_grain)[1].real)
