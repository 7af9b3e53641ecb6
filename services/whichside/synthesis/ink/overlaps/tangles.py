"""Two outlines that overlap. Where their ink runs together, no one junction tells which is which,
so each way to draw the whole tangle as two loops is weighed against the routed lines.

Costs are description lengths, in the units of `segmenting`.
"""

import numpy as np

from whichside.synthesis.ink.curves import Circle, Shape, concavity, distances_to
from whichside.synthesis.ink.fitting.chains import CONCAVITY_COST, NUMBER_COST, SMOOTH_SAVING, jumps
from whichside.synthesis.ink.fitting.lines import Line
from whichside.synthesis.ink.overlaps.loops import loop_pairs
from whichside.synthesis.ink.pixels.bitmap import Bitmap
from whichside.synthesis.ink.routing.ports import fused_radius
from whichside.synthesis.ink.thinning.graph import Edge, Graph, connected

MOST_HOLES, MOST_EDGES = 7, 30
LONGEST_SPUR = 5.0
STEP = 0.5
SLACK = 0.35
"""How far from the centre of the ink a line may run for nothing."""
SMOOTH_JUMP = 0.1
OPEN_COST = 3.1
"""An open line needs one more point, and its ends lie on other ink by accident."""
SHARED_COST, FUSED_COST = 0.1, 0.02
"""For each unit that is drawn twice: where the ink is no thicker for it, and where it is."""
MOST_CONCAVITY = 3.0
"""In radians. Almost any tangle, such as a wire cube, is two loops that are notched enough."""
MARGIN = 1.0


def find_tangles(graph: Graph, fixed: set[int]) -> list[list[Edge]]:
    """The figures that have a few holes, and no solid or loose end."""
    tangles = []
    for edges in connected(graph.edges):
        nodes = {node for edge in edges for node in edge.nodes}
        spurs = (edge.length for edge in edges if min(map(graph.degree, edge.nodes)) == 1)
        holes = len(edges) - len(nodes) + 1
        is_simple = 1 < holes <= MOST_HOLES and len(edges) <= MOST_EDGES
        if is_simple and not nodes & fixed and max(spurs, default=0) < LONGEST_SPUR:
            tangles.append(edges)
    return tangles


def separated(lines: list[Line], tangles: list[list[Edge]], bitmap: Bitmap) -> list[Line]:
    """The lines, with two loops in place of those of a tangle wherever that is shorter."""
    for edges in tangles:
        routed = [line for line in lines if line.edges[0] in edges]
        rivals = [
            pair
            for pair in loop_pairs(edges, bitmap)
            if sum(concavity(line.shape) for line in pair) < MOST_CONCAVITY
        ]
        if routed and rivals:
            costs = [_cost(rival, edges) for rival in rivals]
            if min(costs) + MARGIN < _cost(routed, edges):
                others = [line for line in lines if line.edges[0] not in edges]
                lines = others + rivals[costs.index(min(costs))]
    return lines


def _cost(lines: list[Line], edges: list[Edge]) -> float:
    """The shapes, the ink that they miss or draw twice, and what they draw off the ink."""
    ink = np.concatenate([edge.points for edge in edges])
    radii = np.concatenate([edge.radii for edge in edges])
    step = sum(edge.length for edge in edges) / len(ink)
    pen = min(line.width for line in lines) / 2
    slack = SLACK + np.maximum(radii - pen, 0)
    curves = [line.shape.points(STEP) for line in lines]
    misses = np.array([distances_to(ink, curve) for curve in curves]) - slack
    twice = np.count_nonzero(misses < 0.3, axis=0) > 1
    shared = np.where(radii[twice] > fused_radius(pen), FUSED_COST, SHARED_COST)
    strays = distances_to(np.concatenate(curves), ink) - pen - SLACK
    missed = np.square(misses.min(0).clip(0)).sum() + shared.sum()
    misfit = step * missed + STEP * np.square(strays.clip(0)).sum()
    return float(misfit) + sum(_shape_cost(line.shape) for line in lines)


def _shape_cost(shape: Shape) -> float:
    if isinstance(shape, Circle):
        return 3 * NUMBER_COST
    is_open = abs(shape.vertices.item(0) - shape.vertices.item(-1)) > 0.01
    smooth = sum(jump < SMOOTH_JUMP for jump in jumps(shape)[is_open:])
    numbers = 2 * len(shape.bends) + np.count_nonzero(shape.bends) - SMOOTH_SAVING * smooth
    if is_open:
        return NUMBER_COST * float(numbers) + OPEN_COST
    is_oval = len(shape.bends) == smooth == 4
    return NUMBER_COST * (5 if is_oval else float(numbers)) + CONCAVITY_COST * concavity(shape)
