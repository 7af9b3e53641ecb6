"""Tells solid areas from lines, by how thick the ink is along its centre."""

import math
from collections import defaultdict
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from whichside.common.arrays import Bools, Floats
from whichside.common.jit import kernel
from whichside.synthesis.ink.curves import turn
from whichside.synthesis.ink.thinning.graph import Edge, End, Graph, connected

USUAL_RADIUS = 1.0
THICKEST_PEN = 4.2
THINNEST_SOLID = 2.0
THINNEST_SHADING = 1.75
SHORTEST_SHADING = 7.0
"""Ink that stays thick for this long need not be so thick to count as solid."""
LONGEST_BARB = 6.0
LONGEST_TIP = 4.3
"""A thin end no longer than this is a corner of the solid, and not a line that leaves it."""


@dataclass(frozen=True, slots=True)
class Solid:
    edges: list[Edge]
    """Its centre lines."""
    exits: int
    """How many lines leave it."""

    @property
    def nodes(self) -> set[int]:
        return {node for edge in self.edges for node in edge.nodes}

    @property
    def is_shading(self) -> bool:
        """Whether it is a line that has grown thick, more than a figure."""
        thickest = max(edge.radii.max() for edge in self.edges)
        length = sum(edge.length for edge in self.edges)
        return bool(self.exits == 2 and thickest < 5.5 and length > 3 * thickest)


def split_solids(graph: Graph) -> list[Solid]:
    """Takes the solid parts out of the graph, cutting edges where lines run into them."""
    solids = []
    for edges in connected(graph.edges):
        if max(edge.radii.max() for edge in edges) >= THINNEST_SHADING:
            solids += _split_figure(graph, edges)
    return solids


