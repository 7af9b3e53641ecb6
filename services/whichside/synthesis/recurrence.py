"""Finds the figures that recur across a request's panels."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations, combinations_with_replacement

import numpy as np
from numpy.typing import NDArray

from whichside.logo.drawing import Drawing, Segment
from whichside.logo.geometry import points, transform
from whichside.logo.grouping import figures
from whichside.logo.likeness import SAME, Shape, has_pens, least_distance, match
from whichside.synthesis.naming import name_of

MOST_FIGURES = 4
FIGURES_A_PANEL = 3
MOST_PANELS = 24
MOST_STROKES = 8
SMALLEST_RADIUS = 4.0
PENS_AGREE = 0.17
EVERYDAY = {"circle", "line", "line_and_line", "triangle", "square"}
GAP = 8.0

Table = NDArray[np.float64]
"""Likeness by figure, whether pens count, and other figure."""


def recurring_figures(drawings: Sequence[Drawing]) -> list[Drawing]:
    """The most typical drawing of each figure that a quarter of the panels or more share.

    Figures that differ only in their pens count as different when each version recurs.
    Two that keep company are also returned together, side by side.
    """
    spread = drawings[:: -(-len(drawings) // MOST_PANELS) or 1]
    found = [
        (panel, shape)
        for panel, drawing in enumerate(spread)
        for shape in map(Shape, _few_figures(drawing))
        if shape.radius >= SMALLEST_RADIUS
    ]
    names = [_everyday_name(shape.drawing) for _, shape in found]
    likeness = np.zeros((len(found), 2, len(found)))
    for (i, (panel, shape)), (j, (other_panel, other)) in combinations(enumerate(found), 2):
        if panel == other_panel:
            continue
        if names[i] and names[j]:
            likeness[i, :, j] = likeness[j, :, i] = names[i] == names[j]
        elif least_distance(shape, other) < 0.6 * SAME:
            likeness[i, :, j] = likeness[j, :, i] = _likeness(shape, other)

    least = max(0.5, 0.7 * (len(spread) / 4 - 1))
    chosen = _exemplars(likeness, least)
    kept = {index: _essence(found[index][1].drawing, likeness[index]) for index in chosen}
    pair = _companions(likeness, chosen, [panel for panel, _ in found], 2 * least)
    unnamed = [drawing for index, drawing in kept.items() if not names[index]]
    if pair is None or (names[pair[0]] and names[pair[1]]):
        return unnamed
    # Pens count for both of a pair or for neither.
    inked = has_pens(kept[pair[0]] + kept[pair[1]])
    both = (found[index][1].drawing if inked else kept[index] for index in pair)
    return [*unnamed, _side_by_side(*both)]


def _few_figures(drawing: Drawing) -> list[Drawing]:
    """None in a crowded panel, which is about its arrangement and not about one figure."""
    found = figures(drawing) if len(drawing) <= MOST_STROKES else []
    return found if len(found) <= FIGURES_A_PANEL else []


def _everyday_name(figure: Drawing) -> str | None:
    """For a figure that needs no function, since a rule can already speak of it."""
    name = name_of(figure).removeprefix("solid_")
    return name if name in EVERYDAY and not has_pens(figure) else None


def _essence(drawing: Drawing, likeness: Table) -> Drawing:
    """The figure, with plain pens if its copies do not agree on theirs."""
    bare, inked = likeness.sum(1)
    if inked >= PENS_AGREE * bare:
        return drawing
    return tuple(replace(s, segments=tuple(Segment(*p[:5]) for p in s.segments)) for s in drawing)


def _exemplars(likeness: Table, least: float) -> list[int]:
    """Each is the figure most like the most figures that no earlier one is as like."""
    chosen: list[int] = []
    explained = np.zeros((2, len(likeness)))
    while len(chosen) < min(MOST_FIGURES, len(likeness)):
        gains = (likeness - explained).clip(0).sum(2)
        gains[chosen] = 0
        best = int(gains.sum(1).argmax())
        if gains[best].max() < least:
            break
        chosen.append(best)
        explained = np.maximum(explained, likeness[best])
        explained[:, best] = 1
    return chosen


def _companions(
    likeness: Table, chosen: list[int], panels: list[int], least: float
) -> tuple[int, int] | None:
    """The two figures, or one figure twice, that most often share a panel."""
    together = np.equal.outer(panels, panels) & ~np.eye(len(panels), dtype=bool)
    firsts, seconds = np.nonzero(together)
    likeness = np.maximum(likeness, np.eye(len(panels))[:, None])

    def shared(pair: tuple[int, int]) -> float:
        both = np.minimum(likeness[pair[0]][:, firsts], likeness[pair[1]][:, seconds])
        by_panel = np.zeros((max(panels) + 1, 2))
        np.maximum.at(by_panel, np.array(panels)[firsts], both.T)
        return float(by_panel.sum())

    best = max(combinations_with_replacement(chosen, 2), key=shared, default=None)
    return best if best and shared(best) >= least else None


def _side_by_side(first: Drawing, second: Drawing) -> Drawing:
    left, right = (np.concatenate([points(stroke) for stroke in each]) for each in (first, second))
    across = float(left[:, 0].max() + GAP - right[:, 0].min())
    return first + transform(second, shift=(across, float(left[:, 1].mean() - right[:, 1].mean())))


def _likeness(shape: Shape, other: Shape) -> list[float]:
    """From 1 for the same figure down to 0, ignoring pens and then counting them."""
    bare = inked = match(shape, other).distance
    if bare < 2 * SAME and has_pens(shape.drawing + other.drawing):
        inked = match(shape, other, pens=True).distance
    return [max(0.0, 1 - distance / (2 * SAME)) for distance in (bare, inked)]
