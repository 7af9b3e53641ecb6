"""Clusters at every scale that has a clear gap."""

from dataclasses import dataclass

import numpy as np

from whichside.common.arrays import Floats
from whichside.transducer.geometry.polygons import hull_of
from whichside.transducer.perception.groups import (
    CLUSTER_JUMP,
    MOST_LINKED,
    Group,
    group_linked,
    ladder_of,
    links,
    roots_of,
)
from whichside.transducer.perception.thing import Thing
from whichside.transducer.perception.things import Things

FEWEST_NESTED = 6
"""Among fewer things, a second gap is chance."""


@dataclass(eq=False, kw_only=True)
class Supercluster(Group):
    """Its `rows` are all the finest clusters in it."""

    level: int
    member_count: int
    """Of the clusters one level below."""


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


def clusters_of(clusters: Things[Group], things: Things[Thing]) -> list[list[Supercluster]]:
    """The groups of the things' finest clusters, at each coarser scale.

    Where there is no coarser scale, several clusters make one group.
    """
    found: list[list[Supercluster]] = [[] for _ in things.counts]
    firsts = clusters.each(lambda cluster: cluster.rows[0], int)
    parents, lengths = things.of(links)
    for rows in things.panels():
        panel = things.panel[rows.start]
        if clusters.counts[panel] < 2 or things.counts[panel] > MOST_LINKED:
            continue
        own = below = np.arange(clusters.starts[panel], clusters.starts[panel + 1])
        for level, longest in enumerate(_scales(things, rows)[1:].tolist() or [np.inf], 2):
            roots = roots_of(parents[rows] - rows.start, lengths[rows] <= longest)
            homes = roots[firsts[own] - rows.start]
            for members in (homes == home for home in np.unique(homes)):
                found[panel].append(
                    Supercluster(
                        outline=hull_of(clusters.shapes.centre_points[own[members]]),
                        kind=clusters.kind.name,
                        rows=own[members],
                        level=level,
                        member_count=len(set(below[members].tolist())),
                    )
                )
            below = homes
    return found
