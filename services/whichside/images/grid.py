"""Arranges frames in rows and columns, and tells which of them make each side."""

from dataclasses import dataclass
from itertools import product

import numpy as np
from numpy.typing import NDArray

from whichside.common.arrays import Gray
from whichside.common.errors import InvalidInputError
from whichside.images.frames import Frame, Points

Cell = tuple[int, int]
"""Column and row."""

_LEAST_COVER = 0.45
"""Frames fill most of the area that they span. Square figures on a bare page do not."""


@dataclass(frozen=True)
class Grid:
    frames: dict[Cell, Frame]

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


def sides_of(grid: Grid, ink: Gray) -> tuple[list[Frame], list[Frame]]:
    """Parted at a wider gap or a dividing line, else down the middle. Each goes by columns."""
    axis, first_count = _parting(grid, ink)
    other = 1 - axis
    widths = [_alley(grid, ink, other, lane)[0] for lane in range(grid.count(other) - 1)]
    if len(widths) > 2 and max(widths) > 1.5 * min(widths) + 0.2:
        raise InvalidInputError(
            "sheet has wide gaps both across and down, as a page of several problems has: "
            "crop it to one"
        )
    cells = sorted(grid.frames)
    return (
        [grid.frames[cell] for cell in cells if cell[axis] < first_count],
        [grid.frames[cell] for cell in cells if cell[axis] >= first_count],
    )


def _parting(grid: Grid, ink: Gray) -> tuple[int, int]:
    """The axis across which the sides part, and how many of its lanes the first side has."""
    for axis in (0, 1):
        alleys = [_alley(grid, ink, axis, lane) for lane in range(grid.count(axis) - 1)]
        if len(alleys) < 2:
            continue
        widths, lines = np.array(alleys).T
        second, widest = np.sort(widths)[-2:]
        if widest > 1.25 * second + 0.03:
            return axis, int(widths.argmax()) + 1
        if lines.sum() == 1:
            return axis, int(lines.argmax()) + 1
    if grid.count(1) == 2 and grid.count(0) > 2:
        width, has_line = _alley(grid, ink, 1, 0)
        usual_width, usual_line = _alley(grid, ink, 0, 0)
        if width > 1.5 * usual_width + 0.1 or has_line > usual_line:
            return 1, 1
    if grid.count(0) % 2 == 0:
        return 0, grid.count(0) // 2
    raise InvalidInputError(
        f"sheet has {grid.count(0)} × {grid.count(1)} frames (across × down), and no wider gap "
        "or line shows where the sides part: send the panels as left and right"
    )


def _alley(grid: Grid, ink: Gray, axis: int, lane: int) -> tuple[float, bool]:
    """The space after a lane: its width in frames, and whether a line runs along it."""
    widths, crossed = [], []
    for cell, frame in grid.frames.items():
        after = grid.frames.get((lane + 1, cell[1]) if axis == 0 else (cell[0], lane + 1))
        if cell[axis] == lane and after:
            pitch = float(np.hypot(*(after.centre - frame.centre)))
            size = (frame.size[axis] + after.size[axis]) / 2
            widths.append(pitch / size - 1)
            steps = np.linspace(-0.25, 0.25, int(pitch) + 1) * (pitch - size) / pitch + 0.5
            x, y = (frame.centre + np.outer(steps, after.centre - frame.centre)).astype(int).T
            crossed.append(ink[y.clip(0, ink.shape[0] - 1), x.clip(0, ink.shape[1] - 1)].any())
    return (float(np.median(widths)), all(crossed)) if widths else (0.0, False)
