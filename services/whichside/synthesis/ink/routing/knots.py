"""Thinning breaks one junction into several forks. These are the edges between them."""

import math

from whichside.synthesis.ink.curves import dot, turn, unit
from whichside.synthesis.ink.thinning.graph import Edge, End, Graph

LONGEST_KNOT = 24.0


def is_knot(graph: Graph, edge: Edge, at_figure: set[int]) -> bool:
    """Whether the edge is only the inside of a junction, as where lines cross at a slant."""
    first, second = edge.nodes
    degrees = graph.degree(first), graph.degree(second)
    span = edge.radii.item(0) + edge.radii.item(-1)
    if first == second:
        return edge.length < 4 and degrees[0] > 2
    if min(degrees) < 3:
        return not at_figure.isdisjoint(edge.nodes) and edge.length < min(span, 2.5)
    if edge.length < 0.9 * span + 0.3:
        return True
    if edge.length > LONGEST_KNOT or degrees != (3, 3) or at_figure.issuperset(edge.nodes):
        return False
    sides = End(edge, 0), End(edge, 1)
    if edge.length < span + 1.8 and all(_is_rung(graph, side) for side in sides):
        return True
    return all(_is_half_of_crossing(graph, side) for side in sides)


def _is_rung(graph: Graph, inward: End) -> bool:
    """Whether the edge leaves the side of a line, as where ink bleeds across a narrow gap."""
    one, other = (e.direction(inward.radius, 4) for e in graph.ends[inward.node] if e != inward)
    return dot(one, other) < -0.5


def _is_half_of_crossing(graph: Graph, inward: End) -> bool:
    arms = [end for end in graph.ends[inward.node] if end != inward]
    one, other = (arm.direction(inward.radius, 4) for arm in arms)
    radius = min(arm.edge.radius() for arm in arms)
    fused = 2.6 * radius / math.tan(max(abs(turn(one, other)), 0.2) / 2) + 1
    if inward.edge.radius() > 1.25 * radius:
        fused += 6
    if all(arm.far.node == inward.far.node for arm in arms):
        # The rest of two outlines that touch along this edge.
        fused = max(fused, min(arm.edge.length for arm in arms) / 3.5)
    along = inward.direction(0, 4)
    is_fork = (
        dot(unit(one + other), along) < -0.7 and max(dot(one, along), dot(other, along)) < -0.3
    )
    return is_fork and inward.edge.length < fused
