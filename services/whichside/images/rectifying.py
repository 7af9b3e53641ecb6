"""Cuts out a sheet's frames as they would be if seen from above, and drawn with a ruler."""

from collections.abc import Iterator

import numpy as np

from whichside.common.arrays import Floats, Gray, Picture
from whichside.images.frames import Frame, cut_out, cut_out_upright
from whichside.images.grid import Grid
from whichside.images.perspective import View, box, homography, project, squared, view_of
from whichside.images.pictures import gray_of, noise_of

_LEAST_SLANT = 0.03


def panels_in(page: Picture, frames: list[Frame], grid: Grid, slant: float) -> Iterator[Picture]:
    """`slant` is that at which the page was seen, if it has been flattened since."""
    view, is_by_hand = _view_of(grid, page.shape), grid.is_drawn_by_hand()
    slant += view.slant
    is_scan = _is_scan(gray_of(page), grid)
    for frame in frames:
        if slant < _LEAST_SLANT and not is_by_hand:
            yield cut_out(page, frame, is_scan=is_scan)
            continue
        left, top, right, bottom = _sides(view.flatten(frame.corners)[None])[0]
        # The camera is unknown, so frames that may well be square are taken to be.
        doubt = 0.03 + slant if slant >= _LEAST_SLANT else 0
        size = squared(np.array([right - left, bottom - top]), doubt)
        if is_by_hand:
            # Straightening a crooked frame would bend the drawing in it.
            upright = view.unflatten(box(left, top, right, bottom))
            yield cut_out_upright(page, frame, upright, size, is_scan=is_scan)
        else:
            yield cut_out(page, frame, size, is_scan=is_scan)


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


def _sides(corners: Floats) -> Floats:
    """The left, top, right and bottom of each frame that is roughly upright."""
    return np.asarray(corners[:, [[0, 3], [0, 1], [1, 2], [2, 3]], [[0], [1], [0], [1]]].mean(2))
