"""Finds the four-sided frames in a picture, and cuts out what is inside one."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np
from numpy.typing import NDArray

from whichside.common.arrays import Gray
from whichside.images.paper import erase, even_out

Points = NDArray[np.float64]

MAX_PANEL_SIDE = 2048
"""A larger panel is scaled down to this."""

_THICKEST_FRAME = 0.09
_WIDEST_MARGIN = 0.09
"""Between a lone panel's edge and its frame. A square farther in is a figure."""


@dataclass(frozen=True)
class Frame:
    corners: Points
    """Clockwise from the top left, as (x, y), where pixel (0, 0) covers 0..1."""
    is_inner: bool
    """The corners follow the inside of the frame's line. Otherwise they enclose the line."""

    @cached_property
    def centre(self) -> Points:
        return np.asarray(self.corners.mean(axis=0))

    @cached_property
    def size(self) -> tuple[float, float]:
        top, right, bottom, left = np.hypot(*(np.roll(self.corners, -1, axis=0) - self.corners).T)
        return (top + bottom) / 2, (left + right) / 2

    @cached_property
    def side(self) -> float:
        return float(np.sqrt(np.prod(self.size)))

    def holds(self, point: Points) -> bool:
        return cv2.pointPolygonTest(self.corners.astype(np.float32), tuple(point), False) > 0


def find_frames(ink: Gray, shortest_side: float) -> list[Frame]:
    """Frames in a mask of ink, largest first.

    A hole in the ink gives a frame's inside exactly. Where a figure cuts the hole in two, or the
    line has a gap, the outline of the ink still gives the frame's outside.
    """
    contours, _ = cv2.findContours(ink, cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)
    frames = []
    for contour in contours:
        if len(contour) > 3 * shortest_side and min(cv2.boundingRect(contour)[2:]) >= shortest_side:
            is_hole = cv2.contourArea(contour, oriented=True) > 0
            if frame := _frame_along(contour.reshape(-1, 2), is_inner=is_hole):
                frames.append(frame)
    insides = np.array([frame.corners for frame in frames if frame.is_inner]).reshape(-1, 4, 2)

    def has_inside(outer: Frame) -> bool:
        distances = np.abs(insides - outer.corners).max(axis=(1, 2))
        return bool((distances < 1.3 * _THICKEST_FRAME * outer.side).any())

    kept = [frame for frame in frames if frame.is_inner or not has_inside(frame)]
    return sorted(kept, key=lambda frame: -frame.side)


def _frame_along(contour: NDArray[np.generic], is_inner: bool) -> Frame | None:
    hull = cv2.convexHull(contour.astype(np.int32))
    if len(hull) < 4:
        return None
    rough = cv2.approxPolyN(hull, 4).reshape(-1, 2).astype(np.float64)
    if len(rough) != 4:
        return None
    offsets = rough - rough.mean(axis=0)
    rough = rough[np.argsort(np.arctan2(offsets[:, 1], offsets[:, 0]))]
    points = contour.astype(np.float64) + 0.5
    lines = []
    for start, end in zip(rough + 0.5, np.roll(rough, -1, axis=0) + 0.5, strict=True):
        line = _line_near(points, start, end, is_inner)
        if line is None:
            return None
        lines.append(line)
    meetings = np.cross(np.roll(lines, 1, axis=0), lines)
    if np.abs(meetings[:, 2]).min() < 0.85:  # The sine of the sharpest corner.
        return None
    frame = Frame(meetings[:, :2] / meetings[:, 2:], is_inner)
    return frame if max(frame.size) < 2.5 * min(frame.size) else None


def _line_near(points: Points, start: Points, end: Points, is_inner: bool) -> Points | None:
    """The edge (a, b, c: ax + by + c = 0) that the points trace, if they follow most of it."""
    length = float(np.hypot(*(end - start)))
    if length < 8:
        return None
    along = (end - start) / length
    inward = np.array([-along[1], along[0]])
    position, depth = (points - start) @ along, (points - start) @ inward
    near = (depth < 1.5 + 0.02 * length) & (position > 0.05 * length) & (position < 0.95 * length)
    # A contour that runs round a broken line passes each place twice: keep the outer pass.
    outermost = np.full(int(length) + 1, np.inf)
    np.minimum.at(outermost, position[near].astype(int), depth[near])
    (places,) = np.nonzero(np.isfinite(outermost))
    if len(places) < 0.55 * length:
        return None
    depths = outermost[places]
    half = len(places) // 2
    slope = np.median((depths[-half:] - depths[:half]) / (places[-half:] - places[:half]))
    # Contours run through the middle of ink pixels, half a pixel from the ink's edge.
    offset = np.median(depths - slope * places) + (0.5 if is_inner else -0.5)
    normal = inward - slope * along
    return np.asarray(np.array([*normal, -(normal @ start) - offset]) / np.hypot(*normal))


