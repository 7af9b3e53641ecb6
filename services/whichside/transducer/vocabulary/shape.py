"""What shape a thing has."""

import math
from typing import Any

import numpy as np

from whichside.common.arrays import Bools, Floats
from whichside.transducer.geometry.fitting import count_sides
from whichside.transducer.perception.figures import Figure, Part
from whichside.transducer.perception.landmarks import Face
from whichside.transducer.perception.layout import Cell
from whichside.transducer.perception.paths import Path
from whichside.transducer.perception.thing import Thing
from whichside.transducer.perception.things import Things
from whichside.transducer.readings.seen import Seen
from whichside.transducer.vocabulary.defining import doubt, graded, measure, steps_to, tally, trait
from whichside.transducer.vocabulary.groups import CLUSTER, FAMILY, HULL, OUTLINED, RUN
from whichside.transducer.vocabulary.kinds import BAY, CELL, FIGURE, PART, STROKE, WHOLE

Region = Figure | Part | Path
Regions = Things[Region]

TINY = 11
"""Below this size the ink cannot show corners, and shapes are told by their bulk alone."""
SHARE_STEP = 0.04
"""A noticeable change in the share of an area."""
STRAY_CORNER = 0.6
"""The steps by which a traced corner outweighs the bulk of a shape."""
FORMED = (HULL, CLUSTER, FAMILY)


@trait(FIGURE, STROKE, stated=[RUN, PART], cost=2.5, adjective="closed")
def closed(things: Regions) -> Bools:
    """Encloses an area."""
    return things.each(lambda thing: thing.is_closed, bool)


@trait(RUN, FIGURE, PART, cost=1.5, adjective="solid")
def solid(things: Regions) -> Bools:
    """Filled in."""
    return things.each(lambda thing: thing.is_solid, bool)


@doubt(closed)
def _almost_closed(things: Regions) -> dict[str, Floats]:
    def steps(thing: Region) -> float:
        lines = thing.paths if isinstance(thing, Figure) else [thing]
        line = lines[0] if len(lines) == 1 else None
        if not isinstance(line, Path) or thing.is_closed:
            return math.inf
        return max(abs(line.chord) / 3, 12 * abs(line.chord) / (line.length + 1e-9))

    return {"closed": things.each(steps)}


def _plump(things: Regions) -> Floats:
    return _only_if(things.of(closed), (things.shapes.convexity - 0.86) / SHARE_STEP)


def _only_if(met: Bools, steps: Floats | float = math.inf) -> Floats:
    return np.where(met, steps, -np.inf)


def _filled_by(corners: int, things: Regions, tiny: float, usual: float) -> Floats:
    """By how many steps the largest polygon inside it, with so many corners, nearly fills it."""
    share = things.shapes.inscribed[corners - 3]
    needed = np.where(things.shapes.size < TINY, tiny, usual)
    return np.asarray(np.minimum(things.of(_plump), (share - needed) / SHARE_STEP))


def _vertices(things: Regions) -> Floats:
    """The corners of a figure that is one closed stroke of straight sides, or else 0."""

    def count(thing: Region) -> int:
        if isinstance(thing, Seen):
            return thing.vertex_count
        if not isinstance(thing, Figure) or len(thing.paths) != 1 or not thing.paths[0].is_closed:
            return 0
        return len(thing.corners) * all(side.is_straight for side in thing.sides)

    return things.each(count)


def _straight_sides(faces: Things[Face]) -> Floats:
    return faces.each(lambda face: face.cell.is_polygon * len(face.cell.sides))


@graded(FIGURE, PART, CELL, also=[STROKE], cost=2, noun="triangle")
def triangle(things: Things[Any]) -> Floats:
    """Has three straight sides, or its largest inscribed triangle nearly fills it."""
    if things.kind is CELL:
        return _only_if(things.of(_straight_sides) == 3)
    fits = _filled_by(3, things, 0.66, 0.76)
    return np.where(things.of(_vertices) < 4, fits, np.minimum(fits, 0) - STRAY_CORNER)


@graded(FIGURE, PART, CELL, stated=[STROKE], cost=3, noun="quadrilateral")
def quadrilateral(things: Things[Any]) -> Floats:
    """Has four straight sides, or its largest inscribed quadrilateral nearly fills it."""
    if things.kind is CELL:
        return _only_if(things.of(_straight_sides) == 4)
    vertices, no_triangle = things.of(_vertices), -steps_to(triangle, things)
    fits = np.minimum(_filled_by(4, things, 0.8, 0.88), no_triangle)
    return np.select(
        [vertices == 4, vertices == 0], [no_triangle, fits], np.minimum(fits, 0) - STRAY_CORNER
    )


@graded(FIGURE, also=[PART], stated=[STROKE], cost=3.5, noun="rectangle")
def rectangle(things: Regions) -> Floats:
    """A quadrilateral that fills the box around it."""
    reach = things.shapes.reach
    widths = sum(np.hsplit(reach, 2))
    box = np.prod(np.hsplit(widths, 2), axis=0).min(axis=1)
    fills = (things.shapes.area / (box + 1e-9) - 0.72) / SHARE_STEP
    return np.asarray(np.minimum(steps_to(quadrilateral, things), fills))


