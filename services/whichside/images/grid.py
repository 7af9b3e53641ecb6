"""Arranges frames in rows and columns."""

from dataclasses import dataclass
from itertools import product

import numpy as np
from numpy.typing import NDArray

from whichside.images.frames import Frame, Points

Cell = tuple[int, int]
"""Column and row."""

_LEAST_COVER = 0.45
"""Frames fill most of the area that they span. Square figures on a bare page do not."""


@dataclass(frozen=True)
class Grid:
    frames: dict[Cell, Frame]

    @staticmethod
    def of(frames: dict[Cell, Frame]) -> "Grid":
        """With its columns and rows numbered afresh, so that none is empty."""
        columns, rows = (sorted({cell[axis] for cell in frames}) for axis in (0, 1))
        return Grid({(columns.index(c), rows.index(r)): frames[c, r] for c, r in frames})

    def count(self, axis: int) -> int:
        return 1 + max(cell[axis] for cell in self.frames)

    def gaps(self) -> list[Cell]:
        cells = product(range(self.count(0)), range(self.count(1)))
        return [cell for cell in cells if cell not in self.frames]

    def expected_at(self, cell: Cell) -> Frame | None:
        """Where a frame would be, as the fourth corner of a parallelogram of frames."""
        column, row = cell
        for c, r in sorted(self.frames, key=lambda at: abs(at[0] - column) + abs(at[1] - row)):
            if (c, row) in self.frames and (column, r) in self.frames:
                beside, above, across = (self.frames[at] for at in ((c, row), (column, r), (c, r)))
                return Frame(beside.corners + above.centre - across.centre, beside.is_inner)
        return None


def find_grid(frames: list[Frame]) -> Grid | None:
    """The grid of the largest frames that make one. `frames` come largest first.

    A box round each side also makes a grid, of two, so any longer grid is better than that.
    """
    pair = None
    tried = np.inf
    sides = np.array([frame.side for frame in frames])
    for largest in sides:
        if largest > 0.93 * tried:
            continue
        tried = largest
        (alike,) = np.nonzero((sides <= largest) & (sides > 0.68 * largest))
        grid = _arrange(_outermost([frames[index] for index in alike]))
        if grid and len(grid.frames) > 2:
            return grid
        pair = pair or grid
    return pair


def _outermost(frames: list[Frame]) -> list[Frame]:
    kept: list[Frame] = []
    for frame in frames:
        if not any(other.holds(frame.centre) for other in kept):
            kept.append(frame)
    return kept


def _arrange(frames: list[Frame]) -> Grid | None:
    if len(frames) < 2:
        return None
    corners = np.array([frame.corners for frame in frames])
    across = np.median(corners[:, 1] - corners[:, 0] + corners[:, 2] - corners[:, 3], axis=0) / 2
    down = np.median(corners[:, 3] - corners[:, 0] + corners[:, 2] - corners[:, 1], axis=0) / 2
    places = np.linalg.solve(np.array([across, down]).T, corners.mean(axis=1).T)
    cells = list(zip(_lanes(places[0]).tolist(), _lanes(places[1]).tolist(), strict=True))
    grid = Grid(dict(zip(cells, frames, strict=True)))
    slots = grid.count(0) * grid.count(1)
    cover = slots / np.prod(np.ptp(places, axis=1) + 1)
    is_regular = len(grid.frames) == len(frames) > 0.55 * slots and cover > _LEAST_COVER
    return grid if is_regular else None


def _lanes(places: Points) -> NDArray[np.int64]:
    """Numbers the columns (or rows), given positions in frame widths."""
    order = np.argsort(places)
    lanes = np.empty(len(places), np.int64)
    lanes[order] = np.cumsum(np.diff(places[order], prepend=places.min()) > 0.45)
    return lanes