def _pen_radius(edges: list[Edge]) -> float:
    """Of the pen that drew the lines of a figure, or of a usual pen if it seems to have none."""
    radii = np.sort(np.concatenate([edge.radii for edge in edges]))
    length = sum(edge.length for edge in edges)
    low, middle, high = (radii.item(int(len(radii) * share)) for share in (0.15, 0.5, 0.9))
    if middle < THICKEST_PEN and high < 1.45 * low and length > middle * (3 + 3.5 * middle):
        return float(middle)
    thin = radii[: radii.searchsorted(THINNEST_SOLID)]
    is_plenty = length * len(thin) > 10 * len(radii) and len(thin) > 0.2 * len(radii)
    return thin.item(len(thin) // 3) if is_plenty else USUAL_RADIUS


def _split_figure(graph: Graph, edges: list[Edge]) -> list[Solid]:
    pen = _pen_radius(edges)
    thin, thick = _cut(graph, edges, pen)
    inside = {node for edge in thick for node in edge.nodes}
    for part in connected(thin, apart_at=inside) if thick else ():
        if _is_corner(part, inside):
            thick += part
            for edge in part:
                graph.remove(edge)
    solids, restored = [], []
    for part in connected(thick):
        nodes = dict.fromkeys(node for edge in part for node in edge.nodes)
        exits = [end for node in nodes for end in graph.ends[node]]
        barbs = [e for e in exits if graph.degree(e.far.node) == 1 and e.edge.length < LONGEST_BARB]
        barbs = [barb for barb in barbs if barb.far.node not in inside and len(exits) > 2]
        lines = [line for end in exits if end not in barbs for line in _lines_from(graph, end)]
        if _is_fused_lines(part, lines, pen):
            restored += part
            continue
        for barb in barbs:
            graph.remove(barb.edge)
        solids.append(Solid(part + [barb.edge for barb in barbs], len(exits)))
    for edge in restored:
        graph.add(edge)
    for node in [node for edge in restored for node in edge.nodes]:
        graph.dissolve(node)
    return solids


def _cut(graph: Graph, edges: list[Edge], pen: float) -> tuple[list[Edge], list[Edge]]:
    """The thin parts of the edges, which stay in the graph, and the thick parts, which do not."""
    levels = (
        max(THINNEST_SOLID, 1.35 * pen + 0.8),
        max(THINNEST_SHADING, 1.65 * pen),
        1.2 * pen + 0.4,
    )
    solid_nodes: set[int] = set()
    while True:
        flags = {
            edge: _spread(
                edge.radii, edge.distances, levels, *(node in solid_nodes for node in edge.nodes)
            )
            for edge in edges
        }
        reached = {edge.nodes[side] for edge in edges for side in (0, 1) if flags[edge][-side]}
        if reached <= solid_nodes:
            break
        solid_nodes |= reached
    parts: defaultdict[bool, list[Edge]] = defaultdict(list)
    for edge, solid in flags.items():
        graph.remove(edge)
        changes = (np.flatnonzero(solid[1:] != solid[:-1]) + 1).tolist()
        cuts = sorted({0, *changes, len(solid) - 1})
        nodes = [edge.nodes[0], *(graph.new_node() for _ in cuts[2:]), edge.nodes[1]]
        for index in range(len(cuts) - 1):
            span = slice(cuts[index], cuts[index + 1] + 1)
            part = Edge((nodes[index], nodes[index + 1]), edge.points[span], edge.radii[span])
            parts[bool(solid[cuts[index]])].append(part)
    for edge in parts[False]:
        graph.add(edge)
    return parts[False], parts[True]


def _is_corner(part: list[Edge], inside: set[int]) -> bool:
    """Whether thin ink next to a solid is short, or tapers as the point of a narrow solid does."""
    length = sum(edge.length for edge in part)
    roots = sum(node in inside for edge in part for node in edge.nodes)
    if roots != 1:
        return length < 2.5
    if length < LONGEST_TIP + len(part) // 2:
        return True
    if length > 14 or len(part) > 1:
        return False
    thirds = np.diff([chunk.mean() for chunk in np.array_split(part[0].radii, 3)])
    return bool(thirds.min() > 0.15 or thirds.max() < -0.15)


def _lines_from(graph: Graph, way_out: End) -> list[End]:
    """The line that leaves a solid, or the lines that it forks into at once."""
    if way_out.edge.length < 3 and graph.degree(way_out.far.node) > 2:
        return [end for end in graph.ends[way_out.far.node] if end != way_out.far]
    return [way_out]


def _is_fused_lines(part: list[Edge], exits: list[End], pen: float) -> bool:
    """Whether the lines that meet here account for all the ink."""
    if len(exits) < 2:
        return False
    thickest = max(edge.radii.max() for edge in part)
    length = sum(edge.length for edge in part)
    pen = max(pen, min(end.edge.radius() for end in exits))
    is_zigzag = any(abs(end.at(10) - end.point) < 0.75 * min(end.edge.length, 10) for end in exits)
    pooled = (1.5 if len(exits) < 4 else 2.1) * pen + 0.4
    if thickest < pooled or (is_zigzag and thickest < 2.6 and length < SHORTEST_SHADING):
        return True
    if len(exits) > 4 and length > 3 * len(exits) / 2:
        # A heavy line among light ones, thickened wherever they meet it.
        typical = np.median(np.concatenate([edge.radii for edge in part]))
        return bool(typical < 2.2 and thickest < 3.4)
    angles = [
        abs(turn(one.direction(0, 5), other.direction(0, 5)))
        for one, other in combinations(exits[:6], 2)
        if abs(one.point - other.point) < 3 * thickest
    ]
    fanned = [angle for angle in angles if angle < math.radians(70)]
    if not fanned:
        return False
    is_compact = len(exits) == 2 and length < 2 * thickest
    widths = 2 / (1 + math.sin(min(fanned) / 2)) if is_compact else 1.6 + 0.4 * min(len(fanned), 3)
    return bool(thickest < max(pen * widths + 0.8, 2.6))


@kernel
def _spread(
    radii: Floats, distances: Floats, levels: tuple[float, float, float], first: bool, last: bool
) -> Bools:
    """Which points are solid: the very thick, the lastingly thick, and thickish ones next to those.

    `first` and `last` tell if the nodes are known to be solid.
    """
    core, shading, rim = levels
    solid = np.zeros(len(radii), np.bool_)
    for backwards in (False, True):
        inside = last if backwards else first
        since = distances[-1] if backwards else 0.0
        for step in range(len(radii)):
            index = len(radii) - 1 - step if backwards else step
            if radii[index] < shading:
                since = distances[index]
            is_core = radii[index] >= core or abs(distances[index] - since) > SHORTEST_SHADING
            inside = is_core or (inside and radii[index] >= rim)
            solid[index] |= inside
    return solid
