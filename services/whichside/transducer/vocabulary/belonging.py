"""Which things have which others, so that a term can speak of `corners(x)` or `figures(x)`."""

from typing import Any

import numpy as np

from whichside.common.arrays import Indices
from whichside.transducer.perception.figures import Figure
from whichside.transducer.perception.groups import Group
from whichside.transducer.perception.things import Things
from whichside.transducer.readings.graphs import Link
from whichside.transducer.readings.seen import Shape
from whichside.transducer.readings.spaces import Space
from whichside.transducer.vocabulary.defining import link
from whichside.transducer.vocabulary.graphs import LINK, NODE
from whichside.transducer.vocabulary.groups import CLUSTER, FAMILY, HULL, HULLED, RUN
from whichside.transducer.vocabulary.kinds import (
    ARM,
    CORNER,
    FIGURE,
    JUNCTION,
    OF_FIGURES,
    PART,
    SIDE,
    STROKE,
    WHOLE,
    owners,
)
from whichside.transducer.vocabulary.program import LOOP, STEP, figures_drawn
from whichside.transducer.vocabulary.scales import CLASS, SUBCLUSTER, SUPERCLUSTER
from whichside.transducer.vocabulary.silhouettes import SILHOUETTE
from whichside.transducer.vocabulary.spaces import SPACE
from whichside.transducer.vocabulary.whole_shapes import SHAPE


@link(
    stated=[
        *((FIGURE, kind) for kind in OF_FIGURES),
        *((WHOLE, kind) for kind in (FIGURE, *OF_FIGURES)),
        *((HULL, kind) for kind in HULLED.values()),
        (CLUSTER, FIGURE), (FAMILY, FIGURE), (RUN, PART), (STEP, FIGURE), (LOOP, FIGURE),
        (STROKE, SIDE), (STROKE, CORNER), (JUNCTION, ARM),
        (FIGURE, SHAPE), (WHOLE, SHAPE), (WHOLE, SILHOUETTE), (WHOLE, NODE),
        (SPACE, FIGURE), (SUBCLUSTER, SHAPE), (SUPERCLUSTER, SUBCLUSTER), (CLASS, SHAPE),
        (SILHOUETTE, FIGURE), (LINK, NODE),
    ],
    verb="has",
)  # fmt: skip
def has(wholes: Things[Any], parts: Things[Any]) -> tuple[Indices, Indices]:
    """The second is a part or a member of the first, lies in it, or was drawn by it."""
    rows = np.arange(len(parts))
    if wholes.kind is FIGURE:
        return parts.of(owners), rows
    if wholes.kind is WHOLE:
        return wholes.starts[parts.panel], rows
    if wholes.kind is JUNCTION:
        return np.arange(len(wholes)).repeat(wholes.each(lambda j: len(j.arms), int)), rows
    if wholes.kind is STROKE:
        strokes = _strokes_of(wholes, parts)
        return strokes[strokes >= 0], rows[strokes >= 0]
    if wholes.kind in (SPACE, SILHOUETTE, LINK):
        starts = parts.starts[wholes.panel]
        members = [_held_by(each) + start for each, start in zip(wholes.items, starts, strict=True)]
    else:
        members = figures_drawn(wholes) if wholes.kind in (STEP, LOOP) else _members(wholes, parts)
    lengths = np.array([len(each) for each in members], np.intp)
    return np.arange(len(wholes)).repeat(lengths), np.concatenate([rows[:0], *members])


def _held_by(thing: Space | Shape | Link) -> Indices:
    """By their index in the panel."""
    return np.array([thing.owner] if isinstance(thing, Figure) else thing.members, np.intp)


def _members(groups: Things[Group], things: Things[Any]) -> list[Indices]:
    return [g.rows if g.kind == things.kind.name else g.rows[:0] for g in groups.items]


def _strokes_of(strokes: Things[Any], pieces: Things[Any]) -> Indices:
    """-1 for a side or a corner of a solid, which has no line."""
    rows = {stroke: row for row, stroke in enumerate(strokes.items)}
    return np.array(
        [
            rows.get(path, -1)
            for figure in strokes.batch.things(FIGURE).items
            for path, found in zip(figure.paths, figure.sides_and_corners, strict=True)
            for _ in found[pieces.kind is CORNER]
        ],
        np.intp,
    )
