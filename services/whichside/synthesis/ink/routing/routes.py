"""Decides how the pen went through each junction, and under whatever lies on its way."""

from collections import defaultdict

from whichside.synthesis.ink.neighbours import close_pairs
from whichside.synthesis.ink.pixels.bitmap import Bitmap
from whichside.synthesis.ink.routing.knots import LONGEST_KNOT, is_knot
from whichside.synthesis.ink.routing.pairing import LONGEST_CORNER, close_loops, pair_simply, settle
from whichside.synthesis.ink.routing.paths import Path, paths_through
from whichside.synthesis.ink.routing.ports import (
    GOOD_CONTINUATION,
    Port,
    is_inked,
    link,
    port_of,
    strain,
    sweep,
    way,
)
from whichside.synthesis.ink.routing.untangling import untangled
from whichside.synthesis.ink.thinning.graph import (
    Edge,
    End,
    Graph,
    Groups,
    looped_edges,
    points_along,
    shortest_way,
)
from whichside.synthesis.ink.wholes.solids import Solid

LONGEST_PASSAGE = 18.0
LONGEST_HIDDEN_LINE = 32.0
LONGEST_CRUMB = 4.0


def route(
    graph: Graph, rims: list[Edge], solids: list[Solid], bitmap: Bitmap
) -> tuple[list[Path], Groups[int]]:
    """The paths, and which nodes make one junction.

    The solids, and the beads whose `rims` are still in the graph, are drawn already. Each counts
    as a junction, through which other lines may pass.
    """
    figures = [*dict.fromkeys(rims), *(edge for solid in solids for edge in solid.edges)]
    junctions, hidden, looped = _gather_junctions(graph, figures)
    occupied = {junctions.find(edge.nodes[0]) for edge in figures}
    solid_at = {junctions.find(solid.edges[0].nodes[0]): solid for solid in solids}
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
            pair_simply(here, looped)
        _continue_on_ink(here, LONGEST_PASSAGE, GOOD_CONTINUATION, bitmap)
        if junction in occupied and len(here) == 2 and not here[0].partner:
            _pass_figure(here[0], here[1], solid_at.get(junction), hidden[junction], bitmap)
    # A straight line may run hidden along another for a good way.
    clear = [port for junction, here in ports.items() if junction not in occupied for port in here]
    _continue_on_ink(clear, LONGEST_HIDDEN_LINE, GOOD_CONTINUATION / 2, bitmap)
    by_end = {port.end: port for here in ports.values() for port in here}
    for end, port in by_end.items():
        if port.junction not in solid_at and (other := by_end.get(end.far)):
            _close_on_ink(port, other, bitmap)
    for junction, here in ports.items():
        close_loops(here, looped)
        if junction not in occupied:
            settle(here)
    return untangled(paths_through(graph.edges, by_end), ports), junctions


def _gather_junctions(
    graph: Graph, figures: list[Edge]
) -> tuple[Groups[int], dict[int, list[Edge]], dict[Edge, int]]:
    """Takes the insides of junctions out of the graph. Also gives them, and the graph's loops."""
    taken = set(figures)
    at_figure = {node for edge in figures for node in edge.nodes}
    knots = [edge for edge in graph.edges if edge not in taken and is_knot(graph, edge, at_figure)]
    for edge in figures:
        if edge in graph.edges:
            graph.remove(edge)
    looped = looped_edges(graph)
    junctions: Groups[int] = Groups()
    for edge in knots + figures:
        junctions.join(*edge.nodes)
    taken.update(knots)
    for edge in list(graph.edges):
        is_crumb = edge.length < LONGEST_CRUMB and len(set(map(junctions.find, edge.nodes))) == 1
        if is_crumb or edge in taken:
            graph.remove(edge)
    hidden = defaultdict(list)
    for edge in knots + figures:
        hidden[junctions.find(edge.nodes[0])].append(edge)
    return junctions, hidden, looped


def _continue_on_ink(ports: list[Port], reach: float, limit: float, bitmap: Bitmap) -> None:
    """Links the ports that continue one another, the smoothest first."""
    free = [port for port in ports if not port.partner]
    pairs = close_pairs([port.point for port in free], reach)
    for cost, one, other in sorted((strain(free[a], free[b]), a, b) for a, b in pairs):
        first, second = free[one], free[other]
        if cost < limit and not first.partner and not second.partner:
            passage = sweep(first, second)
            if is_inked(passage, bitmap):
                link(first, second, passage)


def _pass_figure(
    first: Port, second: Port, solid: Solid | None, inside: list[Edge], bitmap: Bitmap
) -> None:
    """A line goes on past the blob, bead or shading that sits on it, even at a corner."""
    gap = abs(first.point - second.point)
    if gap < LONGEST_CORNER and (solid or strain(first, second) < 1.4 * GOOD_CONTINUATION):
        for passage in (way(first, second), sweep(first, second)):
            if is_inked(passage, bitmap):
                link(first, second, passage)
                return
    grazes = first.end.far == second.end and gap < min(LONGEST_PASSAGE, first.end.edge.length / 8)
    if solid.is_shading if solid else grazes:
        link(first, second, points_along(shortest_way(inside, first.end.node, second.end.node)))


def _close_on_ink(first: Port, second: Port, bitmap: Bitmap) -> None:
    """An outline whose two ends slide into the same line shares that line for a while."""
    gap = abs(first.point - second.point)
    if first.partner or second.partner or gap > min(LONGEST_KNOT, first.end.edge.length / 2.2):
        return
    if strain(first, second) < 2.2 * GOOD_CONTINUATION:
        passages = (sweep(first, second, share) for share in (0.3, 0.45, 0.15))
        if inked := [passage for passage in passages if is_inked(passage, bitmap)]:
            link(first, second, inked[0])
