"""The line to draw round a thing, to show a person how a panel was read."""

from typing import Any

import cv2
import numpy as np

from whichside.common.errors import InvalidInputError
from whichside.logo.geometry import Points
from whichside.transducer.geometry.fitting import circle_outline
from whichside.transducer.geometry.polygons import hull_of
from whichside.transducer.perception.groups import Group, group_of
from whichside.transducer.perception.things import Batch, Kind, Things
from whichside.transducer.vocabulary import all_definitions
from whichside.v1.transducer_pb2 import Mention

RING = 2.5
"""How far a ring stands off from a point, or from the members of a group."""
TOLERANCE = 0.2


def outline_of(mention: Mention, batch: Batch) -> Points:
    things = batch.things(_kind(mention.kind))
    count = things.counts[mention.program] if mention.program < len(things.counts) else 0
    if not mention.indices or max(mention.indices) >= count:
        raise InvalidInputError(f"programs[{mention.program}] has no such {things.kind.noun}")
    rows = things.starts[mention.program] + np.array(mention.indices)
    outline = group_of(things, rows).outline if mention.is_hull else _shown(things, rows[0])
    if np.ptp(outline, axis=0).max() < 1:
        outline = _ring(outline)
    fewer = cv2.approxPolyDP(outline.astype(np.float32), TOLERANCE, closed=True)[:, 0]
    return np.asarray(fewer if len(fewer) > 2 else outline, np.float64)


def _kind(name: str) -> Kind[Any]:
    for kind in (kind for definition in all_definitions() for kind in definition.kinds):
        if kind.name == name:
            return kind
    raise InvalidInputError(f'"{name}" is no kind of thing')


def _shown(things: Things[Any], row: int) -> Points:
    """A group is ringed, so that the rings of nested clusters nest."""
    thing = things.items[row]
    if not isinstance(thing, Group):
        return np.asarray(thing.outline)
    members = things.batch.things(_kind(thing.kind))
    return _ring(np.concatenate([_shown(members, each) for each in thing.rows]))


def _ring(points: Points) -> Points:
    return hull_of((hull_of(points)[:, None] + circle_outline(0, RING, 16)).reshape(-1, 2))
