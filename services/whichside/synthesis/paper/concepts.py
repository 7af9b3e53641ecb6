"""The 14 problems, by Bongard's numbers. Each function draws one panel for the given side."""

import cmath
import math
from collections.abc import Callable
from contextlib import suppress
from itertools import accumulate, combinations, pairwise
from random import Random
from typing import NamedTuple

from whichside.logo.drawing import Drawing, Segment, Stroke
from whichside.logo.geometry import end_pose
from whichside.synthesis.paper.shapes import (
    NoRoomError,
    apart,
    at,
    circle,
    closed,
    path,
    regular,
    ring,
    scatter,
    spiral,
    spot,
)

KINDS = (0, 3, 4, 5)
"""By their number of sides."""


def _convex(dice: Random, is_left: bool) -> Drawing:
    corners = ring(dice.randint(5, 7), dice.uniform(22, 36))
    corners = [z * cmath.rect(1, dice.uniform(-0.2, 0.2)) for z in corners]
    if not is_left:
        corners[0] = (corners[1] + corners[-1]) / 2 - 0.45 * corners[0]
    return scatter(dice, closed(corners, filled=dice.random() < 0.5))


def _long_lines(dice: Random, is_left: bool) -> Drawing:
    count = dice.randint(1, 2)
    length = (dice.uniform(130, 190) if is_left else dice.uniform(25, 60)) / count
    curves = []
    for _ in range(count):
        bends = max(2, round(length / dice.uniform(16, 30)))
        segments = [Segment(0, 0, 0, length / bends, dice.uniform(100, 170))]
        for _ in range(bends - 1):
            sweep = math.copysign(dice.uniform(100, 170), -segments[-1].sweep)
            segments.append(Segment(*end_pose(segments[-1]), length / bends, sweep))
        curves.append(at((Stroke(tuple(segments)),), spot(dice), dice.uniform(0, 360)))
    return apart(*curves)


def _anticlockwise(dice: Random, is_left: bool) -> Drawing:
    return scatter(dice, spiral(dice.uniform(1.6, 3), dice.uniform(24, 38), 1 if is_left else -1))


def _small_figure(dice: Random, is_left: bool) -> Drawing:
    radii = [dice.uniform(14, 22) for _ in range(dice.randint(1, 2))]
    if is_left:
        radii[0] = dice.uniform(4, 6)
    return scatter(dice, *(regular(dice.choice(KINDS), radius) for radius in radii))


def _figures(dice: Random, kinds: list[int]) -> Drawing:
    return scatter(dice, *(regular(sides, dice.uniform(9, 18)) for sides in kinds))


def _one_figure(dice: Random, is_left: bool) -> Drawing:
    return _figures(dice, dice.choices(KINDS, k=1 if is_left else 2))


def _a_circle(dice: Random, is_left: bool) -> Drawing:
    kinds = dice.choices(KINDS[1:], k=dice.randint(1, 3))
    return _figures(dice, [0, *kinds[1:]] if is_left else kinds)


def _triangle_above(dice: Random, is_left: bool) -> Drawing:
    triangle, square = spot(dice, 34), spot(dice, 34)
    if (triangle - square).imag * (1 if is_left else -1) < 22:
        raise NoRoomError
    return apart(
        at(regular(3, dice.uniform(8, 13)), triangle, dice.uniform(0, 360)),
        at(regular(4, dice.uniform(8, 13)), square, dice.uniform(0, 360)),
    )


def _three_in_line(dice: Random, is_left: bool) -> Drawing:
    places = [spot(dice, 40) for _ in range(5)]
    if is_left:
        places[2] = places[0] + dice.uniform(0.3, 0.7) * (places[1] - places[0])
    heights = [
        abs(((b - a) * (c - a).conjugate()).imag) / max(abs(b - a), abs(c - a), abs(c - b))
        for a, b, c in combinations(places, 3)
    ]
    if sum(height < 7 for height in heights) != is_left:
        raise NoRoomError
    return apart(*(at(circle(2.5), place) for place in places))


def _fewer_sides_inside(dice: Random, is_left: bool) -> Drawing:
    inner, outer = sorted(dice.sample(range(3, 7), 2), reverse=not is_left)
    centre = spot(dice, 8)
    return apart(
        at(regular(outer, dice.uniform(32, 42)), centre, dice.uniform(0, 360)),
        at(regular(inner, dice.uniform(10, 14)), centre + spot(dice, 3), dice.uniform(0, 360)),
    )


