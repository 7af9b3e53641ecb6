"""How things lie among each other: near, in line, in order and in view."""

import numpy as np

from whichside.common.arrays import Bools, Floats, Indices
from whichside.transducer.geometry import point_sets
from whichside.transducer.perception.groups import links
from whichside.transducer.perception.thing import Thing
from whichside.transducer.perception.things import Things
from whichside.transducer.vocabulary.defining import measure, relation, tally, trait
from whichside.transducer.vocabulary.kinds import END, FIGURE, PART, STROKE


@relation(
    FIGURE, END, also=[PART], cost=2.5, topic="distance", step=1, knee=10,
    noun="distance", high="is far from", low="is close to",
)  # fmt: skip
def distance(things: Things[Thing], firsts: Indices, seconds: Indices) -> Floats:
    """The distance between their centres."""
    return np.asarray(np.abs(things.shapes.centre[firsts] - things.shapes.centre[seconds]))


def _gaps(things: Things[Thing]) -> Floats:
    return point_sets.gaps(things.shapes.ring_points, *things.pairs)


@relation(
    FIGURE, also=[PART, STROKE], cost=3.5, topic="distance", step=0.7, knee=4,
    noun="gap", high="is well apart from", low="almost touches",
)  # fmt: skip
def gap(things: Things[Thing], firsts: Indices, seconds: Indices) -> Floats:
    """The least distance between their outlines."""
    return things.of(_gaps)


@measure(
    FIGURE, cost=5, topic="distance", step=0.7, knee=4,
    noun="clearance", high="keeps clear of the other figures", low="almost touches another figure",
)  # fmt: skip
def clearance(things: Things[Thing]) -> Floats:
    """The least gap between it and another figure."""
    return things.least_with_another(things.of(_gaps))


@relation(
    STROKE, also=[FIGURE], cost=4.5, step=0.8, knee=3,
    noun="distance from the centre", high="passes wide of the centre of",
    low="passes through the centre of",
)  # fmt: skip
def miss(things: Things[Thing], firsts: Indices, seconds: Indices) -> Floats:
    """The least distance from the first one's outline to the second one's centre."""
    offsets = things.shapes.rings[firsts] - things.shapes.centre[seconds, None]
    return np.asarray(np.abs(offsets).min(axis=1))


@relation(
    FIGURE, cost=5.5, step=0.6, knee=3,
    noun="view", high="has a clear straight line to", low="is hidden by another figure from",
)  # fmt: skip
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


def _nearest_distance(things: Things[Thing]) -> Floats:
    parents, lengths = things.of(links)
    lengths = np.where(parents == np.arange(len(things)), np.inf, lengths)
    nearest = lengths.copy()
    np.minimum.at(nearest, parents, lengths)
    return np.where(np.isinf(nearest), np.nan, nearest)


@measure(
    FIGURE, cost=4.5, topic="distance", step=1, knee=10,
    noun="spacing", high="stands alone", low="has a close neighbour", more="is more isolated than",
)  # fmt: skip
def isolation(things: Things[Thing]) -> Floats:
    """The distance to the nearest other figure's centre."""
    return things.of(_nearest_distance)


@trait(FIGURE, cost=5, topic="distance", adjective="most isolated")
def loneliest(things: Things[Thing]) -> Bools:
    """The one farthest from any other."""
    return things.is_greatest(things.of(isolation), by=2)


@relation(
    FIGURE, cost=5, topic="distance", step=0.06, knee=0.15,
    noun="nearness", high="has a nearer neighbour than", low="is nearest to",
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
    FIGURE, cost=4.5, topic="alignment", step=2.5, knee=8,
    noun="alignment", high="is not in line between two others",
    low="lies on a straight line between two others",
)  # fmt: skip
def bend(things: Things[Thing]) -> Floats:
    """The least turn, at its centre, of a path from one other figure to a third."""
    return things.by_panel(lambda rows: point_sets.bends(things.shapes.centre_points[rows]), 12)


@relation(
    FIGURE, cost=6, step=0.15, landmark=0,
    noun="order", high="is followed anticlockwise by", low="is followed clockwise by",
)  # fmt: skip
def circulation(things: Things[Thing], firsts: Indices, seconds: Indices) -> Floats:
    """The sine of the angle from the first to the second, about the middle of three or more."""
    centres = things.shapes.centre
    middles = things.by_panel(lambda rows: centres[rows].real.mean())
    offsets = centres - middles - 1j * things.by_panel(lambda rows: centres[rows].imag.mean())
    sines = np.sin(np.angle(offsets[seconds] * offsets[firsts].conj()))
    return np.where(things.counts[things.panel[firsts]] > 2, sines, np.nan)


@relation(
    FIGURE, cost=5, topic="height", step=1, knee=4,
    noun="difference in height", high="is not level with", low="is level with",
)  # fmt: skip
def rise(things: Things[Thing], firsts: Indices, seconds: Indices) -> Floats:
    """The vertical distance between their centres."""
    return np.asarray(np.abs((things.shapes.centre[firsts] - things.shapes.centre[seconds]).imag))


@relation(
    FIGURE, cost=5, topic="side", step=1, knee=4,
    noun="distance sideways", high="is not in one column with", low="is in one column with",
)  # fmt: skip
def shift(things: Things[Thing], firsts: Indices, seconds: Indices) -> Floats:
    """The horizontal distance between their centres."""
    return np.asarray(np.abs((things.shapes.centre[firsts] - things.shapes.centre[seconds]).real))
