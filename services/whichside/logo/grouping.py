"""Which of a drawing's strokes make one figure."""

import numpy as np
from numpy.typing import NDArray

from whichside.common.arrays import Bools
from whichside.logo.drawing import Drawing, Segment, Stroke, segments_of
from whichside.logo.geometry import is_closed, length_of, points

TOUCHING = 1.2
STEP = 0.4
"""Within a step of its end, a segment may meet another without crossing it."""
MOST_STROKES, LONGEST_TANGLE = 4, 600.0
"""The most that two overlapping figures are taken to come to."""
FEWEST_SEGMENTS = 2

Steps = NDArray[np.complex128]
"""A row for each short straight piece: its two ends."""


def figures(drawing: Drawing) -> list[Drawing]:
    """The strokes, grouped by touch and colour, with the longest group first."""
    if len(drawing) == 1:
        return [drawing]
    cells = [np.floor(points(s, 0.8) / TOUCHING) @ (1, 1j) for s in drawing]
    groups: list[tuple[set[complex], list[int]]] = []
    for index, own in enumerate(cells):
        around = set((own[:, None] + (0, 1, -1, 1j, -1j)).ravel().tolist())
        joined, members = set(own.tolist()), [index]
        touched = [group for group in groups if not group[0].isdisjoint(around)]
        for group in [g for g in touched if _may_join(drawing[index], drawing[min(g[1])])]:
            groups.remove(group)
            joined |= group[0]
            members += group[1]
        groups.append((joined, members))
    found = [tuple(drawing[index] for index in sorted(members)) for _, members in groups]
    return sorted(found, key=lambda figure: -sum(map(length_of, figure)))


def _may_join(stroke: Stroke, first: Stroke) -> bool:
    return stroke.colour == first.colour or stroke.erases or first.erases


def with_halves(touching: list[Drawing]) -> list[Drawing]:
    """Each figure, followed by the two that it is made of if they overlap."""
    return [each for figure in touching for each in (figure, *_overlapping(figure))]


def _overlapping(figure: Drawing) -> list[Drawing]:
    """The two figures that it is, if its first strokes cross the rest. Lines alone are not two."""
    if len(figure) > MOST_STROKES or sum(map(length_of, figure)) > LONGEST_TANGLE:
        return []
    for cut in range(1, len(figure)):
        halves = [figure[:cut], figure[cut:]]
        if all(map(_is_figure, halves)) and cross(*halves):
            return halves
    return []


def cross(first: Drawing, second: Drawing) -> bool:
    """Whether one passes through the other, somewhere that is a corner or an end of neither."""
    own, theirs = (
        np.concatenate(list(map(_inner_steps, segments_of(each)))) for each in (first, second)
    )
    return bool((_straddles(own, theirs) & _straddles(theirs, own).T).any())


def _is_figure(strokes: Drawing) -> bool:
    return is_closed(strokes[0]) or len(segments_of(strokes)) >= FEWEST_SEGMENTS


def _inner_steps(segment: Segment) -> Steps:
    inner = points(segment, STEP)[1:-1] @ (1, 1j)
    return np.column_stack((inner[:-1], inner[1:]))


def _straddles(lines: Steps, others: Steps) -> Bools:
    """By line and other: whether the other's ends lie on opposite sides of the line."""
    start, end = lines.T[:, :, None, None]
    is_left = ((others - start) * (end - start).conj()).imag > 0
    return np.asarray(is_left[..., 0] != is_left[..., 1])
