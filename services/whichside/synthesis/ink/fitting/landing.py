"""Carries the end of a branch on until it lies on the stroke that it runs into."""

import cmath
import math
from collections import defaultdict

import numpy as np

from whichside.synthesis.ink.curves import Chain, Circle, Curve, Shape, turn, unit
from whichside.synthesis.ink.routing.paths import Path

SPACING = 0.2
FARTHEST = 4.0
WIDEST_HIDDEN_GAP = 7.0


def land_ends(paths: list[Path], shapes: list[Shape], figures: dict[int, list[Curve]]) -> None:
    """Moves the shapes' ends. `figures` has the outlines of the solids and beads at a junction."""
    wanted = {stop for path in paths for stop in path.stops if stop is not None}
    hosts = defaultdict(list, figures)
    for path, shape in zip(paths, shapes, strict=True):
        if junctions := wanted.intersection(path.passes):
            sampled = shape.points(SPACING)
            for junction in junctions:
                hosts[junction].append(sampled)
    for index, (path, shape) in enumerate(zip(paths, shapes, strict=True)):
        if path.stops != (None, None) and (circle := _whole_circle(shape)):
            shapes[index] = circle
            continue
        for side, stop in enumerate(path.stops):
            if stop is not None and hosts[stop] and isinstance(shape, Chain):
                _land(shape, side, np.concatenate(hosts[stop]), stop in path.passes)


def _whole_circle(shape: Shape) -> Circle | None:
    """The circle of an arc whose ends all but meet."""
    if isinstance(shape, Circle) or len(shape.bends) > 1 or abs(shape.bends[0]) < 2.6:
        return None
    (start, end), bend = shape.vertices.tolist(), shape.bends.item(0)
    centre = start + (end - start) / 2 * (1 + 1j / math.tan(bend))
    return Circle(centre, abs(start - centre)) if abs(end - start) < WIDEST_HIDDEN_GAP else None


def _land(chain: Chain, side: int, host: Curve, is_own: bool) -> None:
    end, other = chain.vertices.item(-side), chain.vertices.item(-2 if side else 1)
    way = 1 if side else -1
    chord, bend = end - other, way * chain.bends.item(-side)
    heading = unit(chord) * cmath.rect(1, bend)
    curvature = 2 * math.sin(bend) / (abs(chord) + 1e-9)
    offsets = (host - end) * heading.conjugate()
    astray = offsets.imag - curvature / 2 * np.abs(offsets) ** 2
    costs = np.abs(astray) + 0.25 * np.abs(offsets)
    costs[offsets.real < (0.1 if is_own else -0.5 * abs(chord))] = np.inf
    best = costs.argmin()
    if costs[best] > FARTHEST:
        return
    landed = host.item(best)
    if abs(bend) > 2:
        # Nearly a whole circle would swing far if its end moved sideways.
        centre = end + 1j * heading / curvature
        landed = centre + unit(landed - centre) / abs(curvature)
    if abs(landed - other) < 0.5:
        return
    chain.vertices[-side] = landed
    if bend:
        middle = end - chord / 2 * (1 + 1j * math.tan(bend / 2))
        chain.bends[-side] = way * turn(middle - other, landed - middle)
