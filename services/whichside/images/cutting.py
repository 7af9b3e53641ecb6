"""Cuts out what is inside a frame, and leaves no trace of the frame."""

import cv2
import numpy as np
from numpy.typing import NDArray

from whichside.common.arrays import Bools, Gray, Picture
from whichside.common.colours import WHITE, Colour
from whichside.images.erasing import contrast_of, grown, painted
from whichside.images.frames import THICKEST_FRAME, Frame, Points, find_frames
from whichside.images.paper import even_out
from whichside.images.perspective import box, homography, project, straighten
from whichside.images.pictures import (
    FAINTEST_INK,
    contrast_with,
    gray_of,
    ground_of,
    shade_like,
)

MAX_PANEL_SIDE = 2048
"""A larger panel is scaled down to this."""

_LONGEST_STUB = 0.14
"""How far the overshoot of a hand-drawn frame may reach into its neighbour."""
_WIDEST_MARGIN = 0.09
"""Between a lone panel's edge and its frame. A square farther in is a figure."""


def cut_out(
    picture: Picture, frame: Frame, size: tuple[int, int] | None = None, *, is_scan: bool = False
) -> Picture:
    """What the frame holds: square to the page, on even paper, with no trace of the frame."""
    panel = straighten(picture, frame.corners, size) if size else _contents(picture, frame)
    if not frame.is_inner:
        panel = _within_line(panel)
    return _without_slivers(even_out(panel, is_scan=is_scan))


def cut_out_upright(
    picture: Picture, frame: Frame, upright: Points, size: tuple[int, int], *, is_scan: bool
) -> Picture:
    """As `cut_out`, along the corners of a true rectangle that a crooked frame stands for."""
    panel = even_out(straighten(picture, upright, size), is_scan=is_scan)
    corners = project(homography(upright, box(0, 0, *size)), frame.corners)
    within = np.zeros(size[::-1], np.uint8)
    cv2.fillConvexPoly(within, corners.round().astype(np.int32), (1,))
    depth = cv2.distanceTransform(np.pad(within, 1), cv2.DIST_C, 3)[1:-1, 1:-1]
    contrast, band = contrast_of(panel), _LONGEST_STUB * max(size)
    ink = (contrast > 64) & (depth > 0)
    count, numbers, stats, _ = cv2.connectedComponentsWithStats(ink.astype(np.uint8))
    labels = np.asarray(numbers, np.int32)
    # The end of a neighbour's stroke may come in at an open corner, and touch nothing.
    is_stub = (stats[:, 2:4].min(axis=1) < 0.03 * max(size))[labels] & (depth < 0.03 * max(size))
    touches, goes_deep = (
        np.bincount(labels[ink & where], minlength=count)[labels] > 0
        for where in ((depth <= 2) | is_stub, depth > band)
    )
    # Of a figure that touches the frame, only what runs along the edge is erased.
    reach = 3 + (min(0.004 + 3 * frame.wobble, 0.03) if frame.is_inner else 0.03) * max(size)
    is_along = (depth < reach) & _long_runs(ink, round(0.15 * max(size)))
    line = (depth <= 1) | (touches & (~goes_deep | is_along))
    drawn = ink & ~line
    return painted(panel, grown(line, 2) & ~grown(drawn, 1) | line)


def _long_runs(ink: Bools, length: int) -> Bools:
    """The ink that is part of a level or an upright line, give or take a pixel."""
    wide, level = grown(ink, 1).astype(np.uint8), np.ones((1, length | 1), np.uint8)
    across, down = (cv2.morphologyEx(wide, cv2.MORPH_OPEN, way) > 0 for way in (level, level.T))
    return np.asarray(ink & (across | down))


def _contents(picture: Picture, frame: Frame) -> Picture:
    upright = box(*frame.corners.min(axis=0), *frame.corners.max(axis=0))
    if np.abs(upright - frame.corners).max() < 0.75:
        (x0, y0), (x1, y1) = upright[::2].round().astype(int).clip(0)
        if picture[y0:y1, x0:x1].size:
            return np.ascontiguousarray(picture[y0:y1, x0:x1])
    return straighten(picture, frame.corners, (round(frame.size[0]), round(frame.size[1])))


