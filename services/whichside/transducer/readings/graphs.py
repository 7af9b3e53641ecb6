"""Nodes, which are dots or small rings, and the lines that link them. A crossing is not a node."""

import math
from dataclasses import dataclass, field
from itertools import pairwise

import cv2
import numpy as np

from whichside.common.arrays import Bools, Floats
from whichside.logo.geometry import Points
from whichside.transducer.geometry.fitting import as_points, circle_outline, distances_to
from whichside.transducer.geometry.polygons import moments
from whichside.transducer.geometry.shapes import Complex
from whichside.transducer.perception import canvas
from whichside.transducer.perception.paths import Path, straightness_of
from whichside.transducer.perception.scene import Scene
from whichside.transducer.perception.thing import Thing
from whichside.transducer.readings.ruling import ruled
from whichside.transducer.readings.seen import Seen

MOST_NODES = 48
LARGEST_RADIUS = 9.0
SHORTEST_LINK = 4.0
LONGEST_MERGE = 5.0
"""Links that near a node at a sharp angle fuse, and one of them ends so far short of it."""


@dataclass(eq=False, kw_only=True)
class GraphNode(Seen):
    links: list["Link"] = field(default_factory=list)
    """To the nodes that come after it."""


@dataclass(eq=False, kw_only=True)
class Link(Thing):
    members: tuple[int, int]
    """Its nodes, by their index in the panel."""
    length: float
    straightness: float


def graph_in(scene: Scene) -> list[GraphNode]:
    """No nodes, unless some two are linked."""
    lines = [p for figure in scene.figures for p in figure.lines if p.length > SHORTEST_LINK]
    rings = [hole for figure in scene.figures for hole in figure.holes if _is_ring(hole)]
    is_joined = any(len(figure.paths) > 1 or len(figure.holes) > 1 for figure in scene.figures)
    if not lines or not (is_joined or len({path.colour for path in scene.paths}) > 1):
        return []
    ink = scene.ink.copy()
    for ring in rings:
        cv2.fillPoly(ink, [np.rint(canvas.to_pixels(ring)).astype(np.int32)], 1)
    centres, radii = _blobs(ink, float(np.median([line.stroke.width for line in lines])))
    if not 0 < len(centres) <= MOST_NODES or not (drawn := _are_drawn(centres, radii, scene)).any():
        return []
    centres, radii = centres[drawn], radii[drawn]
    centres, radii = _with_misdrawn(centres, radii, scene, ink)
    linked = _straight_links(centres, radii, ink)
    courses = {(a, b): centres[[a, b]] for a, b in np.argwhere(np.triu(linked)).tolist()}
    courses |= _bent_links(centres, radii, lines, linked)
    bare = [abs(centres[a] - centres[b]) - radii[a] - radii[b] for a, b in courses]
    if not bare or np.median(bare) < SHORTEST_LINK:  # Beads that touch are no graph.
        return []
    nodes = [_node(scene, *each) for each in zip(centres, radii, strict=True)]
    for pair, course in courses.items():
        nodes[pair[0]].links.append(_link(pair, course))
    return nodes


def _link(pair: tuple[int, int], course: Complex) -> Link:
    length, way = np.abs(np.diff(course)).sum(), course[-1] - course[0]
    sag = np.abs(((course - course[0]) * way.conjugate()).imag).max() / (abs(way) + 1e-9)
    return Link(
        outline=as_points(np.concatenate((course, course[-2:0:-1]))),
        members=pair,
        length=length,
        straightness=straightness_of(sag, length),
    )


def _is_ring(hole: Points) -> bool:
    """A small one need not be as round, but the gaps between crossing links have three corners."""
    area, perimeter = moments(hole)[:2]
    roundness = 4 * math.pi * area / perimeter**2
    return area < math.pi * LARGEST_RADIUS**2 and roundness > (0.76 if area < 45 else 0.9)


