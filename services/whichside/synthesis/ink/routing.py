"""Decides how the pen went through each junction."""

import math
from collections import defaultdict
from itertools import combinations

import numpy as np

from whichside.synthesis.ink.bitmap import Bitmap
from whichside.synthesis.ink.curves import Curve, cross, dot, turn, unit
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
from whichside.synthesis.ink.untangling import untangled

LONGEST_PASSAGE = 18.0
LONGEST_HIDDEN_LINE = 32.0
LONGEST_CORNER = 11.0
LONGEST_KNOT = 24.0
CORNER_STRAIN = math.radians(25)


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
    for edge in taken:
        graph.remove(edge)
    looped = looped_edges(graph)
    for edge in knots:
        graph.remove(edge)
    for edge in list(graph.edges):
        if edge.length < 4 and len({junctions.find(node) for node in edge.nodes}) == 1:
            graph.remove(edge)
    solid = {junctions.find(edge.nodes[0]) for edge in inner}
    meeting: defaultdict[int, list[End]] = defaultdict(list)
    for node, ends in graph.ends.items():
        meeting[junctions.find(node)] += ends
    ports = {
        junction: [port_of(end, junction) for end in ends]
        for junction, ends in meeting.items()
        if len(ends) > 1 or junction in occupied
    }
    for junction, here in ports.items():
        if junction not in occupied:
            _pair(here, looped)
        _continue_on_ink(here, LONGEST_PASSAGE, GOOD_CONTINUATION, bitmap)
        if junction in occupied and len(here) == 2 and not here[0].partner:
            _turn_on_ink(here[0], here[1], junction in solid, bitmap)
    # A straight line may run hidden along another for a good way.
    clear = [port for junction, here in ports.items() if junction not in occupied for port in here]
    _continue_on_ink(clear, LONGEST_HIDDEN_LINE, GOOD_CONTINUATION / 2, bitmap)
    by_end = {port.end: port for here in ports.values() for port in here}
    for end, port in by_end.items():
        if port.junction not in solid and (other := by_end.get(end.far)):
            _close_on_ink(port, other, bitmap)
    for junction, here in ports.items():
        _make_corners(here, looped)
        if junction not in occupied:
            _settle(here)
    return untangled(paths_through(graph.edges, by_end), ports), junctions


def _is_knot(graph: Graph, edge: Edge, at_figure: set[int]) -> bool:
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


def _share_a_loop(pair: tuple[Port, Port], looped: dict[Edge, int]) -> bool:
    return looped.get(pair[0].end.edge, -1) == looped.get(pair[1].end.edge, -2)


def _pair(ports: list[Port], looped: dict[Edge, int]) -> None:
    """The simple cases: a closed line, an outline with a tail, and a crossing."""
    if len(ports) == 2 and ports[0].end.node == ports[1].end.node:
        ports[0].trim = ports[1].trim = 0
        link(ports[0], ports[1], np.empty(0, np.complex128))
    elif len(ports) == 3:
        _join_any([pair for pair in combinations(ports, 2) if _share_a_loop(pair, looped)])
    elif len(ports) == 4:
        _cross(*ports)


def _make_corners(ports: list[Port], looped: dict[Edge, int]) -> None:
    """Joins the sides of an outline."""
    left = [port for port in ports if not port.partner]
    near = [(left[a], left[b]) for a, b in close_pairs([port.end.point for port in left], 6)]
    _join_any([pair for pair in near if _share_a_loop(pair, looped)])


def _settle(ports: list[Port]) -> None:
    """Two lines that are left over make a corner, unless a third lies between. Or all meet."""
    left = [port for port in ports if not port.partner]
    through = [port for port in ports if port.partner]
    if len(left) == 2:
        is_close = abs(left[0].end.point - left[1].end.point) < 6
        if not through or (is_close and _on_one_side(through[0], left[0], left[1])):
            _join_any([(left[0], left[1])])
    elif not through:
        _meet(ports)


def _meet(ports: list[Port]) -> None:
    centre = meeting_point(ports)
    for port in ports:
        is_near = abs(centre - port.point) < LONGEST_CORNER
        port.passage = np.array([centre if is_near else port.end.point])


def _join_any(pairs: list[tuple[Port, Port]]) -> None:
    for first, second in pairs:
        if not first.partner and not second.partner:
            link(first, second, way(first, second))


def _cross(a: Port, b: Port, c: Port, d: Port) -> None:
    """Four ports are two lines that cross, or that touch, or a corner that touches a line."""

    options = [((a, b), (c, d)), ((a, c), (b, d)), ((a, d), (b, c))]
    costs = [(strain(*one), strain(*other)) for one, other in options]
    totals = list(map(sum, costs))
    for (one, other), pair_costs in zip(options, costs, strict=True):
        line, corner = (one, other) if pair_costs[0] < pair_costs[1] else (other, one)
        is_clearer = 3 * min(pair_costs) + CORNER_STRAIN < min(totals)
        if is_clearer and _on_one_side(line[0], corner[0], corner[1]):
            _join_any([line, corner])
    # The two lines of a crossing vouch for each other, though either alone might be doubted.
    if min(totals) < 2.6 * GOOD_CONTINUATION:
        _join_any(list(options[totals.index(min(totals))]))


def _on_one_side(line: Port, first: Port, second: Port) -> bool:
    return cross(line.direction, first.direction) * cross(line.direction, second.direction) > 0


def _continue_on_ink(ports: list[Port], reach: float, limit: float, bitmap: Bitmap) -> None:
    """Links the ports that continue one another, the smoothest first."""
    free = [port for port in ports if not port.partner]
    pairs = close_pairs([port.point for port in free], reach)
    for cost, one, other in sorted((strain(free[a], free[b]), a, b) for a, b in pairs):
        first, second = free[one], free[other]
        if cost < limit and not first.partner and not second.partner:
            passage = sweep(first, second)
            if _is_inked(passage, bitmap):
                link(first, second, passage)


def _turn_on_ink(first: Port, second: Port, in_solid: bool, bitmap: Bitmap) -> None:
    """A line goes on past the blob or bead that sits on it, even at a corner."""
    is_plausible = in_solid or strain(first, second) < 1.4 * GOOD_CONTINUATION
    if is_plausible and abs(first.point - second.point) < LONGEST_CORNER:
        for passage in (way(first, second), sweep(first, second)):
            if not first.partner and _is_inked(passage, bitmap):
                link(first, second, passage)


def _close_on_ink(first: Port, second: Port, bitmap: Bitmap) -> None:
    """An outline whose two ends slide into the same line shares that line for a while."""
    gap = abs(first.point - second.point)
    if first.partner or second.partner or gap > min(LONGEST_KNOT, first.end.edge.length / 2.2):
        return
    if strain(first, second) < 2.2 * GOOD_CONTINUATION:
        passages = (sweep(first, second, share) for share in (0.3, 0.45, 0.15))
        if inked := [passage for passage in passages if _is_inked(passage, bitmap)]:
            link(first, second, inked[0])


def _is_inked(passage: Curve, bitmap: Bitmap) -> bool:
    return len(passage) < 6 or bool(
        bitmap.is_ink(passage).mean() > (0.8 if len(passage) < 24 else 0.92)
    )
