"""Undoes what thinning and scanning do to a drawn line: spurs, fused tips and small gaps."""

import math

import numpy as np

from whichside.synthesis.ink.curves import dot, resample, turn, unit
from whichside.synthesis.ink.graph import Edge, End, Graph
from whichside.synthesis.ink.neighbours import close_pairs

BUMP = 0.7
"""A branch that sticks out less than this is the roughness of the ink's edge."""
SHORTEST_BRANCH = 1.6
WIDEST_GAP = 1.7


def _protrusion(root: End) -> float:
    return root.edge.length + root.far.radius - root.radius


def _twigs(graph: Graph) -> list[End]:
    """The roots of the edges that run from a fork to an end, the least prominent first."""
    roots = [end.far for end in graph.loose_ends() if graph.degree(end.far.node) > 2]
    return sorted(roots, key=_protrusion)


def prune_bumps(graph: Graph) -> None:
    for edge in list(graph.edges):
        if edge.nodes[0] == edge.nodes[1] and edge.length < 1.5:
            graph.remove(edge)
    for node in list(graph.ends):
        graph.dissolve(node)
    while bumps := [root for root in _twigs(graph) if _protrusion(root) < BUMP]:
        for root in bumps:
            graph.remove(root.edge)
        for root in bumps:
            graph.dissolve(root.node)


def restore_tips(graph: Graph, fixed: set[int]) -> None:
    """Where two lines meet at a sharp angle their ink fuses, and thins to a Y: makes it a V."""
    for root in _twigs(graph):
        if root.edge not in graph.edges or graph.degree(root.node) != 3:
            continue
        if root.node in fixed or root.far.node in fixed:
            continue
        first, second = (end for end in graph.ends[root.node] if end != root)
        if _is_tip(root, first, second):
            _fold(graph, root, first, second)
        elif _protrusion(root) < SHORTEST_BRANCH and not _is_crossbar(graph, first, second):
            graph.remove(root.edge)
            graph.dissolve(root.node)


def _is_crossbar(graph: Graph, *sides: End) -> bool:
    """Whether the fork is half of a crossing."""
    return any(end.edge.length < end.radius and graph.degree(end.far.node) > 2 for end in sides)


def _is_tip(stem: End, first: End, second: End) -> bool:
    if min(first.edge.length, second.edge.length) < stem.radius:
        return False
    one, other = first.direction(stem.radius, 4), second.direction(stem.radius, 4)
    outward = stem.direction(0, 4)
    angle = abs(turn(one, other))
    if angle > math.radians(115) or dot(unit(one + other), outward) > -0.6:
        return False
    radius = min(first.edge.radius(), second.edge.radius())
    fused = radius / math.tan(max(angle, 0.2) / 2)
    if stem.edge.length < min(fused, 5.0) + 1.5 * radius + 0.5:
        return True
    doubled = stem.radii[stem.index(stem.edge.length - 3.5)] > 1.15 * radius
    return stem.edge.length < 2 * fused + 4 and bool(doubled)


def _fold(graph: Graph, stem: End, first: End, second: End) -> None:
    """Leads each side along the stem to the tip."""
    graph.remove(stem.edge)
    fading = 1 - stem.edge.distances / stem.edge.length
    fading = 1 - fading[::-1] if stem.side else fading
    across = 1j * unit(stem.far.point - stem.point)
    node, tip = stem.node, stem.far.node
    for _ in (first, second):
        side = graph.ends[node][0]
        cut = side.index(min(stem.radius, side.edge.length / 3))
        offset = across * dot(side.points.item(cut) - stem.point, across)
        points = np.concatenate(((stem.points + offset * fading * 0.8)[::-1], side.points[cut:]))
        radii = np.concatenate((np.full(len(fading), side.edge.radius()), side.radii[cut:]))
        graph.remove(side.edge)
        graph.add(Edge((tip, side.far.node), points, radii))
    graph.dissolve(tip)


def mend_gaps(graph: Graph, fixed: set[int]) -> bool:
    """Joins ends that face each other across a pixel of paper. Tells if there were any."""
    ends = [end for end in graph.loose_ends() if end.node not in fixed]
    gaps = []
    for one, other in close_pairs([end.point for end in ends], WIDEST_GAP + 3):
        first, second = ends[one], ends[other]
        span = second.point - first.point
        gap = abs(span) - first.radius - second.radius
        if gap > WIDEST_GAP or (first.edge is second.edge and first.edge.length < 3 * abs(span)):
            continue
        facing = -dot(first.direction(0, 3), unit(span)), dot(second.direction(0, 3), unit(span))
        if min(facing) > -0.1 and sum(facing) > 1.1:
            gaps.append((gap - sum(facing), one, other))
    joined: set[int] = set()
    for _, one, other in sorted(gaps):
        first, second = ends[one], ends[other]
        if first.node not in joined and second.node not in joined:
            joined |= {first.node, second.node}
            points = resample(np.array([first.point, second.point]), 0.4)
            graph.add(Edge((first.node, second.node), points, np.full(len(points), first.radius)))
    for node in sorted(joined):
        graph.dissolve(node)
    return bool(joined)
