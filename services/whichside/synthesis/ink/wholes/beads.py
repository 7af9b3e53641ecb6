"""Outlines that touch other ink, found by the holes inside them."""

import cmath
from dataclasses import dataclass

import cv2
import numpy as np

from whichside.synthesis.ink.curves import (
    Circle,
    Curve,
    Shape,
    as_rows,
    distances_to,
    dot,
    unit,
    widened,
)
from whichside.synthesis.ink.fitting.lines import Line
from whichside.synthesis.ink.fitting.outlines import Profile, fit_closed, is_round, oval, profile_of
from whichside.synthesis.ink.pixels.bitmap import Bitmap, Contour
from whichside.synthesis.ink.pixels.eyelets import eyelets_among
from whichside.synthesis.ink.thinning.graph import Edge, Graph

SMALLEST_HOLE = 1.5
LARGEST_ROUGH_BEAD = 9.0
DEEPEST_DENT = 1.9


@dataclass(frozen=True, slots=True)
class Bead(Line):
    doubtful: bool
    """It is more likely a loop in a line, or the space between two lines that cross."""


def find_beads(
    graph: Graph, holes: list[Contour], at_solid: set[int], bitmap: Bitmap
) -> list[Bead]:
    """The outlines that are round, or that lie on top of a solid."""
    edges = [edge for edge in graph.edges if not _stands_alone(edge, graph, at_solid)]
    if not edges or not holes:
        return []
    middles = np.array([edge.points[len(edge.points) // 2] for edge in edges])
    reaches = np.array([edge.radii[len(edge.radii) // 2] for edge in edges]) + 0.8
    beads, eyelets = [], eyelets_among(holes, bitmap)
    for index, contour in enumerate(holes):
        hole = bitmap.outline(contour)[::-1].copy()
        profile = profile_of(hole)
        is_oval = index in eyelets or _may_be_oval(profile)
        if not is_oval and not (at_solid and profile.radius > 2.5):
            continue
        near = [edges[index] for index in np.flatnonzero(distances_to(middles, hole) < reaches)]
        rim = [
            edge
            for edge in near
            if (distances_to(edge.points, hole) < edge.radii + 1).mean() > 0.75
        ]
        if not rim:
            continue
        is_oval = is_oval and _bulging(rim, profile.centre) > (0.6 if is_round(profile) else 1.5)
        nodes = {node for edge in rim for node in edge.nodes}
        if is_oval or index in eyelets or (nodes & at_solid and _is_convex(hole)):
            radii = np.sort(np.concatenate([edge.radii for edge in rim]))
            radius = radii.item(len(radii) // 3)
            outline = widened(hole, radius - 0.5 / bitmap.scale)
            if index in eyelets:
                shape: Shape = Circle(profile.centre, profile_of(outline).radius)
            else:
                shape = oval(profile_of(outline)) if is_oval else fit_closed(outline)
            doubtful = not isinstance(shape, Circle) and not nodes & at_solid
            beads.append(Bead(shape, 2 * radius, rim, doubtful and _hangs_by_ends(profile, rim)))
    return beads


def _stands_alone(edge: Edge, graph: Graph, at_solid: set[int]) -> bool:
    first, second = edge.nodes
    return first == second and graph.degree(first) == 2 and first not in at_solid


def _may_be_oval(hole: Profile) -> bool:
    if hole.radius * (1 - abs(hole.stretch)) < SMALLEST_HOLE:
        return False
    if hole.elongation > 1.7 and hole.pointedness > 0.03:
        return False
    if hole.radius > LARGEST_ROUGH_BEAD or hole.elongation > 4:
        return is_round(hole)
    if hole.radius < 2.6:
        return hole.elongation < 1.7 and hole.roughness < 0.17
    allowed = 0.38 if hole.elongation < 1.7 else 0.1 * hole.radius
    has_corners = abs(hole.harmonics[3]) * hole.radius > 0.55 or abs(hole.harmonics[4]) > 0.115
    return hole.roughness * hole.radius < allowed and not has_corners


def _hangs_by_ends(hole: Profile, rim: list[Edge]) -> bool:
    axis = cmath.rect(1, cmath.phase(hole.stretch) / 2)
    reach = hole.radius * (1 + abs(hole.stretch))
    joints = (edge.points.item(side) for edge in rim for side in (0, -1))
    return all(abs(dot(joint - hole.centre, axis)) > 0.82 * reach for joint in joints)


def _bulging(rim: list[Edge], centre: complex) -> float:
    """How far the rim bows outwards between its junctions, in all. A cell in a grid does not."""
    total = 0.0
    for edge in rim:
        middle = edge.points.item(len(edge.points) // 2)
        chord_middle = (edge.points.item(0) + edge.points.item(-1)) / 2
        total += dot(middle - chord_middle, unit(middle - centre))
    return total


def _is_convex(hole: Curve) -> bool:
    """If not, the solid beside the hole bites into it, and so lies on top."""
    rows = as_rows(hole[::3])
    hull = cv2.convexHull(rows)
    return all(cv2.pointPolygonTest(hull, row, True) < DEEPEST_DENT for row in rows.tolist())
