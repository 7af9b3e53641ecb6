"""Looks for a sheet's grid of frames, however faint, cropped or loosely drawn they are."""

from collections.abc import Iterator

import cv2
import numpy as np

from whichside.common.arrays import Gray, Picture
from whichside.common.errors import InvalidInputError
from whichside.images.frames import SHORTEST_FRAME, Frame, find_frames
from whichside.images.grid import Grid, find_grid
from whichside.images.pictures import gray_of

_MOST_FRAMES_ACROSS = 32
_LEAST_UNCROPPED = 0.85
"""The share of a frame that must be in the picture."""


def framed_grid(page: Picture) -> tuple[Grid, Gray]:
    """The fullest grid, which may have no frames, and the mask of ink in which it was found."""
    found = []
    for ink in _ink_masks(page):
        grid = _grid_in(ink, ink)
        is_loose = grid.is_drawn_by_hand() and not all(f.is_inner for f in grid.frames.values())
        if is_loose or not grid.is_complete():
            grid = max(grid, _grid_in(_joined_strokes(ink), ink), key=_fullness)
        if grid.is_complete() and grid.count(0) % 2 == 0:
            return grid, ink
        found.append((grid, ink))
        if grid.is_complete():
            break
    grid, ink = max(found, key=lambda pair: len(pair[0].frames))
    return _cropped_grid(ink, grid) or grid, ink


def check_uncut(grid: Grid, ink: Gray) -> None:
    """Refuses a grid that the picture's edge cuts deep into."""
    if any(_continues_off_the_page(grid, ink, axis, end) for axis in (0, 1) for end in (0, 1)):
        raise _cut_off()


def strays(grid: Grid, ink: Gray) -> list[Frame]:
    """The frames round a drawing that lie outside the grid."""
    side = grid.least_side
    outside = ink & (1 - grid.mask(ink.shape, 1.08))
    known = list(grid.frames.values())
    found = []
    for frame in find_frames(outside, max(SHORTEST_FRAME, 0.45 * side)):
        is_new = not any(frame.holds(other.centre) or other.holds(frame.centre) for other in known)
        if is_new and max(frame.size) < 1.6 * min(frame.size):
            known.append(frame)
            found += [frame] * _holds_drawings(Grid({(0, 0): frame}), ink)
    return found


