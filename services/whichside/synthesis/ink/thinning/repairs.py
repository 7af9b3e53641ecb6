"""Undoes what thinning and scanning do to a drawn line: spurs, fused tips and small gaps."""

import math

import numpy as np

from whichside.synthesis.ink.curves import dot, jags, resample, turn, unit
from whichside.synthesis.ink.neighbours import close_pairs
from whichside.synthesis.ink.thinning.graph import Edge, End, Graph

BUMP = 0.7
"""A branch that sticks out less than this is the roughness of the ink's edge."""
SHORTEST_BRANCH = 1.8
LONGEST_FUSED_TIP = 22.0
LONGEST_TOOTH = 5.0
WIDEST_GAP = 1.7
WIDEST_HAIRLINE_GAP = 3.4
WIDEST_MARK_GAP, LONGEST_MARK = 2.4, 40.0
HAIRLINE = 0.7


def _protrusion(root: End) -> float:
    return root.edge.length + root.far.radius - root.radius


def _twigs(graph: Graph) -> list[End]:
    """The roots of the edges that run from a fork to an end, the least prominent first."""
    roots = [end.far for end in graph.loose_ends() if graph.degree(end.far.node) > 2]
    return sorted(roots, key=_protrusion)


def prune_bumps(graph: Graph) -> None:
    for edge in list(graph.edges):
        if edge.nodes[0] == edge.nodes[1] and edge.length < 1.5 and graph.degree(edge.nodes[0]) > 2:
            graph.remove(edge)
    for node in list(graph.ends):
        graph.dissolve(node)
    while bumps := [root for root in _twigs(graph) if _protrusion(root) < BUMP]:
        for root in bumps:
            if graph.degree(root.node) > 1:
                graph.remove(root.edge)
        for root in bumps:
            graph.dissolve(root.node)


def restore_tips(graph: Graph, fixed: set[int]) -> None:
    """Where two lines meet at a sharp angle their ink fuses, and thins to a Y: makes it a V."""
    # An edge that grows by one repair is looked at again in the next round.
    while sum(_restore_tip(graph, root, fixed) for root in _twigs(graph)):
        pass


def _restore_tip(graph: Graph, root: End, fixed: set[int]) -> bool:
    if root.edge not in graph.edges or graph.degree(root.node) != 3:
        return False
    if root.node in fixed or root.far.node in fixed:
        return False
    first, second = (end for end in graph.ends[root.node] if end != root)
    if _is_tip(root, first, second, _is_in_tree(graph, first, second)) or _is_tooth(
        root, first, second
    ):
        _fold(graph, root)
    elif _protrusion(root) < SHORTEST_BRANCH and not _is_crossbar(graph, first, second):
        graph.remove(root.edge)
        graph.dissolve(root.node)
    return root.edge not in graph.edges


def _is_crossbar(graph: Graph, *sides: End) -> bool:
    """Whether the fork is half of a crossing."""
    return any(end.edge.length < end.radius and graph.degree(end.far.node) > 2 for end in sides)


def _is_tooth(stem: End, *sides: End) -> bool:
    """In a zigzag, a short spike is a tooth whose sides have fused."""
    if not SHORTEST_BRANCH < _protrusion(stem) < LONGEST_TOOTH:
        return False
    return sum(jags(side.points[: side.place(20) + 1].copy()) for side in sides) >= 3


def _is_in_tree(graph: Graph, *sides: End) -> bool:
    """Whether one side is a long branch, and the other goes on to fork into another."""

    def is_branch(end: End) -> bool:
        return graph.degree(end.far.node) == 1 and end.edge.length > 12

    forks = (
        any(is_branch(end) for end in graph.ends[side.far.node] if end != side.far)
        for side in sides
    )
    return any(map(is_branch, sides)) and any(forks)


def _is_tip(stem: End, first: End, second: End, in_tree: bool) -> bool:
    if min(first.edge.length, second.edge.length) < stem.radius:
        return False
    one, other = first.direction(stem.radius, 4), second.direction(stem.radius, 4)
    angle = abs(turn(one, other))
    pointing = -dot(unit(one + other), stem.direction(0, 4))
    radius = (first.edge.radius() + second.edge.radius()) / 2
    if stem.edge.length < 2.5 + 1.5 * radius and angle < math.radians(140) and pointing > 0.2:
        return angle < math.radians(100) or _protrusion(stem) > SHORTEST_BRANCH
    if angle > math.radians(100) or pointing < 0.6:
        return False
    fused = min(radius / math.tan(max(angle, 0.2) / 2), 10.0)
    if in_tree and stem.edge.radius() < 1.3 * radius:
        return stem.edge.length < fused + radius
    doubled = stem.edge.length * float((stem.radii > 1.15 * radius).mean())
    fused = min(max(fused, 1.3 * doubled), 3 * fused + 1)
    overshoot = 1.5 * radius + (3.5 if angle < math.radians(85) else 1.5)
    return stem.edge.length < min(fused + overshoot, LONGEST_FUSED_TIP)


def _fold(graph: Graph, stem: End) -> None:
    """Leads each side along the stem to the tip."""
    graph.remove(stem.edge)
    fading = 1 - stem.edge.distances / stem.edge.length
    fading = 1 - fading[::-1] if stem.side else fading
    across = 1j * unit(stem.far.point - stem.point)
    node, tip = stem.node, stem.far.node
    for _ in range(2):
        side = graph.ends[node][0]
        cut = side.place(min(stem.radius, side.edge.length / 3))
        offset = across * dot(side.points.item(cut) - stem.point, across)
        points = np.concatenate(((stem.points + offset * fading * 0.8)[::-1], side.points[cut:]))
        radii = np.concatenate((np.full(len(fading), side.edge.radius()), side.radii[cut:]))
        graph.remove(side.edge)
        graph.add(Edge((tip, side.far.node), points, radii))
    graph.dissolve(tip)


def mend_gaps(graph: Graph, fixed: set[int]) -> bool:
    """Joins ends that face each other across a pixel of paper, and tells if there were any."""
    ends = [end for end in graph.loose_ends() if end.node not in fixed]
    gaps = []
    for one, other in close_pairs([end.point for end in ends], WIDEST_HAIRLINE_GAP + 2):
        first, second = ends[one], ends[other]
        span = second.point - first.point
        gap = abs(span) - first.radius - second.radius
        if first.edge is second.edge and first.edge.length < 3 * abs(span):
            continue
        facing = -dot(first.direction(0, 3), unit(span)), dot(second.direction(0, 3), unit(span))
        # A line as thin as a pixel drops out for longer.
        is_faint = max(first.edge.radius(), second.edge.radius()) < HAIRLINE
        is_long = first.edge.length + second.edge.length > 6 * gap
        widest = WIDEST_HAIRLINE_GAP if is_faint and is_long and min(facing) > 0.93 else WIDEST_GAP
        is_facing = min(facing) > -0.3 and sum(facing) > (0.6 if gap < 1.2 else 1.1)
        if first.edge is second.edge:
            # An outline that all but closes is closed, even where the gap falls on a corner.
            is_facing = sum(facing) > 0
            widest = max(widest, WIDEST_MARK_GAP if first.edge.length < LONGEST_MARK else 0.0)
        if gap < widest and is_facing:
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
