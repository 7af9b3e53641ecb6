"""Things made of others: clusters, sets of like figures, runs of like parts, and hulls."""

from typing import Any

import numpy as np

from whichside.common.arrays import Floats
from whichside.rules.facts import HULLS
from whichside.transducer.perception.groups import (
    Group,
    group_linked,
    group_near,
    group_of,
    group_related,
    links,
)
from whichside.transducer.perception.things import Batch, Kind, Things
from whichside.transducer.vocabulary import sameness
from whichside.transducer.vocabulary.defining import tally
from whichside.transducer.vocabulary.kinds import (
    BAY,
    CORNER,
    END,
    FIGURE,
    JUNCTION,
    LOBE,
    PART,
    SIDE,
    STROKE,
    WHOLE,
    owners,
)

HULLED = {kind.name: kind for kind in (FIGURE, PART, STROKE, SIDE, CORNER, END, JUNCTION)}


def _find_families(batch: Batch) -> list[list[Group]]:
    figures = batch.things(FIGURE)
    return group_related(figures, figures.of(sameness.likeness) > 0)


def _find_runs(batch: Batch) -> list[list[Group]]:
    parts = batch.things(PART)
    parents, figures = parts.of(links)[0], parts.of(owners)
    solid = parts.each(lambda part: part.is_solid, bool)
    runs = group_linked(parts, (figures == figures[parents]) & (solid == solid[parents]))
    for run in (run for panel in runs for run in panel):
        run.is_solid = solid[run.rows[0]]
    return runs


def _find_hulls(batch: Batch) -> list[list[Group]]:
    hulls: list[list[Group]] = [[] for _ in batch.scenes]
    for kind, rows in sorted(batch.hulled):
        things = batch.things(HULLED[kind])
        hulls[things.panel[rows[0]]].append(group_of(things, np.array(rows)))
    return hulls


CLUSTER = Kind("clusters", "cluster", "cluster", 4.5, lambda b: group_near(b.things(FIGURE)))
FAMILY = Kind("families", "family", "set of like-shaped figures", 4.5, _find_families)
RUN = Kind("runs", "run", "run of like parts", 6, _find_runs)
HULL = Kind(HULLS, "hull", "group", 0, _find_hulls, 48)

GROUPS = (CLUSTER, FAMILY, RUN, HULL)
OUTLINED: tuple[Kind[Any], ...] = (FIGURE, WHOLE, PART, STROKE, SIDE, BAY, LOBE, *GROUPS)
"""The kinds whose things have an outline to measure."""


@tally(CLUSTER, FAMILY, stated=GROUPS, cost=1.5, unit="member", more="has more members than")
def member_count(groups: Things[Group]) -> Floats:
    """How many things it holds."""
    return groups.each(lambda group: len(group.rows))
