"""Decides how the pen went through each junction."""

import math
from collections import defaultdict
from itertools import combinations

import numpy as np

from whichside.synthesis.ink.bitmap import Bitmap
from whichside.synthesis.ink.curves import Curve, dot, turn, unit
from whichside.synthesis.ink.graph import Edge, End, Graph, Groups, looped_edges
from whichside.synthesis.ink.neighbours import close_pairs
from whichside.synthesis.ink.paths import Path, paths_through
from whichside.synthesis.ink.ports import (
    GOOD_CONTINUATION,
    Port,
    link,
    meeting_point,
    port_of,
    strain,
    sweep,
    way,
)

LONGEST_PASSAGE = 18.0
LONGEST_CORNER = 11.0


def route(
    graph: Graph, rims: list[Edge], inner: list[Edge], bitmap: Bitmap
) -> tuple[list[Path], Groups[int]]:
    """The paths, and which nodes make one junction.

    The `rims` of beads are still in the graph, and the `inner` edges of solids are not. Both are
    drawn already, but other lines may pass through them.
    """
    taken = dict.fromkeys(rims)
    at_figure = {node for edge in rims + inner for node in edge.nodes}
    knots = [e for e in graph.edges if e not in taken and _is_knot(graph, e, at_figure)]
    junctions: Groups[int] = Groups()
    for edge in knots + rims + inner:
        junctions.join(*edge.nodes)
    occupied = set(map(junctions.find, at_figure))
    looped = looped_edges(graph)
    for edge in (*knots, *taken):
        graph.remove(edge)
    meeting = defaultdict(list)
    for node, ends in graph.ends.items():
        meeting[junctions.find(node)] += ends
    ports: list[Port] = []
    for junction, ends in meeting.items():
        if junction in occupied:
            here = [port_of(end, junction) for end in ends]
            _continue_on_ink(here, bitmap)
            if len(here) == 2 and not here[0].partner:
                _turn_on_ink(here[0], here[1], bitmap)
        elif len(ends) == 2 and ends[0].node == ends[1].node:
            here = [Port(end, junction, 0, end.point, 1, end.point) for end in ends]
            link(here[0], here[1], np.empty(0, np.complex128))
        elif len(ends) > 1:
            here = [port_of(end, junction) for end in ends]
            _pair(here, looped, bitmap)
        else:
            continue
        ports += here
    return paths_through(graph, {port.end: port for port in ports}), junctions


def _is_knot(graph: Graph, edge: Edge, at_figure: set[int]) -> bool:
    """Whether the edge is only the inside of a junction, as where lines cross at a slant."""
    first, second = edge.nodes
    degrees = graph.degree(first), graph.degree(second)
    span = edge.radii.item(0) + edge.radii.item(-1)
    if first == second:
        return False
    if min(degrees) < 3:
        return not at_figure.isdisjoint(edge.nodes) and edge.length < min(span, 2.5)
    pinched = edge.radii.min() < 0.2 * span or at_figure.issuperset(edge.nodes)
    if edge.length < 0.9 * span + (1.4 if pinched else 0.3):
        return True
    return (
        edge.length < 12
        and degrees == (3, 3)
        and all(_is_half_of_crossing(graph, End(edge, side)) for side in (0, 1))
    )


def _is_half_of_crossing(graph: Graph, inward: End) -> bool:
    arms = [end for end in graph.ends[inward.node] if end != inward]
    one, other = (arm.direction(inward.radius, 4) for arm in arms)
    radius = min(arm.edge.radius() for arm in arms)
    fused = 2.6 * radius / math.tan(max(abs(turn(one, other)), 0.2) / 2) + 1
    if inward.edge.radius() > 1.25 * radius:
        fused += 3
    return dot(unit(one + other), inward.direction(0, 4)) < -0.7 and inward.edge.length < fused


def _pair(ports: list[Port], looped: dict[Edge, int], bitmap: Bitmap) -> None:
    def share_a_loop(first: Port, second: Port) -> bool:
        return looped.get(first.end.edge, -1) == looped.get(second.end.edge, -2)

    if len(ports) == 3:
        _join_any([pair for pair in combinations(ports, 2) if share_a_loop(*pair)])
    elif len(ports) == 4:
        _cross(*ports)
    _continue_on_ink(ports, bitmap)
    left = [port for port in ports if not port.partner]
    near = [(left[a], left[b]) for a, b in close_pairs([port.end.point for port in left], 6)]
    _join_any([pair for pair in near if len(left) == 2 or share_a_loop(*pair)])
    if not any(port.partner for port in ports):
        centre = meeting_point(ports)
        for port in ports:
            is_near = abs(centre - port.point) < LONGEST_CORNER
            port.passage = np.array([centre if is_near else port.end.point])


def _join_any(pairs: list[tuple[Port, Port]]) -> None:
    for first, second in pairs:
        if not first.partner and not second.partner:
            link(first, second, way(first, second))


def _cross(a: Port, b: Port, c: Port, d: Port) -> None:
    """The two lines of a crossing vouch for each other, though either alone might be doubted."""
    options = [((a, b), (c, d)), ((a, c), (b, d)), ((a, d), (b, c))]
    totals = [strain(*one) + strain(*other) for one, other in options]
    if min(totals) < 2.6 * GOOD_CONTINUATION:
        _join_any(list(options[totals.index(min(totals))]))


def _continue_on_ink(ports: list[Port], bitmap: Bitmap) -> None:
    """Links the ports that continue one another, the smoothest first."""
    free = [port for port in ports if not port.partner]
    pairs = close_pairs([port.point for port in free], LONGEST_PASSAGE)
    for cost, one, other in sorted((strain(free[a], free[b]), a, b) for a, b in pairs):
        first, second = free[one], free[other]
        if cost < GOOD_CONTINUATION and not first.partner and not second.partner:
            passage = sweep(first, second)
            if _is_inked(passage, bitmap):
                link(first, second, passage)


def _turn_on_ink(first: Port, second: Port, bitmap: Bitmap) -> None:
    """A line goes on past the blob or bead that sits on it, even at a corner."""
    if abs(first.point - second.point) < LONGEST_CORNER:
        for passage in (way(first, second), sweep(first, second)):
            if _is_inked(passage, bitmap):
                link(first, second, passage)
                return


def _is_inked(passage: Curve, bitmap: Bitmap) -> bool:
    return len(passage) < 6 or bool(bitmap.is_ink(passage).mean() > 0.8)