def cut_out(gray: Gray, frame: Frame) -> Gray:
    """What the frame holds: square to the page, on white paper, with no trace of the frame."""
    panel = _straighten(gray, frame)
    if not frame.is_inner:
        panel = _within_line(panel)
    return _without_slivers(even_out(panel, is_scan=True))


def _straighten(gray: Gray, frame: Frame) -> Gray:
    (left, top), (right, bottom) = frame.corners.min(axis=0), frame.corners.max(axis=0)
    upright = np.array([[left, top], [right, top], [right, bottom], [left, bottom]])
    if np.abs(upright - frame.corners).max() < 0.75:
        (x0, y0), (x1, y1) = upright[::2].round().astype(int).clip(0)
        if gray[y0:y1, x0:x1].size:
            return np.ascontiguousarray(gray[y0:y1, x0:x1])
    width, height = map(round, frame.size)
    target = np.array([[0, 0], [width, 0], [width, height], [0, height]], np.float32)
    matrix = cv2.getPerspectiveTransform(frame.corners.astype(np.float32) - 0.5, target - 0.5)
    straight = cv2.warpPerspective(
        gray, matrix, (width, height), flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE
    )
    return np.asarray(straight, np.uint8)


def _within_line(framed: Gray) -> Gray:
    dark = framed < (int(framed.min()) + 2 * np.percentile(framed, 90)) / 3
    rows, columns = dark.mean(axis=1), dark.mean(axis=0)
    top, bottom, left, right = map(_line_end, (rows, rows[::-1], columns, columns[::-1]))
    return np.ascontiguousarray(framed[top : len(rows) - bottom, left : len(columns) - right])


def _line_end(darkness: NDArray[np.float64]) -> int:
    """How many rows in from the edge the first dark line ends."""
    (dark,) = np.nonzero(darkness[: round(_THICKEST_FRAME * len(darkness))] > 0.5)
    first_run = dark[dark - np.arange(len(dark)) == dark[:1]]
    return int(first_run[-1]) + 1 if len(first_run) else 0


def _without_slivers(panel: Gray) -> Gray:
    """Erases what a blurred or bowed frame leaves along the edges."""
    marked = panel < 235
    if not (marked[[0, -1]].any() or marked[:, [0, -1]].any()):
        return panel
    band = max(2, round(0.025 * max(panel.shape)))
    inside = np.zeros_like(marked)
    inside[band:-band, band:-band] = True
    count, labels = cv2.connectedComponents((panel < 128).astype(np.uint8))
    is_figure = np.bincount(labels[inside], minlength=count) > 0
    is_figure[0] = False
    figures = is_figure[np.asarray(labels, np.int32)]
    # A figure that touches a sliver must not save all of it, only the part next to the figure.
    reach = np.ones((2 * band + 1, 2 * band + 1), np.uint8)
    near_figure = cv2.dilate((figures & inside).astype(np.uint8), reach) > 0
    return erase(panel, marked & ~inside & ~near_figure, kept=inside | (figures & near_figure))


def without_frame(panel: Gray) -> Gray:
    """A lone panel on white paper, cut down to the inside of its frame if it still has one."""
    even = even_out(panel)
    ink = (even < 190).astype(np.uint8)
    height, width = ink.shape
    _, _, inked_width, inked_height = cv2.boundingRect(ink)
    if min(inked_width / width, inked_height / height) < 1 - 2 * _WIDEST_MARGIN:
        return even
    edges = np.array([[0, 0], [width, 0], [width, height], [0, height]])
    for frame in find_frames(ink, max(16, 0.7 * min(width, height))):
        margin = (np.abs(frame.corners - edges) / (width, height)).max()
        if margin < _WIDEST_MARGIN + 0.04 * frame.is_inner and _is_hollow(ink, frame):
            return cut_out(panel, frame)
    return even


def _is_hollow(ink: Gray, frame: Frame) -> bool:
    """Just within a frame there is paper, which a filled square or a black ground lacks."""
    ring = np.zeros_like(ink)
    corners = frame.centre + (frame.corners - frame.centre) * (0.97 if frame.is_inner else 0.8)
    cv2.polylines(ring, [corners.astype(np.int32)], isClosed=True, color=(1,))
    return bool(ink[ring > 0].mean() < 0.3)
