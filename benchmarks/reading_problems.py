"""The problems of readings.py. Each draws one panel, or returns None to be tried again."""

from itertools import combinations
from typing import NamedTuple

import numpy as np
from reading_pen import Mark, along, depth, gap, holds, loop


class Problem(NamedTuple):
    reading: str
    idea: str
    """The term that is meant."""
    draw: object
    wobble: float
    cluttered: bool


PROBLEMS = {}


def problem(reading, idea, wobble=0.35, cluttered=True):
    return lambda draw: PROBLEMS.setdefault(
        draw.__name__, Problem(reading, idea, draw, wobble, cluttered)
    )


@problem("shapes", "some(x in shapes if circle(x) and inner(x))")
def inscribed(pen, left):
    """A circle is inscribed in a polygon, or a polygon in a circle or a polygon."""
    sides, radius, at = pen.choice([3, 4, 5]), pen.uniform(22, 38), pen.place(42)
    if not left and pen.choice(2):
        outer = pen.outline(sides, radius, at, uneven=0)
        return [Mark(outer), Mark(loop((outer[1:] + outer[:-1]) / 2))]
    circle = pen.outline(0, radius * (np.cos(np.pi / sides) if left else 1), at)
    return [Mark(circle), Mark(pen.outline(sides, radius, at, uneven=0))]


@problem("shapes", "some(x in shapes if triangle(x))")
def crossing(pen, left):
    """One of three crossing outlines is a triangle, or none is. A rhombus has sharp corners too."""
    sides = [3 if left else pen.choice([0, 4]), *pen.choice([0, 4], 2)]
    outlines = [pen.outline(n, pen.uniform(17, 24)) for n in sides]
    for index in np.flatnonzero(np.equal(sides, 4) & (pen.choice(2, 3) > 0)):
        outlines[index] = loop(pen.uniform(20, 25) * pen.turn() * np.array([1, 0.6j, -1, -0.6j]))
    places = pen.corners(3, pen.uniform(11, 16)) + pen.place(42)
    return [Mark(outline + at) for outline, at in zip(outlines, places, strict=True)]


@problem("shapes", "some(x in shapes if occluded(x) and circle(x))")
def hidden(pen, left):
    """The shape that is partly behind another is a circle, or it is not."""
    at, radius = pen.place(38), pen.uniform(16, 22)
    back = pen.outline(0 if left else pen.choice([3, 4, 5]), radius, at)
    front = pen.outline(pen.choice([0, 3, 4]), pen.uniform(14, 20), at + radius * pen.turn())
    covered = np.mean([holds(front, point) for point in along(back, 2)])
    return [Mark(back), Mark(front, 255)] if 0.12 < covered < 0.35 else None


@problem("shapes", "count(x in shapes if solid(x)) = 5", wobble=0.2)
def discs(pen, left):
    """Five discs, in clumps, or another number."""
    radius, found = pen.uniform(4, 7), list(pen.places(pen.choice([1, 2]), 40, 25))
    count = 5 if left else pen.choice([3, 4, 6, 7])
    while len(found) < count:
        new = pen.choice(found) + radius * pen.uniform(1.6, 1.95) * pen.turn()
        if min(abs(new - old) for old in found) > 1.6 * radius:
            found.append(new)
    return [pen.dot(at, radius) for at in found]


def _dot_by(pen, outline, inside):
    at = pen.place(8)
    while not 6 < depth(outline, at) * (1 if inside else -1) < 16:
        at = pen.place(8)
    return at


@problem("shapes", "some(x in shapes if inner(x))")
def gapped(pen, left):
    """A dot is inside an almost closed outline, or outside it, or in a wide-open one."""
    outline = along(pen.outline(pen.choice([0, 3, 4, 5]), pen.uniform(22, 32), pen.place(38)), 1)
    is_open = not left and pen.choice(2)
    missing = len(outline) // 4 if is_open else pen.choice([5, 7, 9])
    line = np.roll(outline[:-1], pen.choice(len(outline)))[missing:]
    return [Mark(line), pen.dot(_dot_by(pen, outline, left or is_open))]


def _nested(pen, sizes):
    """`sizes` has the dots of each cluster of each cluster of clusters."""
    marks = []
    for clusters, middle in zip(sizes, pen.places(len(sizes), 52, 16), strict=True):
        reach = pen.uniform(6.5, 8) / np.sin(np.pi / len(clusters))
        for dots, at in zip(clusters, pen.corners(len(clusters), reach, 0.03), strict=True):
            ring = pen.corners(dots, 1.7 / np.sin(np.pi / dots), 0.03)
            marks += [pen.dot(middle + at + each, 0.6) for each in ring]
    return marks


@problem("clusters", "all(x in superclusters: member_count(x) = 3)", wobble=0.15, cluttered=False)
def clusters_of_clusters(pen, left):
    """Every larger cluster is made of three clusters, or some is of two or four."""
    counts = pen.choice([3] if left else [2, 3, 3, 4], pen.choice([2, 3]))
    sizes = [pen.choice([2, 3, 4], count) for count in counts]
    return _nested(pen, sizes) if (counts == 3).all() == left else None


