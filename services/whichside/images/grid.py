"""Arranges frames in rows and columns."""

from dataclasses import dataclass, replace
from itertools import product

import cv2
import numpy as np
from numpy.typing import NDArray

from whichside.common.arrays import Gray
from whichside.images.frames import Frame, Points
from whichside.images.perspective import box, homography, project

Cell = tuple[int, int]
"""Column and row."""

_LEAST_COVER = 0.45
"""Frames fill most of the area that they span. Square figures on a bare page do not."""


@dataclass(frozen=True)
class Grid:
    frames: dict[Cell, Frame]
    has_lines: bool = True
    """False if the page has no frames, and these are only where its panels are thought to be."""

    def without(self, cells: set[Cell]) -> "Grid":
        """With its columns and rows numbered afresh, so that none is empty."""
        frames = {cell: frame for cell, frame in self.frames.items() if cell not in cells}
        columns, rows = (sorted({cell[axis] for cell in frames}) for axis in (0, 1))
        return replace(
            self, frames={(columns.index(c), rows.index(r)): frames[c, r] for c, r in frames}
        )

    @property
    def least_side(self) -> float:
        return min(frame.side for frame in self.frames.values())

    def count(self, axis: int) -> int:
        return 1 + max(cell[axis] for cell in self.frames)

    def gaps(self) -> list[Cell]:
        cells = product(range(self.count(0)), range(self.count(1)))
        return [cell for cell in cells if cell not in self.frames]

    def is_complete(self) -> bool:
        """Only an odd lane at the end may be short, as one of queries is."""
        if len(self.frames) < 12:
            return False
        even = [self.count(axis) // 2 * 2 for axis in (0, 1)]
        gaps = self.gaps()
        is_full = any(all(cell[axis] >= even[axis] for cell in gaps) for axis in (0, 1))
        return len(self.frames) >= 12 + 2 * bool(gaps) and is_full

    def is_drawn_by_hand(self) -> bool:
        """Ruled frames are straight, and neighbours' facing sides match even on a bowed page."""
        skews = []
        for (column, row), frame in self.frames.items():
            for cell, own, facing in (
                ((column + 1, row), (1, 2), (0, 3)),
                ((column, row + 1), (3, 2), (0, 1)),
            ):
                if after := self.frames.get(cell):
                    near, far = after.corners[list(facing)] - frame.corners[list(own)]
                    # In a slanting view, the alley tapers as the frames do.
                    slack = max(frame.taper, after.taper) * np.hypot(*near + far) / 2 + 0.5
                    skews.append((np.hypot(*near - far) - slack) / frame.side)
        wobbles = [frame.wobble for frame in self.frames.values()]
        return bool(skews) and bool(np.median(skews) > 0.008 or np.median(wobbles) > 0.003)

    def mask(self, shape: tuple[int, ...], scale: float) -> Gray:
        mask = np.zeros(shape, np.uint8)
        for frame in self.frames.values():
            cv2.fillConvexPoly(mask, frame.scaled(scale).astype(np.int32), (1,))
        return mask

    def expected(self) -> dict[Cell, Frame]:
        """The frames that would fill its gaps."""
        return {cell: frame for cell in self.gaps() if (frame := self._expected_at(cell))}

    def _expected_at(self, cell: Cell) -> Frame | None:
        """Where a frame would be, as the fourth corner of a parallelogram of frames."""
        column, row = cell
        for c, r in sorted(self.frames, key=lambda at: abs(at[0] - column) + abs(at[1] - row)):
            if (c, row) in self.frames and (column, r) in self.frames:
                beside, above, across = (self.frames[at] for at in ((c, row), (column, r), (c, r)))
                frame = replace(beside, corners=beside.corners + above.centre - across.centre)
                probes = frame.scaled(0.6)
                is_taken = any(other.holds(at) for other in self.frames.values() for at in probes)
                return None if is_taken else frame
        return None


def find_grid(frames: list[Frame]) -> Grid | None:
    """The grid of the largest frames that make one. `frames` come largest first."""
    grids = [_grid_of_alike(frames)]
    grids += [_grid_when_flat(frames, model) for model in frames[:12:4] if model.taper > 0.04]
    return max(grids, key=lambda grid: 2 * len(grid.frames) - len(grid.gaps()) if grid else -np.inf)


def _grid_when_flat(frames: list[Frame], model: Frame) -> Grid | None:
    """In a steep view the far frames are small, until the page is flattened to suit a near one."""
    flatten = homography(model.corners, box(0, 0, model.side, model.side))
    horizon = flatten[2] * (flatten[2] @ [*model.centre, 1])
    seen = [frame for frame in frames if (frame.corners @ horizon[:2] + horizon[2] > 0).all()]
    flat = [replace(frame, corners=project(flatten, frame.corners)) for frame in seen]
    as_seen = {id(each): frame for each, frame in zip(flat, seen, strict=True)}
    grid = _grid_of_alike(sorted(flat, key=lambda frame: -frame.side))
    return grid and Grid({cell: as_seen[id(each)] for cell, each in grid.frames.items()})


def _grid_of_alike(frames: list[Frame]) -> Grid | None:
    """A box round each side also makes a grid, of two, so any longer grid is better than that."""
    pair = None
    tried = np.inf
    sides = np.array([frame.side for frame in frames])
    for largest in sides:
        if largest > 0.93 * tried:
            continue
        tried = largest
        (alike,) = np.nonzero((sides <= largest) & (sides > 0.68 * largest))
        grid = _arrange(_of_one_shape(_outermost([frames[index] for index in alike])))
        if grid and len(grid.frames) > 2:
            return grid
        pair = pair or grid
    return pair


def _of_one_shape(frames: list[Frame]) -> list[Frame]:
    """Leaves out the cells of a table's headings."""
    shapes = np.log([frame.size[0] / frame.size[1] for frame in frames])
    return [
        frame
        for frame, off in zip(frames, shapes - np.median(shapes), strict=True)
        if abs(off) < 0.45
    ]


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
    columns, rows = _lanes(places[0]), _lanes(places[1])
    columns, rows = _unstaggered(columns, rows, places[0]), _unstaggered(rows, columns, places[1])
    cells = list(zip(columns.tolist(), rows.tolist(), strict=True))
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


def _unstaggered(
    lanes: NDArray[np.int64], crosswise: NDArray[np.int64], places: Points
) -> NDArray[np.int64]:
    """A short last column that is set between the rows joins the rows above. So does a last row."""
    is_last = crosswise == crosswise.max()
    main = np.unique(lanes[~is_last])
    if is_last.sum() >= len(main) or np.isin(lanes[is_last], main).all():
        return lanes
    middles = np.array([places[lanes == lane].mean() for lane in main])
    return np.asarray(np.abs(places[:, None] - 0.2 - middles).argmin(axis=1), np.int64)
