"""Writes an open stroke as a loop: a zigzag or wave that repeats, or a spiral that grows."""

import cmath
import math
from statistics import fmean, linear_regression

import numpy as np

from whichside.logo.drawing import Segment, Stroke
from whichside.logo.geometry import end_pose, is_closed, joints, pose_at, reverse, signed_angle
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
from whichside.synthesis.writing.tolerance import extent_of, outline, stray, tolerance

LONGEST_PERIOD = 4
LEAST_SPIRAL_TURNING = 400.0
SPIRAL_SLACK = 1.5
"""A spiral's corners are few and its innermost turn is vague, so it may stray this much further."""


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
            steps = _interleaved([("forward", _growing(first, rate)) for first in firsts], turning)
            rest = _interleaved([move(first + rate * repeats, 0) for first in firsts], turning)
            loop = ("for", repeats, ("lambda", (COUNTER,), *steps))
            bodies.append((loop, *rest[: max(0, 2 * left_over - 1)]))
    return bodies


def _interleaved(moves: list[Form], turns: list[Form]) -> list[Form]:
    return [action for pair in zip(moves, turns, strict=True) for action in pair]


def _growing(first: float, rate: float) -> Form:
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


def spiral(stroke: Stroke) -> Actions | None:
    """Arcs whose radius grows steadily, drawn from the inside out."""
    sweeps = [segment.sweep for segment in stroke.segments]
    if len(sweeps) < 2 or abs(sum(sweeps)) < 0.75 * LEAST_SPIRAL_TURNING:
        return None
    actions = _unwound(stroke) or _unwound(reverse(stroke))
    if not actions:
        return None
    traced = outline((stroke,))
    allowed = SPIRAL_SLACK * tolerance(extent_of(traced))
    return actions if stray(outline(execute(actions, {}).drawing), traced) <= allowed else None


def _unwound(stroke: Stroke) -> Actions | None:
    """Fits an involute. At heading t its tangent lies `a + b t` from the centre, and that is also
    its radius of curvature, so the fit is linear and errors in the headings barely matter."""
    poses = np.array(
        [
            pose_at(segment, share)
            for segment in stroke.segments
            for share in np.linspace(0, 1, 3 + int(abs(segment.sweep) / 15))
        ]
    )
    headings = np.unwrap(np.radians(poses[:, 2]))
    hand = math.copysign(1, headings[-1] - headings[0])
    places, headings = poses[:, 0] + 1j * hand * poses[:, 1], hand * headings
    if headings[-1] - headings[0] < math.radians(LEAST_SPIRAL_TURNING):
        return None
    outwards = -1j * np.exp(1j * headings)
    terms = np.column_stack((outwards.real, outwards.imag, np.ones(len(places)), headings))
    distances = (places * outwards.conj()).real
    # The innermost half turn of most spirals is not an involute's.
    weights = np.clip((headings - headings[0]) / math.pi, 0.2, 1)
    x, y, a, b = np.linalg.lstsq(terms * weights[:, None], distances * weights)[0].tolist()
    if b < 0.2:
        return None

    def nearest(index: int) -> tuple[float, complex]:
        tried = np.maximum(headings[index] + np.linspace(-1.5, 1.5, 601), -a / b)
        on_curve = complex(x, y) + (b - 1j * (a + b * tried)) * np.exp(1j * tried)
        best = np.abs(on_curve - places[index]).argmin()
        return float(tried[best]), complex(on_curve[best])

    (first, start), (last, _) = nearest(0), nearest(-1)
    count = math.ceil((last - first) / math.radians(30))
    if count < 4:
        return None
    step = (last - first) / count
    radius = _growing(round(a + b * (first + step / 2), 2), round(b * step, 3))
    loop = (
        "for",
        count,
        ("lambda", (COUNTER,), ("arc", radius, round(hand * math.degrees(step), 2))),
    )
    heading = round(signed_angle(hand * math.degrees(first)), 1)
    return (*placement(rounded(start.real), rounded(hand * start.imag), heading), loop)
