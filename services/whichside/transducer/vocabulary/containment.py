"""What is inside what, or surrounded by it."""

import numpy as np

from whichside.common.arrays import Bools, Floats, Indices
from whichside.transducer.geometry import point_sets
from whichside.transducer.geometry.polygons import hull_of, share_inside
from whichside.transducer.perception.figures import Figure
from whichside.transducer.perception.thing import Thing
from whichside.transducer.perception.things import Things
from whichside.transducer.vocabulary.defining import measure, relation, tally, trait
from whichside.transducer.vocabulary.kinds import FIGURE, PART, STROKE, owners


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


@tally(FIGURE, cost=2.5, topic="containment", unit="surrounding figure")
def nesting(figures: Things[Figure]) -> Floats:
    """How many figures it is inside."""
    return figures.each(lambda figure: figure.depth)


@measure(
    FIGURE, cost=5.5, topic="containment", step=1, knee=4,
    noun="depth among the others", high="lies within the hull of the other figures",
    low="lies on the rim of the figures",
)  # fmt: skip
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
    FIGURE, cost=4.5, topic="containment", step=7, knee=60,
    noun="exposure", high="is not surrounded by the other figures",
    low="is surrounded by the other figures",
)  # fmt: skip
def exposure(things: Things[Thing]) -> Floats:
    """The widest angle, from its centre, in which no other figure is seen."""
    centres, rings = things.shapes.centre_points, things.shapes.ring_points[:, ::3]
    views = things.by_panel(lambda r: point_sets.widest_views(centres[r], rings[r].copy()), 60)
    return np.where(things.counts[things.panel] > 1, views, np.nan)


@relation(
    STROKE, also=[FIGURE], cost=4, topic="containment", step=0.06,
    noun="overlap", high="lies within the hull of", low="lies outside the hull of",
)  # fmt: skip
def within_hull(things: Things[Thing], firsts: Indices, seconds: Indices) -> Floats:
    """The share of the first one's outline that is inside the second one's hull, among a few."""
    rings, hulls = things.shapes.ring_points, things.shapes.hulls.outlines
    few = (things.counts[things.panel[firsts]] <= 5) & (firsts != seconds)
    found = np.full(len(firsts), np.nan)
    found[few] = [
        share_inside(rings[a], hulls[b]) for a, b in zip(firsts[few], seconds[few], strict=True)
    ]
    return found


def _bite(parts: Things[Thing]) -> Floats:
    """For two parts of a figure, how much more the first intrudes on the second's hull."""
    firsts, seconds = parts.pairs
    intrusion = np.nan_to_num(within_hull(parts, firsts, seconds)) * parts.shapes.perimeter[firsts]
    together = parts.of(owners)[firsts] == parts.of(owners)[seconds]
    return np.where(together, intrusion - intrusion[np.lexsort((firsts, seconds))], 0)


@trait(PART, cost=2, adjective="overlying")
def in_front(parts: Things[Thing]) -> Bools:
    """Hides some of another part: it takes a bite out of that one, and loses none itself."""
    most_bitten, most_biting = (
        parts.least_with_another(sign * parts.of(_bite)) for sign in (1, -1)
    )
    return np.asarray((most_biting < -3) & (most_bitten > -3))


@trait(PART, cost=2.5, adjective="partly hidden")
def behind(parts: Things[Thing]) -> Bools:
    """Another part takes a bite out of it."""
    return np.asarray(parts.least_with_another(parts.of(_bite)) < -3)
