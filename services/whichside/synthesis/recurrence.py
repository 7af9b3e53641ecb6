"""Finds the figures that recur across a request's panels."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from whichside.logo.drawing import Drawing
from whichside.logo.likeness import SAME, Shape, figures, least_distance, match

MOST_FIGURES = 4
FIGURES_A_PANEL = 3
MOST_PANELS = 24
SMALLEST_RADIUS = 2.0


def recurring_figures(drawings: Sequence[Drawing]) -> list[Drawing]:
    """The most typical drawing of each figure that a quarter of the panels or more share.

    Figures that differ only in their pens count as different when each version recurs.
    """
    spread = drawings[:: -(-len(drawings) // MOST_PANELS) or 1]
    found = [
        (panel, shape)
        for panel, drawing in enumerate(spread)
        for shape in map(Shape, figures(drawing)[:FIGURES_A_PANEL])
        if shape.radius >= SMALLEST_RADIUS
    ]
    likeness = np.zeros((len(found), 2, len(found)))
    for (i, (panel, shape)), (j, (other_panel, other)) in combinations(enumerate(found), 2):
        if panel != other_panel and least_distance(shape, other) < 1.5 * SAME:
            likeness[i, :, j] = likeness[j, :, i] = _likeness(shape, other)

    chosen: list[Drawing] = []
    explained = np.zeros((2, len(found)))
    while found and len(chosen) < MOST_FIGURES:
        gains = (likeness - explained).clip(0).sum(2)
        best = int(gains.sum(1).argmax())
        if gains[best].max() < max(0.5, 0.7 * (len(spread) / 4 - 1)):
            break
        chosen.append(found[best][1].drawing)
        explained = np.maximum(explained, likeness[best])
        explained[:, best], likeness[best] = 1, 0
    return chosen


def _likeness(shape: Shape, other: Shape) -> list[float]:
    """From 1 for the same figure down to 0, ignoring pens and then counting them."""
    bare = inked = match(shape, other).distance
    if bare < 2 * SAME and (shape.samples[:, 4].any() or other.samples[:, 4].any()):
        inked = match(shape, other, pens=True).distance
    return [max(0.0, 1 - distance / (2 * SAME)) for distance in (bare, inked)]
