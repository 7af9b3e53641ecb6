"""Cuts a whole page into its left and right panels."""

from collections.abc import Iterator

import cv2
import numpy as np

from whichside.common.arrays import Gray
from whichside.common.errors import InvalidInputError
from whichside.images.frames import MAX_PANEL_SIDE, Frame, cut_out, find_frames
from whichside.images.grid import Grid, find_grid
from whichside.images.layout import Parting, Problem
from whichside.images.paper import erase_specks, is_light_on_dark, shrink
from whichside.images.partings import sides_of

_SEARCH_SIDE = 1600
_SHORTEST_FRAME = 24
_MOST_FRAMES_ACROSS = 32
_LEAST_UNCROPPED = 0.85
"""The share of a frame that must be in the picture."""


def split_sheet(gray: Gray, parting: Parting | None = None) -> Problem:
    """Each side's panels, column by column, without their frames."""
    page = shrink(gray, _SEARCH_SIDE)
    scale = np.divide(gray.shape, page.shape)[::-1]
    grid, ink = _best_grid(page)
    speck_area = _speck_area(ink, grid) * scale.prod()

    def panel_in(frame: Frame) -> Gray:
        panel = cut_out(gray, Frame(frame.corners * scale, frame.is_inner))
        return shrink(erase_specks(panel, speck_area) if speck_area else panel, MAX_PANEL_SIDE)

    # A frame too worn to find still has its drawing, where the grid says that it should be.
    expected = {cell: frame for cell in grid.gaps() if (frame := grid.expected_at(cell))}
    worn = {cell: frame for cell, frame in expected.items() if (panel_in(frame) < 128).any()}
    sides = sides_of(Grid(grid.frames | worn), ink, parting)
    left, right, queries = (
        list(map(panel_in, frames)) for frames in (sides.first, sides.second, sides.queries)
    )
    return Problem(left, right, queries, sides.parting, sides.other_parting, sides.notes)


def _best_grid(page: Gray) -> tuple[Grid, Gray]:
    found = []
    for ink in _ink_masks(page):
        grid = _grid_in(ink)
        if len(grid.frames) >= 12 and not grid.gaps() and grid.count(0) % 2 == 0:
            return grid, ink
        found.append((grid, ink))
    grid, ink = max(found, key=lambda pair: len(pair[0].frames))
    if (grid := _cropped_grid(ink, grid) or grid).frames:
        return grid, ink
    if is_light_on_dark(page):
        raise InvalidInputError(
            "sheet has no frames, and is mostly dark: if it is light on dark, invert it"
        )
    raise InvalidInputError(
        "sheet has no frames that make a grid: a sheet needs a box round each panel. Draw the "
        "boxes, crop the page to them if they are small, or send the panels as left and right"
    )


def _grid_in(ink: Gray) -> Grid:
    """It has no frames if there is none."""
    shortest = max(_SHORTEST_FRAME, max(ink.shape) / _MOST_FRAMES_ACROSS)
    grid = find_grid(find_frames(ink, shortest))
    return grid if grid and _holds_drawings(grid, ink) else Grid({})


def _cropped_grid(ink: Gray, whole: Grid) -> Grid | None:
    """A larger grid, if the picture's edge cuts frames open and closing them there gives one."""
    closed = ink.copy()
    closed[[0, -1]] = closed[:, [0, -1]] = 1
    grid = _grid_in(closed)
    added = {
        cell: frame
        for cell, frame in grid.frames.items()
        if not any(known.holds(frame.centre) for known in whole.frames.values())
    }
    # The edge may close an empty alley too, and that is no frame.
    if len(grid.frames) <= max(len(whole.frames), 2) or not _holds_drawings(Grid(added), ink):
        return None
    areas = np.array([frame.side**2 for frame in grid.frames.values()])
    if areas.min() < _LEAST_UNCROPPED * areas.max():
        raise InvalidInputError("sheet has frames that run off its edge: crop it less tightly")
    return grid


def _ink_masks(page: Gray) -> Iterator[Gray]:
    """Ever more lenient readings of where the ink is, for faint frames and hard shadows."""
    smooth = cv2.GaussianBlur(page, (3, 3), 0)
    for source, reach, share in (
        (page, 4, 0.4),
        (smooth, 4, 0.2),
        (smooth, 30, 0.25),
        (smooth, 30, 0.1),
    ):
        window = np.ones((max(page.shape) // reach | 1,) * 2, np.uint8)
        paper = cv2.morphologyEx(cv2.blur(page, (5, 5)), cv2.MORPH_CLOSE, window)
        darkness = 255 - cv2.divide(source, cv2.max(paper, np.ones_like(paper)), scale=255)
        darkest = np.percentile(darkness[::2, ::2], 99.5)
        yield (darkness > max(8, share * darkest)).astype(np.uint8)


def _holds_drawings(grid: Grid, ink: Gray) -> bool:
    """Tells frames from the square figures of a page with no frames, or of a lone panel."""
    inside = (_mask_of(grid, ink, 0.8) & ink) > 0
    frames = list(grid.frames.values())
    area = sum((0.8 * frame.side) ** 2 for frame in frames)
    return bool(0.001 * area < inside.sum() < 0.8 * area)


def _mask_of(grid: Grid, ink: Gray, scale: float) -> Gray:
    mask = np.zeros_like(ink)
    for frame in grid.frames.values():
        corners = frame.centre + (frame.corners - frame.centre) * scale
        cv2.fillConvexPoly(mask, corners.astype(np.int32), (1,))
    return mask


def _speck_area(ink: Gray, grid: Grid) -> float:
    """How large the page's dirt is, going by its margins, where no dot is part of a drawing."""
    side = min(frame.side for frame in grid.frames.values())
    _, _, stats, centres = cv2.connectedComponentsWithStats(ink)
    x, y = np.nan_to_num(centres).astype(int).T
    areas = stats[:, cv2.CC_STAT_AREA]
    is_dirt = (_mask_of(grid, ink, 1.0)[y, x] == 0) & (areas <= (0.025 * side) ** 2 + 2)
    # Dirt lies all over a page, and the dots of a title or a binding do not.
    patches = {(column, row) for column, row in centres[is_dirt] // side}
    if len(patches) < 8 or min(np.ptp(list(patches), axis=0)) < 2:
        return 0
    return 1.5 * float(np.percentile(areas[is_dirt], 90))
