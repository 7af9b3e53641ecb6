"""Decides how the pen went through each junction, and so strings edges into paths."""

import math
from collections import defaultdict
from dataclasses import dataclass, field
from itertools import combinations

import numpy as np

from whichside.synthesis.ink.bitmap import Bitmap
from whichside.synthesis.ink.curves import Chain, Curve, dot, turn, unit
from whichside.synthesis.ink.graph import Edge, End, Graph, Groups
from whichside.synthesis.ink.neighbours import close_pairs

LONGEST_PASSAGE = 18.0
GOOD_CONTINUATION = math.radians(42)


@dataclass(eq=False, slots=True)
class Port:
    """Where an edge comes clear of the ink of a junction."""

    end: End
    junction: int
    trim: int
    point: complex
    direction: complex
    """Away from the junction."""
    beyond: complex
    """A point a little further on."""
    partner: "Port | None" = None
    passage: Curve = field(default_factory=lambda: np.empty(0, np.complex128))
    """The way on to the partner, or to the path's end."""


@dataclass(frozen=True, slots=True)
class Path:
    points: Curve
    width: float
    closed: bool
    passes: list[int]
    """The junctions on its way."""
    stops: tuple[Port | None, Port | None]
    """Where it ends against something else."""


def route(graph: Graph, hidden: list[Edge], bitmap: Bitmap) -> tuple[list[Path], Groups[int]]:
    """The paths, and which nodes are one junction. `hidden` edges belong to figures already read."""
    knots = [edge for edge in graph.edges if _is_knot(graph, edge)]
    junctions: Groups[int] = Groups()
    for edge in knots + hidden:
        junctions.join(*edge.nodes)
    occupied = {junctions.find(edge.nodes[0]) for edge in hidden}
    looped = _looped_edges(graph)
    for edge in knots:
        graph.remove(edge)
    meeting = defaultdict(list)
    for node, ends in graph.ends.items():
        meeting[junctions.find(node)] += ends
    ports = {}
    for junction, ends in meeting.items():
        if len(ends) == 2 and ends[0].node == ends[1].node and junction not in occupied:
            here = [Port(end, junction, 0, end.point, 1, end.point) for end in ends]
            _link(here[0], here[1], np.empty(0, np.complex128))
        elif len(ends) > 1 or junction in occupied:
            here = [_port(end, junction) for end in ends]
            _pair(here, looped, bitmap, junction in occupied)
        else:
            continue
        ports.update({port.end: port for port in here})
    return _paths(graph, ports), junctions


def _is_knot(graph: Graph, edge: Edge) -> bool:
    """Whether the edge is only the inside of a junction, as where lines cross at a slant."""
    first, second = edge.nodes
    if first == second or min(graph.degree(first), graph.degree(second)) < 3:
        return False
    if edge.length < 0.9 * (edge.radii.item(0) + edge.radii.item(-1)) + 0.3:
        return True
    if edge.length > 12 or max(graph.degree(first), graph.degree(second)) > 3:
        return False
    for side in (0, 1):
        inward = End(edge, side)
        arms = [end for end in graph.ends[inward.node] if end != inward]
        one, other = (arm.direction(inward.radius, 4) for arm in arms)
        radius = min(arm.edge.radius() for arm in arms)
        angle = max(abs(turn(one, other)), 0.2)
        if dot(unit(one + other), inward.direction(0, 4)) > -0.7:
            return False
        if edge.length > 2.6 * radius / math.tan(angle / 2) + 1:
            return False
    return True


def _looped_edges(graph: Graph) -> dict[Edge, int]:
    """The edges of the cycles that share no edge with another, each with a name for its cycle."""
    parents: dict[int, End | None] = {}
    depths: dict[int, int] = {}
    for root in graph.ends:
        if root not in parents:
            parents[root], depths[root] = None, 0
            queue = [root]
            for node in queue:
                for end in graph.ends[node]:
                    if end.far.node not in parents:
                        parents[end.far.node], depths[end.far.node] = end, depths[node] + 1
                        queue.append(end.far.node)
    tree = {end.edge for end in parents.values() if end}
    cycles: dict[Edge, int] = {}
    tangled = set()
    for name, closing in enumerate(edge for edge in graph.edges if edge not in tree):
        cycles[closing] = name
        first, second = closing.nodes
        while first != second:
            if depths[first] < depths[second]:
                first, second = second, first
            up = parents[first]
            assert up
            if cycles.setdefault(up.edge, name) != name:
                tangled |= {name, cycles[up.edge]}
            first = up.node
    return {edge: name for edge, name in cycles.items() if name not in tangled}


