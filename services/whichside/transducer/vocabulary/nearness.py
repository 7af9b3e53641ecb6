"""How near things are to each other, and what lies between them."""

import numpy as np

from whichside.common.arrays import Floats, Indices
from whichside.transducer.geometry import point_sets
from whichside.transducer.geometry.shapes import DIRECTIONS
from whichside.transducer.perception.groups import links
from whichside.transducer.perception.thing import Thing
from whichside.transducer.perception.things import Pairs, Things
from whichside.transducer.vocabulary.defining import link, relation
from whichside.transducer.vocabulary.groups import HULL
from whichside.transducer.vocabulary.kinds import FIGURE, LOBE, PART, SIDE, STROKE

FEW = 6


@relation(
    FIGURE, also=[PART, STROKE], cost=3.5, topic="distance", step=0.7, knee=4,
    noun="gap", high="is apart from", low="almost touches", low_under=7,
)  # fmt: skip
def gap(pairs: Pairs[Thing]) -> Floats:
    """The least distance between their outlines."""
    return pairs.first.of(gaps)


def gaps(things: Things[Thing]) -> Floats:
    return point_sets.gaps(things.shapes.ring_points, things.pairs.firsts, things.pairs.seconds)


@relation(
    STROKE, also=[FIGURE], stated=[(kind, PART) for kind in (SIDE, STROKE, LOBE)], cost=4.5,
    step=0.8, knee=3, noun="distance from the centre", high="passes wide of the centre of",
    low="passes through the centre of", low_under=5,
)  # fmt: skip
def miss(pairs: Pairs[Thing]) -> Floats:
    """The least distance from the first one's outline to the second one's centre."""
    rings, centres = pairs.first.shapes.rings, pairs.second.shapes.centre
    return np.asarray(np.abs(rings[pairs.firsts] - centres[pairs.seconds, None]).min(axis=1))


@relation(
    FIGURE, cost=5.5, step=0.6, knee=3, noun="clearance of the line between them",
    high="has a clear straight line to", low="is hidden by another figure from", low_under=4,
)  # fmt: skip
def view(pairs: Pairs[Thing]) -> Floats:
    """How closely any other figure comes to the line between their centres, among a few."""
    things, panels = pairs.first, pairs.first.panel[pairs.firsts]
    few = things.counts[panels] <= FEW
    rows = np.column_stack(
        (pairs.firsts, pairs.seconds, things.starts[panels], things.starts[panels + 1])
    )
    found = np.full(len(panels), np.nan)
    shapes = things.shapes
    found[few] = point_sets.corridors(shapes.centre_points, shapes.ring_points, rows[few])
    return found


@relation(
    HULL, also=[FIGURE], stated=[(FIGURE, HULL)], cost=3.5, step=2, landmark=0, noun="separation",
    high="can be parted by a straight line from", low="cannot be parted by a straight line from",
    low_under=1, high_over=-1,
)  # fmt: skip
def separation(pairs: Pairs[Thing]) -> Floats:
    """The widest empty band between their hulls. It is negative if they overlap."""
    opposite = np.roll(pairs.second.shapes.reach, DIRECTIONS // 2, 1)
    return np.asarray(-(pairs.first.shapes.reach[pairs.firsts] + opposite[pairs.seconds]).min(1))


@link(stated=[FIGURE, PART], cost=2.5, topic="distance", verb="is next to")
def next_to(things: Things[Thing], _: Things[Thing]) -> tuple[Indices, Indices]:
    """They are neighbours in the shortest tree through all the things of their kind."""
    parents, rows = things.of(links)[0], np.arange(len(things))
    rows, parents = rows[parents != rows], parents[parents != rows]
    return np.concatenate((rows, parents)), np.concatenate((parents, rows))
