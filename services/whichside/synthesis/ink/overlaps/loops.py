"""The ways to draw a tangle of centre lines as two loops that overlap."""

from collections.abc import Iterator
from functools import cache
from itertools import combinations, product

import cv2
import numpy as np

from whichside.synthesis.ink.curves import as_rows
from whichside.synthesis.ink.fitting.lines import Line, fit_path
from whichside.synthesis.ink.pixels.bitmap import Bitmap
from whichside.synthesis.ink.routing.paths import width_of
from whichside.synthesis.ink.routing.ports import is_inked, port_of, strain, way
from whichside.synthesis.ink.thinning.graph import Edge, End, Graph, length_along, points_along

LONGEST_CRUMB = 5.0
"""A shorter edge may be only the inside of a junction, so no loop has to take it."""
SHORTEST_LOOP = 30.0
MOST_SHARED = 0.4
"""Of either loop's length."""
MOST_PAIRS = 4
CORNER_STRAIN = 1.5
"""A corner counts as no more than this, however sharp."""
SHARED_STRAIN = 0.05
"""For each unit that both loops follow."""

Loop = tuple[End, ...]


def loop_pairs(edges: list[Edge], bitmap: Bitmap) -> Iterator[list[Line]]:
    """Of the pairs that take every edge between them, those that turn least at the junctions."""
    main = frozenset(edge for edge in edges if edge.length > LONGEST_CRUMB)
    ports = {end: port_of(end, 0) for edge in main for end in (End(edge, 0), End(edge, 1))}
    # Loops that differ only in crumbs are one loop, and the shortest stands for it.
    loops = {
        main.intersection(end.edge for end in loop): loop
        for loop in sorted(_cycles(edges), key=length_along, reverse=True)
        if length_along(loop) > SHORTEST_LOOP
    }

    @cache
    def turning(loop: Loop) -> float:
        ends = [end for end in loop if end.edge in main]
        joints = zip(ends, ends[1:] + ends[:1], strict=True)
        return sum(min(strain(ports[a.far], ports[b]), CORNER_STRAIN) for a, b in joints)

    @cache
    def drawn(loop: Loop, followed: frozenset[Edge]) -> Line:
        """It leaves the centre line between the `followed` edges, if there is ink to go by."""
        places = [place for place, end in enumerate(loop) if end.edge in followed]
        pieces = []
        for place, after in zip(places, [*places[1:], places[0] + len(loop)], strict=True):
            end, *between, following = (loop + loop)[place : after + 1]
            points, leaving, entry = end.points, ports[end.far], ports[following]
            stop = len(points) - leaving.trim
            pieces.append(points[ports[end].trim : stop])
            if is_inked(passage := way(leaving, entry), bitmap):
                pieces.append(passage)
            else:
                pieces += [points[stop:], points_along(between), following.points[: entry.trim]]
        width = width_of([loop[place].radii for place in places])
        curve = np.concatenate([*pieces, pieces[0][:1]])
        return Line(fit_path(curve, width, bitmap.grain, closed=True), width, edges)

    pairs = []
    for (one, first), (other, second) in combinations(loops.items(), 2):
        if one | other != main or not one - other or not other - one:
            continue
        shared = sum(end.edge.length for end in first if end.edge in other)
        is_distinct = shared < MOST_SHARED * min(length_along(first), length_along(second))
        if is_distinct and (_surrounds(first, other - one) or _surrounds(second, one - other)):
            pairs.append((turning(first) + turning(second) + SHARED_STRAIN * shared, one, other))
    for _, one, other in sorted(pairs, key=lambda pair: pair[0])[:MOST_PAIRS]:
        # Where both loops run, the centre of the ink may be the path of neither.
        ways = (dict.fromkeys((own, own - (one & other))) for own in (one, other))
        for first_edges, second_edges in product(*ways):
            yield [drawn(loops[one], first_edges), drawn(loops[other], second_edges)]


def _cycles(edges: list[Edge]) -> Iterator[Loop]:
    """Each closed walk that meets no node twice, found when its last edge is added."""
    earlier = Graph()

    def closed(walk: Loop) -> Iterator[Loop]:
        node = walk[-1].far.node
        if node == walk[0].node:
            yield walk
        elif all(end.node != node for end in walk):
            for end in earlier.ends[node]:
                yield from closed((*walk, end))

    for edge in edges:
        yield from closed((End(edge, 0),))
        earlier.add(edge)


def _surrounds(loop: Loop, edges: frozenset[Edge]) -> bool:
    """Whether any of the edges lies inside it. If none does, one figure may hide the other."""
    rows = as_rows(points_along(loop))
    middles = (edge.points.item(len(edge.points) // 2) for edge in edges)
    return any(cv2.pointPolygonTest(rows, (z.real, z.imag), False) > 0 for z in middles)