def _port(end: End, junction: int) -> Port:
    clear = min(1.2 * end.radius + 0.3, end.edge.length / 3)
    trim = min(end.index(clear), (len(end.points) - 2) // 2)
    point = end.points.item(trim)
    return Port(end, junction, trim, point, end.direction(clear, 4.5), end.at(clear + 2.2))


def _strain(first: Port, second: Port) -> float:
    """How unlike one smooth line two ports are: an angle, in which swerving counts for most."""
    chord = second.beyond - first.beyond
    before, after = turn(-first.direction, chord), turn(chord, second.direction)
    return 0.8 * abs(before - after) + 0.75 * abs(before + after)


def _sweep(first: Port, second: Port) -> Curve:
    """The arc from one port to the other."""
    bend = np.array([0.3 * turn(-first.direction, second.direction)])
    return Chain(np.array([first.point, second.point]), bend).points(0.5)[1:-1]


def _link(first: Port, second: Port, passage: Curve) -> None:
    first.partner, first.passage = second, passage
    second.partner, second.passage = first, passage[::-1]


def _pair(ports: list[Port], looped: dict[Edge, int], bitmap: Bitmap, occupied: bool) -> None:
    options = [
        (_strain(ports[one], ports[other]), one, other)
        for one, other in close_pairs([port.point for port in ports], LONGEST_PASSAGE)
    ]
    strains = {(one, other): strain for strain, one, other in options}
    if len(ports) == 3 and not occupied:
        for first, second in combinations(ports, 2):
            if looped.get(first.end.edge, -1) == looped.get(second.end.edge, -2):
                _join(first, second)
                options = []
    if len(ports) == 4 and len(options) == 6 and not occupied:
        # Both lines of a crossing vouch for each other.
        rest = {pair: tuple(i for i in range(4) if i not in pair) for pair in strains}
        options = [
            (min(s, (s + strains[rest[a, b]]) / 2.6) + 1e-3 * s, a, b) for s, a, b in options
        ]
        totals = {pair: strains[pair] + strains[rest[pair]] for pair in strains}
        best = min(totals, key=totals.__getitem__)
        if totals[best] < 2.6 * GOOD_CONTINUATION:
            options = [(0.0, *best), (0.0, *rest[best])]
    for strain, one, other in sorted(options):
        first, second = ports[one], ports[other]
        if strain < GOOD_CONTINUATION and not first.partner and not second.partner:
            passage = _sweep(first, second)
            if len(passage) < 8 or bitmap.is_ink(passage).mean() > 0.85:
                _link(first, second, passage)
    if not occupied:
        _settle([port for port in ports if not port.partner], ports, looped)


def _settle(left: list[Port], ports: list[Port], looped: dict[Edge, int]) -> None:
    """The ports that continue nothing make corners, or else all meet at one point."""
    for first, second in combinations(left, 2):
        is_loop = looped.get(first.end.edge, -1) == looped.get(second.end.edge, -2)
        is_close = abs(first.end.point - second.end.point) < 6
        if (is_loop or len(left) == 2) and is_close and not (first.partner or second.partner):
            _join(first, second)
    if not any(port.partner for port in ports):
        centre = _meeting_point(ports)
        for port in ports:
            port.passage = np.array([centre if abs(centre - port.point) < 8 else port.end.point])


def _join(first: Port, second: Port) -> None:
    if _strain(first, second) < GOOD_CONTINUATION:
        _link(first, second, _sweep(first, second))
    else:
        _link(first, second, np.array([_meeting_point([first, second])]))


def _meeting_point(ports: list[Port]) -> complex:
    """The point nearest to all the ports' lines, held back when they are nearly parallel."""
    middle = sum(port.end.point for port in ports) / len(ports)
    normals = [1j * port.direction for port in ports]
    pull = sum(n * dot(n, port.point - middle) for n, port in zip(normals, ports, strict=True))
    even, odd = len(ports) / 2 + 0.03, sum(n * n for n in normals) / 2
    shift = (even * pull - odd * pull.conjugate()) / (even**2 - abs(odd) ** 2)
    return middle + shift * min(1.0, 4 / (abs(shift) + 1e-9))


def _paths(graph: Graph, ports: dict[End, Port]) -> list[Path]:
    ends = [End(edge, side) for edge in graph.edges for side in (0, 1)]
    starts = [end for end in ends if end not in ports or not ports[end].partner]
    done: set[Edge] = set()
    return [_walk(end, ports, done) for end in starts + ends if end.edge not in done]


def _walk(end: End, ports: dict[End, Port], done: set[Edge]) -> Path:
    first = ports.get(end)
    closed = bool(first and first.partner)
    pieces = [first.passage] if first and not closed else []
    passes, radii = [], []
    while True:
        done.add(end.edge)
        entry, last = ports.get(end), ports.get(end.far)
        span = slice(entry.trim if entry else 0, len(end.points) - (last.trim if last else 0))
        pieces.append(end.points[span])
        radii.append(end.radii[span])
        if last:
            pieces.append(last.passage)
            passes.append(last.junction)
        if not last or not last.partner or last.partner is first:
            break
        end = last.partner.end
    if closed:
        pieces.append(pieces[0][:1])
    ordered = np.sort(np.concatenate(radii))
    width = 2 * float(ordered[len(ordered) // 5 : len(ordered) * 4 // 5 + 1].mean())
    stops = [p if p and not p.partner and not len(p.passage) else None for p in (first, last)]
    if stops[1]:
        passes.pop()
    return Path(np.concatenate(pieces), width, closed, passes, (stops[0], stops[1]))