@problem("clusters", "some(x in subclusters if member_count(x) = 3)", wobble=0.15, cluttered=False)
def inner_clusters(pen, left):
    """Some cluster within a larger one has three dots, or none has."""
    sizes = [pen.choice([2, 3, 4] if left else [2, 4], pen.choice([2, 3])) for _ in range(2)]
    return _nested(pen, sizes) if any(3 in each for each in sizes) == left else None


def _broken(pen, outline):
    style = pen.choice(3)
    if style == 0:
        points = along(outline, 0.8)
        return [Mark(points[start : start + 6]) for start in range(0, len(points) - 7, 9)]
    if style == 1:
        return [pen.dot(at, 0.7) for at in along(outline, pen.uniform(4.5, 6))[:-1]]
    sides = pen.choice([0, 3, 4])
    return [Mark(pen.outline(sides, 2, at)) for at in along(outline, 7.5)[:-1]]


def _triangle_or_not(pen, left, radius, at):
    return pen.outline(3 if left else pen.choice([0, 4, 5]), radius, at)


@problem("silhouettes", "some(x in silhouettes if triangle(x))")
def dotted(pen, left):
    """One of two dashed or dotted outlines is a triangle, or neither is."""
    first, second = pen.places(2, 58, 25)
    return [
        *_broken(pen, _triangle_or_not(pen, left, pen.uniform(18, 22), first)),
        *_broken(pen, pen.outline(pen.choice([0, 4]), pen.uniform(15, 21), second)),
    ]


@problem("silhouettes", "some(x in silhouettes if inner(x))")
def ringed(pen, left):
    """A square is inside a ring of marks, or outside it."""
    outline = pen.outline(pen.choice([0, 4, 5]), pen.uniform(24, 32), pen.place(36))
    at = pen.place(10)
    if not 13 < depth(outline, at) * (1 if left else -1) < 25:
        return None
    return [*_broken(pen, outline), Mark(pen.outline(4, 6, at, uneven=0), 0)]


def _textured(pen, outline, hatched):
    way, step = pen.turn(), pen.uniform(3, 4)
    middle, rows = outline.mean(), np.arange(-30, 30, step)
    if hatched:
        lines = (middle + way * (np.arange(-30, 30, 0.5) + 1j * row) for row in rows)
        kept = ([p for p in line if holds(outline, p)] for line in lines)
        return [Mark(np.array(line)) for line in kept if len(line) > 3]
    places = (middle + way * complex(a, b) + 0.5 * pen.turn() for a in rows for b in rows)
    return [pen.dot(at, 0.3) for at in places if holds(outline, at)]


@problem("silhouettes", "some(x in silhouettes if hatched(x) and triangle(x))")
def textured(pen, left):
    """The hatched patch is a triangle, or it is not, whatever the speckled one is."""
    first, second = pen.places(2, 56, 24)
    other = _triangle_or_not(pen, pen.choice(2), pen.uniform(15, 19), second)
    return [
        *_textured(pen, _triangle_or_not(pen, left, pen.uniform(17, 22), first), hatched=True),
        *_textured(pen, other, hatched=False),
    ]


@problem("silhouettes", "some(x in silhouettes if circle(x))")
def jagged(pen, left):
    """A jagged outline runs round a circle, or round a polygon."""
    course = pen.outline(0 if left else pen.choice([3, 4, 5]), pen.uniform(20, 32), pen.place(38))
    points = along(course, pen.uniform(2.5, 3.5))[:-1]
    across = 1j * np.exp(1j * np.angle(np.roll(points, -1) - np.roll(points, 1)))
    return [Mark(loop(points + across * pen.uniform(1.3, 2) * (-1) ** np.arange(len(points))))]


def _tree(pen, nodes):
    return [(node, pen.choice(nodes[:index])) for index, node in enumerate(nodes) if index]


def _graph(pen, count, links):
    """Links cross freely, but keep clear of other nodes and of each other's direction."""
    radius, fill = pen.uniform(2.2, 3.2), pen.choice([0, 255])
    for _ in range(300):
        places = pen.places(count, 22, 8)
        lines = [places[list(link)] for link in links]
        if all(
            gap(line, places[[node, node]]) > 8
            for link, line in zip(links, lines, strict=True)
            for node in set(range(count)) - set(link)
        ):
            return [*map(Mark, lines), *(Mark(pen.outline(0, radius, at), fill) for at in places)]
    return None


def _with_more(pen, links, nodes, extra):
    spare = [pair for pair in combinations(nodes, 2) if not {pair, pair[::-1]} & set(links)]
    return links + [spare[index] for index in pen.rng.permutation(len(spare))[:extra]]


@problem("graphs", "network_count(drawing) = 1")
def connected(pen, left):
    """Links lead from every node to every other, or there are two networks that cross."""
    nodes = list(range(pen.choice([6, 7])))
    pieces = [nodes] if left else [nodes[:3], nodes[3:]]
    links = [k for p in pieces for k in _with_more(pen, _tree(pen, p), p, pen.choice(2))]
    return _graph(pen, len(nodes), links)


