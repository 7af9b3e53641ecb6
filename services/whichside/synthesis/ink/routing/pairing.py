"""Which of the lines at a junction are one line, going by their directions."""

import math
from itertools import combinations

import numpy as np

from whichside.synthesis.ink.curves import cross, turn
from whichside.synthesis.ink.neighbours import close_pairs
from whichside.synthesis.ink.routing.ports import (
    GOOD_CONTINUATION,
    Port,
    link,
    meeting_point,
    strain,
    way,
)
from whichside.synthesis.ink.thinning.graph import Edge

LONGEST_CORNER = 11.0
CORNER_STRAIN = math.radians(25)


def _share_a_loop(pair: tuple[Port, Port], looped: dict[Edge, int]) -> bool:
    return looped.get(pair[0].end.edge, -1) == looped.get(pair[1].end.edge, -2)


def pair_simply(ports: list[Port], looped: dict[Edge, int]) -> None:
    """The simple cases: a closed line, an outline with a tail, and a crossing."""
    if len(ports) == 2 and ports[0].end.node == ports[1].end.node:
        ports[0].trim = ports[1].trim = 0
        link(ports[0], ports[1], np.empty(0, np.complex128))
    elif len(ports) == 3:
        _join_any([pair for pair in combinations(ports, 2) if _share_a_loop(pair, looped)])
        trunk = min(combinations(ports, 2), key=lambda pair: strain(*pair) + _bending(*pair))
        if strain(*trunk) < GOOD_CONTINUATION:
            _join_any([trunk])
    elif len(ports) == 4:
        _cross(*ports)


def _bending(first: Port, second: Port) -> float:
    """The turn over a longer stretch, which tells a trunk from a branch that leaves it smoothly."""
    return 0.6 * abs(turn(-first.end.direction(2, 14), second.end.direction(2, 14)))


def close_loops(ports: list[Port], looped: dict[Edge, int]) -> None:
    """Joins the sides of an outline."""
    left = [port for port in ports if not port.partner]
    near = [(left[a], left[b]) for a, b in close_pairs([port.end.point for port in left], 6)]
    _join_any([pair for pair in near if _share_a_loop(pair, looped)])


def settle(ports: list[Port]) -> None:
    """Two lines that are left over make a corner, unless a third lies between. Or all meet."""
    left = [port for port in ports if not port.partner]
    through = [port for port in ports if port.partner]
    if len(left) == 2:
        is_close = abs(left[0].end.point - left[1].end.point) < 6
        if not through or (is_close and _on_one_side(through[0], left[0], left[1])):
            _join_any([(left[0], left[1])])
    elif not through:
        _meet(ports)


def _meet(ports: list[Port]) -> None:
    centre = meeting_point(ports)
    for port in ports:
        is_near = abs(centre - port.point) < LONGEST_CORNER
        port.passage = np.array([centre if is_near else port.end.point])


def _join_any(pairs: list[tuple[Port, Port]]) -> None:
    for first, second in pairs:
        if not first.partner and not second.partner:
            link(first, second, way(first, second))


def _cross(a: Port, b: Port, c: Port, d: Port) -> None:
    """Four ports are two lines that cross, or that touch, or a corner that touches a line."""
    options = [((a, b), (c, d)), ((a, c), (b, d)), ((a, d), (b, c))]
    costs = [(strain(*one), strain(*other)) for one, other in options]
    totals = list(map(sum, costs))
    for (one, other), pair_costs in zip(options, costs, strict=True):
        line, corner = (one, other) if pair_costs[0] < pair_costs[1] else (other, one)
        is_clearer = 3 * min(pair_costs) + CORNER_STRAIN < min(totals)
        if is_clearer and _on_one_side(line[0], corner[0], corner[1]):
            _join_any([line, corner])
    # The two lines of a crossing vouch for each other, though either alone might be doubted.
    best = totals.index(min(totals))
    is_even = abs(costs[best][0] - costs[best][1]) < 1.2 * GOOD_CONTINUATION
    if is_even and totals[best] < 2.6 * GOOD_CONTINUATION:
        _join_any(list(options[best]))


def _on_one_side(line: Port, first: Port, second: Port) -> bool:
    return cross(line.direction, first.direction) * cross(line.direction, second.direction) > 0
