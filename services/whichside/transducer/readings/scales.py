"""Clusters at the finest and the coarsest scale that has a clear gap."""

import numpy as np

from whichside.common.arrays import Floats
from whichside.transducer.perception.groups import (
    CLUSTER_JUMP,
    MOST_LINKED,
    Group,
    group_linked,
    group_of,
    ladder_of,
    links,
)
from whichside.transducer.perception.thing import Thing
from whichside.transducer.perception.things import Things

FEWEST_NESTED = 6
"""Among fewer things, a second gap is chance."""


def _scales(things: Things[Thing], rows: slice) -> Floats:
    """The longest link within a cluster, at each scale, from the finest."""
    ladder = ladder_of(things, rows)
    jumps = ladder[1:] / ladder[:-1]
    clear = jumps > CLUSTER_JUMP
    # One close pair among many things does not make a scale.
    telling = clear & (np.arange(len(jumps)) >= len(ladder) / 3) & (len(ladder) >= FEWEST_NESTED)
    if telling.sum() < 2:
        return np.asarray(ladder[[jumps.argmax()]]) if clear.any() else np.array([np.inf])
    return np.asarray(ladder[:-1][telling])


def finest_clusters(things: Things[Thing]) -> list[list[Group]]:
    longest = things.by_panel(lambda rows: _scales(things, rows)[0], MOST_LINKED)
    return group_linked(things, things.of(links)[1] <= longest)


def clusters_of(clusters: Things[Group], things: Things[Thing]) -> list[list[Group]]:
    """The coarsest groups of the things' finest clusters, in each panel that has two scales."""

    def coarsest(rows: slice) -> float:
        scales = _scales(things, rows)
        return float(scales[-1]) if len(scales) > 1 else np.nan

    found: list[list[Group]] = [[] for _ in things.counts]
    longest = things.by_panel(coarsest, MOST_LINKED)
    if np.isnan(longest).all():
        return found
    firsts = clusters.each(lambda cluster: cluster.rows[0], int)
    for panel, groups in enumerate(group_linked(things, ~(things.of(links)[1] > longest))):
        if len(groups) > 1:
            found[panel] = [
                group_of(clusters, np.flatnonzero(np.isin(firsts, group.rows))) for group in groups
            ]
    return found
