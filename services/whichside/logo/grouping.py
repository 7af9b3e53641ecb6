"""Which of a drawing's strokes make one figure."""

from collections import defaultdict

import numpy as np
from numpy.typing import NDArray

from whichside.common.arrays import Indices
from whichside.common.jit import kernel
from whichside.logo.drawing import Drawing, Segment, Stroke, segments_of
from whichside.logo.geometry import Points, is_closed, length_of, points

TOUCHING = 1.2
ROW = 1 << 32
STEP = 0.4
"""Within a step of its end, a segment may meet another without crossing it."""
MOST_STROKES, LONGEST_TANGLE = 4, 600.0
"""The most that two overlapping figures are taken to come to."""
FEWEST_SEGMENTS = 2

Steps = NDArray[np.complex128]
"""A row for each short straight piece: its two ends."""


def figures(drawing: Drawing) -> list[Drawing]:
    """The strokes, grouped by touch and colour, with the longest group first."""
    if len(drawing) < 2:
        return [drawing] * len(drawing)
    paths = [points(stroke, 0.8) for stroke in drawing]
    owners = np.arange(len(paths)).repeat(list(map(len, paths)))
    touched_by = defaultdict(set)
    for later, earlier in _touching(np.concatenate(paths), owners):
        touched_by[later].add(earlier)
    groups: list[list[int]] = []
    for index, stroke in enumerate(drawing):
        members = [index]
        touched = [group for group in groups if not touched_by[index].isdisjoint(group)]
        for group in [g for g in touched if _may_join(stroke, drawing[min(g)])]:
            groups.remove(group)
            members += group
        groups.append(members)
    found = [tuple(drawing[index] for index in sorted(members)) for members in groups]
    return sorted(found, key=lambda figure: -sum(map(length_of, figure)))


@kernel
def _touching(places: Points, owners: Indices) -> set[tuple[int, int]]:
    """Pairs of owners, the later first, with places in one cell of a grid or in two that adjoin."""
    cells = np.floor(places / TOUCHING).astype(np.int64)
    keys = cells[:, 0] * ROW + cells[:, 1]
    order = np.argsort(keys)
    known, pairs = keys[order], {(0, 0)}
    for point in range(len(keys)):
        for step in (0, 1, ROW):
            at = np.searchsorted(known, keys[point] + step)
            while at < len(known) and known[at] == keys[point] + step:
                own, other = owners[point], owners[order[at]]
                if own != other:
                    pairs.add((max(own, other), min(own, other)))
                at += 1
    return pairs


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
    return _any_cross(own, theirs)


def _is_figure(strokes: Drawing) -> bool:
    return is_closed(strokes[0]) or len(segments_of(strokes)) >= FEWEST_SEGMENTS


def _inner_steps(segment: Segment) -> Steps:
    inner = points(segment, STEP)[1:-1].view(np.complex128)[:, 0]
    return np.column_stack((inner[:-1], inner[1:]))


@kernel
def _any_cross(own: Steps, theirs: Steps) -> bool:
    for row in range(len(own)):
        a, b = own[row, 0], own[row, 1]
        for other in range(len(theirs)):
            c, d = theirs[other, 0], theirs[other, 1]
            if _straddles(a, b, c, d) and _straddles(c, d, a, b):
                return True
    return False


@kernel
def _straddles(start: complex, end: complex, one: complex, other: complex) -> bool:
    """Whether two points lie on opposite sides of a line."""
    way = (end - start).conjugate()
    return (((one - start) * way).imag > 0) != (((other - start) * way).imag > 0)
