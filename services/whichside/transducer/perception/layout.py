"""A figure's lines as a plane graph: exact cells, and the straight lines that run through them."""

import cmath
import math
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, pairwise
from typing import NamedTuple

from whichside.logo.drawing import Segment
from whichside.logo.geometry import end_pose, signed_angle
from whichside.transducer.perception.nodes import Node
from whichside.transducer.perception.paths import Path

MOST_SEGMENTS = 24
SAME_PLACE = 1.1
RUNS_ON = 9.0
"""Degrees within which one edge continues another."""
STRAIGHT_SWEEP = 22.0
SMALLEST_CELL = 2.0


class Edge(NamedTuple):
    start: complex
    end: complex
    sweep: float
    length: float

    def reversed(self) -> "Edge":
        return Edge(self.end, self.start, -self.sweep, self.length)

    @property
    def leaving(self) -> float:
        return math.degrees(cmath.phase(self.end - self.start)) - self.sweep / 2

    def turn_to(self, following: "Edge") -> float:
        return signed_angle(following.leaving - self.leaving - self.sweep)

    def continues_as(self, following: "Edge") -> bool:
        """Whether both lie on one straight line or one circle."""
        bends = self.sweep / self.length, following.sweep / following.length
        alike = abs(bends[0] - bends[1]) <= 0.25 * abs(bends[0] + bends[1])
        return alike and abs(self.turn_to(following)) < RUNS_ON * (2 if self.sweep else 1)


@dataclass(frozen=True)
class Cell:
    """A region that lines enclose, with its edges in anticlockwise order."""

    edges: list[Edge]

    @cached_property
    def area(self) -> float:
        total = 0.0
        for start, end, sweep, length in self.edges:
            total += (start.conjugate() * end).imag / 2
            if angle := math.radians(sweep):
                total += (length / angle) ** 2 * (angle - math.sin(angle)) / 2
        return total

    @cached_property
    def sides(self) -> list[Edge]:
        """Edges that continue one another make one side."""
        sides: list[Edge] = []
        for edge in self.edges:
            if sides and sides[-1].continues_as(edge):
                edge = _joined(sides.pop(), edge)
            sides.append(edge)
        if len(sides) > 1 and sides[-1].continues_as(sides[0]):
            sides[0] = _joined(sides.pop(), sides[0])
        return sides

    @cached_property
    def turns(self) -> list[float]:
        """At the end of each side."""
        return [a.turn_to(b) for a, b in pairwise([*self.sides, self.sides[0]])]

    @property
    def is_polygon(self) -> bool:
        return not any(side.sweep for side in self.sides)


def _joined(a: Edge, b: Edge) -> Edge:
    return Edge(a.start, b.end, a.sweep + b.sweep, a.length + b.length)


class Layout:
    """Empty for a figure of more than `MOST_SEGMENTS` segments."""

    def __init__(self, paths: list[Path], junctions: list[Node]) -> None:
        segments = [s for path in paths for s in path.stroke.segments if s.length > 0]
        self.edges: list[Edge] = []
        self.leaving: dict[complex, list[Edge]] = defaultdict(list)
        """The edges that leave each vertex."""
        if len(segments) > MOST_SEGMENTS:
            return
        ends = [(complex(s.x, s.y), complex(*end_pose(s)[:2])) for s in segments]
        places = [place for pair in ends for place in pair]
        vertices = _distinct(places + [complex(*node.outline[0]) for node in junctions])
        for segment, pair in zip(segments, ends, strict=True):
            self.edges += _cut(segment, pair, vertices)
        for edge in self.edges:
            self.leaving[edge.start].append(edge)
            self.leaving[edge.end].append(edge.reversed())

    @cached_property
    def cells(self) -> list[Cell]:
        """Largest first."""
        following: dict[Edge, Edge] = {}
        for edges in self.leaving.values():
            # A little way along, so that edges which set off together are told apart.
            around = sorted(edges, key=lambda e: (e.leaving + 2 * e.sweep / e.length) % 360)
            following |= {edge.reversed(): around[i - 1] for i, edge in enumerate(around)}
        cells = []
        while following:
            edge, edges = next(iter(following)), []
            while edge in following:
                edges.append(edge)
                edge = following.pop(edge)
            cells.append(Cell(edges))
        return sorted((c for c in cells if c.area > SMALLEST_CELL), key=lambda c: -c.area)

    @cached_property
    def straight_lines(self) -> tuple[int, int]:
        """How many there are if they run through junctions, and if junctions cut them."""
        joins = [
            len(edges)
            for edges in self.leaving.values()
            for a, b in combinations(edges, 2)
            if not a.sweep and a.reversed().continues_as(b)
        ]
        pieces = sum(not edge.sweep for edge in self.edges)
        return pieces - len(joins), pieces - joins.count(2)

    @cached_property
    def angles(self) -> list[tuple[complex, float]]:
        """Between straight lines that leave one vertex: the vertex, and 0 to 180."""
        pairs = (pair for edges in self.leaving.values() for pair in combinations(edges, 2))
        found = (
            (a.start, abs(signed_angle(b.leaving - a.leaving)))
            for a, b in pairs
            if a.sweep == b.sweep == 0
        )
        return [(vertex, angle) for vertex, angle in found if angle < 180 - RUNS_ON]


def _distinct(places: list[complex]) -> list[complex]:
    kept: list[complex] = []
    for place in places:
        if all(abs(place - other) > SAME_PLACE for other in kept):
            kept.append(place)
    return kept


def _cut(segment: Segment, ends: tuple[complex, complex], vertices: list[complex]) -> list[Edge]:
    """The segment's edges, from vertex to vertex. A ring is also cut halfway round."""
    stops = [(share, min(vertices, key=lambda v: abs(v - ends[share]))) for share in (0, 1)]
    length, sweep = segment.length, segment.sweep
    found: list[tuple[float, complex]] = [*stops]
    facing = cmath.rect(1, math.radians(segment.heading))
    bend = math.radians(sweep) / length
    for vertex in vertices:
        local = (vertex - ends[0]) / facing
        along, aside = local.real, local.imag
        if bend:
            spoke = 1 + 1j * bend * local
            along = cmath.phase(spoke) / bend % (math.tau / abs(bend))
            aside = (abs(spoke) - 1) / bend
        if 0 < along < length and abs(aside) < 0.7 and vertex not in (stops[0][1], stops[1][1]):
            found.append((along / length, vertex))
    if len(found) == 2 and stops[0][1] == stops[1][1] and abs(sweep) > 180:
        found.append((0.5, ends[0] + 2j * facing / bend))
    if abs(sweep) < STRAIGHT_SWEEP or abs(bend) * length**2 / 8 < 0.4:
        sweep = 0.0
    return [
        Edge(a, b, sweep * (last - first), length * (last - first))
        for (first, a), (last, b) in pairwise(sorted(found, key=lambda stop: stop[0]))
        if a != b and last > first
    ]
