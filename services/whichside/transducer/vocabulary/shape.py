"""What shape a figure or a part has."""

import numpy as np

from whichside.common.arrays import Bools, Floats
from whichside.transducer.perception.figures import Figure, Part
from whichside.transducer.perception.paths import Path
from whichside.transducer.perception.thing import Thing
from whichside.transducer.perception.things import Things
from whichside.transducer.vocabulary.defining import tally, trait
from whichside.transducer.vocabulary.kinds import FIGURE, PART, STROKE

Region = Figure | Part | Path
Regions = Things[Region]

TINY = 11
"""Below this size the ink cannot show corners, and shapes are told by their bulk alone."""


@trait(FIGURE, STROKE, cost=2.5, adjective="closed")
def closed(things: Regions) -> Bools:
    """Encloses an area."""
    return things.each(lambda thing: thing.is_closed, bool)


@trait(FIGURE, cost=3, adjective="open")
def unclosed(things: Regions) -> Bools:
    """Made of lines that enclose little or nothing."""
    return ~things.of(closed)


@trait(FIGURE, PART, cost=1.5, adjective="solid")
def solid(things: Regions) -> Bools:
    """Filled in black."""
    return things.each(lambda thing: thing.is_solid, bool)


@trait(FIGURE, PART, cost=1.8, adjective="outline")
def hollow(things: Regions) -> Bools:
    """Closed, and white inside."""
    return things.of(closed) & ~things.of(solid)


@trait(PART, cost=1, noun="hole")
def hole(parts: Things[Part]) -> Bools:
    """A white part of a solid figure."""
    return parts.each(lambda part: part.in_solid, bool)


@tally(FIGURE, also=[PART], cost=4.5, topic="convexity", unit="concavity")
def bay_count(things: Things[Thing]) -> Floats:
    """How many bays its outline has."""
    return np.array([len(bays) for bays in things.shapes.pockets], float)


@trait(FIGURE, PART, cost=3, topic="convexity", adjective="convex")
def convex(things: Regions) -> Bools:
    """Closed, with no bay."""
    return np.asarray(things.of(closed) & (things.of(bay_count) == 0))


@trait(FIGURE, PART, cost=3.3, topic="convexity", adjective="concave")
def concave(things: Regions) -> Bools:
    """Closed, with a bay."""
    return things.of(closed) & ~things.of(convex)


def _plump(things: Regions) -> Bools:
    return np.asarray(things.of(closed) & (things.shapes.convexity > 0.86))


def _vertices(things: Regions) -> Floats:
    """The corners of a figure that is one closed stroke of straight sides, or else 0."""

    def count(thing: Region) -> int:
        if not isinstance(thing, Figure) or len(thing.paths) != 1 or not thing.paths[0].is_closed:
            return 0
        return len(thing.corners) * all(side.is_straight for side in thing.sides)

    return things.each(count)


@trait(FIGURE, PART, also=[STROKE], cost=2, noun="triangle")
def triangle(things: Regions) -> Bools:
    """Its largest inscribed triangle nearly fills it."""
    shapes = things.shapes
    fits = shapes.inscribed[0] > np.where(shapes.size < TINY, 0.66, 0.76)
    return np.asarray(things.of(_plump) & fits & (things.of(_vertices) < 4))


@trait(FIGURE, PART, cost=3, noun="quadrilateral")
def quadrilateral(things: Regions) -> Bools:
    """Has four straight sides, or its largest inscribed quadrilateral nearly fills it."""
    shapes, vertices = things.shapes, things.of(_vertices)
    fits = things.of(_plump) & (shapes.inscribed[1] > np.where(shapes.size < TINY, 0.8, 0.88))
    return np.asarray((vertices == 4) | fits & (vertices == 0) & ~things.of(triangle))


@trait(FIGURE, also=[PART], cost=3.5, noun="rectangle")
def rectangle(things: Regions) -> Bools:
    """A quadrilateral that fills the box around it."""
    reach = things.shapes.reach
    widths = sum(np.hsplit(reach, 2))
    box = np.prod(np.hsplit(widths, 2), axis=0).min(axis=1)
    return np.asarray(things.of(quadrilateral) & (things.shapes.area > 0.72 * box))


@trait(FIGURE, also=[PART], cost=2.7, noun="square")
def square(things: Regions) -> Bools:
    """A rectangle about as wide as it is long."""
    return np.asarray(things.of(rectangle) & (things.shapes.elongation < 1.3))


def _oval(things: Regions) -> Bools:
    shapes = things.shapes
    angular = things.of(triangle) | things.of(quadrilateral)
    angular |= (things.of(_vertices) > 0) & (shapes.size > TINY)
    smooth = shapes.unovalness < np.where(shapes.size < TINY, 0.13, 0.07)
    return np.asarray(things.of(_plump) & ~angular & smooth)


@trait(FIGURE, PART, also=[STROKE], cost=2, noun="circle")
def circle(things: Regions) -> Bools:
    """Round, and about as wide as it is long."""
    return np.asarray(things.of(_oval) & (things.shapes.elongation < 1.13 + 2 / things.shapes.size))


@trait(FIGURE, also=[PART], cost=3.5, noun="ellipse")
def ellipse(things: Regions) -> Bools:
    """A stretched circle."""
    return things.of(_oval) & ~things.of(circle)


@trait(FIGURE, cost=3.5, noun="polygon")
def polygon(figures: Things[Figure]) -> Bools:
    """Closed, with straight sides only."""
    straight = figures.each(lambda figure: all(side.is_straight for side in figure.sides), bool)
    return np.asarray(
        figures.of(closed) & straight | figures.of(triangle) | figures.of(quadrilateral)
    )


@trait(FIGURE, PART, cost=3, noun="dot")
def dot(things: Regions) -> Bools:
    """Solid, compact and very small."""
    shapes = things.shapes
    return np.asarray(things.of(solid) & (shapes.size < 10) & (shapes.elongation < 1.8))


@trait(FIGURE, cost=3, noun="cross")
def cross(figures: Things[Figure]) -> Bools:
    """Four arms from one junction."""
    arms = figures.each(lambda figure: len(figure.ends) == 4 and len(figure.junctions) < 3, bool)
    compact = figures.shapes.elongation < 1.8
    return np.asarray(figures.of(unclosed) & compact & (arms | (figures.of(bay_count) == 4)))


@trait(FIGURE, cost=3, noun="straight line")
def straight_line(figures: Things[Figure]) -> Bools:
    """One straight stroke."""
    return figures.each(lambda f: len(f.paths) == 1 and f.paths[0].is_straight, bool)


@trait(FIGURE, cost=3.5, noun="curve")
def curve(figures: Things[Figure]) -> Bools:
    """One open stroke that bends."""
    single = figures.each(lambda f: len(f.paths) == 1 and not f.paths[0].is_closed, bool)
    return np.asarray(single & ~figures.of(straight_line))
