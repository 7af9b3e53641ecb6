"""Strokes as paths: their points, and the corners that cut them into sides."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from whichside.common.colours import Colour
from whichside.logo import geometry
from whichside.logo.drawing import Pen, Segment, Stroke
from whichside.logo.geometry import Points, signed_angle
from whichside.transducer.geometry.polygons import anticlockwise, contains, signed_area
from whichside.transducer.perception.thing import Thing

PLAIN = Pen()
THINNEST = 0.7
SLIP = 3.0
"""An outline that misses its start by less than this was meant to close."""
CORNER_TURN = 33.0
POLYGON_CORNER_TURN, SLIGHTEST_TURN = 16.0, 11.0
"""Between two straight lines a slighter turn is a corner, the more so if both are long."""
TURN_STEP = 8.0
CUSP_TURN = 150.0
STUB = 2.2
"""A segment shorter than this is part of a corner, unless the whole outline is tiny."""
FEWEST_POINTS = 12


def centre_line(stroke: Stroke) -> Stroke:
    """The stroke without the texture of its pens. A dot becomes a small filled circle."""
    first = stroke.segments[0]
    if not stroke.filled and geometry.length_of(stroke) < stroke.width / 2:
        radius = max(stroke.width - THINNEST, THINNEST) / 2
        rim = Segment(first.x, first.y - radius, 0, 2 * math.pi * radius, 360)
        return replace(stroke, segments=(rim,), width=THINNEST, filled=True)
    segments = tuple(s if s.pen == PLAIN else Segment(*s[:5]) for s in stroke.segments)
    end = geometry.end_pose(stroke)
    gap = math.hypot(end.x - first.x, end.y - first.y)
    if geometry.CLOSING_GAP < gap < min(SLIP, geometry.length_of(stroke) / 10):
        segments += (geometry.joining((end.x, end.y), (first.x, first.y)),)
    return replace(stroke, segments=segments, width=max(stroke.width, THINNEST))


@dataclass(eq=False, kw_only=True)
class Path(Thing):
    """A stroke, or a side of one."""

    stroke: Stroke
    points: Points
    length: float
    is_closed: bool
    handedness: float = 0.0
    """1 on an outline drawn anticlockwise, -1 on one drawn clockwise, 0 on an open stroke."""
    parent: "Path | None" = None
    """The stroke on which it ends, if it is a branch."""

    @property
    def colour(self) -> Colour:
        return self.stroke.colour

    @property
    def is_solid(self) -> bool:
        return self.stroke.filled

    @cached_property
    def chord(self) -> complex:
        return complex(*(self.points[-1] - self.points[0]))

    @cached_property
    def sag(self) -> float:
        """The farthest that it strays from its chord: positive to the left."""
        if abs(self.chord) < 1e-6:
            return self.length
        across = (self.points - self.points[0]) @ (-self.chord.imag, self.chord.real)
        return float(across[np.abs(across).argmax()]) / abs(self.chord)

    @cached_property
    def is_straight(self) -> bool:
        return self.straightness > 0

    @property
    def straightness(self) -> float:
        """The steps by which it is straight."""
        return -math.inf if self.is_closed else straightness_of(self.sag, self.length)

    @cached_property
    def joints(self) -> list["Joint"]:
        return _joints_of(self)


def straightness_of(sag: float, length: float) -> float:
    return 3 - 3 * abs(sag) / (0.45 + 0.025 * length)


class Joint(NamedTuple):
    """Where the segment `first` of a path gives way to `last`, with only stubs between."""

    first: int
    last: int
    turn: float
    steps: float
    """By how many it is a corner."""


@dataclass(eq=False, kw_only=True)
class Corner(Thing):
    turn: float
    handedness: float
    pointing: float
    steps: float


def path_of(stroke: Stroke, handedness: float | None = None) -> Path:
    length = geometry.length_of(stroke)
    is_whole = stroke.filled or geometry.is_closed(stroke)
    points = geometry.points(stroke, min(max(length / FEWEST_POINTS, 0.1), 1.0) if is_whole else 1)
    gap = math.dist(points[0], points[-1])
    closed = stroke.filled or (gap < 1 and length > 5) or (gap < 0.15 and length > 2)
    if handedness is None:
        handedness = math.copysign(1, signed_area(points)) if closed else 0.0
    outline = anticlockwise(points) if closed else np.concatenate((points, points[-2:0:-1]))
    return Path(
        outline=outline,
        stroke=stroke,
        points=points,
        length=length,
        is_closed=closed,
        handedness=handedness,
    )


def _is_stub(segment: Segment, shortest: float) -> bool:
    return segment.length < shortest or segment.length < 1.3 * math.radians(abs(segment.sweep))


def _is_line(segment: Segment) -> bool:
    return segment.length > 5 and abs(segment.sweep) < 5


def _least_turn(before: Segment, after: Segment) -> float:
    if not (_is_line(before) and _is_line(after)):
        return CORNER_TURN
    shorter = min(before.length, after.length)
    return float(np.interp(shorter, (20, 35), (POLYGON_CORNER_TURN, SLIGHTEST_TURN)))


def _turn_between(segments: tuple[Segment, ...], first: int, last: int) -> float:
    """From the end of one segment to the start of a later one, which may wrap around."""
    turn = 0.0
    for index in range(first, last):
        before, after = segments[index % len(segments)], segments[(index + 1) % len(segments)]
        turn += signed_angle(after.heading - before.heading - before.sweep)
        turn += after.sweep if index + 1 < last else 0.0
    return turn


def _joints_of(path: Path) -> list[Joint]:
    segments, size = path.stroke.segments, len(path.stroke.segments)
    shortest = min(STUB, path.length / 8) if path.is_closed else STUB
    limbs = [index for index, segment in enumerate(segments) if not _is_stub(segment, shortest)]
    following = [*limbs[1:], limbs[0] + size] if path.is_closed and limbs else limbs[1:]
    joints = []
    for first, last in zip(limbs, following, strict=False):
        before, after = segments[first], segments[last % size]
        turn = _turn_between(segments, first, last)
        if path.is_closed and abs(turn) > CUSP_TURN:
            # At a cusp the headings cannot say which way it turns, but what lies beyond it can.
            beyond = geometry.advance(after.x, after.y, after.heading, -2)
            inward = contains(path.outline, beyond.x, beyond.y)
            turn = math.copysign(turn, -path.handedness if inward else path.handedness)
        least = _least_turn(before, after)
        # Beside a segment that is almost a stub, two corners are almost one.
        room = 2 * (min(before.length, after.length) / (shortest + 1e-9) - 0.9)
        joints.append(Joint(first, last, turn, min((abs(turn) - least) / TURN_STEP, room)))
    return joints


def sides_and_corners(path: Path) -> tuple[list[Path], list[Corner]]:
    segments, size = path.stroke.segments, len(path.stroke.segments)
    corners, cuts = [], []
    for first, last, turn, steps in path.joints:
        if steps > 0:
            after = segments[last % size]
            corners.append(
                Corner(
                    outline=np.array([[after.x, after.y]]),
                    owner=path.owner,
                    turn=turn,
                    handedness=path.handedness,
                    pointing=after.heading - turn / 2 - math.copysign(90, turn),
                    steps=steps,
                )
            )
            cuts.append((first, last))
    if not cuts:
        return [path], []
    ends, starts = (list(each) for each in zip(*cuts, strict=True))
    if path.is_closed:
        ends = [*ends[1:], ends[0] + size]
    else:
        starts, ends = [0, *starts], [*ends, size - 1]
    sides = []
    for start, end in zip(starts, ends, strict=True):
        run = tuple(segments[index % size] for index in range(start, end + 1))
        side = path_of(replace(path.stroke, segments=run, filled=False), path.handedness)
        side.owner = path.owner
        sides.append(side)
    return sides, corners
