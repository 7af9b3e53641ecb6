"""Strokes through given points, which are complex numbers here."""

import cmath
import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from itertools import pairwise
from random import Random

from whichside.logo.drawing import Pen, Segment, Stroke
from whichside.logo.geometry import joining, pose_at

LONGEST_WARPED_SWEEP = 90
UNSEEN_KINK = 4.0


def polar(radius: float, degrees: float) -> complex:
    return cmath.rect(radius, math.radians(degrees))


def around(count: int, unevenness: float, rng: Random) -> list[float]:
    """Directions that share out a full turn."""
    return [(at + rng.uniform(-unevenness, unevenness)) * 360 / count for at in range(count)]


def edge(start: complex, end: complex, sweep: float = 0.0, pen: Pen | None = None) -> Segment:
    return joining((start.real, start.imag), (end.real, end.imag), sweep, pen)


def polyline(corners: Sequence[complex], sweeps: Sequence[float] = ()) -> Stroke:
    """Straight from corner to corner, except where `sweeps` bends a side."""
    bends = [*sweeps, *[0.0] * len(corners)]
    return Stroke(tuple(edge(a, b, bends[side]) for side, (a, b) in enumerate(pairwise(corners))))


def polygon(corners: Sequence[complex], sweeps: Sequence[float] = ()) -> Stroke:
    return polyline([*corners, corners[0]], sweeps)


def circle(centre: complex = 0, radius: float = 1.0, sweep: float = 360.0) -> Stroke:
    length = radius * math.radians(sweep)
    return Stroke((Segment(centre.real, centre.imag - radius, 0.0, length, sweep),))


def _follow(
    curve: Callable[[float], complex], pieces: int, pen: Pen | None = None
) -> list[Segment]:
    """One or two arcs for each piece. They keep the curve's tangents, so no corners appear."""
    segments = []
    for piece in range(pieces):
        first, last = piece / pieces, (piece + 1) / pieces
        start, end = curve(first), curve(last)
        along = (end - start).conjugate()
        leaving = math.degrees(cmath.phase((curve(first + 1e-6) - start) * along))
        arriving = math.degrees(cmath.phase((end - curve(last - 1e-6)) * along))
        lean = (leaving - arriving) / 4
        sweeps = 2 * (lean - leaving), 2 * (lean + arriving)
        if max(map(abs, sweeps)) > 300:
            segments.append(edge(start, end, 0.0, pen))
        elif abs(leaving + arriving) < UNSEEN_KINK:
            segments.append(edge(start, end, arriving - leaving, pen))
        else:
            joint = start + (end - start) * complex(1, math.tan(math.radians(lean))) / 2
            segments += [edge(start, joint, sweeps[0], pen), edge(joint, end, sweeps[1], pen)]
    return segments


def smooth(curve: Callable[[float], complex], pieces: int) -> Stroke:
    """Arcs that follow `curve` as its parameter goes from 0 to 1."""
    return Stroke(tuple(_follow(curve, pieces)))


def steered(turns: Sequence[tuple[float, float]]) -> Stroke:
    """One path without corners, from the length and sweep of each of its arcs."""
    segments, pose = [], (0.0, 0.0, 0.0)
    for length, sweep in turns:
        segments.append(Segment(*pose, length, sweep))
        pose = pose_at(segments[-1], 1.0)
    return Stroke(tuple(segments))


def warp(stroke: Stroke, move: Callable[[complex], complex]) -> Stroke:
    """The stroke with every point moved. Straight sides stay straight."""

    def moved(segment: Segment, share: float) -> complex:
        return move(complex(*pose_at(segment, share)[:2]))

    segments = []
    for segment in stroke.segments:
        if segment.sweep:
            pieces = math.ceil(abs(segment.sweep) / LONGEST_WARPED_SWEEP)
            segments += _follow(partial(moved, segment), pieces, segment.pen)
        else:
            segments.append(edge(moved(segment, 0), moved(segment, 1), 0.0, segment.pen))
    return replace(stroke, segments=tuple(segments))
