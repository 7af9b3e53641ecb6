"""Cuts out a sheet's frames as they would be if seen from above, and drawn with a ruler."""

from collections.abc import Iterator

import cv2
import numpy as np

from whichside.common.arrays import Floats, Gray, Picture
from whichside.images.cutting import cut_out, cut_out_upright
from whichside.images.frames import Frame
from whichside.images.grid import Grid
from whichside.images.perspective import (
    View,
    box,
    homography,
    project,
    squared,
    straighten,
    view_of,
)
from whichside.images.pictures import gray_of, noise_of

_LEAST_SLANT = 0.03
_STEEP = 0.12
_PROFILE = 600
"""The side at which a frame is measured."""


def panels_in(page: Picture, frames: list[Frame], grid: Grid, slant: float) -> Iterator[Picture]:
    """`slant` is that at which the page was seen, if it has been flattened since."""
    view, is_by_hand = _view_of(grid, page.shape), grid.is_drawn_by_hand()
    if is_by_hand and view.slant < _LEAST_SLANT / 2:
        view = _turned_view(grid)
    slant += view.slant
    is_scan = _is_scan(gray_of(page), grid)
    stretch = _pen_stretch(page, frames, view) if grid.has_lines and slant > _STEEP else None
    # Without the pen to go by, the camera is only guessed, so what may be square is taken to be.
    doubt = 0.12 if stretch else (0.03 + slant) * (slant >= _LEAST_SLANT)
    for frame in frames:
        if slant < _LEAST_SLANT and not is_by_hand:
            yield cut_out(page, frame, is_scan=is_scan)
            continue
        left, top, right, bottom = _sides(view.flatten(frame.corners)[None])[0]
        size = squared(
            (right - left, bottom - top) * (stretch or 1) ** np.array([-0.5, 0.5]), doubt
        )
        if is_by_hand:
            # Straightening a crooked frame would bend the drawing in it.
            upright = view.unflatten(box(left, top, right, bottom))
            yield cut_out_upright(page, frame, upright, size, is_scan=is_scan)
        else:
            yield cut_out(page, frame, size, is_scan=is_scan)


def _pen_stretch(page: Picture, frames: list[Frame], view: View) -> float | None:
    """How much thicker the frames' upright lines are than their level ones, once flattened.

    One pen drew both, so the page is stretched as much. None if the frames disagree.
    """
    ratios = []
    for frame in frames[:16]:
        corners = view.flatten(frame.corners)
        left, top, right, bottom = _sides(corners[None])[0]
        around = view.unflatten(Frame(corners, frame.is_inner).scaled(1.2))
        gray = gray_of(straighten(page, around, (_PROFILE, _PROFILE)))
        upright, level = (_line_width(each) + _line_width(each[:, ::-1]) for each in (gray, gray.T))
        ratios.append(np.log(upright * (right - left) / (level * (bottom - top))))
    low, middle, high = np.percentile(ratios, [25, 50, 75])
    return float(np.exp(middle)) if high - low < 0.2 and abs(middle) < 1 else None


def _line_width(gray: Gray) -> float:
    """The ink across the frame's line, a twelfth of the way in. Blur spreads it, and adds none."""
    profile = gray[_PROFILE // 5 : -_PROFILE // 5, : _PROFILE // 6].mean(axis=0)
    ink = 1 - profile / max(1, np.percentile(profile, 80))
    start = _PROFILE // 12 - _PROFILE // 40
    peak = start + int(ink[start : start + _PROFILE // 25].argmax())
    runs = np.cumsum(ink < 0.1 * ink[peak])
    return max(0.01, float(ink[runs == runs[peak]].sum()))


def _is_scan(gray: Gray, grid: Grid) -> bool:
    """A page with even paper and some full ink means its colours, however pale they are."""
    parts = [
        gray[max(0, top) : bottom, max(0, left) : right]
        for left, top, right, bottom in _sides(
            np.array([frame.scaled(1.15) for frame in grid.frames.values()])
        ).astype(int)
    ]
    papers = np.array([np.percentile(part[::2, ::2], 95) for part in parts if part.size])
    is_even = not noise_of(gray) and np.ptp(papers) < 4
    return not is_even or bool(np.median(papers) < 250 and gray.min() > 0.4 * np.median(papers))


def _view_of(grid: Grid, shape: tuple[int, ...]) -> View:
    """That in which the frames of each column and of each row line up."""
    full = max(sum(cell[0] == column for cell in grid.frames) for column in range(grid.count(0)))
    # A short column may be set between the rows.
    cells = np.array([c for c in grid.frames if sum(d[0] == c[0] for d in grid.frames) == full])
    corners = flat = np.array([grid.frames[column, row].corners for column, row in cells])
    for _ in range(12):
        sides = _sides(flat)
        for axis in (0, 1):
            for lane in set(cells[:, axis]):
                is_in = cells[:, axis] == lane
                sides[is_in, axis::2] = sides[is_in, axis::2].mean(axis=0)
        upright = np.array([box(*each) for each in sides])
        flat = project(homography(corners, upright), corners)
    return view_of(corners, upright, shape)


def _turned_view(grid: Grid) -> View:
    """From straight above. Fitting more than a turn to crooked frames would shear the drawings."""
    corners = np.array([frame.corners for frame in grid.frames.values()]) @ (1, 1j)
    level = ((np.roll(corners, -1, axis=1) - corners) * (1, -1j, -1, 1j)).sum()
    turn = cv2.getRotationMatrix2D((0, 0), float(np.angle(level, deg=True)), 1)
    return View(np.vstack([turn, (0, 0, 1)]), 0)


def _sides(corners: Floats) -> Floats:
    """The left, top, right and bottom of each frame that is roughly upright."""
    return np.asarray(corners[:, [[0, 3], [0, 1], [1, 2], [2, 3]], [[0], [1], [0], [1]]].mean(2))
