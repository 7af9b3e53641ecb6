"""Where things are: in the panel, in their figure, and among each other."""

import numpy as np

from whichside.logic.facts import Bools, Floats, Indices
from whichside.transducer.geometry import point_sets
from whichside.transducer.geometry.polygons import hull_of
from whichside.transducer.perception import canvas
from whichside.transducer.perception.figures import Figure
from whichside.transducer.perception.groups import links
from whichside.transducer.perception.thing import Thing
from whichside.transducer.perception.things import Things
from whichside.transducer.vocabulary.defining import measure, relation, tally, trait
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
    FIGURE, also=[WHOLE, PART, STROKE], cost=2.5, topic="side", step=3, landmark=0, noun="horizontal position",
    high="is on the right", low="is on the left", more="is to the right of",
)  # fmt: skip
def across(things: Things[Thing]) -> Floats:
    """How far its centre is to the right of the panel's."""
    return things.shapes.centre.real


@measure(
    FIGURE, also=[WHOLE, PART, STROKE], cost=2.3, topic="height", step=3, landmark=0, noun="height",
    high="is high in the panel", low="is low in the panel", more="is above",
)  # fmt: skip
def altitude(things: Things[Thing]) -> Floats:
    """How far its centre is above the panel's."""
    return things.shapes.centre.imag


@measure(
    STROKE, also=[FIGURE], cost=4.5, topic="height", step=2, noun="height of the top",
    high="reaches high", low="does not reach high", more="ends higher than",
)  # fmt: skip
def top(things: Things[Thing]) -> Floats:
    """The height of its highest point."""
    return things.shapes.boxes[:, 3]


@measure(
    STROKE, also=[FIGURE], cost=4.5, topic="height", step=2, noun="height of the foot",
    high="does not reach low", low="reaches low", more="starts higher than",
)  # fmt: skip
def bottom(things: Things[Thing]) -> Floats:
    """The height of its lowest point."""
    return things.shapes.boxes[:, 1]


@measure(
    FIGURE, also=[WHOLE], cost=4.5, step=1.5, knee=6, noun="distance from the centre",
    high="is off the centre", low="is at the centre", more="is farther from the centre than",
)  # fmt: skip
def off_centre(things: Things[Thing]) -> Floats:
    """How far its centre is from the panel's."""
    return np.abs(things.shapes.centre)


@measure(
    WHOLE, also=[FIGURE], cost=5, step=1, knee=4, noun="distance from the edge",
    high="keeps away from the edge", low="reaches the edge of the panel",
)  # fmt: skip
def margin(things: Things[Thing]) -> Floats:
    """How far it keeps from the edge of a square panel."""
    return np.maximum(50 - np.abs(things.shapes.boxes).max(axis=1), 0)


def _place_in_figure(things: Things[Thing]) -> Floats:
    figures, rows = things.batch.things(FIGURE).shapes, things.of(owners)
    offsets = 2 * (things.shapes.box_centre - figures.box_centre[rows]) / figures.size[rows]
    return np.array([offsets.real, offsets.imag])


@measure(
    PART, END, BAY, also=[JUNCTION, CORNER], cost=3.5, step=0.08, landmark=0, noun="side",
    high="is on the right of its figure", low="is on the left of its figure",
)  # fmt: skip
def across_figure(things: Things[Thing]) -> Floats:
    """How far to the right of its figure's middle it is, in half sizes of the figure."""
    return np.asarray(things.of(_place_in_figure)[0])


