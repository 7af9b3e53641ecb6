"""Writes an open stroke as a loop: a zigzag or wave that repeats, or an angular spiral."""

import cmath
import math
from statistics import fmean, linear_regression

import numpy as np

from whichside.logo.drawing import Segment, Stroke
from whichside.logo.geometry import end_pose, is_closed, joints, pose_at, reverse
from whichside.logo.interpreter import execute
from whichside.logo.syntax import Form
from whichside.synthesis.writing.steps import (
    COUNTER,
    Actions,
    move,
    placement,
    rounded,
    rounded_angle,
)
from whichside.synthesis.writing.tolerance import tolerance

LONGEST_PERIOD = 4


def periodic(stroke: Stroke) -> Actions | None:
    if len(stroke.segments) < 4:
        return None
    if stroke.segments[0].length > stroke.segments[-1].length + 3:
        stroke = reverse(stroke)
    segments, turns = stroke.segments, joints(stroke)
    for period in range(1, min(LONGEST_PERIOD, len(segments) // 2) + 1):
        if any(abs(a - b) > 20 for a, b in zip(turns, turns[period:], strict=False)):
            continue
        for body in _bodies(segments, turns, period):
            if actions := _laid_over(body, segments):
                return actions
    return None


def _bodies(segments: tuple[Segment, ...], turns: list[float], period: int) -> list[Actions]:
    """Loops with the mean step of each phase. The last, partial repeat is written out."""
    phases = [segments[phase::period] for phase in range(period)]
    repeats, left_over = divmod(len(segments), period)
    angles = [round(fmean(turns[phase::period]), 1) for phase in range(period)]
    sweeps = [round(fmean(segment.sweep for segment in phase), 1) for phase in phases]
    lengths = [[segment.length for segment in phase] for phase in phases]
    # The mean's drift comes from the two end segments alone, so the nearest right angle is tried.
    drift = (sum(angles) + sum(sweeps) + 45) % 90 - 45
    choices = [[*angles[:-1], round(angles[-1] - drift, 1)], angles] if abs(drift) < 4 else [angles]
    growth = fmean(linear_regression(range(len(each)), each).slope for each in lengths)

    bodies: list[Actions] = []
    for choice in choices:
        turning = [("turn", angle) for angle in choice]
        if abs(growth) * repeats < 2:
            moves = [move(fmean(each), sweep) for each, sweep in zip(lengths, sweeps, strict=True)]
            steps = _interleaved(moves, turning)
            bodies.append((("repeat", repeats, *steps), *steps[: max(0, 2 * left_over - 1)]))
        elif not any(sweeps):
            rate = round(growth, 2)
            firsts = [rounded(fmean(each) - rate * (len(each) - 1) / 2) for each in lengths]
            steps = _interleaved([("forward", growing(first, rate)) for first in firsts], turning)
            rest = _interleaved([move(first + rate * repeats, 0) for first in firsts], turning)
            loop = ("for", repeats, ("lambda", (COUNTER,), *steps))
            bodies.append((loop, *rest[: max(0, 2 * left_over - 1)]))
    return bodies


def _interleaved(moves: list[Form], turns: list[Form]) -> list[Form]:
    return [action for pair in zip(moves, turns, strict=True) for action in pair]


def growing(first: float, rate: float) -> Form:
    return ("+", first, ("*", rate, COUNTER))


def _laid_over(body: Actions, segments: tuple[Segment, ...]) -> Actions | None:
    """`body` with the placement that best lays it over the segments, if that is close enough."""
    (ideal,) = execute(body, {}).drawing
    drawn, traced = _landmarks(ideal.segments), _landmarks(segments)
    spin = cmath.rect(1, cmath.phase(np.vdot(drawn - drawn.mean(), traced - traced.mean())))
    start = complex(traced.mean() - spin * drawn.mean())
    extent = 2 * float(np.abs(traced - traced.mean()).max())
    if is_closed(ideal) or np.abs(start + spin * drawn - traced).max() > tolerance(extent):
        return None
    heading = rounded_angle(math.degrees(cmath.phase(spin)), 2 * extent)
    return (*placement(rounded(start.real), rounded(start.imag), heading), *body)


def _landmarks(segments: tuple[Segment, ...]) -> np.ndarray:
    poses = [pose_at(segment, share) for segment in segments for share in (0, 0.5)]
    return np.array([complex(x, y) for x, y, _ in (*poses, end_pose(segments[-1]))])
