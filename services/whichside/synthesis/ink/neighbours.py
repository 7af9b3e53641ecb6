"""Finds the points that lie close together without comparing every pair."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import product


def close_pairs(points: Sequence[complex], reach: float) -> Iterator[tuple[int, int]]:
    """The indices, smaller first, of the points that are less than `reach` apart."""
    cells: defaultdict[tuple[int, int], list[int]] = defaultdict(list)
    for index, point in enumerate(points):
        column, row = int(point.real // reach), int(point.imag // reach)
        for cell in product((column - 1, column, column + 1), (row - 1, row, row + 1)):
            for other in cells.get(cell, ()):
                if abs(points[other] - point) < reach:
                    yield other, index
        cells[column, row].append(index)
