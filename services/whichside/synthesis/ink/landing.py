"""Carries the end of a branch on until it lies on the stroke that it runs into."""

import cmath
import math
from collections import defaultdict

import numpy as np

from whichside.synthesis.ink.curves import Chain, Curve, Shape, turn, unit
from whichside.synthesis.ink.paths import Path

SPACING = 0.2
FARTHEST = 4.0


def land_ends(paths: list[Path], shapes: list[Shape], figures: dict[int, list[Curve]]) -> None:
    """Moves the shapes' ends. `figures` has the outlines of the solids and beads at a junction."""
    wanted = {stop for path in paths for stop in path.stops}
    hosts = defaultdict(list, figures)
    for path, shape in zip(paths, shapes, strict=True):
        if junctions := wanted.intersection(path.passes):
            sampled = shape.points(SPACING)
            for junction in junctions:
                hosts[junction].append(sampled)
    for path, shape in zip(paths, shapes, strict=True):
        for side, stop in enumerate(path.stops):
            if stop is not None and hosts[stop] and isinstance(shape, Chain):
                _land(shape, side, np.concatenate(hosts[stop]), stop in path.passes)


def _land(chain: Chain, side: int, host: Curve, is_own: bool) -> None:
    end = chain.vertices.item(-side)
    chord = end - chain.vertices.item(-2 if side else 1)
    heading = unit(chord) * cmath.rect(1, chain.bends[-side] * (1 if side else -1))
    offsets = (host - end) * heading.conjugate()
    costs = np.abs(offsets.imag) + 0.25 * np.abs(offsets.real)
    costs[offsets.real < (0.1 if is_own else -0.5 * abs(chord))] = np.inf
    if costs.min() < FARTHEST:
        landed = chain.vertices[-side] = host.item(costs.argmin())
        if bend := chain.bends.item(-side):
            # The arc keeps its middle.
            way = 1 if side else -1
            middle = end - chord / 2 * (1 + 1j * way * math.tan(bend / 2))
            chain.bends[-side] = way * turn(middle - (end - chord), landed - middle)
