"""Outlines that touch other ink, found by the holes inside them."""

from dataclasses import dataclass

import cv2
import numpy as np

from whichside.synthesis.ink.bitmap import Bitmap, Contour
from whichside.synthesis.ink.curves import Curve, Shape, as_rows, distances_to, widened
from whichside.synthesis.ink.graph import Edge, Graph
from whichside.synthesis.ink.outlines import fit_closed, profile_of


@dataclass(frozen=True, slots=True)
class Bead:
    shape: Shape
    width: float
    edges: list[Edge]


def find_beads(graph: Graph, holes: list[Contour], inner: list[Edge], bitmap: Bitmap) -> list[Bead]:
    """Takes out of the graph each outline that is round, or that lies on top of a solid."""
    edges = [edge for edge in graph.edges if min(map(graph.degree, edge.nodes)) > 0]
    if not edges or not holes:
        return []
    middles = np.array([edge.points[len(edge.points) // 2] for edge in edges])
    reaches = np.array([edge.radii[len(edge.radii) // 2] for edge in edges]) + 0.6
    at_solid = {node for edge in inner for node in edge.nodes}
    beads = []
    for contour in holes:
        hole = bitmap.outline(contour)[::-1].copy()
        is_round = _is_round(hole)
        if not is_round and not (inner and _is_convex(hole)):
            continue
        rim = [edges[index] for index in np.flatnonzero(distances_to(middles, hole) < reaches)]
        nodes = {node for edge in rim for node in edge.nodes}
        if len(nodes) < 2 or not (is_round or nodes & at_solid):
            continue
        radii = np.sort(np.concatenate([edge.radii for edge in rim]))
        radius = radii.item(len(radii) // 3)
        outline = widened(hole, radius - 0.5 / bitmap.scale)
        rim = [edge for edge in rim if (distances_to(edge.points, hole) < edge.radii + 1).all()]
        beads.append(Bead(fit_closed(outline), 2 * radius, rim))
    for edge in {edge: None for bead in beads for edge in bead.edges}:
        graph.remove(edge)
    return beads


def _is_round(hole: Curve) -> bool:
    profile = profile_of(hole)
    count, strength = profile.corners()
    limit = min(0.015 + 0.2 / profile.radius, 0.075)
    return profile.roughness < limit and (count > 4 or strength < 0.6) and profile.elongation < 4


def _is_convex(hole: Curve) -> bool:
    rows = as_rows(hole)
    hull = cv2.convexHull(rows)
    return cv2.contourArea(hull) - cv2.contourArea(rows) < 0.35 * cv2.arcLength(hull, True)
