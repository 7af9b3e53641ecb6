"""Where things are, in the panel and in their figure."""

import numpy as np

from whichside.common.arrays import Bools, Floats
from whichside.transducer.perception.thing import Thing
from whichside.transducer.perception.things import Things
from whichside.transducer.vocabulary.defining import measure, trait
from whichside.transducer.vocabulary.kinds import (
    BAY,
    CORNER,
    END,
    FIGURE,
    JUNCTION,
    PART,
    STROKE,
    WHOLE,
    owners,
)


@measure(
    FIGURE, also=[WHOLE, PART, STROKE], cost=2.5, topic="side", step=3, landmark=0,
    noun="horizontal position", high="is on the right", low="is on the left",
    more="is to the right of",
)  # fmt: skip
def across(things: Things[Thing]) -> Floats:
    """How far its centre is to the right of the panel's."""
    return things.shapes.centre.real


@measure(
    FIGURE, also=[WHOLE, PART, STROKE], cost=2.3, topic="height", step=3, landmark=0,
    noun="height", high="is high in the panel", low="is low in the panel", more="is above",
)  # fmt: skip
def altitude(things: Things[Thing]) -> Floats:
    """How far its centre is above the panel's."""
    return things.shapes.centre.imag


@measure(
    STROKE, also=[FIGURE], cost=4.5, topic="height", step=2,
    noun="height of the top", high="reaches high", low="does not reach high",
    more="ends higher than",
)  # fmt: skip
def top(things: Things[Thing]) -> Floats:
    """The height of its highest point."""
    return things.shapes.boxes[:, 3]


@measure(
    STROKE, also=[FIGURE], cost=4.5, topic="height", step=2,
    noun="height of the foot", high="does not reach low", low="reaches low",
    more="starts higher than",
)  # fmt: skip
def bottom(things: Things[Thing]) -> Floats:
    """The height of its lowest point."""
    return things.shapes.boxes[:, 1]


@measure(
    FIGURE, also=[WHOLE], cost=4.5, step=1.5, knee=6,
    noun="distance from the centre", high="is off the centre", low="is at the centre",
    more="is farther from the centre than",
)  # fmt: skip
def off_centre(things: Things[Thing]) -> Floats:
    """How far its centre is from the panel's."""
    return np.abs(things.shapes.centre)


@measure(
    WHOLE, also=[FIGURE], cost=5, step=1, knee=4,
    noun="distance from the edge", high="keeps away from the edge",
    low="reaches the edge of the panel",
)  # fmt: skip
def margin(things: Things[Thing]) -> Floats:
    """How far it keeps from the edge of a square panel."""
    return np.asarray(np.maximum(50 - np.abs(things.shapes.boxes).max(axis=1), 0))


def _place_in_figure(things: Things[Thing]) -> Floats:
    figures, rows = things.batch.things(FIGURE).shapes, things.of(owners)
    offsets = 2 * (things.shapes.box_centre - figures.box_centre[rows]) / figures.size[rows]
    return np.array([offsets.real, offsets.imag])


@measure(
    PART, END, BAY, also=[JUNCTION, CORNER], cost=3.5, step=0.08, landmark=0,
    noun="side", high="is on the right of its figure", low="is on the left of its figure",
)  # fmt: skip
def across_figure(things: Things[Thing]) -> Floats:
    """How far to the right of its figure's middle it is, in half sizes of the figure."""
    return np.asarray(things.of(_place_in_figure)[0])


@measure(
    PART, END, BAY, also=[JUNCTION, CORNER], cost=3.5, step=0.08, landmark=0,
    noun="level", high="is high in its figure", low="is low in its figure",
)  # fmt: skip
def up_figure(things: Things[Thing]) -> Floats:
    """How far above its figure's middle it is, in half sizes of the figure."""
    return np.asarray(things.of(_place_in_figure)[1])


@trait(FIGURE, cost=5, topic="height", adjective="topmost")
def topmost(things: Things[Thing]) -> Bools:
    """The highest of several."""
    return things.is_greatest(things.of(altitude), by=2)


@trait(FIGURE, cost=5, topic="height", adjective="lowest")
def lowest(things: Things[Thing]) -> Bools:
    """The lowest of several."""
    return things.is_greatest(-things.of(altitude), by=2)


@trait(FIGURE, cost=5, topic="side", adjective="leftmost")
def leftmost(things: Things[Thing]) -> Bools:
    """The farthest left of several."""
    return things.is_greatest(-things.of(across), by=2)


@trait(FIGURE, cost=5, topic="side", adjective="rightmost")
def rightmost(things: Things[Thing]) -> Bools:
    """The farthest right of several."""
    return things.is_greatest(things.of(across), by=2)
