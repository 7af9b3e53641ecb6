"""Writes a closed stroke as a circle or a loop, if it has that symmetry."""

import cmath
import math
from collections.abc import Sequence

import numpy as np

from whichside.logo.drawing import Segment, Stroke
from whichside.logo.geometry import (
    even_points,
    joining,
    joints,
    length_of,
    pose_at,
    reverse,
    signed_angle,
)
from whichside.synthesis.writing.steps import Actions, follow, placement, rounded, rounded_angle
from whichside.synthesis.writing.tolerance import tolerance

SLIGHTEST_SWEEP = 4.0
SHARPEST_JOINT = 15.0
"""A circle has no sharper one, however small it is."""


def symmetric(stroke: Stroke) -> Actions | None:
    turns = joints(stroke)
    turning = sum(turns) + sum(segment.sweep for segment in stroke.segments)
    if turning < -180:
        stroke = reverse(stroke)
    windings = abs(round(turning / 360))
    is_round = max(map(abs, turns), default=0) < SHARPEST_JOINT and any(
        s.sweep for s in stroke.segments
    )
    if windings == 1 and is_round and (circle := _circle(stroke)):
        return circle
    count = len(stroke.segments)
    for period in range(1, count // 2 + 1):
        can_repeat = count % period == 0 and math.gcd(windings, count // period) == 1
        if can_repeat and (loop := _loop(stroke.segments, period, windings)):
            return loop
    return None


def _circle(stroke: Stroke) -> Actions | None:
    radius = length_of(stroke) / math.tau
    if len(stroke.segments) == 1:
        first = stroke.segments[0]
        centre = complex(first.x, first.y) + cmath.rect(radius, math.radians(first.heading + 90))
    else:
        rim = even_points(stroke, 33)[1:] @ np.array((1, 1j))
        centre = complex(rim.mean())
        radii = np.abs(rim - centre)
        radius = float(radii.mean())
        if np.abs(radii - radius).max() > tolerance(2 * radius):
            return None
    radius = round(radius, 1)
    start = placement(rounded(centre.real), ("-", rounded(centre.imag), radius), 0)
    return (*start, ("arc", radius, 360))


def _loop(segments: Sequence[Segment], period: int, windings: int) -> Actions | None:
    """Turns every repeat back onto the first, and takes their mean if they all agree."""
    if any(abs(a.length - b.length) > 3 for a, b in zip(segments, segments[period:], strict=False)):
        return None
    repeats = len(segments) // period
    spin = cmath.rect(1, math.tau * windings / repeats)
    starts = [complex(segment.x, segment.y) for segment in segments]
    centre = sum(starts) / len(starts)
    starts = [(z - centre) / spin ** (index // period) for index, z in enumerate(starts)]
    middles = [
        (complex(*pose_at(segment, 0.5)[:2]) - centre) / spin ** (index // period)
        for index, segment in enumerate(segments)
    ]
    allowed = tolerance(2 * max(map(abs, starts + middles)))
    corners = [sum(starts[index::period]) / repeats for index in range(period)]
    sweeps = [sum(s.sweep for s in segments[index::period]) / repeats for index in range(period)]
    sweeps = [0.0 if abs(sweep) < SLIGHTEST_SWEEP else sweep for sweep in sweeps]
    if any(abs(sweep) > 300 for sweep in sweeps):
        return None

    def fitted(corners: list[complex]) -> list[Segment] | None:
        path = [(z.real, z.imag) for z in (*corners, corners[0] * spin)]
        ideal = [joining(path[index], path[index + 1], sweeps[index]) for index in range(period)]
        for index, segment in enumerate(ideal):
            middle = complex(*pose_at(segment, 0.5)[:2])
            misses = [z - corners[index] for z in starts[index::period]]
            if max(map(abs, misses + [z - middle for z in middles[index::period]])) > allowed:
                return None
        return ideal

    is_straight = not any(sweeps)
    if is_straight and period == repeats == 2:
        radius = (abs(corners[0]) + abs(corners[1])) / 2
        if sides := fitted([cmath.rect(radius, cmath.phase(z)) for z in corners]):
            across, up = (("forward", rounded(side.length)) for side in sides)
            loop = ("repeat", 2, across, ("turn", 90), up, ("turn", 90))
            return (*_start(sides[0], centre, 2 * radius), loop)
    if not (ideal := fitted(corners)):
        return None
    start = _start(ideal[0], centre, 2 * abs(corners[0]))
    if is_straight and period == 1:
        side = ("forward", rounded(ideal[0].length, repeats / 3))
        return (*start, ("repeat", repeats, side, ("turn", ("/", 360 * windings, repeats))))
    end = corners[0] * spin
    steps, pose = follow(ideal, ideal[0][:2], (end.real, end.imag))
    (_, heading), *body = (action for step in steps for action in step)
    # An exact share of the whole turn closes the loop, whatever was rounded before it.
    closing = round(signed_angle(360 * windings / repeats - (pose.heading - heading)), 3)
    return (*start, ("repeat", repeats, *body, ("turn", closing)))


def _start(first: Segment, centre: complex, reach: float) -> Actions:
    x, y = first.x + centre.real, first.y + centre.imag
    return placement(rounded(x), rounded(y), rounded_angle(first.heading, reach))
