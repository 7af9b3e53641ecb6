"""What is inside what, or surrounded by it."""

import numpy as np

from whichside.common.arrays import Floats, Indices
from whichside.transducer.geometry import point_sets
from whichside.transducer.geometry.polygons import share_inside
from whichside.transducer.perception.figures import Figure
from whichside.transducer.perception.thing import Thing
from whichside.transducer.perception.things import Pairs, Things
from whichside.transducer.vocabulary.defining import link, measure, relation, tally
from whichside.transducer.vocabulary.kinds import FIGURE, PART, STROKE

FEW = 5


def _containers(figures: Things[Figure]) -> Indices:
    """The row of the figure directly around each, or -1."""
    found = figures.each(lambda figure: figure.container.owner if figure.container else -1, int)
    return np.where(found < 0, -1, found + figures.starts[figures.panel])


@link(FIGURE, cost=1.5, topic="containment", verb="is inside")
def inside(figures: Things[Figure], _: Things[Figure]) -> tuple[Indices, Indices]:
    """The first is inside the second, at any depth."""
    containers, rows = figures.of(_containers), np.arange(len(figures))
    inner, outer, around = [rows[:0]], [rows[:0]], containers
    while (around >= 0).any():
        rows, around = rows[around >= 0], around[around >= 0]
        inner.append(rows)
        outer.append(around)
        around = containers[around]
    return np.concatenate(inner), np.concatenate(outer)


@tally(FIGURE, cost=4.5, topic="containment", unit="inner figure")
def content_count(figures: Things[Figure]) -> Floats:
    """How many figures are directly inside it."""
    return np.bincount(figures.of(_containers) + 1, minlength=len(figures) + 1)[1:].astype(float)


@tally(FIGURE, cost=2.5, topic="containment", unit="surrounding figure")
def nesting(figures: Things[Figure]) -> Floats:
    """How many figures it is inside."""
    return figures.each(lambda figure: figure.depth)


@measure(
    FIGURE, cost=4.5, topic="containment", step=7, knee=60, noun="widest open angle of view",
    high="is not surrounded by the other figures", low="is surrounded by the other figures",
    low_under=185, high_over=30,
)  # fmt: skip
def exposure(things: Things[Thing]) -> Floats:
    """The widest angle, from its centre, in which no other figure is seen."""
    centres, rings = things.shapes.centre_points, things.shapes.ring_points[:, ::3]
    views = things.by_panel(lambda r: point_sets.widest_views(centres[r], rings[r].copy()), 60)
    return np.where(things.counts[things.panel] > 1, views, np.nan)


@relation(
    STROKE, also=[FIGURE], stated=[PART], cost=4, topic="containment", step=0.06,
    noun="share within the hull", high="reaches into the hull of", low="lies outside the hull of",
    low_under=0.3,
)  # fmt: skip
def within_hull(pairs: Pairs[Thing]) -> Floats:
    """The share of the first one's outline that is inside the second one's hull, among a few."""
    things, firsts, seconds = pairs.first, pairs.firsts, pairs.seconds
    rings, hulls = things.shapes.ring_points, things.shapes.hulls.outlines
    few = (things.counts[things.panel[firsts]] <= FEW) & (firsts != seconds)
    found = np.full(len(firsts), np.nan)
    found[few] = [
        share_inside(rings[a], hulls[b]) for a, b in zip(firsts[few], seconds[few], strict=True)
    ]
    return found
