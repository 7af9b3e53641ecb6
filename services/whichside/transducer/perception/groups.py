"""Things seen together, because they are alike or because they are near."""

from dataclasses import dataclass

import numpy as np

from whichside.common.arrays import Bools, Floats, Indices
from whichside.transducer.geometry.point_sets import distances_within, spanning_tree
from whichside.transducer.geometry.polygons import hull_of
from whichside.transducer.perception.thing import Thing
from whichside.transducer.perception.things import Things

CLUSTER_JUMP = 1.7
"""Clusters part where a link is this many times longer than any within them."""
MOST_LINKED = 400


@dataclass(eq=False, kw_only=True)
class Group(Thing):
    """Its outline is the hull of its members' centres."""

    kind: str
    rows: Indices
    """Of its members, which are of that kind."""
    is_solid: bool = False
    """Only a run, whose members are all alike in this, is ever said to be."""
    is_closed: bool = True


def group_of(things: Things[Thing], rows: Indices) -> Group:
    return Group(
        outline=hull_of(things.shapes.centre_points[rows]), kind=things.kind.name, rows=rows
    )


def links(things: Things[Thing]) -> tuple[Indices, Floats]:
    """The shortest tree through each panel's things: each one's parent, and how far it is."""
    parents = np.arange(len(things))
    for rows in things.panels():
        if 1 < rows.stop - rows.start <= MOST_LINKED:
            centres = things.shapes.centre_points[rows]
            parents[rows] = rows.start + spanning_tree(distances_within(centres))
    return parents, np.abs(things.shapes.centre - things.shapes.centre[parents])


def group_related(things: Things[Thing], related: Bools) -> list[list[Group]]:
    """The pieces that a symmetric relation on `things.pairs` holds together."""
    firsts, seconds = things.pairs.firsts[related], things.pairs.seconds[related]
    roots = np.arange(len(things))
    while (roots[firsts] != roots[seconds]).any():
        np.minimum.at(roots, firsts, roots[seconds])
    groups = _by_root(things, roots)
    return [
        g if n <= things.kind.most_related else []
        for g, n in zip(groups, things.counts, strict=True)
    ]


def group_linked(things: Things[Thing], kept: Bools) -> list[list[Group]]:
    """The pieces into which the tree falls when only some things keep their link."""
    return _by_root(things, roots_of(things.of(links)[0], kept))


def roots_of(parents: Indices, kept: Bools) -> Indices:
    roots = np.where(kept, parents, np.arange(len(parents)))
    while (roots != roots[roots]).any():
        roots = roots[roots]
    return roots


def _by_root(things: Things[Thing], roots: Indices) -> list[list[Group]]:
    groups: list[list[Group]] = [[] for _ in things.counts]
    order = np.argsort(roots, kind="stable")
    for rows in np.split(order, np.flatnonzero(np.diff(roots[order])) + 1) if len(order) else ():
        groups[things.panel[rows[0]]].append(group_of(things, rows))
    return groups


def ladder_of(things: Things[Thing], rows: slice) -> Floats:
    """The lengths of one panel's links, shortest first."""
    # The root has no link, so the ladder starts from things that would just touch.
    touching = 1.2 * np.median(things.shapes.size[rows])
    return np.asarray(np.maximum(np.sort(things.of(links)[1][rows]), touching))


def group_near(things: Things[Thing]) -> list[list[Group]]:
    lengths = things.of(links)[1]

    def longest_within(rows: slice) -> float:
        ladder = ladder_of(things, rows)
        jumps = ladder[1:] / ladder[:-1]
        return float(ladder[jumps.argmax()] if (jumps > CLUSTER_JUMP).any() else np.inf)

    return group_linked(things, lengths <= things.by_panel(longest_within, MOST_LINKED))
