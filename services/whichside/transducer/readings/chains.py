"""The line that a row of marks follows."""

import numpy as np

from whichside.common.arrays import Floats, Indices
from whichside.logo.geometry import Points
from whichside.transducer.geometry.point_sets import distances_within, spanning_tree

FEWEST_MARKS = 6
IN_LINE = 0.75
"""The share of the marks that must lie along one path."""
LONGEST_STEP = 2.1
"""Over the usual one. A row whose ends are farther apart is open."""


def row_through(centres: Points) -> tuple[Indices, bool] | None:
    """The marks in order, and whether they close, unless they spread over an area."""
    if len(centres) < FEWEST_MARKS:
        return None
    distances = distances_within(centres)
    parents = spanning_tree(distances)
    step = np.median(distances[np.arange(len(parents)), parents][1:])
    order = _longest_path(parents.tolist())
    neighbours = (distances < 1.45 * step).sum(axis=1) - 1
    if len(order) < IN_LINE * len(centres) or neighbours.mean() > 2.7:
        return None
    for mark in sorted(set(range(len(centres))) - set(order)):
        order.insert(int(_detours(distances, order, mark).argmin()), mark)
    steps = distances[order, np.roll(order, 1)]
    return np.roll(order, -steps.argmax()), bool(steps.max() < LONGEST_STEP * step)


def _detours(distances: Floats, order: list[int], mark: int) -> Floats:
    before = np.roll(order, 1)
    return np.asarray(distances[mark, before] + distances[mark, order] - distances[before, order])


def _longest_path(parents: list[int]) -> list[int]:
    neighbours: list[list[int]] = [[] for _ in parents]
    for child, parent in enumerate(parents[1:], 1):
        neighbours[child].append(parent)
        neighbours[parent].append(child)

    def farthest_from(start: int) -> list[int]:
        paths = [[start]]
        for path in paths:
            paths += [[*path, each] for each in neighbours[path[-1]] if each not in path[-2:]]
        return paths[-1]

    return farthest_from(farthest_from(0)[-1])
