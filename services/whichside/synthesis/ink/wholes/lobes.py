"""Outlines that touch without crossing, where the lines give no hint of which goes on as which."""

import cmath
from collections import Counter

import numpy as np

from whichside.synthesis.ink.curves import Curve, jags
from whichside.synthesis.ink.routing.paths import Path, width_of
from whichside.synthesis.ink.thinning.graph import (
    Edge,
    End,
    Graph,
    connected,
    length_along,
    points_along,
)

MOST_EDGES = 24
LONGEST_BRIDGE = 4.0
SHORTEST_SHARED_SIDE = 6.0
JAG_SPACING = 20.0
MOST_SHARED = {False: 0.26, True: 0.33}
"""Of a lobe's rim, by whether the figure is jagged. Outlines that share more overlap."""


def take_lobes(graph: Graph, fixed: set[int]) -> list[Path]:
    """Takes out of the graph each figure that is only a few outlines side by side."""
    paths = []
    for edges in connected(graph.edges):
        nodes = {node for edge in edges for node in edge.nodes}
        if 1 < len(edges) <= MOST_EDGES and not nodes & fixed and (lobes := _lobes(graph, edges)):
            for lobe in lobes:
                rim = [end.edge for end in lobe]
                width = width_of([edge.radii for edge in rim])
                paths.append(Path(rim, points_along(lobe), width, True, [], (None, None)))
            for edge in edges:
                graph.remove(edge)
    return paths


def _lobes(graph: Graph, edges: list[Edge]) -> list[list[End]]:
    if any(graph.degree(n) == 1 and e.length > LONGEST_BRIDGE for e in edges for n in e.nodes):
        return []
    faces = [face for face in _faces(graph, edges) if _area(points_along(face)) > 0]
    sides = Counter(end.edge for face in faces for end in face)
    longest = max(edges, key=lambda edge: edge.length)
    jagged = jags(longest.points) >= max(3, longest.length / JAG_SPACING)
    lobes = [
        face
        for face in faces
        if length_along([end for end in face if sides[end.edge] > 1])
        < MOST_SHARED[jagged] * length_along(face)
    ]
    uses = Counter(end.edge for lobe in lobes for end in lobe)
    if len(lobes) < 2 or any(edge.length > LONGEST_BRIDGE for edge in edges if edge not in uses):
        return []
    share_a_side = any(edge.length > SHORTEST_SHARED_SIDE for edge in edges if uses[edge] > 1)
    return lobes if jagged or share_a_side else []


def _faces(graph: Graph, edges: list[Edge]) -> list[list[End]]:
    """Walks round each area of paper, keeping it on the left."""
    following = {}
    for node in dict.fromkeys(node for edge in edges for node in edge.nodes):
        around = sorted(graph.ends[node], key=lambda end: cmath.phase(end.at(0.6) - end.point))
        for index, end in enumerate(around):
            following[end.far] = around[index - 1]
    faces = []
    while following:
        face = [next(iter(following))]
        while (after := following.pop(face[-1])) != face[0]:
            face.append(after)
        faces.append(face)
    return faces


def _area(outline: Curve) -> float:
    return float(np.vdot(outline[:-1], outline[1:]).imag) / 2
