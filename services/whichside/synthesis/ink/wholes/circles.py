"""Whole circles among lines that cross or touch them, grown from one arc."""

import math

import numpy as np

from whichside.common.arrays import Floats
from whichside.synthesis.ink.curves import Circle, Curve
from whichside.synthesis.ink.routing.paths import width_of
from whichside.synthesis.ink.thinning.graph import Edge, Graph
from whichside.synthesis.ink.wholes.beads import Bead

MOST_SEEDS = 12
SHORTEST_SEED = 16.0
LEAST_TURN = math.radians(70)
WIDEST_GAP = 4.0


def find_circles(graph: Graph, beads: list[Bead]) -> list[Bead]:
    """The circles that are not among the beads already."""
    taken = {edge for bead in beads for edge in bead.edges}
    forked = [edge for edge in graph.edges if min(map(graph.degree, edge.nodes)) > 2]
    seeds = sorted((e for e in forked if e.length > SHORTEST_SEED), key=lambda edge: -edge.length)
    found = []
    for seed in seeds[:MOST_SEEDS]:
        if seed not in taken and (bead := _grown(seed, forked)):
            found.append(bead)
            taken.update(bead.edges)
    return found


def _grown(seed: Edge, edges: list[Edge]) -> Bead | None:
    circle = _circle_through(seed.points)
    allowed = 0.25 + 0.012 * circle.radius
    is_arc = LEAST_TURN < seed.length / circle.radius < 1.1 * math.tau
    if not is_arc or _strays(seed.points, circle).mean() > allowed:
        return None
    points = np.concatenate([edge.points for edge in edges])
    for reach in (2.0, 1.2):
        near = points[_strays(points, circle) < reach]
        if len(near) < len(seed.points) / 2:
            return None
        circle = _circle_through(near)
    angles = np.sort(np.angle(near - circle.centre))
    gap = np.diff(angles, append=angles[0] + math.tau).max() * circle.radius
    rim = [edge for edge in edges if _strays(edge.points, circle).mean() < 2 * allowed]
    is_covered = sum(edge.length for edge in rim) > 0.85 * math.tau * circle.radius
    if gap > WIDEST_GAP or not is_covered or seed not in rim:
        return None
    return Bead(circle, width_of([edge.radii for edge in rim]), rim, doubtful=False)


def _circle_through(points: Curve) -> Circle:
    """By least squares."""
    middle = complex(points.mean())
    offsets = points - middle
    squares = (offsets * offsets.conj()).real
    spread, skew = float(squares.mean()), complex((offsets * offsets).mean())
    pull = complex((squares * offsets).mean())
    shift = (spread * pull - skew * pull.conjugate()) / (spread**2 - abs(skew) ** 2 + 1e-9)
    return Circle(middle + shift, math.sqrt(spread + abs(shift) ** 2))


def _strays(points: Curve, circle: Circle) -> Floats:
    return np.abs(np.abs(points - circle.centre) - circle.radius)
