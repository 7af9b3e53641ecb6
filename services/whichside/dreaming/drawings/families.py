"""The built-in prior over figures of one stroke. Each family draws one, at any size and place."""

import cmath
import math
from collections.abc import Callable
from itertools import accumulate
from random import Random

from whichside.dreaming.drawings.curves import (
    around,
    circle,
    polar,
    polygon,
    polyline,
    smooth,
    steered,
)
from whichside.logo.drawing import Stroke

Outline = Callable[[Random], Stroke]


def triangle(rng: Random) -> Stroke:
    height = rng.uniform(0.7, 3.5)
    equal, level, square, skew = 1j * 3**0.5, 1j * height, 1j * height - 1, rng.uniform(-2, 2)
    return polygon([-1, 1, rng.choice([equal, equal, level, level, square, level + skew])])


def square(rng: Random) -> Stroke:
    return polygon([0, 1, 1 + 1j, 1j])


def quadrangle(rng: Random) -> Stroke:
    height, lean = 1j * rng.uniform(0.15, 0.8), rng.uniform(0.12, 0.4)
    rectangle = [0, 1, 1 + height, height]
    parallelogram = [0, 1, 1 + lean + height, lean + height]
    trapezium = [0, 1, 1 - lean + height, lean + height]
    kite = [0, lean - height / 2, 1, lean + height / 2]
    irregular = [polar(rng.uniform(0.5, 1), angle) for angle in around(4, 0.3, rng)]
    return polygon(rng.choice([rectangle, rectangle, parallelogram, trapezium, kite, irregular]))


def convex_polygon(rng: Random) -> Stroke:
    unevenness, squash = rng.choice([(0, 1), (0.3, rng.uniform(0.4, 1))])
    corners = [polar(1, angle) for angle in around(rng.randint(5, 8), unevenness, rng)]
    return polygon([complex(corner.real, corner.imag * squash) for corner in corners])


def concave_polygon(rng: Random) -> Stroke:
    angles = around(rng.randint(4, 10), 0.25, rng)
    radii = [rng.uniform(0.1, 0.3), *(rng.uniform(0.35, 1) for _ in angles[1:])]
    return polygon(list(map(polar, radii, angles)))


def block(rng: Random) -> Stroke:
    """Right angles only: an L, a T, a U, stairs, a comb."""
    edges = [0.0, *accumulate(rng.uniform(0.5, 1.5) for _ in range(rng.randint(2, 5)))]
    corners, level = [complex(edges[-1]), 0j], 0
    for at in range(len(edges) - 1):
        level = rng.choice([other for other in (1, 2, 3) if other != level])
        corners += [complex(edges[at], level), complex(edges[at + 1], level)]
    return polygon(corners)


def star(rng: Random) -> Stroke:
    waist = rng.uniform(0.25, 0.55)
    angles = around(2 * rng.randint(3, 7), 0, rng)
    return polygon([polar(waist if at % 2 else 1, angle) for at, angle in enumerate(angles)])


def plus(rng: Random) -> Stroke:
    arm = rng.uniform(0.15, 0.4)
    tip = [complex(1, -arm), complex(1, arm), complex(arm, arm)]
    return polygon([corner * 1j**quarter for quarter in range(4) for corner in tip])


def ring(rng: Random) -> Stroke:
    return circle()


def ellipse(rng: Random) -> Stroke:
    squash = rng.uniform(0.25, 0.75)
    return smooth(lambda t: complex(math.cos(t * math.tau), squash * math.sin(t * math.tau)), 8)


def blob(rng: Random) -> Stroke:
    roughness, squash = rng.choice([0.06, 0.25, 0.45, 0.6]), rng.uniform(0.45, 1)
    waves = [(k, rng.gauss(0, 2 * roughness / k), rng.uniform(0, math.tau)) for k in (2, 3, 4)]

    def rim(share: float) -> complex:
        angle = share * math.tau
        swell = sum(size * math.cos(k * angle + phase) for k, size, phase in waves)
        point = cmath.rect(math.exp(math.tanh(swell)), angle)
        return complex(point.real, point.imag * squash)

    return smooth(rim, 6 if roughness < 0.1 else 11)


