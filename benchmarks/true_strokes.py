"""Compares a reading of a Bongard-LOGO panel with the strokes listed in its answer.json."""

import numpy as np

from whichside.logo.drawing import Drawing, Pen, Segment, Stroke
from whichside.logo.geometry import end_pose, points, transform
from whichside.logo.grouping import figures
from whichside.logo.likeness import Shape, find, match

PATTERNS = {
    "normal": "plain",
    "zigzag": "zigzag",
    "circle": "circles",
    "square": "squares",
    "triangle": "triangles",
}
TOLERANCE = 1.0
"""In hundredths of the panel's side, as for fidelity."""


def true_figure(actions: list[str]) -> Drawing:
    """The answer gives a figure's shape, but not its position, size or rotation."""
    x = y = heading = 0.0
    segments = []
    for action in actions:
        move, turn = action.split("-")
        kind, pattern, *numbers = move.split("_")
        length, sweep = 20 * float(numbers[0]), 0.0
        if kind == "arc":
            sweep = 720 * float(numbers[1]) - 360
            length *= np.radians(abs(sweep))
        heading += 360 * float(turn) - 180
        backwards = 180 * (sweep < 0)  # As a turtle walks an arc of negative extent.
        segments.append(Segment(x, y, heading + backwards, length, sweep, Pen(PATTERNS[pattern])))
        x, y, _ = end_pose(segments[-1])
        heading += sweep
    return (Stroke(tuple(segments)),)


def recovered(actions: list[str], reading: Drawing) -> list[tuple[bool, bool]]:
    """For each true stroke: does one segment run along all of it, and with the right pen?"""
    if not reading:
        return [(False, False)] * len(actions)
    truth = Shape(true_figure(actions))
    placements = [match(truth, Shape(figure), pens=True) for figure in figures(reading)[:3]]
    placements.append(find(truth, Shape(reading, 192), pens=True))
    drawn = [(s.pen.pattern, points(s, 0.3) @ (1, 1j)) for one in reading for s in one.segments]
    best: list[tuple[bool, bool]] = []
    for _, scale, rotation, shift, _ in placements:
        found = []
        for true in transform(truth.drawing, scale=scale, rotation=rotation, shift=shift)[
            0
        ].segments:
            path = points(true, 1.0) @ (1, 1j)
            pens = [p for p, on in drawn if np.abs(path[:, None] - on).min(1).max() <= TOLERANCE]
            found.append((bool(pens), true.pen.pattern in pens))
        best = max(found, best, key=np.sum)
    return best
