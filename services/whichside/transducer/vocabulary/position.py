"""Where things are."""

import numpy as np

from whichside.common.arrays import Floats
from whichside.transducer.perception import canvas
from whichside.transducer.perception.figures import Figure
from whichside.transducer.perception.thing import Thing
from whichside.transducer.perception.things import Things
from whichside.transducer.vocabulary.defining import measure
from whichside.transducer.vocabulary.groups import HULL, OUTLINED
from whichside.transducer.vocabulary.kinds import (
    ANGLE,
    BASE,
    CELL,
    CORNER,
    END,
    FIGURE,
    JUNCTION,
    NECK,
    PART,
    PEAK,
    STROKE,
    WHOLE,
)

PLACED = (*OUTLINED, CORNER, END, JUNCTION, ANGLE, CELL, BASE, PEAK, NECK)


@measure(
    FIGURE, also=[WHOLE, PART, STROKE, HULL], stated=PLACED, cost=2.5, topic="side", step=3,
    landmark=0, noun="horizontal position", high="is on the right", low="is on the left",
    more="is to the right of",
)  # fmt: skip
def across(things: Things[Thing]) -> Floats:
    """How far its centre is to the right of the panel's."""
    return things.shapes.centre.real


@measure(
    FIGURE, also=[WHOLE, PART, STROKE, HULL], stated=PLACED, cost=2.3, topic="height", step=3,
    landmark=0, noun="vertical position", high="is high in the panel", low="is low in the panel",
    more="is above",
)  # fmt: skip
def altitude(things: Things[Thing]) -> Floats:
    """How far its centre is above the panel's."""
    return things.shapes.centre.imag


@measure(
    STROKE, also=[FIGURE], stated=PLACED, cost=4.5, topic="height", step=2,
    noun="height of the top", high="reaches high", low="does not reach high",
    more="ends higher than",
)  # fmt: skip
def top(things: Things[Thing]) -> Floats:
    """The height of its highest point."""
    return things.shapes.boxes[:, 3]


@measure(
    STROKE, also=[FIGURE], stated=PLACED, cost=4.5, topic="height", step=2,
    noun="height of the foot", high="does not reach low", low="reaches low",
    more="starts higher than",
)  # fmt: skip
def bottom(things: Things[Thing]) -> Floats:
    """The height of its lowest point."""
    return things.shapes.boxes[:, 1]


@measure(stated=PLACED, cost=4.5, topic="side", step=2, noun="left edge")
def left_edge(things: Things[Thing]) -> Floats:
    """How far across its leftmost point is."""
    return things.shapes.boxes[:, 0]


@measure(stated=PLACED, cost=4.5, topic="side", step=2, noun="right edge")
def right_edge(things: Things[Thing]) -> Floats:
    """How far across its rightmost point is."""
    return things.shapes.boxes[:, 2]


def _ink_centres(figures: Things[Figure]) -> Floats:
    return canvas.to_units(figures.each(lambda figure: figure.ink_centre_pixel))


@measure(
    also=[WHOLE], stated=[FIGURE], cost=4, topic="side", step=1.5, landmark=0,
    noun="horizontal position of the ink", high="has most of its ink on the right of the panel",
    low="has most of its ink on the left of the panel",
)  # fmt: skip
def ink_across(figures: Things[Figure]) -> Floats:
    """How far across the centre of its ink is."""
    return figures.of(_ink_centres)[:, 0]


@measure(
    also=[WHOLE], stated=[FIGURE], cost=4, topic="height", step=1.5, landmark=0,
    noun="vertical position of the ink", high="has most of its ink high in the panel",
    low="has most of its ink low in the panel",
)  # fmt: skip
def ink_altitude(figures: Things[Figure]) -> Floats:
    """How high the centre of its ink is."""
    return figures.of(_ink_centres)[:, 1]


@measure(
    WHOLE, cost=5.5, step=0.6, knee=2, noun="distance from its centre of mass to the ink",
    high="has its centre of mass off the ink", low="has its centre of mass on the ink",
    low_under=1.5,
)  # fmt: skip
def hollowness(wholes: Things[Figure]) -> Floats:
    """How far the centre of its ink is from any ink."""
    scenes = (wholes.batch.scenes[panel] for panel in wholes.panel)
    centres = np.rint(wholes.each(lambda whole: whole.ink_centre_pixel)).astype(int)
    found = [scene.distance_from_ink[y, x] for scene, (x, y) in zip(scenes, centres, strict=True)]
    return np.asarray(np.array(found) / canvas.SCALE)
