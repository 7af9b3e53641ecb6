"""Strokes through given points, which are complex numbers here."""

import cmath
import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import pairwise

from whichside.logo.drawing import Pen, Segment, Stroke
from whichside.logo.geometry import joining, pose_at

LONGEST_WARPED_SWEEP = 60


def polar(radius: float, degrees: float) -> complex:
    return cmath.rect(radius, math.radians(degrees))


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


def arc_through(start: complex, middle: complex, end: complex, pen: Pen | None = None) -> Segment:
    bend = math.degrees(cmath.phase((end - middle) * (middle - start).conjugate()))
    return edge(start, end, round(max(-170.0, min(bend, 170.0)) * 2, 6), pen)


def smooth(curve: Callable[[float], complex], arcs: int) -> Stroke:
    """Arcs that follow `curve` as its parameter goes from 0 to 1."""
    knots = [curve(step / (2 * arcs)) for step in range(2 * arcs + 1)]
    return Stroke(tuple(arc_through(*knots[at : at + 3]) for at in range(0, 2 * arcs, 2)))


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
        if not segment.sweep:
            segments.append(edge(moved(segment, 0), moved(segment, 1), 0.0, segment.pen))
            continue
        halves = 2 * math.ceil(abs(segment.sweep) / LONGEST_WARPED_SWEEP)
        knots = [moved(segment, step / halves) for step in range(halves + 1)]
        segments += [
            arc_through(knots[at], knots[at + 1], knots[at + 2], segment.pen)
            for at in range(0, halves, 2)
        ]
    return replace(stroke, segments=tuple(segments))