@problem("graphs", "cycle_count(drawing) > 0")
def cyclic(pen, left):
    """The links make a cycle, or a tree."""
    nodes = list(range(pen.choice([5, 6, 7])))
    return _graph(pen, len(nodes), _with_more(pen, _tree(pen, nodes), nodes, int(left)))


@problem("graphs", "some(x in nodes if degree(x) > 3)")
def degree(pen, left):
    """Some node has four links, or none has more than three."""
    nodes = list(range(pen.choice([5, 6, 7])))
    links = _with_more(pen, _tree(pen, nodes), nodes, pen.choice(3))
    most = np.bincount(np.ravel(links)).max()
    return _graph(pen, len(nodes), links) if most == 3 + left else None


@problem("spaces", "some(x in spaces if count(y in figures(x)) = 2)", cluttered=False)
def same_space(pen, left):
    """Two dots lie in one of the regions that lines cut the panel into, or in two."""
    cuts = [(pen.place(25), pen.turn()) for _ in range(pen.choice([2, 3]))]
    dots = pen.places(2, 25, 8)
    sides = np.array([((dots - at) / way).imag for at, way in cuts])
    if np.abs(sides).min() < 6 or (sides.prod(axis=1) > 0).all() != left:
        return None
    lines = [at + way * np.array([-120, 120]) for at, way in cuts]
    return [*map(Mark, lines), *map(pen.dot, dots)]


@problem("spaces", "some(x in silhouettes if triangle(x))")
def implied(pen, left):
    """Corners, or bites out of discs, imply a triangle, or a quadrilateral, or nothing."""
    count, bitten = 3 if left else pen.choice([3, 4]), pen.choice(2)
    corners = pen.corners(count, pen.uniform(24, 34)) + pen.place(42)
    marks = []
    for index, at in enumerate(corners):
        spin = np.exp(1j * pen.choice([-1, 1]) * pen.uniform(0.5, 1.2) * (count == 3 and not left))
        a, b = (np.angle((corners[(index + k) % count] - at) * spin) for k in (1, -1))
        rim = at + 9 * np.exp(1j * np.linspace(b, b + (a - b) % (2 * np.pi), 30))
        marks.append(
            Mark(loop(np.append(at, rim)), 0) if bitten else Mark(np.array([rim[0], at, rim[-1]]))
        )
    return marks


@problem("sides", "some(x in figures if side_count(x) = 5)", wobble=0.8)
def shaky_sides(pen, left):
    """A shaky outline has five sides, or four or six."""
    sides = 5 if left else pen.choice([4, 6])
    return [Mark(pen.outline(sides, pen.uniform(18, 34), pen.place(38)), pen.choice([None, 0]))]


@problem(
    "sides",
    "all(x in figures: all(y in others(x): same_shape(x, y)))",
    wobble=0.25,
    cluttered=False,
)
def tiny_twins(pen, left):
    """Three figures, ten to fourteen pixels across, have one shape, or one differs."""
    one, other = pen.choice([0, 3, 4], 2, replace=False)
    return [
        Mark(pen.outline(sides, pen.uniform(2.5, 3.5), at, uneven=0.02), 0)
        for sides, at in zip((one, one, one if left else other), pen.places(3, 15, 8), strict=True)
    ]


@problem(
    "pointing",
    "some(x in figures if largest(x) and some(y in others(x) if points_at(x, y) > 0))",
    cluttered=False,
)
def pointer(pen, left):
    """An arrow or a dart points at the dot, or away from it."""
    at, dot = pen.places(2, 38, 20)
    way = (dot - at) / abs(dot - at) * pen.uniform(10, 16) * (1 if left else -1)
    barb = complex(pen.uniform(0.3, 0.55), pen.uniform(0.3, 0.45))
    upper = [
        [[-1, 1], [barb, 1]],
        [[-1, -1 + 0.14j, barb.real + 0.14j, barb + 0.08j, 1]],
        [[-0.5, -1 + 0.5j, 1]],
    ][pen.choice(3)]
    lines = [np.array([*line, *np.conj(line[-2::-1])]) for line in upper]
    fill = pen.choice([None, 0]) if len(lines) == 1 else None
    return [*(Mark(at + way * line, fill) for line in lines), pen.dot(dot)]


@problem(
    "pointing", "some(x in figures if some(y in others(x) if facing(x, y) > 0.5))", cluttered=False
)
def mouth(pen, left):
    """A mouth opens towards the dot, or some other way."""
    at, dot = pen.places(2, 35, 20)
    facing = np.angle(dot - at) + (0 if left else pen.uniform(1.6, 4.7))
    half = pen.uniform(0.4, 0.8)
    rim = at + pen.uniform(9, 15) * np.exp(1j * (facing + np.linspace(half, 2 * np.pi - half, 40)))
    bitten = Mark(loop(np.append(at, rim)), pen.choice([None, 0]))
    return [bitten if pen.choice(3) else Mark(rim), pen.dot(dot)]
