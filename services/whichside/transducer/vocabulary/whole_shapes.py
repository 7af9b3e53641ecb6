"""Whole shapes as a kind of thing, and what can be said of any outline that a reading finds."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

from whichside.common.arrays import Bools, Floats, Indices
from whichside.transducer.geometry import point_sets
from whichside.transducer.perception.figures import Figure
from whichside.transducer.perception.things import Batch, Kind, Pairs, Things
from whichside.transducer.readings.seen import Manner, Seen, Shape
from whichside.transducer.readings.whole_shapes import whole_shapes
from whichside.transducer.vocabulary import (
    colour,
    containment,
    direction,
    nearness,
    position,
    sameness,
    shape,
    size,
    symmetry,
)
from whichside.transducer.vocabulary.defining import lend, relation, trait
from whichside.transducer.vocabulary.kinds import FIGURE

MOST_NESTED = 80
"""Among more things than this, none is said to be inside another."""
WHOLLY = 0.95


def shape_finder(_: Things[Figure]) -> Callable[[Figure], list[Shape]]:
    """So that each figure of a batch is taken apart once, and only if need be."""
    return cache(whole_shapes)


def _find_shapes(batch: Batch) -> list[list[Shape]]:
    shapes_in = batch.things(FIGURE).of(shape_finder)
    return [[s for figure in scene.figures for s in shapes_in(figure)] for scene in batch.scenes]


SHAPE = Kind(
    "shapes",
    "whole_shape",
    "whole shape",
    2.5,
    _find_shapes,
    FIGURE.most_related,
    at_a_glance=False,
)


def _shares_inside(pairs: Pairs[Shape]) -> Floats:
    things = pairs.first
    is_closed = things.of(shape.closed)[pairs.seconds] & (pairs.firsts != pairs.seconds)
    found = np.zeros(len(is_closed))
    found[is_closed] = point_sets.shares_inside(
        things.shapes.ring_points,
        things.shapes.boxes,
        pairs.firsts[is_closed],
        pairs.seconds[is_closed],
    )
    return found


def _inside_pairs(things: Things[Shape]) -> tuple[Indices, Indices]:
    """Unlike a figure, a shape may be directly inside two others that cross."""
    pairs, sizes = Pairs.among(things, things, MOST_NESTED**2), things.shapes.size
    held = (_shares_inside(pairs) > WHOLLY) & (sizes[pairs.firsts] < sizes[pairs.seconds])
    return pairs.firsts[held], pairs.seconds[held]


def _nesting(things: Things[Shape]) -> Floats:
    return np.bincount(things.of(_inside_pairs)[0], minlength=len(things)).astype(float)


def _content_count(things: Things[Shape]) -> Floats:
    inner, outer = things.of(_inside_pairs)
    holders: dict[int, set[int]] = {}
    for row, holder in zip(inner.tolist(), outer.tolist(), strict=True):
        holders.setdefault(row, set()).add(holder)
    counts = np.zeros(len(things))
    for around in holders.values():
        counts[list(around.difference(*(holders.get(each, ()) for each in around)))] += 1
    return counts


def lend_outline(kind: Kind[Any], *, is_searched: bool = True) -> None:
    """The size, place and proportions of a figure."""
    plain = (size.size, position.across, position.altitude, shape.elongation)
    edges = (position.top, position.bottom, position.left_edge, position.right_edge)
    stated = (*plain, *edges, size.area, size.perimeter, direction.axis)
    lend(FIGURE, kind, *plain * is_searched, stated=stated)


def lend_figure(kind: Kind[Shape]) -> None:
    """Most of what can be said of a figure."""
    lend_outline(kind)
    lend(
        FIGURE, kind, shape.closed, shape.solid, shape.triangle, shape.quadrilateral,
        shape.rectangle, shape.side_count, shape.concavity,
        *colour.NAMED, colour.lightness, sameness.shape_contrast,
        stated=[
            shape.oval, colour.colour_difference, colour.hue, direction.opening, direction.pointing,
            nearness.gap, symmetry.asymmetry,
        ],
    )  # fmt: skip
    lend(FIGURE, kind, containment.inside, by=lambda things, _: things.of(_inside_pairs))
    lend(FIGURE, kind, containment.nesting, by=_nesting)
    lend(FIGURE, kind, containment.content_count, by=_content_count)


def drawn_in(manner: Manner, things: Things[Shape]) -> Bools:
    return things.each(lambda thing: isinstance(thing, Seen) and thing.manner == manner, bool)


lend_figure(SHAPE)


@relation(stated=[SHAPE], cost=2, topic="containment", step=0.06, noun="share of overlap")
def overlap(pairs: Pairs[Shape]) -> Floats:
    """The share of the first one's outline that is inside the second, or on it."""
    return _shares_inside(pairs)


@trait(SHAPE, cost=2.5, adjective="partly hidden")
def occluded(things: Things[Shape]) -> Bools:
    """Some of its outline is guessed, because another shape lies over it."""
    return drawn_in("occluded", things)