@graded(stated=[FIGURE, PART, STROKE], cost=2, adjective="round")
def oval(things: Regions) -> Floats:
    """A circle or an ellipse."""
    shapes = things.shapes
    smooth = 4 * (1 - shapes.unovalness / np.where(shapes.size < TINY, 0.13, 0.07))
    rivals = (-steps_to(each, things) for each in (triangle, quadrilateral))
    steps = np.min([things.of(_plump), smooth, *rivals], axis=0)
    has_corners = (things.of(_vertices) > 0) | (things.of(_polygons)[0] > 0)
    is_polygon = has_corners & (shapes.size > TINY)
    # The more sides it has, the rounder it is, and the nearer it comes to an oval after all.
    return np.asarray(np.where(is_polygon, np.minimum(steps, smooth - 4) - STRAY_CORNER, steps))


def _is_regular(cell: Cell) -> bool:
    lengths = [side.length for side in cell.sides]
    even = max(lengths) < 1.14 * min(lengths) + 0.4 and max(cell.turns) - min(cell.turns) < 22
    return even and (cell.is_polygon or len(lengths) == 1)


@trait(CELL, cost=3, adjective="regular")
def regular(faces: Things[Face]) -> Bools:
    """A circle, or has equal straight sides and equal angles."""
    return faces.each(lambda face: _is_regular(face.cell), bool)


def _is_sector(cell: Cell) -> bool:
    arcs = [side for side in cell.sides if side.sweep]
    lines = [side.length for side in cell.sides if not side.sweep]
    if len(arcs) != 1 or arcs[0].sweep < 0 or not 0 < len(lines) < 3:
        return False
    if len(lines) == 1:
        return abs(arcs[0].sweep - 180) < 20
    radius = arcs[0].length / math.radians(arcs[0].sweep)
    return max(lines) < 1.15 * min(lines) and 0.65 < radius / lines[0] < 1.5


@trait(CELL, cost=3, noun="sector")
def sector(faces: Things[Face]) -> Bools:
    """A slice of a circle."""
    return faces.each(lambda face: _is_sector(face.cell), bool)


@measure(
    FIGURE, PART, also=[WHOLE, BAY], stated=OUTLINED, cost=2.5, topic="slenderness", step=0.08,
    knee=1, noun="elongation", high="is elongated", low="is compact", more="is more elongated than",
    low_under=2.2, high_over=1.4,
)  # fmt: skip
def elongation(things: Things[Thing]) -> Floats:
    """The length of its hull over the width."""
    return things.shapes.elongation


@measure(
    FIGURE, PART, also=[BAY], stated=[WHOLE], cost=3.5, topic="convexity", step=0.012, knee=0.04,
    noun="concavity", high="is concave", low="is convex", more="is more concave than",
    low_under=0.06, high_over=0.015,
)  # fmt: skip
def concavity(things: Things[Thing]) -> Floats:
    """The share of its hull that it leaves empty."""
    return np.maximum(1 - things.shapes.convexity, 0)


@measure(
    FIGURE, WHOLE, HULL, also=[PART], stated=FORMED, cost=6, topic="shape", step=0.025,
    noun="likeness to a triangle", high="is roughly a triangle", low="is not like a triangle",
    high_over=0.62, low_under=0.85,
)  # fmt: skip
def triangularity(things: Things[Thing]) -> Floats:
    """The share of its hull that the largest inscribed triangle takes."""
    return np.asarray(things.shapes.inscribed[0])


@measure(
    FIGURE, WHOLE, also=[PART], stated=FORMED, cost=6, topic="shape", step=0.02,
    noun="angularity", high="has an angular outline", low="has a rounded outline",
    high_over=0.72, low_under=0.85,
)  # fmt: skip
def angularity(things: Things[Thing]) -> Floats:
    """The share of its hull that the largest inscribed quadrilateral takes."""
    return np.asarray(things.shapes.inscribed[1])


@measure(
    FIGURE, also=[PART, WHOLE, HULL], stated=FORMED, cost=5.5, topic="shape", step=0.01, knee=0.03,
    noun="unroundness", high="is not a circle", low="is roughly a circle", low_under=0.08,
)  # fmt: skip
def unroundness(things: Things[Thing]) -> Floats:
    """How much its hull's distance from the centre varies."""
    return things.shapes.hulls.unroundness


@measure(
    FIGURE, cost=3.5, topic="convexity", step=0.04, noun="width of the neck",
    high="has no neck", low="is pinched into a neck", low_under=0.85, high_over=0.6,
)  # fmt: skip
def neck_width(figures: Things[Figure]) -> Floats:
    """The width of its tightest neck over that of the smaller bulge beside it."""
    return np.where(figures.of(closed), [neck.width for neck in figures.shapes.necks], np.nan)


@tally(WHOLE, FIGURE, HULL, stated=FORMED, cost=5.5, topic="shape", unit="main corner")
def main_corner_count(things: Things[Thing]) -> Floats:
    """How many corners its outline has, seen coarsely."""
    return things.shapes.coarse_corners


@tally(FIGURE, cost=3.3, topic="shape", unit="side", more="has more sides than")
def side_count(things: Regions) -> Floats:
    """How many sides the polygon has that its outline was meant to be, if it is one."""
    counts = things.of(_polygons)[0]
    return np.where(counts > 0, counts, np.nan)


@doubt(side_count)
def _other_side_counts(things: Regions) -> dict[str, Floats]:
    _, more, fewer = things.of(_polygons)
    return {"+side_count": more, "-side_count": fewer}


def _polygons(things: Regions) -> Floats:
    none = (0, math.inf, math.inf)
    return things.each(lambda each: count_sides(each.outline) if each.is_closed else none).T
