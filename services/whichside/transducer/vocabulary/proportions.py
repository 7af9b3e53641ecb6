"""How a shape is proportioned: long, thin, concave, angular or pinched."""

import numpy as np

from whichside.common.arrays import Floats
from whichside.transducer.geometry.shapes import INK
from whichside.transducer.perception.figures import Figure
from whichside.transducer.perception.thing import Thing
from whichside.transducer.perception.things import Things
from whichside.transducer.vocabulary.defining import measure, tally
from whichside.transducer.vocabulary.kinds import BAY, FIGURE, PART, WHOLE
from whichside.transducer.vocabulary.shape import Region, closed


@measure(
    FIGURE, PART, also=[WHOLE, BAY], cost=2.5, topic="slenderness", step=0.08, knee=1,
    noun="elongation", high="is elongated", low="is compact", more="is more elongated than",
)  # fmt: skip
def elongation(things: Things[Thing]) -> Floats:
    """The length of its hull over the width."""
    return things.shapes.elongation


@measure(
    FIGURE, also=[PART], cost=3.5, topic="slenderness", step=0.1, knee=1,
    noun="thinness", high="is thin", low="is plump",
)  # fmt: skip
def thinness(things: Things[Region]) -> Floats:
    """Its squared perimeter over its area, relative to a circle's."""
    shapes = things.shapes
    ratios = shapes.perimeter**2 / (4 * np.pi * (shapes.area + INK * shapes.perimeter / 2) + 1e-9)
    return np.where(things.of(closed), ratios, np.nan)


@measure(
    FIGURE, PART, cost=3.5, topic="convexity", step=0.012, knee=0.04,
    noun="concavity", high="is concave", low="is convex", more="is more concave than",
)  # fmt: skip
def concavity(things: Things[Thing]) -> Floats:
    """The share of its hull that it leaves empty."""
    return np.maximum(1 - things.shapes.convexity, 0)


@measure(
    FIGURE, WHOLE, also=[PART], cost=6, topic="shape", step=0.025,
    noun="outline", high="is roughly a triangle", low="is not like a triangle",
)  # fmt: skip
def triangularity(things: Things[Thing]) -> Floats:
    """The share of its hull that the largest inscribed triangle takes."""
    return np.asarray(things.shapes.inscribed[0])


@measure(
    FIGURE, WHOLE, also=[PART], cost=6, topic="shape", step=0.02,
    noun="roundness", high="has an angular outline", low="has a rounded outline",
)  # fmt: skip
def angularity(things: Things[Thing]) -> Floats:
    """The share of its hull that the largest inscribed quadrilateral takes."""
    return np.asarray(things.shapes.inscribed[1])


@measure(
    FIGURE, also=[PART, WHOLE], cost=5.5, topic="shape", step=0.01, knee=0.03,
    noun="roundness", high="is far from a circle", low="is roughly a circle",
)  # fmt: skip
def unroundness(things: Things[Thing]) -> Floats:
    """How much its hull's distance from the centre varies."""
    return things.shapes.hulls.unroundness


@measure(
    FIGURE, cost=3.5, topic="convexity", step=0.04,
    noun="pinch", high="has no neck", low="is pinched into a neck",
)  # fmt: skip
def neck_width(figures: Things[Figure]) -> Floats:
    """The width of its tightest neck over that of the smaller bulge beside it."""
    return np.where(figures.of(closed), [neck.width for neck in figures.shapes.necks], np.nan)


@measure(
    FIGURE, cost=6.5, step=6, landmark=45,
    noun="direction of the neck", high="has a vertical neck", low="has a horizontal neck",
)  # fmt: skip
def neck_slope(figures: Things[Figure]) -> Floats:
    """The angle of its neck to the horizontal."""
    across = [
        np.ptp(neck.lobes[0][[0, -1]], axis=0) if neck.lobes else (np.nan, np.nan)
        for neck in figures.shapes.necks
    ]
    return np.where(figures.of(closed), np.degrees(np.arctan2(*np.transpose(across))), np.nan)


@tally(WHOLE, FIGURE, cost=5.5, topic="shape", unit="main corner")
def main_corner_count(things: Things[Thing]) -> Floats:
    """How many corners its outline has, seen coarsely."""
    return things.shapes.coarse_corners
