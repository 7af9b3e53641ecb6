"""The places where strokes end, meet and cross."""

import math
from dataclasses import dataclass

import numpy as np

from whichside.common.arrays import Bools, Floats, Indices
from whichside.common.jit import kernel
from whichside.logo.geometry import Points
from whichside.rules.facts import starts_of
from whichside.transducer.perception.paths import Path
from whichside.transducer.perception.thing import Thing

SAME_PLACE = 3.0
"""Meetings closer than this are one junction."""
ARM = 5
"""An arm's direction is taken this many points along it."""


@dataclass(eq=False, kw_only=True)
class Node(Thing):
    arms: list[float]
    """The directions in which ink leaves it."""
    ending: list[Path]
    passing: list[Path]


@kernel
def _crossings(points: Points, paths: Indices, by_x: Indices) -> Points:
    """Sweeps from left to right, over steps that are at most one unit long."""
    found = np.empty((len(points), 2))
    count = 0
    for rank in range(len(by_x)):
        a = by_x[rank]
        for later in range(rank + 1, len(by_x)):
            b = by_x[later]
            dx, dy = points[b, 0] - points[a, 0], points[b, 1] - points[a, 1]
            if dx > 2 or count == len(found):
                break
            if abs(dy) > 2 or (paths[a] == paths[b] and abs(a - b) < 6):
                continue
            ux, uy = points[a + 1, 0] - points[a, 0], points[a + 1, 1] - points[a, 1]
            vx, vy = points[b + 1, 0] - points[b, 0], points[b + 1, 1] - points[b, 1]
            across = ux * vy - uy * vx
            s, t = (dx * vy - dy * vx) / across, (dx * uy - dy * ux) / across
            if 0 <= s <= 1 and 0 <= t <= 1:
                found[count, 0], found[count, 1] = points[a, 0] + s * ux, points[a, 1] + s * uy
                count += 1
    return found[:count]


@kernel
def _passes(x: float, y: float, reach: Floats, points: Points, starts: Indices) -> Indices:
    """Each pass of a path through a place: the path, and its first and last point nearby."""
    found = np.empty((32, 3), np.intp)
    count = 0
    for path in range(len(reach)):
        first, touches = -1, False
        for index in range(starts[path], starts[path + 1] + 1):
            within = index < starts[path + 1]
            square = (points[index, 0] - x) ** 2 + (points[index, 1] - y) ** 2 if within else 1e9
            if square < (reach[path] + 1) ** 2:
                first = index if first < 0 else first
                touches |= square < reach[path] ** 2
            elif first >= 0:
                if touches and count < len(found):
                    found[count, 0], found[count, 1], found[count, 2] = path, first, index - 1
                    count += 1
                first, touches = -1, False
    return found[:count]


def _steps(paths: Indices) -> Bools:
    return np.asarray(np.append(paths[1:] == paths[:-1], False))


def find_nodes(paths: list[Path]) -> list[Node]:
    """The nodes of one figure's strokes."""
    if not paths:
        return []
    counts = np.array([len(path.points) for path in paths])
    points, starts = np.concatenate([path.points for path in paths]), starts_of(counts)
    owners = np.repeat(np.arange(len(paths)), counts)
    steps = np.flatnonzero(_steps(owners))
    crossings = _crossings(points, owners, steps[np.argsort(points[steps, 0])])
    ends = [path.points[end] for path in paths if not path.is_closed for end in (0, -1)]
    reach = np.array([0.8 + path.stroke.width / 2 for path in paths])
    junctions: list[Node] = []
    free_ends: list[Node] = []
    taken: dict[tuple[int, int], list[tuple[float, float]]] = {}
    for x, y in (*crossings.tolist(), *(end.tolist() for end in ends)):
        column, row = int(x // SAME_PLACE), int(y // SAME_PLACE)
        near = (taken.get((column + i, row + j), ()) for i in (-1, 0, 1) for j in (-1, 0, 1))
        if any(math.hypot(x - u, y - v) < SAME_PLACE for cell in near for u, v in cell):
            continue
        node = _node(x, y, paths, starts, _passes(x, y, reach, points, starts))
        if len(node.arms) > 2:
            junctions.append(node)
            taken.setdefault((column, row), []).append((x, y))
        elif len(node.arms) == 1:
            free_ends.append(node)
    return junctions + free_ends


def _node(x: float, y: float, paths: list[Path], starts: Indices, passes: Indices) -> Node:
    node = Node(outline=np.array([[x, y]]), owner=paths[0].owner, arms=[], ending=[], passing=[])
    for index, first, last in passes.tolist():
        path, start = paths[index], int(starts[index])
        first, last, final = first - start, last - start, len(path.points) - 1
        tips = [(first, first - ARM)] * (first > 0) + [(last, last + ARM)] * (last < final)
        for root, tip in tips:
            tip = tip % final if path.is_closed else min(max(tip, 0), final)
            dx, dy = path.points[tip] - path.points[root]
            node.arms.append(math.degrees(math.atan2(dy, dx)))
        if tips:
            (node.passing if path.is_closed or len(tips) == 2 else node.ending).append(path)
    return node


def graft(nodes: list[Node]) -> None:
    """Marks each stroke that ends on another, and has a free end, as that one's branch."""
    free = {node.ending[0] for node in nodes if len(node.arms) == 1 and node.ending}
    for node in nodes:
        trunks = [path for path in node.passing if not path.stroke.filled]
        for path in node.ending:
            trunk = next((trunk for trunk in trunks if trunk is not path), None)
            tipped = any(n is not node and path in n.ending and _on_solid(n) for n in nodes)
            if trunk and path.parent is None and (path in free or tipped):
                path.parent = trunk


def _on_solid(node: Node) -> bool:
    return any(path.stroke.filled for path in node.passing)
