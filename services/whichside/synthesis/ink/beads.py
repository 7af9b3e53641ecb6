"""Outlines that touch other ink, found by the holes inside them."""

from dataclasses import dataclass

import cv2
import numpy as np

from whichside.synthesis.ink.bitmap import Bitmap, Contour
from whichside.synthesis.ink.curves import Curve, Shape, as_rows, distances_to, widened
from whichside.synthesis.ink.graph import Edge, Graph
from whichside.synthesis.ink.outlines import Profile, fit_closed, is_round, oval, profile_of

SMALLEST_HOLE = 1.4
LARGEST_ROUGH_BEAD = 9.0


@dataclass(frozen=True, slots=True)
class Bead:
    shape: Shape
    width: float
    edges: list[Edge]


def find_beads(
    graph: Graph, holes: list[Contour], at_solid: set[int], bitmap: Bitmap
) -> list[Bead]:
    """The outlines that are round, or that lie on top of a solid."""
    edges = [edge for edge in graph.edges if not _stands_alone(edge, graph, at_solid)]
    if not edges or not holes:
        return []
    middles = np.array([edge.points[len(edge.points) // 2] for edge in edges])
    reaches = np.array([edge.radii[len(edge.radii) // 2] for edge in edges]) + 0.8
    beads = []
    for contour in holes:
        hole = bitmap.outline(contour)[::-1].copy()
        profile = profile_of(hole)
        is_oval = _may_be_oval(profile)
        if profile.radius < SMALLEST_HOLE or not (is_oval or (at_solid and _is_convex(hole))):
            continue
        near = [edges[index] for index in np.flatnonzero(distances_to(middles, hole) < reaches)]
        rim = [edge for edge in near if (distances_to(edge.points, hole) < edge.radii + 1).all()]
        if not rim:
            continue
        is_oval = is_oval and (is_round(profile) or any(map(_is_curved, rim)))
        if is_oval or any(node in at_solid for edge in rim for node in edge.nodes):
            radii = np.sort(np.concatenate([edge.radii for edge in rim]))
            radius = radii.item(len(radii) // 3)
            outline = widened(hole, radius - 0.5 / bitmap.scale)
            shape = oval(profile_of(outline)) if is_oval else fit_closed(outline)
            beads.append(Bead(shape, 2 * radius, rim))
    return beads


def _stands_alone(edge: Edge, graph: Graph, at_solid: set[int]) -> bool:
    first, second = edge.nodes
    return first == second and graph.degree(first) == 2 and first not in at_solid


def _may_be_oval(hole: Profile) -> bool:
    if hole.radius > LARGEST_ROUGH_BEAD or hole.elongation > 4:
        return is_round(hole)
    if hole.radius < 2.2:
        return hole.elongation < 1.6 and hole.roughness < 0.12
    allowed = 0.33 if hole.elongation < 1.7 else 0.1 * hole.radius
    return hole.roughness * hole.radius < allowed and abs(hole.harmonics[3]) * hole.radius < 0.55


def _is_curved(edge: Edge) -> bool:
    """The side of a cell in a grid is not."""
    middle = edge.points.item(len(edge.points) // 2)
    return bool(abs(middle - (edge.points.item(0) + edge.points.item(-1)) / 2) > 1.1)


def _is_convex(hole: Curve) -> bool:
    rows = as_rows(hole)
    hull = cv2.convexHull(rows)
    return cv2.contourArea(hull) - cv2.contourArea(rows) < 0.35 * cv2.arcLength(hull, True)