def _blobs(ink: canvas.Mask, line_width: float) -> tuple[Complex, Floats]:
    """The centres and radii of the places that are thicker than two lines that cross."""
    room = cv2.distanceTransform(ink, cv2.DIST_L2, 5)
    thick = room > (1.05 * line_width + 0.3) * canvas.SCALE
    if not thick.any():
        return np.zeros(0, complex), np.zeros(0)
    rows, columns = np.nonzero(thick & (room >= cv2.dilate(room, np.ones((5, 5), np.uint8))))
    places = np.asarray(canvas.to_units(np.column_stack((columns, rows))) @ (1, 1j), complex)
    radii = room[rows, columns].astype(np.float64) / canvas.SCALE
    kept: list[int] = []
    free = radii < LARGEST_RADIUS
    while free.any() and len(kept) <= MOST_NODES:
        best = int((radii * free).argmax())
        free &= np.abs(places - places[best]) > radii[best] + radii + 1
        around = canvas.to_pixels(circle_outline(places[best], 1.6 * radii[best] + 1, 24))
        x, y = np.rint(around).astype(int).clip(0, canvas.PIXELS - 1).T
        if ink[y, x].mean() < 0.6:
            kept.append(best)
    # The nodes of one graph are much of a size, and thicker than any knot of links.
    usual = np.median(radii[kept[: len(kept) // 2 + 1]]) if kept else 0
    kept = [each for each in kept if radii[each] > 0.68 * usual]
    return places[kept], radii[kept]


def _are_drawn(centres: Complex, radii: Floats | float, scene: Scene) -> Bools:
    """Where lines only run straight past each other, their ink may be as thick as a node."""
    places = [corner.outline for figure in scene.figures for corner in figure.corners]
    places += [
        path.points.mean(axis=0, keepdims=True) if path.is_closed else path.points[[0, -1]]
        for path in scene.paths
    ]
    return distances_to(as_points(centres), np.concatenate(places)) < radii + 1.5


def _with_misdrawn(
    centres: Complex, radii: Floats, scene: Scene, ink: canvas.Mask
) -> tuple[Complex, Floats]:
    """A small node may be traced as a mere knot or corner. Links stop there all the same."""
    radius, places = float(np.median(radii)), []
    for figure in scene.figures:
        if (
            len(figure.paths) > 1
            and distances_to(as_points(centres), figure.outline).min() < 2 * radius
        ):
            knots = [hole.mean(axis=0) for hole in figure.holes if moments(hole)[0] < 4 * radius**2]
            stops = [node for node in figure.nodes if len(node.arms) != 4]
            places += [*knots, *(each.outline[0] for each in (*stops, *figure.corners))]
    doubtful = np.array(places).reshape(-1, 2) @ (1, 1j)
    doubtful = doubtful[(np.abs(doubtful[:, None] - centres) > radii + radius + 1.5).all(axis=1)]
    doubtful = doubtful[_are_drawn(doubtful, radius, scene)]
    knots = []
    while len(doubtful):
        together = np.abs(doubtful - doubtful[0]) < 2 * radius + 1
        knots.append(doubtful[together].mean())
        doubtful = doubtful[~together]
    if not 0 < len(knots) <= min(3 * len(centres), MOST_NODES - len(centres)):
        return centres, radii
    found = np.append(centres, knots)
    kept = np.ones(len(found), bool)
    for a, b in np.argwhere(np.triu(ruled(as_points(found), _stamped(ink, found, radius)))):
        kept[len(centres) :] &= ~_lie_between(found[a], found[b], np.array(knots), 2.0)
    return found[kept], np.append(radii, [radius] * len(knots))[kept]


def _stamped(ink: canvas.Mask, centres: Complex, radius: float) -> canvas.Mask:
    stamped = ink.copy()
    for centre in np.rint(canvas.to_pixels(as_points(centres))).astype(int).tolist():
        cv2.circle(stamped, centre, round(radius * canvas.SCALE), 1, cv2.FILLED)
    return stamped


def _lie_between(start: complex, end: complex, places: Complex, reach: Floats | float) -> Bools:
    shares = (places - start) / (end - start)
    return np.asarray(
        (np.abs(shares.real - 0.5) < 0.49) & (np.abs(shares.imag * abs(end - start)) < reach)
    )


def _straight_links(centres: Complex, radii: Floats, ink: canvas.Mask) -> Bools:
    linked = ruled(as_points(centres), _stamped(ink, centres, float(np.median(radii))))
    for a, b in np.argwhere(np.triu(linked)):
        between = _lie_between(centres[a], centres[b], centres, radii)
        is_bare = abs(centres[b] - centres[a]) > radii[a] + radii[b] + 1
        linked[a, b] = linked[b, a] = is_bare and not between.any()
    return linked


def _bent_links(
    centres: Complex, radii: Floats, lines: list[Path], straight: Bools
) -> dict[tuple[int, int], Complex]:
    """Strokes from one node to another that the straight links do not account for."""
    a, b = np.nonzero(np.triu(straight))
    explained = as_points(
        np.concatenate((centres, np.linspace(centres[a], centres[b], 60).ravel()))
    )
    courses = {}
    for line in lines:
        clearances = np.abs((line.points @ (1, 1j))[:, None] - centres) - radii
        reach = np.full(len(clearances), 1.5)
        reach[[0, -1]] = LONGEST_MERGE
        visits, nearest = np.flatnonzero(clearances.min(axis=1) < reach), clearances.argmin(axis=1)
        for start, end in pairwise(visits.tolist()):
            one, other = sorted(nearest[[start, end]].tolist())
            if one != other and end > start + 1 and not straight[one, other]:
                course = line.points[start : end + 1]
                is_new = np.mean(distances_to(course[:-1], explained) > 1.5) > 0.4
                if is_new or (line.is_straight and end - start > SHORTEST_LINK):
                    courses[one, other] = np.asarray(course @ (1, 1j), complex)
    return courses


def _node(scene: Scene, centre: complex, radius: float) -> GraphNode:
    outline = circle_outline(centre, radius, 16)
    drawn = min(scene.paths, key=lambda path: np.abs(path.points[::3] @ (1, 1j) - centre).max())
    # The centre of a ring at the edge may lie outside the panel.
    x, y = np.rint(canvas.to_pixels(as_points(centre))[0]).astype(int).clip(0, canvas.PIXELS - 1)
    return GraphNode(
        outline=outline,
        owner=drawn.owner,
        colour=drawn.colour,
        is_solid=bool(scene.ink[y, x]),
    )
