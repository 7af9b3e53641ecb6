"""Where segments and strokes lie, and how to move them."""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from whichside.common.jit import kernel
from whichside.logo.drawing import Drawing, Pen, Segment, Stroke

Points = NDArray[np.float64]
"""One row of x and y for each point."""

CLOSING_GAP = 0.3


class Pose(NamedTuple):
    x: float
    y: float
    heading: float


def signed_angle(degrees: float) -> float:
    """The same direction, in (-180, 180]."""
    return 180 - (180 - degrees) % 360


def advance(x: float, y: float, heading: float, length: float, sweep: float = 0.0) -> Pose:
    """The pose after travelling `length` while turning steadily by `sweep`."""
    half = math.radians(sweep) / 2
    chord = length * math.sin(half) / half if half else length
    direction = math.radians(heading) + half
    return Pose(x + chord * math.cos(direction), y + chord * math.sin(direction), heading + sweep)


def pose_at(segment: Segment, share: float) -> Pose:
    """The pose after `share` (0 to 1) of the segment."""
    x, y, heading, length, sweep, _ = segment
    return advance(x, y, heading, length * share, sweep * share)


def end_pose(path: Segment | Stroke) -> Pose:
    return pose_at(path.segments[-1] if isinstance(path, Stroke) else path, 1.0)


def joining(
    start: tuple[float, float], end: tuple[float, float], sweep: float = 0.0, pen: Pen | None = None
) -> Segment:
    """The segment from `start` to `end` that turns by `sweep`, which is less than a full turn."""
    dx, dy = end[0] - start[0], end[1] - start[1]
    half = math.radians(sweep) / 2
    length = math.hypot(dx, dy) * (half / math.sin(half) if half else 1.0)
    heading = math.degrees(math.atan2(dy, dx)) - sweep / 2
    return Segment(start[0], start[1], heading, length, sweep, pen or Pen())


def length_of(stroke: Stroke) -> float:
    return sum(segment.length for segment in stroke.segments)


def is_closed(stroke: Stroke) -> bool:
    """Whether the stroke goes somewhere and comes back to its start."""
    first, end = stroke.segments[0], end_pose(stroke)
    gap = math.hypot(end.x - first.x, end.y - first.y)
    return gap <= CLOSING_GAP and length_of(stroke) > 3 * CLOSING_GAP


def joints(stroke: Stroke) -> list[float]:
    """The turn between each segment and the next, and back into the first if it is closed."""
    segments = (*stroke.segments, stroke.segments[0]) if is_closed(stroke) else stroke.segments
    return [signed_angle(b.heading - a.heading - a.sweep) for a, b in pairwise(segments)]


def points(path: Segment | Stroke, step: float = 1.0) -> Points:
    """Points at most `step` apart along the path, with both ends and every corner."""
    return _stepped(_table(path.segments if isinstance(path, Stroke) else (path,)), float(step))


def _table(segments: Sequence[Segment]) -> NDArray[np.float64]:
    return np.array([segment[:5] for segment in segments], dtype=np.float64)


@kernel
def _stepped(table: NDArray[np.float64], step: float) -> Points:
    return _in_parts(table, np.ceil(table[:, 3] / step))


@kernel
def _in_parts(table: NDArray[np.float64], parts: NDArray[np.float64]) -> Points:
    counts = [max(int(each), 1) for each in parts]
    owners, shares = np.zeros(sum(counts) + 1, np.intp), np.zeros(sum(counts) + 1)
    at = 1
    for row, count in enumerate(counts):
        for part in range(count):
            owners[at], shares[at] = row, (part + 1) / count
            at += 1
    return _locate(table, owners, shares)


def even_points(stroke: Stroke, count: int) -> Points:
    """`count` points equally spaced along the stroke, with both ends."""
    table = _table(stroke.segments)
    ends = np.cumsum(table[:, 3])
    distances = np.linspace(0, ends[-1], count)
    owners = np.minimum(np.searchsorted(ends, distances), len(table) - 1)
    return _locate(table, owners, 1 - (ends[owners] - distances) / (table[owners, 3] + 1e-12))


@kernel
def _locate(
    table: NDArray[np.float64], owners: NDArray[np.intp], shares: NDArray[np.float64]
) -> Points:
    found = np.empty((len(owners), 2))
    for at in range(len(owners)):
        segment, share = table[owners[at]], shares[at]
        half = math.radians(segment[4] * share) / 2
        chord = segment[3] * share * (math.sin(half) / half if half else 1.0)
        direction = math.radians(segment[2]) + half
        found[at, 0] = segment[0] + chord * math.cos(direction)
        found[at, 1] = segment[1] + chord * math.sin(direction)
    return found


def corners(stroke: Stroke, tolerance: float) -> Points:
    """The few points of a polyline that stays within `tolerance` of the stroke."""
    return _within(_table(stroke.segments), float(tolerance))


@kernel
def _within(table: NDArray[np.float64], tolerance: float) -> Points:
    bends = table[:, 3] * np.radians(np.abs(table[:, 4]))
    return _in_parts(table, np.ceil(np.sqrt(bends / (8 * tolerance))))


def reverse(stroke: Stroke) -> Stroke:
    """The same path, drawn from its other end."""
    segments = []
    for segment in reversed(stroke.segments):
        x, y, heading = end_pose(segment)
        heading = signed_angle(heading + 180)
        segments.append(Segment(x, y, heading, segment.length, -segment.sweep, segment.pen))
    return replace(stroke, segments=tuple(segments))


def transform(
    drawing: Drawing,
    *,
    scale: float = 1.0,
    rotation: float = 0.0,
    shift: tuple[float, float] = (0.0, 0.0),
    mirror: bool = False,
) -> Drawing:
    """Mirrors in the x axis, scales and rotates about the origin, then shifts.

    Widths and pens keep their size, as when one hand draws a figure larger.
    """
    sign = -1.0 if mirror else 1.0
    cos, sin = scale * math.cos(math.radians(rotation)), scale * math.sin(math.radians(rotation))

    def moved(segment: Segment) -> Segment:
        x, y = segment.x, sign * segment.y
        return Segment(
            cos * x - sin * y + shift[0],
            sin * x + cos * y + shift[1],
            sign * segment.heading + rotation,
            scale * segment.length,
            sign * segment.sweep,
            segment.pen,
        )

    return tuple(replace(s, segments=tuple(map(moved, s.segments))) for s in drawing)
