"""Cuts a drawing into parts, and lists the ways in which the primitives can draw each."""

import cmath
import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from statistics import fmean
from typing import NamedTuple

from whichside.logo.drawing import Drawing, Stroke
from whichside.logo.geometry import is_closed, transform
from whichside.synthesis.writing.growth import periodic
from whichside.synthesis.writing.rows import Row, find_rows
from whichside.synthesis.writing.spirals import spiral
from whichside.synthesis.writing.steps import Actions, rounded, rounded_angle, step_by_step
from whichside.synthesis.writing.symmetry import symmetric


class Sketch(NamedTuple):
    """Some strokes of one width and colour, and rival actions that draw them."""

    strokes: Drawing
    rivals: list[Actions]


def sketch(drawing: Drawing) -> list[Sketch]:
    """In paint order. A row moves up to its first mark, but never past another colour."""
    sketches = []
    for _, layer in groupby(_with_shared_widths(drawing), key=lambda stroke: stroke.colour):
        strokes = tuple(layer)
        rows = {index: row for row in find_rows(strokes) for index in row.members}
        for index, stroke in enumerate(strokes):
            if index not in rows:
                sketches.append(Sketch((stroke,), _rivals(stroke)))
            elif index == min(members := rows[index].members):
                sketches.append(Sketch(tuple(strokes[m] for m in members), _repeats(rows[index])))
    return sketches


def _rivals(stroke: Stroke) -> list[Actions]:
    loop = None
    if all(segment.pen.pattern == "plain" for segment in stroke.segments):
        loop = symmetric(stroke) if is_closed(stroke) else spiral(stroke) or periodic(stroke)
    rivals = [loop, step_by_step(stroke)] if loop else [step_by_step(stroke)]
    return [(("fill", *actions),) for actions in rivals] if stroke.filled else rivals


def _repeats(row: Row) -> list[Actions]:
    count, spacing = len(row.members), abs(row.step)
    heading = rounded_angle(math.degrees(cmath.phase(row.step)), 2 * count * spacing)
    (mark,) = transform((row.mark,), rotation=-heading)
    start = (("pen_up",), ("goto", rounded(row.start.real), rounded(row.start.imag)))
    step = ("forward", rounded(spacing, count))
    return [
        (*start, ("face", heading), ("repeat", count, ("scale", 1, *actions), step))
        for actions in _rivals(mark)
    ]


def _with_shared_widths(drawing: Drawing) -> Iterator[Stroke]:
    """Neighbours share a width when the eye could not tell theirs apart."""
    run: list[Stroke] = []
    low, high, current = 0.0, math.inf, 1.0
    for stroke in drawing:
        slack = min(0.3, stroke.width / 4) + 0.01
        if stroke.width - slack > high or stroke.width + slack < low:
            current = _shared_width(run, low, high, current)
            yield from (replace(member, width=current) for member in run)
            run, low, high = [], 0.0, math.inf
        run.append(stroke)
        low, high = max(low, stroke.width - slack), min(high, stroke.width + slack)
    if run:
        current = _shared_width(run, low, high, current)
        yield from (replace(member, width=current) for member in run)


def _shared_width(run: Sequence[Stroke], low: float, high: float, current: float) -> float:
    if low <= current <= high:
        return current
    width = min(max(fmean(stroke.width for stroke in run), low), high)
    return round(width, 1 if width > 0.5 else 2)