@measure(
    PART, END, BAY, also=[JUNCTION, CORNER], cost=3.5, step=0.08, landmark=0, noun="level",
    high="is high in its figure", low="is low in its figure",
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


@trait(FIGURE, cost=2.5, adjective="inner")
def inner(figures: Things[Figure]) -> Bools:
    """Inside another figure."""
    return figures.each(lambda figure: figure.depth > 0, bool)


@tally(FIGURE, cost=4.5, topic="containment", unit="inner figure")
def content_count(figures: Things[Figure]) -> Floats:
    """How many figures are directly inside it."""
    containers = figures.each(lambda f: f.container.owner if f.container else -1, int)
    rows = (containers + figures.starts[figures.panel])[containers >= 0]
    return np.bincount(rows, minlength=len(figures)).astype(float)


@trait(FIGURE, cost=3, adjective="enclosing")
def enclosing(figures: Things[Figure]) -> Bools:
    """Has another figure inside it."""
    return np.asarray(figures.of(content_count) > 0)


@trait(FIGURE, cost=3.5, adjective="outside")
def outside(figures: Things[Figure]) -> Bools:
    """Neither inner nor enclosing, in a panel where some figure encloses another."""
    nested = figures.of(inner) | figures.of(enclosing)
    return np.asarray(~nested & np.isin(figures.panel, figures.panel[nested]))


@tally(FIGURE, cost=4, topic="containment", unit="surrounding figure")
def nesting(figures: Things[Figure]) -> Floats:
    """How many figures it is inside."""
    return figures.each(lambda figure: figure.depth)


@relation(
    FIGURE, END, also=[PART], cost=2.5, topic="distance", step=1, knee=10, symmetric=True, noun="distance",
    high="is far from", low="is close to",
)  # fmt: skip
def distance(things: Things[Thing], firsts: Indices, seconds: Indices) -> Floats:
    """The distance between their centres."""
    return np.asarray(np.abs(things.shapes.centre[firsts] - things.shapes.centre[seconds]))


def _gaps(things: Things[Thing]) -> Floats:
    return point_sets.gaps(things.shapes.ring_points, *things.pairs)


@relation(
    FIGURE,
    also=[PART, STROKE],
    cost=3.5,
    topic="distance",
    step=0.7,
    knee=4,
    symmetric=True,
    noun="gap",
    high="is well apart from",
    low="almost touches",
)
def gap(things: Things[Thing], firsts: Indices, seconds: Indices) -> Floats:
    """The least distance between their outlines."""
    return things.of(_gaps)


@measure(
    FIGURE,
    cost=5,
    topic="distance",
    step=0.7,
    knee=4,
    noun="clearance",
    high="keeps clear of the other figures",
    low="almost touches another figure",
)
def clearance(things: Things[Thing]) -> Floats:
    """The least gap between it and another figure."""
    return things.least_with_another(things.of(_gaps))


@relation(
    STROKE,
    also=[FIGURE],
    cost=4.5,
    step=0.8,
    knee=3,
    noun="distance from the centre",
    high="passes wide of the centre of",
    low="passes through the centre of",
)
def miss(things: Things[Thing], firsts: Indices, seconds: Indices) -> Floats:
    """The least distance from the first one's outline to the second one's centre."""
    offsets = things.shapes.rings[firsts] - things.shapes.centre[seconds, None]
    return np.asarray(np.abs(offsets).min(axis=1))


@relation(
    FIGURE,
    cost=5.5,
    step=0.6,
    knee=3,
    symmetric=True,
    noun="view",
    high="has a clear straight line to",
    low="is hidden by another figure from",
)
def view(things: Things[Thing], firsts: Indices, seconds: Indices) -> Floats:
    """How closely any other figure comes to the line between their centres, among a few."""
    shapes, few = things.shapes, (things.counts[things.panel[firsts]] <= 6)
    others = (
        things.starts[things.panel[firsts[few]], None],
        things.starts[things.panel[firsts[few]] + 1, None],
    )
    rows = np.column_stack((firsts[few], seconds[few], *others))
    found = np.full(len(firsts), np.nan)
    found[few] = point_sets.corridors(shapes.centre_points, shapes.ring_points, rows)
    return found


@measure(
    FIGURE,
    cost=5.5,
    topic="containment",
    step=1,
    knee=4,
    noun="depth among the others",
    high="lies within the hull of the other figures",
    low="lies on the rim of the figures",
)
def inwardness(things: Things[Thing]) -> Floats:
    """How far its centre is inside the hull of four or more centres."""

    def depths(rows: slice) -> Floats:
        centres = things.shapes.centre_points[rows]
        hull = hull_of(centres) @ (1, 1j)
        edges = np.roll(hull, -1) - hull
        offsets = things.shapes.centre[rows, None] - hull
        return np.asarray(np.abs((offsets * edges.conj()).imag / np.abs(edges)).min(axis=1))

    return np.where(things.counts[things.panel] > 3, things.by_panel(depths), np.nan)


@measure(
    WHOLE,
    cost=5.5,
    step=0.6,
    knee=2,
    noun="centre of mass",
    high="has its centre of mass on white",
    low="has its centre of mass on the ink",
)
def hollowness(wholes: Things[Figure]) -> Floats:
    """How far the centre of its ink is from any ink."""
    scenes = (wholes.batch.scenes[panel] for panel in wholes.panel)
    centres = np.rint(wholes.each(lambda whole: whole.ink_centre_pixel)).astype(int)
    found = [scene.distance_from_ink[y, x] for scene, (x, y) in zip(scenes, centres, strict=True)]
    return np.array(found) / canvas.SCALE


def _base(figures: Things[Figure]) -> Floats:
    """The left and right ends of what would touch the floor."""
    feet = (h[h[:, 1] < h[:, 1].min() + 1.5, 0] for h in figures.shapes.hulls.outlines)
    return np.array([(foot.min(), foot.max()) for foot in feet]).T


@measure(
    WHOLE,
    cost=6,
    step=1,
    knee=5,
    landmark=0,
    noun="stability",
    high="would topple",
    low="would stand",
)
def overhang(figures: Things[Figure]) -> Floats:
    """How far the centre of its ink lies outside its base. It is negative above the base."""
    x = canvas.to_units(figures.each(lambda figure: figure.ink_centre_pixel))[:, 0]
    left, right = figures.of(_base)
    return np.asarray(np.maximum(left - x, x - right))


@measure(
    FIGURE,
    cost=6,
    step=0.06,
    noun="base",
    high="stands on a flat side",
    low="stands on a point",
)
def base_width(figures: Things[Figure]) -> Floats:
    """The width of its base, as a share of its own."""
    left, right = figures.of(_base)
    return np.asarray((right - left) / figures.shapes.extent.real)


def _nearest_distance(things: Things[Thing]) -> Floats:
    parents, lengths = things.of(links)
    lengths = np.where(parents == np.arange(len(things)), np.inf, lengths)
    nearest = lengths.copy()
    np.minimum.at(nearest, parents, lengths)
    return np.where(np.isinf(nearest), np.nan, nearest)


@measure(
    FIGURE, cost=4.5, topic="distance", step=1, knee=10, noun="spacing",
    high="stands alone", low="has a close neighbour", more="is more isolated than",
)  # fmt: skip
def isolation(things: Things[Thing]) -> Floats:
    """The distance to the nearest other figure's centre."""
    return things.of(_nearest_distance)


@trait(FIGURE, cost=5, topic="distance", adjective="most isolated")
def loneliest(things: Things[Thing]) -> Bools:
    """The one farthest from any other."""
    return things.is_greatest(things.of(isolation), by=2)


@relation(
    FIGURE, cost=5, topic="distance", step=0.06, knee=0.15, noun="nearness",
    high="has a nearer neighbour than", low="is nearest to",
)  # fmt: skip
def detour(things: Things[Thing], firsts: Indices, seconds: Indices) -> Floats:
    """How much farther the second is from the first than its nearest neighbour, as a share."""
    nearest = things.of(isolation)[firsts] + 1
    return np.asarray((distance(things, firsts, seconds) + 1) / nearest - 1)


@tally(FIGURE, PART, cost=5, unit="neighbour")
def neighbour_count(things: Things[Thing]) -> Floats:
    """Its links in the shortest tree through five or more things: 1 at an end, 3 at a fork."""
    parents, _ = things.of(links)
    linked = parents != np.arange(len(things))
    degrees = np.bincount(parents[linked], minlength=len(things)) + linked
    return np.where((things.counts[things.panel] > 4) & (degrees > 0), degrees, np.nan)


@measure(
    FIGURE, cost=4.5, topic="alignment", step=2.5, knee=8, noun="alignment",
    high="is not in line between two others", low="lies on a straight line between two others",
)  # fmt: skip
def bend(things: Things[Thing]) -> Floats:
    """The least turn, at its centre, of a path from one other figure to a third."""
    return things.by_panel(lambda rows: point_sets.bends(things.shapes.centre_points[rows]), 12)


@measure(
    FIGURE, cost=4.5, topic="containment", step=7, knee=60, noun="exposure",
    high="is not surrounded by the other figures", low="is surrounded by the other figures",
)  # fmt: skip
def exposure(things: Things[Thing]) -> Floats:
    """The widest angle, from its centre, in which no other figure is seen."""
    centres, rings = things.shapes.centre_points, things.shapes.ring_points[:, ::3]
    views = things.by_panel(lambda r: point_sets.widest_views(centres[r], rings[r].copy()), 60)
    return np.where(things.counts[things.panel] > 1, views, np.nan)


@relation(
    FIGURE, cost=6, step=0.15, landmark=0, noun="order",
    high="is followed anticlockwise by", low="is followed clockwise by",
)  # fmt: skip
def circulation(things: Things[Thing], firsts: Indices, seconds: Indices) -> Floats:
    """The sine of the angle from the first to the second, about the middle of three or more."""
    centres = things.shapes.centre
    middles = things.by_panel(lambda rows: centres[rows].real.mean())
    offsets = centres - middles - 1j * things.by_panel(lambda rows: centres[rows].imag.mean())
    sines = np.sin(np.angle(offsets[seconds] * offsets[firsts].conj()))
    return np.where(things.counts[things.panel[firsts]] > 2, sines, np.nan)


def _lean(figures: Things[Figure]) -> Floats:
    shapes = figures.shapes
    pixels = figures.each(lambda figure: figure.ink_centre_pixel)
    x, y = canvas.to_units(pixels).T - (shapes.centre.real, shapes.centre.imag)
    return np.array([x / shapes.extent.real, y / shapes.extent.imag])


@measure(
    FIGURE, also=[WHOLE], cost=5.5, step=0.015, landmark=0, noun="balance",
    high="has more ink on its right", low="has more ink on its left",
)  # fmt: skip
def ink_to_right(figures: Things[Figure]) -> Floats:
    """How far the centre of its ink is to the right of its hull's, in widths."""
    return np.asarray(figures.of(_lean)[0])


@measure(
    FIGURE, also=[WHOLE], cost=5.5, step=0.015, landmark=0, noun="balance",
    high="has more ink at its top", low="has more ink at its bottom",
)  # fmt: skip
def ink_to_top(figures: Things[Figure]) -> Floats:
    """How far the centre of its ink is above its hull's, in heights."""
    return np.asarray(figures.of(_lean)[1])
