"""Where a figure's weight lies."""

import numpy as np

from whichside.common.arrays import Floats
from whichside.transducer.perception import canvas
from whichside.transducer.perception.figures import Figure
from whichside.transducer.perception.things import Things
from whichside.transducer.vocabulary.defining import measure
from whichside.transducer.vocabulary.kinds import FIGURE, WHOLE


@measure(
    WHOLE, cost=5.5, step=0.6, knee=2,
    noun="centre of mass", high="has its centre of mass on white",
    low="has its centre of mass on the ink",
)  # fmt: skip
def hollowness(wholes: Things[Figure]) -> Floats:
    """How far the centre of its ink is from any ink."""
    scenes = (wholes.batch.scenes[panel] for panel in wholes.panel)
    centres = np.rint(wholes.each(lambda whole: whole.ink_centre_pixel)).astype(int)
    found = [scene.distance_from_ink[y, x] for scene, (x, y) in zip(scenes, centres, strict=True)]
    return np.asarray(np.array(found) / canvas.SCALE)


def _base(figures: Things[Figure]) -> Floats:
    """The left and right ends of what would touch the floor."""
    feet = (h[h[:, 1] < h[:, 1].min() + 1.5, 0] for h in figures.shapes.hulls.outlines)
    return np.array([(foot.min(), foot.max()) for foot in feet]).T


@measure(
    WHOLE, cost=6, step=1, knee=5, landmark=0,
    noun="stability", high="would topple", low="would stand",
)  # fmt: skip
def overhang(figures: Things[Figure]) -> Floats:
    """How far the centre of its ink lies outside its base. It is negative above the base."""
    x = canvas.to_units(figures.each(lambda figure: figure.ink_centre_pixel))[:, 0]
    left, right = figures.of(_base)
    return np.asarray(np.maximum(left - x, x - right))


@measure(
    FIGURE, cost=6, step=0.06,
    noun="base", high="stands on a flat side", low="stands on a point",
)  # fmt: skip
def base_width(figures: Things[Figure]) -> Floats:
    """The width of its base, as a share of its own."""
    left, right = figures.of(_base)
    return np.asarray((right - left) / figures.shapes.extent.real)


def _lean(figures: Things[Figure]) -> Floats:
    shapes = figures.shapes
    pixels = figures.each(lambda figure: figure.ink_centre_pixel)
    x, y = canvas.to_units(pixels).T - (shapes.centre.real, shapes.centre.imag)
    return np.array([x / shapes.extent.real, y / shapes.extent.imag])


@measure(
    FIGURE, also=[WHOLE], cost=5.5, step=0.015, landmark=0,
    noun="balance", high="has more ink on its right", low="has more ink on its left",
)  # fmt: skip
def ink_to_right(figures: Things[Figure]) -> Floats:
    """How far the centre of its ink is to the right of its hull's, in widths."""
    return np.asarray(figures.of(_lean)[0])


@measure(
    FIGURE, also=[WHOLE], cost=5.5, step=0.015, landmark=0,
    noun="balance", high="has more ink at its top", low="has more ink at its bottom",
)  # fmt: skip
def ink_to_top(figures: Things[Figure]) -> Floats:
    """How far the centre of its ink is above its hull's, in heights."""
    return np.asarray(figures.of(_lean)[1])
