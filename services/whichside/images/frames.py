"""Finds the four-sided frames in a picture."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np
from numpy.typing import NDArray

from whichside.common.arrays import Gray
from whichside.images.quantiles import median_of, quantile_of

Points = NDArray[np.float64]

SHORTEST_FRAME = 24
THICKEST_FRAME = 0.09


@dataclass(frozen=True)
class Frame:
    corners: Points
    """Clockwise from the top left, as (x, y), where pixel (0, 0) covers 0..1."""
    is_inner: bool
    """The corners follow the inside of the frame's line. Otherwise they enclose the line."""
    wobble: float = 0
    """How far its sides stray from straight lines, as a share of their length."""

    @cached_property
    def centre(self) -> Points:
        return np.asarray(self.corners.mean(axis=0))

    @cached_property
    def lengths(self) -> Points:
        return np.asarray(np.hypot(*(np.roll(self.corners, -1, axis=0) - self.corners).T))

    @cached_property
    def size(self) -> tuple[float, float]:
        top, right, bottom, left = self.lengths
        return (top + bottom) / 2, (left + right) / 2

    @cached_property
    def side(self) -> float:
        return float(np.sqrt(np.prod(self.size)))

    @cached_property
    def taper(self) -> float:
        """The logarithm of the greater ratio between opposite sides."""
        top, right, bottom, left = self.lengths
        return float(max(abs(np.log(top / bottom)), abs(np.log(left / right))))

    def scaled(self, factor: float) -> Points:
        return self.centre + (self.corners - self.centre) * factor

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
            frame = frame_along(contour.reshape(-1, 2), is_inner=is_hole)
            if frame and max(frame.size) < 2.5 * min(frame.size):
                frames.append(frame)
    insides = np.array([frame.corners for frame in frames if frame.is_inner]).reshape(-1, 4, 2)

    def has_inside(outer: Frame) -> bool:
        distances = np.abs(insides - outer.corners).max(axis=(1, 2))
        return bool((distances < 1.3 * THICKEST_FRAME * outer.side).any())

    kept = [frame for frame in frames if frame.is_inner or not has_inside(frame)]
    return sorted(kept, key=lambda frame: -frame.side)


def frame_along(contour: NDArray[np.generic], is_inner: bool) -> Frame | None:
    hull = cv2.convexHull(contour.astype(np.int32))
    if len(hull) < 4:
        return None
    rough = cv2.approxPolyN(hull, 4).reshape(-1, 2).astype(np.float64)
    if len(rough) != 4:
        return None
    offsets = rough - rough.mean(axis=0)
    rough = rough[np.argsort(np.arctan2(offsets[:, 1], offsets[:, 0]))]
    points = contour.astype(np.float64) + 0.5
    edges = []
    for start, end in zip(rough + 0.5, np.roll(rough, -1, axis=0) + 0.5, strict=True):
        edge = _line_near(points, start, end, is_inner)
        if edge is None:
            return None
        edges.append(edge)
    lines, wobbles = zip(*edges, strict=True)
    meetings = np.cross(np.roll(lines, 1, axis=0), lines)
    if np.abs(meetings[:, 2]).min() < 0.7:  # The sine of the sharpest corner.
        return None
    return Frame(meetings[:, :2] / meetings[:, 2:], is_inner, median_of(wobbles))


def _line_near(
    points: Points, start: Points, end: Points, is_inner: bool
) -> tuple[Points, float] | None:
    """The edge (a, b, c: ax + by + c = 0) that the points mostly follow, and their wobble."""
    length = float(np.hypot(*(end - start)))
    if length < 8:
        return None
    along = (end - start) / length
    inward = np.array([-along[1], along[0]])
    offsets = points - start
    position, depth = offsets @ along, offsets @ inward
    near = (
        (depth < 1.5 + max(0.02 * length, 0.04 * length - 2))
        & (position > 0.05 * length)
        & (position < 0.95 * length)
    )
    # A contour that runs round a broken line passes each place twice: keep the outer pass.
    outermost = np.full(int(length) + 1, np.inf)
    np.minimum.at(outermost, position[near].astype(int), depth[near])
    (places,) = np.nonzero(np.isfinite(outermost))
    if len(places) < 0.55 * length:
        return None
    depths = outermost[places]
    half = len(places) // 2
    slope = median_of((depths[-half:] - depths[:half]) / (places[-half:] - places[:half]))
    # Contours run through the middle of ink pixels, half a pixel from the ink's edge.
    level = depths - slope * places
    middle = median_of(level)
    wobble = max(0, quantile_of(np.abs(level - middle), 0.75) - 0.5) / length
    offset = middle + (0.5 if is_inner else -0.5)
    normal = inward - slope * along
    return np.array([*normal, -(normal @ start) - offset]) / np.hypot(*normal), wobble