def ink_mask(gray: Gray, share: float, reach: int = 4, *, smooth: bool = True) -> Gray:
    """What is darker than the paper within 1/`reach` of the page, by a share of the darkest ink."""
    window = np.ones((max(gray.shape) // reach | 1,) * 2, np.uint8)
    paper = cv2.morphologyEx(cv2.blur(gray, (5, 5)), cv2.MORPH_CLOSE, window)
    source = cv2.GaussianBlur(gray, (3, 3), 0) if smooth else gray
    darkness = 255 - cv2.divide(source, cv2.max(paper, np.ones_like(paper)), scale=255)
    darkest = np.percentile(darkness[::2, ::2], 99.5)
    return (darkness > max(8, share * darkest)).astype(np.uint8)


def darkest_channel(page: Picture) -> Gray:
    """In which yellow is as dark as black."""
    return page if page.ndim == 2 else np.minimum.reduce(cv2.split(page))


def _ink_masks(page: Picture) -> Iterator[Gray]:
    """Other readings of where the ink is, for strong ruling, faint frames and hard shadows."""
    gray = gray_of(page)
    yield ink_mask(gray, 0.4, smooth=False)
    yield ink_mask(gray, 0.2)
    yield ink_mask(gray, 0.7)
    yield ink_mask(gray, 0.25, reach=30)
    yield ink_mask(darkest_channel(page), 0.1, reach=30)


def _joined_strokes(ink: Gray) -> Gray:
    """The long level and upright strokes, drawn on a little so that they meet at the corners."""
    size = max(ink.shape)
    strokes = np.zeros_like(ink)
    for turn in (np.asarray, np.transpose):
        wide = cv2.dilate(ink, turn(np.ones((3, 1), np.uint8)))
        level = cv2.morphologyEx(wide, cv2.MORPH_OPEN, turn(np.ones((1, size // 40 | 1), np.uint8)))
        _, labels, stats, _ = cv2.connectedComponentsWithStats(level)
        is_long = stats[:, 2:4].max(axis=1) > size / 14
        long = (is_long[labels] & (level > 0) & (ink > 0)).astype(np.uint8)
        strokes[cv2.dilate(long, turn(np.ones((1, size // 32 | 1), np.uint8))) > 0] = 1
    return strokes


def _fullness(grid: Grid) -> tuple[int, int]:
    return len(grid.frames), sum(frame.is_inner for frame in grid.frames.values())


def _grid_in(lines: Gray, ink: Gray) -> Grid:
    """It has no frames if there is none."""
    shortest = max(SHORTEST_FRAME, max(lines.shape) / _MOST_FRAMES_ACROSS)
    grid = find_grid(find_frames(lines, shortest))
    return grid if grid and _holds_drawings(grid, ink) else Grid({})


def _holds_drawings(grid: Grid, ink: Gray) -> bool:
    """Tells frames from square figures, and from the cells of squared paper."""
    inked = [_share_inked(frame, ink) for frame in grid.frames.values()]
    return bool(0.001 < np.mean(inked) < 0.8 and np.count_nonzero(inked) >= 0.4 * len(inked))


def _share_inked(frame: Frame, ink: Gray) -> float:
    corners = frame.scaled(0.8).astype(np.int32)
    left, top = corners.min(axis=0).clip(0)
    right, bottom = corners.max(axis=0).clip(0)
    near = ink[top : bottom + 1, left : right + 1]
    if not near.size:
        return 0
    inside = cv2.fillConvexPoly(np.zeros_like(near), corners - (left, top), (1,))
    return np.count_nonzero(near[inside > 0]) / (0.8 * frame.side) ** 2


def _cropped_grid(ink: Gray, whole: Grid) -> Grid | None:
    """A larger grid, if the picture's edge cuts frames open and closing them there gives one."""
    closed = ink.copy()
    closed[[0, -1]] = closed[:, [0, -1]] = 1
    grid = _grid_in(closed, closed)
    added = {
        cell: frame
        for cell, frame in grid.frames.items()
        if not any(known.holds(frame.centre) for known in whole.frames.values())
    }
    if len(grid.frames) <= max(len(whole.frames), 2):
        return None
    # The edge may close an empty alley too, and that is no frame.
    if not 0.001 < np.mean([_share_inked(frame, ink) for frame in added.values()] or 0) < 0.8:
        return None
    areas = np.array([frame.side**2 for frame in grid.frames.values()])
    if areas.min() < _LEAST_UNCROPPED * areas.max():
        raise _cut_off()
    return grid


def _continues_off_the_page(grid: Grid, ink: Gray, axis: int, end: int) -> bool:
    """Whether the outer frames' lines start again beyond them, and run into the picture's edge."""
    lane = end * (grid.count(axis) - 1)
    stubs = []
    for frame in (frame for cell, frame in grid.frames.items() if cell[axis] == lane):
        lines = frame.corners[[[0, 1], [3, 2]] if axis == 0 else [[0, 3], [1, 2]]]
        for inner, outer in lines if end else lines[:, ::-1]:
            along = (outer - inner) / frame.size[axis]
            path = outer + np.outer(np.arange(round(1.7 * frame.size[axis])), along)
            path = path[((path >= 0) & (path < ink.shape[::-1])).all(axis=1)]
            is_near_edge = 0.15 * frame.side < len(path) < 1.65 * frame.size[axis]
            stubs.append(is_near_edge and _is_a_line(path[-round(0.05 * frame.side) :], frame, ink))
    return bool(np.mean(stubs) > 0.7)


def _is_a_line(path: np.ndarray, frame: Frame, ink: Gray) -> bool:
    aside = (path[-1] - path[0])[::-1] * (1, -1) / max(1, len(path) - 1)
    shifts = np.arange(-round(0.06 * frame.side), round(0.06 * frame.side) + 1)
    x, y = (path + shifts[:, None, None] * aside).astype(int).T
    inked = ink[y.clip(0, ink.shape[0] - 1), x.clip(0, ink.shape[1] - 1)].mean(axis=0) > 0.8
    return bool(inked.any() and inked.mean() < 0.8)


def _cut_off() -> InvalidInputError:
    return InvalidInputError("sheet has frames that run off its edge: crop it less tightly")
