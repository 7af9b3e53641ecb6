"""The marks that a patterned pen leaves along its path."""

import math
from dataclasses import replace
from itertools import groupby, pairwise

from whichside.logo.drawing import Segment, Stroke
from whichside.logo.geometry import Pose, advance, joining, pose_at

SMALLEST_SPACING = 0.25
OUTLINE_SHARE = 0.4
"""A stamp is outlined with this share of the stroke's width."""


def mark_count(segment: Segment) -> int:
    """How many spacings fit the segment. They stretch so that a mark falls on each end."""
    return max(1, round(segment.length / max(segment.pen.spacing, SMALLEST_SPACING)))


def expand(stroke: Stroke) -> tuple[Stroke, ...]:
    """Plain strokes that paint the same ink. Marks are centred on the path and turn with it."""
    if all(segment.pen.pattern == "plain" for segment in stroke.segments):
        return (stroke,)
    plain = []
    if stroke.filled:
        path = tuple(Segment(*segment[:5]) for segment in stroke.segments)
        plain.append(replace(stroke, segments=path, width=0.0))
    for pen, group in groupby(stroke.segments, key=lambda segment: segment.pen):
        segments = tuple(group)
        if pen.pattern == "plain":
            plain.append(_line(stroke, segments, stroke.width))
        elif pen.pattern == "zigzag":
            teeth = tuple(tooth for segment in segments for tooth in _zigzag(segment))
            plain.append(_line(stroke, teeth, stroke.width))
        else:
            poses = [pose_at(segments[0], 0.0)]
            for segment in segments:
                count = mark_count(segment)
                poses += [pose_at(segment, (index + 1) / count) for index in range(count)]
            plain += [_mark(pose, segments[0], stroke) for pose in poses]
    return tuple(plain)


def _line(like: Stroke, segments: tuple[Segment, ...], width: float) -> Stroke:
    return Stroke(segments, width, like.colour, erases=like.erases)


def _zigzag(segment: Segment) -> list[Segment]:
    """One spacing is a tooth to the left and a tooth to the right."""
    teeth = 2 * mark_count(segment)
    tips = [(segment.x, segment.y)]
    for index in range(teeth):
        x, y, heading = pose_at(segment, (index + 0.5) / teeth)
        tips.append(advance(x, y, heading + (-90 if index % 2 else 90), segment.pen.size / 2)[:2])
    tips.append(pose_at(segment, 1.0)[:2])
    return [joining(start, end) for start, end in pairwise(tips)]


def _mark(centre: Pose, along: Segment, stroke: Stroke) -> Stroke:
    pattern, size, _ = along.pen
    x, y, heading = centre
    if pattern == "dots":
        return _line(stroke, (Segment(x, y, heading, 0.0),), size)
    if pattern == "hatch":
        start = advance(x, y, heading - 90, size / 2)
        return _line(stroke, (Segment(*start[:2], heading + 90, size),), stroke.width)
    if pattern == "circles":
        start = advance(x, y, heading - 90, size / 2)
        outline: tuple[Segment, ...] = (Segment(*start[:2], heading, math.pi * size, 360.0),)
    else:
        sides, first, radius = (3, 0, 3**-0.5) if pattern == "triangles" else (4, 45, 2**-0.5)
        tips = [
            advance(x, y, heading + first + 360 * corner / sides, size * radius)[:2]
            for corner in range(sides + 1)
        ]
        outline = tuple(joining(start, end) for start, end in pairwise(tips))
    # A small mark keeps its hole, however wide the stroke.
    return _line(stroke, outline, min(OUTLINE_SHARE * stroke.width, size / 3))
