"""Spells a drawing out in LOGO, stroke by stroke, with no search for a shorter program."""

import math
from itertools import groupby

from whichside.common.colours import BLACK, WHITE, Colour
from whichside.logo.drawing import Drawing, Segment, Stroke
from whichside.logo.geometry import end_pose, signed_angle

SLIGHTEST_SWEEP = 0.5


def spell(drawing: Drawing, ground: Colour = WHITE) -> str:
    lines, ink = [] if ground == WHITE else [_call("ground", *ground)], BLACK
    for stroke in drawing:
        if stroke.colour not in (ink, WHITE):
            lines.append(_call("colour", *(ink := stroke.colour)))
        lines.append(_stroke(stroke))
    return "\n".join(lines)


def _call(name: str, *numbers: float) -> str:
    return f"({' '.join([name, *(f'{round(number, 2) + 0.0:g}' for number in numbers)])})"


def _stroke(stroke: Stroke) -> str:
    runs = []
    for pen, segments in groupby(stroke.segments, lambda segment: segment.pen):
        run = " ".join(map(_segment, segments))
        if pen.pattern != "plain":
            run = f"(pen {pen.pattern} {pen.size:g} {pen.spacing:g} {run})"
        runs.append(run)
    body = " ".join(runs)
    if stroke.filled:
        body = f"(fill {body})"
    if stroke.colour == WHITE:
        body = f"(white {body})"
    start = _call("goto", *stroke.segments[0][:2])
    return f"(pen_up) {start} (pen_down) {_call('width', stroke.width)} {body}"


def _segment(segment: Segment) -> str:
    if abs(segment.sweep) < SLIGHTEST_SWEEP:
        return _call("goto", *end_pose(segment)[:2])
    sweep = round(segment.sweep, 2)
    radius = segment.length / math.radians(abs(sweep))
    return f"{_call('face', signed_angle(segment.heading))} {_call('arc', radius, sweep)}"