def curved_polygon(rng: Random) -> Stroke:
    """Corners joined by arcs: a lens, a crescent, a sector, a flower."""
    count = rng.randint(2, 6)
    if count == 2:
        outer = rng.uniform(90, 280)
        return polygon([-1, 1], [outer, rng.choice([0, outer / 2, -outer / 1.8])])
    bends = [-200 / count, 0, 0, rng.uniform(60, 170)]
    alike = [rng.choice([bends[0], bends[-1]])] * count
    mixed = [bends[-1], *rng.choices(bends, k=count - 1)]
    corners = [polar(1, angle) for angle in around(count, rng.choice([0, 0.2]), rng)]
    return polygon(corners, rng.choice([alike, mixed]))


def dumbbell(rng: Random) -> Stroke:
    neck, other_end = 1j * rng.uniform(0.06, 0.2), rng.uniform(290, 335)
    return polygon([-0.6 - neck, 0.6 - neck, 0.6 + neck, -0.6 + neck], [0, 325, 0, other_end])


def bow(rng: Random) -> Stroke:
    """Crosses itself."""
    height = rng.uniform(0.3, 0.9)
    if rng.random() < 0.5:
        return polygon([0, 1 + height * 1j, 1, rng.uniform(0.5, 1.2) * height * 1j])
    return smooth(lambda t: complex(math.cos(t * math.tau), height * math.sin(2 * t * math.tau)), 8)


def line(rng: Random) -> Stroke:
    return polyline([0, 1])


def arc(rng: Random) -> Stroke:
    return circle(sweep=rng.uniform(60, 320))


def bent_line(rng: Random) -> Stroke:
    right_angles, heading, corners = rng.random() < 0.35, 0.0, [0j]
    for _ in range(rng.choice([2, 2, 3, 3, 4, 5, 6, 7])):
        corners.append(corners[-1] + polar(rng.uniform(0.4, 1), heading))
        heading += rng.choice([-1, 1]) * (90 if right_angles else rng.uniform(40, 150))
    return polyline(corners)


def zigzag(rng: Random) -> Stroke:
    height = rng.uniform(0.8, 4)
    return polyline([complex(at, at % 2 * height) for at in range(rng.randint(4, 11))])


def wave(rng: Random) -> Stroke:
    sweep = rng.uniform(90, 220)
    return steered([(1, sweep * (-1) ** at) for at in range(rng.randint(2, 8))])


def scribble(rng: Random) -> Stroke:
    count = rng.randint(2, 7)
    return steered([(rng.uniform(0.4, 1.6), rng.uniform(-200, 200)) for _ in range(count)])


def loops(rng: Random) -> Stroke:
    return steered([(3, 60), *[(2, 270), (3.5, 90)] * rng.randint(1, 3)])


def spiral(rng: Random) -> Stroke:
    quarters = range(1, rng.randint(6, 12))
    if rng.random() < 0.3:
        return polyline([0j, *accumulate(at * 1j**at for at in quarters)])
    return steered([(at + 1, 90) for at in quarters])


SIMPLE: dict[Outline, float] = {triangle: 4, ring: 4, square: 2.5}
"""Closed figures that stay readable when tiny, with their weights."""
CLOSED: dict[Outline, float] = SIMPLE | {
    quadrangle: 3,
    ellipse: 2,
    blob: 3.5,
    convex_polygon: 1.2,
    concave_polygon: 1.8,
    curved_polygon: 1.5,
    block: 0.9,
    star: 0.5,
    plus: 0.4,
    dumbbell: 0.4,
    bow: 0.4,
}
OPEN: dict[Outline, float] = {
    line: 3,
    arc: 1.5,
    bent_line: 3,
    scribble: 3,
    zigzag: 0.7,
    wave: 0.8,
    loops: 0.5,
    spiral: 0.9,
}