def _within_line(framed: Picture) -> Picture:
    gray = gray_of(framed)
    dark = gray < (int(gray.min()) + 2 * np.percentile(gray, 90)) / 3
    rows, columns = dark.mean(axis=1), dark.mean(axis=0)
    top, bottom, left, right = map(_line_end, (rows, rows[::-1], columns, columns[::-1]))
    return np.ascontiguousarray(framed[top : len(rows) - bottom, left : len(columns) - right])


def _line_end(darkness: NDArray[np.float64]) -> int:
    """How many rows in from the edge the first dark line ends."""
    (dark,) = np.nonzero(darkness[: round(THICKEST_FRAME * len(darkness))] > 0.5)
    first_run = dark[dark - np.arange(len(dark)) == dark[:1]]
    return int(first_run[-1]) + 1 if len(first_run) else 0


def _without_slivers(panel: Picture) -> Picture:
    """Erases what a blurred or bowed frame leaves along the edges."""
    paper = _paper_of(panel)
    contrast = contrast_with(paper, panel)
    marked = contrast > FAINTEST_INK
    if not (marked[[0, -1]].any() or marked[:, [0, -1]].any()):
        return panel
    band = max(2, round(0.025 * max(marked.shape)))
    inside = np.zeros_like(marked)
    inside[band:-band, band:-band] = True
    count, labels = cv2.connectedComponents((contrast > 127).astype(np.uint8))
    is_figure = np.bincount(labels[inside], minlength=count) > 0
    is_figure[0] = False
    # A pale figure is ink throughout, and not only the soft edge of something darker.
    pale = marked & ~grown(contrast > 127, 2)
    figures = is_figure[np.asarray(labels, np.int32)] | (pale & grown(pale & inside, band))
    # A figure that touches a sliver must not save all of it, only the part next to the figure.
    near_figure = grown(figures & inside, band)
    slivers = grown(marked & ~inside & ~near_figure, 1) & ~inside & ~(figures & near_figure)
    return painted(panel, slivers, np.full_like(panel, shade_like(panel, paper)))


def _paper_of(panel: Picture) -> Colour:
    """Paper is light here, even if hatching or a frame makes the panel's edges dark."""
    ground = ground_of(panel)
    return ground if max(ground) >= 100 else WHITE


def without_frame(panel: Picture) -> Picture:
    """A lone panel on even paper, cut down to the inside of its frame if it still has one."""
    even = even_out(panel)
    ground = ground_of(even)
    ink = (contrast_with(ground, even) > 65).view(np.uint8)
    height, width = ink.shape
    _, _, inked_width, inked_height = cv2.boundingRect(ink)
    if min(inked_width / width, inked_height / height) < 1 - 2 * _WIDEST_MARGIN:
        return even
    for frame in find_frames(ink, max(16, 0.7 * min(width, height))):
        margin = (np.abs(frame.corners - box(0, 0, width, height)) / (width, height)).max()
        if margin < _WIDEST_MARGIN + 0.04 * frame.is_inner and _is_hollow(ink, frame):
            if max(ground) >= 128:
                return cut_out(panel, frame)
            # With nothing in it, a dark square on white is the figure itself.
            inside = 255 - cut_out(255 - panel, frame)
            return inside if np.ptp(inside) > 65 else even
    return even


def _is_hollow(ink: Gray, frame: Frame) -> bool:
    """Just within a frame there is paper, which a filled square lacks."""
    ring = np.zeros_like(ink)
    corners = frame.scaled(0.97 if frame.is_inner else 0.8)
    cv2.polylines(ring, [corners.astype(np.int32)], isClosed=True, color=(1,))
    return bool(ink[ring > 0].mean() < 0.3)
