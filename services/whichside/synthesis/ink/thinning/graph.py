"""Centre lines as a graph whose nodes are ends and forks."""

from collections import defaultdict
from collections.abc import Collection, Container, Hashable, Iterable
from dataclasses import dataclass, field
from heapq import heappop, heappush
from itertools import count
from typing import Generic, NamedTuple, TypeVar

import cv2
import numpy as np

from whichside.common.arrays import Floats
from whichside.synthesis.ink.curves import Curve, smoothed, travelled, unit
from whichside.synthesis.ink.pixels.bitmap import Bitmap
from whichside.synthesis.ink.thinning.skeleton import centre_lines

Item = TypeVar("Item", bound=Hashable)


@dataclass(eq=False, slots=True)
class Edge:
    nodes: tuple[int, int]
    points: Curve
    radii: Floats
    """Half the thickness of the ink at each point."""
    distances: Floats = field(init=False)
    length: float = field(init=False)

    def __post_init__(self) -> None:
        self.points, self.radii = (
            np.ascontiguousarray(self.points),
            np.ascontiguousarray(self.radii),
        )
        self.distances = travelled(self.points)
        self.length = self.distances.item(-1)

    def radius(self) -> float:
        return float(np.sort(self.radii)[len(self.radii) // 2])


class End(NamedTuple):
    """An edge as seen from one of its nodes."""

    edge: Edge
    side: int

    @property
    def node(self) -> int:
        return self.edge.nodes[self.side]

    @property
    def far(self) -> "End":
        return End(self.edge, 1 - self.side)

    @property
    def points(self) -> Curve:
        return self.edge.points[::-1] if self.side else self.edge.points

    @property
    def radii(self) -> Floats:
        return self.edge.radii[::-1] if self.side else self.edge.radii

    @property
    def point(self) -> complex:
        return self.edge.points.item(-self.side)

    @property
    def radius(self) -> float:
        return self.edge.radii.item(-self.side)

    def place(self, distance: float) -> int:
        """The index of the point that lies this far from the node, or of the last."""
        distances, last = self.edge.distances, len(self.edge.points) - 1
        if self.side:
            return last - int(distances.searchsorted(self.edge.length - max(distance, 0.0)))
        return min(int(distances.searchsorted(distance)), last)

    def at(self, distance: float) -> complex:
        return self.points.item(self.place(distance))

    def direction(self, start: float, reach: float) -> complex:
        """Away from the node, over a stretch that begins at `start` if the edge is long enough."""
        start = min(start, self.edge.length / 3)
        return unit(self.at(start + reach) - self.at(start))


class Graph:
    def __init__(self) -> None:
        self.edges: dict[Edge, None] = {}
        self.ends: defaultdict[int, list[End]] = defaultdict(list)
        self._last_node = 0

    def new_node(self) -> int:
        self._last_node -= 1
        return self._last_node

    def add(self, edge: Edge) -> None:
        self.edges[edge] = None
        for side, node in enumerate(edge.nodes):
            self.ends[node].append(End(edge, side))

    def remove(self, edge: Edge) -> None:
        del self.edges[edge]
        for side, node in enumerate(edge.nodes):
            self.ends[node].remove(End(edge, side))

    def degree(self, node: int) -> int:
        return len(self.ends[node])

    def loose_ends(self) -> list[End]:
        return [ends[0] for ends in self.ends.values() if len(ends) == 1]

    def dissolve(self, node: int) -> None:
        """Makes one edge of the two at a node, if it has just two."""
        if self.degree(node) != 2:
            return
        first, second = self.ends[node]
        if first.edge is not second.edge:
            self.remove(first.edge)
            self.remove(second.edge)
            points = np.concatenate((first.far.points, second.points[1:]))
            radii = np.concatenate((first.far.radii, second.radii[1:]))
            self.add(Edge((first.far.node, second.far.node), points, radii))


class Groups(Generic[Item]):
    """Disjoint sets."""

    def __init__(self) -> None:
        self._parents: dict[Item, Item] = {}

    def find(self, item: Item) -> Item:
        while (parent := self._parents.get(item, item)) != item:
            self._parents[item] = self._parents.get(parent, parent)
            item = parent
        return item

    def join(self, first: Item, second: Item) -> None:
        self._parents[self.find(first)] = self.find(second)


def connected(edges: Collection[Edge], apart_at: Container[int] = ()) -> list[list[Edge]]:
    """The edges in groups that hang together by nodes other than those in `apart_at`."""
    groups: Groups[Edge | int] = Groups()
    for edge in edges:
        for node in edge.nodes:
            if node not in apart_at:
                groups.join(edge, node)
    found = defaultdict(list)
    for edge in edges:
        found[groups.find(edge)].append(edge)
    return list(found.values())


def length_along(ends: Iterable[End]) -> float:
    return sum(end.edge.length for end in ends)


def points_along(ends: Iterable[End]) -> Curve:
    return np.concatenate([np.empty(0, np.complex128), *(end.points for end in ends)])


def shortest_way(edges: Collection[Edge], start: int, goal: int) -> list[End]:
    """The edges that lead from one node to another, or none."""
    graph = Graph()
    for edge in edges:
        graph.add(edge)
    queue: list[tuple[float, int, int, list[End]]] = [(0.0, 0, start, [])]
    seen, order = set(), count(1)
    while queue:
        length, _, node, way = heappop(queue)
        if node == goal:
            return way
        if node not in seen:
            seen.add(node)
            for end in graph.ends[node]:
                heappush(queue, (length + end.edge.length, next(order), end.far.node, [*way, end]))
    return []


def looped_edges(graph: Graph) -> dict[Edge, int]:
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


def skeleton_graph(bitmap: Bitmap) -> Graph:
    depths = cv2.distanceTransform(bitmap.mask, cv2.DIST_L2, cv2.DIST_MASK_5).ravel()
    graph = Graph()
    for run in centre_lines(bitmap.mask):
        rows, columns = np.divmod(run, bitmap.mask.shape[1])
        points = smoothed(bitmap.to_units(columns + 1j * rows), False)
        radii = (depths[run].astype(np.float64) - 0.25) / bitmap.scale
        graph.add(Edge((run.item(0), run.item(-1)), points, radii))
    return graph
