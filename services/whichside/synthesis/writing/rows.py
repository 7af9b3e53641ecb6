"""Finds marks that are copies of one another, evenly spaced along a line."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from whichside.logo.drawing import Stroke
from whichside.logo.geometry import corners, length_of, transform
from whichside.synthesis.writing.tolerance import NOISE, outline, stray

SHORTEST_ROW = 4
"""Three marks are shorter written out."""
MOST_MARKS = 200
NEIGHBOURS = 4


class Row(NamedTuple):
    members: list[int]
    start: complex
    step: complex
    mark: Stroke
    """Centred on the origin."""


def find_rows(strokes: Sequence[Stroke]) -> Iterator[Row]:
    for group in _alike(strokes):
        centres = {index: _centre(strokes[index]) for index in group}
        while len(centres) >= SHORTEST_ROW and (members := _longest_run(centres)):
            if row := _fitted(strokes, members, np.array([centres[index] for index in members])):
                yield row
            for index in members:
                del centres[index]


def _alike(strokes: Sequence[Stroke]) -> Iterator[list[int]]:
    """Groups of strokes with the same style and about the same length."""
    lengths = [length_of(stroke) for stroke in strokes]
    styles: dict[object, list[list[int]]] = {}
    for index in sorted(range(len(strokes)), key=lengths.__getitem__):
        stroke = strokes[index]
        style = (stroke.filled, stroke.width, *(segment.pen for segment in stroke.segments))
        groups = styles.setdefault(style, [])
        if not groups or lengths[index] > lengths[groups[-1][-1]] + 2 * NOISE:
            groups.append([])
        groups[-1].append(index)
    for groups in styles.values():
        yield from (sorted(group) for group in groups if SHORTEST_ROW <= len(group) <= MOST_MARKS)


def _centre(stroke: Stroke) -> complex:
    xs, ys = zip(*corners(stroke, 0.05), strict=True)
    return complex(min(xs) + max(xs), min(ys) + max(ys)) / 2


def _longest_run(centres: dict[int, complex]) -> list[int]:
    """From each mark, steps towards each near neighbour for as long as there is a mark there."""
    places = np.array(list(centres.values()))
    neighbours = np.abs(places[:, None] - places).argsort(1, kind="stable")[:, 1 : NEIGHBOURS + 1]
    runs = np.column_stack((np.arange(len(places)).repeat(neighbours.shape[1]), neighbours.ravel()))
    runs = runs[np.abs(places[runs[:, 0]] - places[runs[:, 1]]) > 3 * NOISE]
    while len(runs) and runs.shape[1] < len(places):
        first, last = places[runs[:, 0]], places[runs[:, -1]]
        misses = np.abs((last + (last - first) / (runs.shape[1] - 1))[:, None] - places)
        goes_on = misses.min(1) < 2 * NOISE
        if not goes_on.any():
            break
        runs = np.column_stack((runs, misses.argmin(1)))[goes_on]
    if not len(runs) or runs.shape[1] < SHORTEST_ROW:
        return []
    indices = list(centres)
    return list(dict.fromkeys(indices[member] for member in runs[0]))


def _fitted(strokes: Sequence[Stroke], members: list[int], centres: np.ndarray) -> Row | None:
    offsets = np.arange(len(members)) - (len(members) - 1) / 2
    step = complex(offsets @ centres / (offsets @ offsets))
    places = centres.mean() + step * offsets
    middle = len(members) // 2
    shift = (-float(centres[middle].real), -float(centres[middle].imag))
    (mark,) = transform((strokes[members[middle]],), shift=shift)
    pieces = outline((mark,))
    for member, place in zip(members, places, strict=True):
        if stray(pieces + (place.real, place.imag) * 2, outline((strokes[member],))) > 1.2 * NOISE:
            return None
    return Row(members, complex(places[0]), step, mark)
