"""Short lines from one outline to another, which routing takes for the inside of a junction."""

import numpy as np

from whichside.synthesis.ink.curves import Chain, distances_to
from whichside.synthesis.ink.fitting.lines import Line
from whichside.synthesis.ink.thinning.graph import Edge, Graph

SHORTEST, LONGEST = 2.2, 6.0
MOST_LINES = 24
CLEARANCE = 0.45


def may_be_rung(edge: Edge, graph: Graph, at_solid: set[int]) -> bool:
    is_between = min(map(graph.degree, edge.nodes)) > 2 and at_solid.isdisjoint(edge.nodes)
    return SHORTEST < edge.length < LONGEST and is_between


def lost_rungs(edges: list[Edge], lines: list[Line]) -> list[Line]:
    """Those that span paper between two closed lines."""
    if not edges or not 1 < len(lines) <= MOST_LINES:
        return []
    drawn = [line.shape.points(0.7) for line in lines]
    is_closed = np.array([abs(points[0] - points[-1]) < 0.1 for points in drawn])
    places = np.concatenate([edge.points[[0, len(edge.points) // 2, -1]] for edge in edges])
    distances = np.array([distances_to(places, points) for points in drawn]).T
    halves = np.array([line.width / 2 for line in lines])
    rungs = []
    for edge, (first, middle, last) in zip(
        edges, distances.reshape(-1, 3, len(lines)), strict=True
    ):
        joined = [first.argmin(), last.argmin()]
        if joined[0] != joined[1] and is_closed[joined].all() and min(middle - halves) > CLEARANCE:
            ends = [
                drawn[line][np.abs(drawn[line] - edge.points[end]).argmin()]
                for line, end in zip(joined, (0, -1), strict=True)
            ]
            rungs.append(Line(Chain(np.array(ends), np.zeros(1)), 2 * edge.radii.min(), [edge]))
    return rungs
