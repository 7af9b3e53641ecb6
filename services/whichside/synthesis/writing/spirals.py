"""Writes a smooth spiral as a loop with a growing radius."""

import math

import numpy as np

from whichside.logo.drawing import Stroke
from whichside.logo.geometry import pose_at, reverse, signed_angle
from whichside.logo.interpreter import execute
from whichside.synthesis.writing.growth import growing
from whichside.synthesis.writing.steps import COUNTER, Actions, placement, rounded
from whichside.synthesis.writing.tolerance import extent_of, furthest, outline, tolerance

LEAST_TURNING = 400.0
SLACK = 1.4
"""The traced arcs only approximate a spiral, so it may stray this much further from them."""
TIP = 3.0
"""Spirals of one pitch differ near the centre, within this many radians' worth of growth."""


def spiral(stroke: Stroke) -> Actions | None:
    """Arcs whose radius grows steadily, drawn from the inside out."""
    sweeps = [segment.sweep for segment in stroke.segments]
    if len(sweeps) < 2 or abs(sum(sweeps)) < 0.75 * LEAST_TURNING:
        return None
    if not (fit := _unwound(stroke) or _unwound(reverse(stroke))):
        return None
    actions, centre, growth = fit
    traced, drawn = outline((stroke,)), outline(execute(actions, {}).drawing)
    allowed = SLACK * tolerance(extent_of(traced))
    for pieces, others in ((traced, drawn), (drawn, traced)):
        is_outer = np.abs(pieces[:, 0] + 1j * pieces[:, 1] - centre) > TIP * growth
        if furthest(pieces[is_outer], others) > allowed:
            return None
        if furthest(pieces[~is_outer], others) > max(allowed, TIP * growth / 2):
            return None
    return actions


def _unwound(stroke: Stroke) -> tuple[Actions, complex, float] | None:
    """Fits an involute. At heading t its tangent lies `a + b t` from the centre, and that is also
    its radius of curvature, so the fit is linear and errors in the headings barely matter.

    Gives the actions, the centre and `b`.
    """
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
    if headings[-1] - headings[0] < math.radians(LEAST_TURNING):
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
    radius = growing(round(a + b * (first + step / 2), 2), round(b * step, 3))
    loop = (
        "for",
        count,
        ("lambda", (COUNTER,), ("arc", radius, round(hand * math.degrees(step), 2))),
    )
    heading = round(signed_angle(hand * math.degrees(first)), 1)
    actions = (*placement(rounded(start.real), rounded(hand * start.imag), heading), loop)
    return actions, complex(x, hand * y), b
