"""Writes a stroke step by step.

Every step aims from where the rounded steps before it really end, so errors never add up.
Numbers measured from the ink are floats. Those that belong to a construction, such as the 360 of a
circle, are ints, and only these may become part of a library function.
"""

import math
from collections.abc import Sequence
from itertools import groupby

from whichside.logo.drawing import Segment, Stroke
from whichside.logo.geometry import Pose, advance, end_pose, is_closed, signed_angle
from whichside.logo.syntax import Form, Term

Actions = tuple[Form, ...]

COUNTER = "i"
ROUNDING = 0.05
"""The furthest that rounding one number may move the pen."""
SMOOTH_ANGLE = 6.0
SMOOTH_SHIFT = 0.2
"""A joint within both is written without a turn."""


def rounded(value: float, leverage: float = 1.0) -> float:
    """The fewest decimals that will do, when one unit of `value` moves the pen by `leverage`."""
    for decimals in range(4):
        if abs((short := round(value, decimals)) - value) * leverage <= ROUNDING:
            break
    return float(short)


def rounded_angle(degrees: float, reach: float) -> float:
    return rounded(signed_angle(degrees), math.radians(reach) / 2)


def placement(x: Term, y: Term, heading: Term) -> Actions:
    return (("pen_up",), ("goto", x, y), ("face", heading), ("pen_down",))


def move(length: float, sweep: float) -> Form:
    if not sweep:
        return ("forward", rounded(length))
    turned = math.radians(abs(sweep))
    return ("arc", rounded(length / turned, turned), sweep)


def step_by_step(stroke: Stroke) -> Actions:
    segments = stroke.segments
    x, y = rounded(segments[0].x), rounded(segments[0].y)
    if all(segment.length < ROUNDING and segment.pen.pattern == "plain" for segment in segments):
        return (("pen_up",), ("goto", x, y), ("pen_down",), ("forward", 0))
    steps, _ = follow(segments, (x, y), (x, y) if is_closed(stroke) else end_pose(stroke)[:2])
    actions = list(placement(x, y, steps[0][0][1]))
    steps[0] = steps[0][1:]
    for pen, group in groupby(zip(segments, steps, strict=True), key=lambda pair: pair[0].pen):
        body = [action for _, step in group for action in step]
        if pen.pattern != "plain":
            body = [("pen", pen.pattern, round(pen.size, 2), round(pen.spacing, 2), *body)]
        actions += body
    return tuple(actions)


def follow(
    segments: Sequence[Segment], start: tuple[float, float], end: tuple[float, float]
) -> tuple[list[Actions], Pose]:
    """The actions for each segment, and the last pose. The first always begins with a turn."""
    pose = Pose(*start, 0.0)
    steps: list[Actions] = []
    for segment, target in zip(segments, [*(s[:2] for s in segments[1:]), end], strict=True):
        turn, length, sweep = _aim(pose, segment, target, may_run_on=bool(steps))
        action = move(length, sweep)
        length = action[1] * math.radians(abs(sweep)) if sweep else action[1]
        pose = advance(pose.x, pose.y, pose.heading + turn, length, sweep)
        steps.append((("turn", turn), action) if turn or not steps else (action,))
    return steps, pose


def _aim(
    pose: Pose, segment: Segment, target: tuple[float, float], *, may_run_on: bool
) -> tuple[float, float, float]:
    """The turn, length and sweep that reach the target by a path like the segment's."""
    length = segment.length
    sweep = rounded(segment.sweep, math.radians(length) / 2) if abs(segment.sweep) >= 1 else 0.0
    if abs(sweep) > 300 or length < ROUNDING:  # Its ends say too little of its size and direction.
        return rounded_angle(segment.heading - pose.heading, length), length, sweep
    dx, dy = target[0] - pose.x, target[1] - pose.y
    turn = signed_angle(math.degrees(math.atan2(dy, dx)) - sweep / 2 - pose.heading)
    is_smooth = abs(turn) < min(SMOOTH_ANGLE, abs(sweep) / 4) and abs(sweep) < 200
    if may_run_on and is_smooth and math.radians(abs(turn)) * length / 4 < SMOOTH_SHIFT:
        turn, sweep = 0.0, rounded(sweep + 2 * turn, math.radians(length) / 2)
    half = math.radians(sweep) / 2
    length = math.hypot(dx, dy) * (half / math.sin(half) if half else 1.0)
    return rounded_angle(turn, length), length, sweep