def _two_alike(dice: Random, is_left: bool) -> Drawing:
    kinds = dice.sample(KINDS, dice.randint(2, 3))
    return _figures(dice, [kinds[1], *kinds[1:]] if is_left else kinds)


def _concave_side(dice: Random, is_left: bool) -> Drawing:
    radius, sweep = dice.uniform(20, 30), dice.uniform(110, 160)
    start = cmath.rect(radius, math.radians(-sweep / 2)) - radius
    arc = Segment(start.real, start.imag, 90 - sweep / 2, radius * math.radians(sweep), sweep)
    offset = complex(dice.uniform(13, 20) * (-1 if is_left else 1), dice.uniform(-4, 4))
    triangle = at(regular(3, dice.uniform(6, 9)), offset, dice.uniform(0, 360))
    place, rotation = spot(dice, 25), dice.choice((0, 180)) + dice.uniform(-25, 25)
    return apart(at((Stroke((arc,)),), place, rotation), at(triangle, place, rotation))


def _three_lines(dice: Random, is_left: bool) -> Drawing:
    count = 3 if is_left else 5
    cuts = sorted(dice.sample(range(1, count), dice.randint(0, 2)))
    figures = []
    for first, last in pairwise([0, *cuts, count]):
        heading = dice.uniform(0, math.tau)
        steps = [
            cmath.rect(
                dice.uniform(42, 84) / count, heading + (-1) ** line * dice.uniform(0.5, 1.1)
            )
            for line in range(last - first)
        ]
        figures.append(path(list(accumulate(steps, initial=spot(dice, 40)))))
    return apart(*figures)


def _solid_within(dice: Random, is_left: bool) -> Drawing:
    count, radius, bend = dice.randint(5, 8), dice.uniform(3, 4), dice.uniform(-0.35, 0.35)
    solid = dice.randint(1, count - 2) if is_left else 0
    steps = [cmath.rect(2 * radius + 2.5, bend * index) for index in range(count - 1)]
    places = enumerate(accumulate(steps, initial=0j))
    chain = [at(circle(radius, filled=index == solid), place)[0] for index, place in places]
    return apart(at(tuple(chain), spot(dice), dice.uniform(0, 360)))


def _hatched_triangle(dice: Random, is_left: bool) -> Drawing:
    lines, base, height = dice.randint(8, 12), dice.uniform(36, 60), dice.uniform(38, 54)
    top, lean = 2.0 if is_left else base * dice.uniform(0.7, 1), dice.uniform(-8, 8)
    hatching: Drawing = ()
    for line in range(lines):
        share = line / (lines - 1)
        middle, half = complex(lean, height) * (share - 0.5), (base + (top - base) * share) / 2
        hatching += path([middle - half, middle + half])
    return scatter(dice, hatching)


class Concept(NamedTuple):
    left: str
    right: str
    draw: Callable[[Random, bool], Drawing]


CONCEPTS = {
    4: Concept("convex", "concave", _convex),
    14: Concept("large total line length", "small total line length", _long_lines),
    16: Concept("spiral unwinds anticlockwise", "spiral unwinds clockwise", _anticlockwise),
    21: Concept("a small figure", "no small figure", _small_figure),
    23: Concept("one figure", "two figures", _one_figure),
    24: Concept("a circle", "no circle", _a_circle),
    36: Concept("triangle above square", "square above triangle", _triangle_above),
    40: Concept("three points in a line", "no three points in a line", _three_in_line),
    53: Concept("inner figure has fewer sides", "inner figure has more sides", _fewer_sides_inside),
    60: Concept("two similar figures", "no similar figures", _two_alike),
    75: Concept("triangle on the arc's concave side", "on its convex side", _concave_side),
    85: Concept("three lines", "five lines", _three_lines),
    94: Concept("solid circle within the chain", "solid circle at an end", _solid_within),
    96: Concept("hatching makes a triangle", "hatching makes a quadrilateral", _hatched_triangle),
}


def draw_side(number: int, seed: int, *, is_left: bool, count: int = 6) -> list[Drawing]:
    """A larger count only adds panels, so the later ones can serve as unseen queries."""
    dice = Random(f"{number} {seed} {is_left}")
    panels: list[Drawing] = []
    while len(panels) < count:
        with suppress(NoRoomError):
            panels.append(CONCEPTS[number].draw(dice, is_left))
    return panels
