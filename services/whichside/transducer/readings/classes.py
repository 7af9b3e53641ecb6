"""The classes into which things fall, by whichever likeness parts them most clearly."""

import numpy as np

from whichside.common.arrays import Floats, Indices
from whichside.common.jit import kernel
from whichside.transducer.geometry.point_sets import spanning_tree
from whichside.transducer.geometry.polygons import hull_of
from whichside.transducer.perception.groups import Group, roots_of
from whichside.transducer.perception.thing import Thing
from whichside.transducer.perception.things import Things

LEAST_JUMP = 1.35
FURTHER_CLASS = 0.65
"""Each class past two makes a parting this much less clear."""


def classes_by(differences: Floats, things: Things[Thing]) -> list[list[Group]]:
    """Each row has one way in which `things.pairs` differ. A class's outline is round them all."""
    found: list[list[Group]] = [[] for _ in things.counts]
    for rows in things.panels():
        size, first = rows.stop - rows.start, things.pairs.firsts.searchsorted(rows.start)
        if 1 < size <= things.kind.most_related:
            each = differences[:, first : first + size**2].reshape(-1, size, size)
            parents, kept = _clearest_parting(np.ascontiguousarray(each))
            roots = roots_of(parents, kept > 0)
            for root in np.unique(roots):
                members = rows.start + np.flatnonzero(roots == root)
                outline = hull_of(np.concatenate([things.items[m].outline for m in members]))
                group = Group(outline=outline, kind=things.kind.name, rows=members)
                found[things.panel[rows.start]].append(group)
    return found


@kernel
def _clearest_parting(differences: Floats) -> tuple[Indices, Floats]:
    """A tree through the things, and for each one a positive number if it keeps its link."""
    size = differences.shape[1]
    best, parents, kept = LEAST_JUMP, np.zeros(size, np.intp), np.ones(size)
    for distances in differences:
        tree = spanning_tree(distances)
        lengths = np.array([distances[thing, tree[thing]] for thing in range(size)])
        ladder = np.maximum(np.sort(lengths), 1.0)
        # Some class must have two members, unless there are only two things.
        for cut in range(1 if size == 2 else 2, size):
            jump = ladder[cut] / ladder[cut - 1] * FURTHER_CLASS ** (size - cut - 1)
            if jump > best:
                best, parents, kept = jump, tree, ladder[cut] - lengths
    return parents, kept
