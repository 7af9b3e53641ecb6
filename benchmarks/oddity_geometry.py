"""Odd-one-out tasks of school geometry. Each function draws a figure with its idea, or without.

`own` is a number from 0 to 1 that is the same throughout a task. The figure is then turned,
scaled and moved at random.
"""

import numpy as np
from oddity_drawing import HANDED, Line, irregular, polygon, ring, turned, unit

IDEAS = {}


def idea(function):
    IDEAS[function.__name__.replace("_", " ")] = function
    return function


def path(*points):
    return Line(np.array(points, complex))


def loop(*points):
    return Line(np.array(points, complex), closed=True)


def mark(place):
    return Line(place + 0.07 * ring(20), closed=True, filled=True)


def off(rng, least, most):
    return rng.uniform(least, most) * rng.choice([-1, 1])


def blob(rng):
    waves = sum(
        rng.uniform(0, 0.4 / k) * np.cos(k * np.angle(ring()) + rng.uniform(0, 7))
        for k in (2, 3, 4)
    )
    return ring() * (1 + waves)


@idea
def straightness(rng, own, odd):
    bend = off(rng, 0.3, 0.7) * (odd == (own < 0.5))
    along = np.linspace(-1, 1, 30)
    return [Line(along + 1j * bend * along**2)]


@idea
def closure(rng, own, odd):
    shape = blob(rng) if own < 0.5 else irregular(rng)
    return [Line(shape[: int(0.87 * len(shape))]) if odd else Line(shape, True)]


@idea
def convexity(rng, own, odd):
    shape = polygon(rng, rng.integers(5, 8), 0.92)
    shape[0] *= rng.uniform(0, 0.2) if odd else 1
    return [Line(shape, True, own < 0.5)]


@idea
def containment(rng, own, odd):
    shape = blob(rng)
    return [
        Line(shape, True),
        mark(shape[0] * (1.45 if odd == (own < 0.7) else rng.uniform(0, 0.6))),
    ]


@idea
def holes(rng, own, odd):
    hole = Line(0.35 * blob(rng), True, True, (255, 255, 255))
    return [Line(blob(rng), True, True), *[hole] * (odd != (own < 0.6))]


@idea
def connection(rng, own, odd):
    ends = [Line(0.3 * blob(rng) + x, True, True) for x in (-0.8, 0.8)]
    return [*ends, path(-0.8, rng.uniform(-0.2, 0.1) if odd else 0.8)]


@idea
def number_of_sides(rng, own, odd):
    return [Line(polygon(rng, 3 + int(3 * own) + odd, 0.8), True)]


@idea
def dots_in_line(rng, own, odd):
    places = np.linspace(-1, 1, 3 + int(4 * own)) + 0j
    places += rng.uniform(-0.08, 0.08, len(places))
    places[rng.integers(1, len(places) - 1)] += 1j * odd * off(rng, 0.25, 0.5)
    return list(map(mark, places))


@idea
def even_spacing(rng, own, odd):
    places = np.linspace(-1, 1, 3 + int(3 * own)) + 0j
    places[1] += odd * off(rng, 0.3, 0.5) * (places[1] - places[0])
    return list(map(mark, places))


@idea
def dot_on_line(rng, own, odd):
    return [path(-1, 1), mark(rng.uniform(-0.7, 0.7) + 1j * odd * off(rng, 0.25, 0.5))]


@idea
def division_of_a_line(rng, own, odd):
    usual = 0 if own < 0.6 else 0.55
    return [path(-1, 1), mark(abs(usual - odd * rng.uniform(0.3, 0.5)))]


@idea
def centre(rng, own, odd):
    shape = ring() if own < 0.5 else ring(4).real + 1j * rng.uniform(0.6, 1) * ring(4).imag
    return [Line(shape, True), mark(odd * rng.uniform(0.25, 0.4) * turned(rng.uniform(-20, 20)))]


@idea
def parallel_lines(rng, own, odd):
    tilt = turned(off(rng, 15, 35) * (odd == (own < 0.7)))
    half, middle = rng.uniform(0.5, 0.8), complex(rng.uniform(-0.2, 0.2), rng.uniform(0.6, 0.9))
    return [path(-1, 1), path(middle - half * tilt, middle + half * tilt)]


@idea
def fixed_angle(rng, own, odd):
    angle = (90 if own < 0.6 else 50) + odd * off(rng, 20, 30)
    return [path(1, 0, rng.uniform(0.6, 1) * turned(angle))]


@idea
def perpendicular_lines(rng, own, odd):
    way, at = turned(90 + odd * off(rng, 20, 40)), rng.uniform(-0.4, 0.4)
    return [
        path(-1, 1),
        path(at + way * rng.uniform(0.7, 1), at - way * rng.uniform(0.4, 0.9) * (own < 0.6)),
    ]


@idea
def right_triangle(rng, own, odd):
    return [loop(1, 0, rng.uniform(0.5, 1) * turned(90 + odd * rng.choice([-22, 28])))]


@idea
def regular_polygon(rng, own, odd):
    shape = ring(3 + int(3 * own))
    return [Line(shape.real * (rng.uniform(0.55, 0.72) if odd else 1) + 1j * shape.imag, True)]


@idea
def roundness(rng, own, odd):
    return [
        Line(
            ring().real + 1j * ring().imag * (rng.uniform(0.6, 0.8) if odd else 1), True, own < 0.3
        )
    ]


@idea
def squareness(rng, own, odd):
    height = rng.uniform(0.5, 0.75) if odd else 1
    return [loop(0, 1, 1 + 1j * height, 1j * height)]


@idea
def rectangle(rng, own, odd):
    side = rng.uniform(0.4, 0.9) * turned(90 + odd * off(rng, 18, 35))
    return [loop(0, 1, 1 + side, side)]


@idea
def parallel_sides(rng, own, odd):
    side = rng.uniform(0.5, 0.8) * turned(rng.uniform(55, 80))
    top = 1 if own < 0.5 else rng.uniform(0.35, 0.6)
    return [loop(0, 1, side + top * turned(odd * rng.uniform(22, 35)), side)]


@idea
def equal_lengths(rng, own, odd):
    half = rng.uniform(0.45, 0.7) if odd else 1
    tilt = turned(rng.uniform(-30, 30))
    return [path(-1, 1), path(0.9j - half * tilt, 0.9j + half * tilt)]


@idea
def diameter(rng, own, odd):
    return [Line(ring(), True), path(1, turned(180 + odd * off(rng, 35, 70)))]


@idea
def tangent(rng, own, odd):
    height = 1j * (rng.choice([0.65, 1.35]) if odd else 1)
    return [Line(ring(), True), path(height - rng.uniform(1, 1.4), height + rng.uniform(1, 1.4))]


@idea
def symmetric_figure(rng, own, odd):
    half, other = (rng.uniform(0.35, 1, 4) * turned(np.linspace(25, 155, 4)) for _ in range(2))
    other = half * np.roll([1.6, 0.55, 1, 1], rng.integers(4)) if odd else half
    axis = [path(-1.3, 1.3)] * (own < 0.3)
    return [Line(np.concatenate((half, other.conj()[::-1])), True, own > 0.7), *axis]


@idea
def handedness(rng, own, odd):
    shapes = [Line(unit(each + 0j), True, True) for each in HANDED]
    shapes += [
        path(0, 2j, 1 + 2j),
        path(0, 2j, 1 + 2j, 1 + 1.3j),
        Line(ring(50, 0, 500) * np.linspace(0.3, 1, 50)),
    ]
    shape = shapes[int(own * len(shapes))]
    return [shape._replace(points=shape.points.conj() if odd else shape.points)]


@idea
def handed_group(rng, own, odd):
    side = -1j if odd else 1j
    return [path(-1, 1), mark(1.0), Line(side * (0.5 + 0.2 * own) + 0.2 * ring() - own / 2, True)]


@idea
def reflection(rng, own, odd):
    shape = 0.4 * unit(HANDED[rng.integers(3)] + 0j) * turned(rng.uniform(0, 360)) + 0.6j
    image = shape - 1.2j if odd else shape.conj()
    return [Line(shape, True), Line(image, True), *[path(-0.8, 0.8)] * (own < 0.6)]


@idea
def translation(rng, own, odd):
    shape = 0.45 * unit(HANDED[rng.integers(3)] + 0j) * turned(rng.uniform(0, 360))
    copy = shape * turned(odd * off(rng, 40, 140)) * (1 if own < 0.6 else 0.6)
    return [Line(shape - 0.6, True), Line(copy + 0.6, True)]


@idea
def size_ratio(rng, own, odd):
    shape = 0.5 * ring(72 if own < 0.5 else 4)
    return [
        Line(shape - 0.6, True),
        Line(shape * (rng.uniform(0.7, 0.85) if odd else 0.45) + 0.6, True),
    ]


@idea
def growing_gaps(rng, own, odd):
    gaps = 1.5 ** np.arange(3 + int(2 * own))
    places = np.append(0, (np.roll(gaps, 1) if odd else gaps).cumsum())
    return list(map(mark, 2 * places / places[-1] + 0j))


@idea
def dots_on_a_circle(rng, own, odd):
    places = ring(7 + int(5 * own))
    places[0] *= rng.choice([0.55, 1.4]) if odd else 1
    return list(map(mark, places))


@idea
def half_turn(rng, own, odd):
    shape = 0.4 * unit(HANDED[int(own * 5)] + 0j) * turned(rng.uniform(0, 360)) + 0.65j
    return [Line(shape, True), Line(shape.conj() if odd else -shape, True), mark(0j)]


@idea
def isosceles_triangle(rng, own, odd):
    return [loop(-1, 1, odd * off(rng, 0.6, 0.9) + 1j * rng.uniform(2, 3.2))]


@idea
def crossing(rng, own, odd):
    way, at = turned(rng.uniform(50, 130)), rng.uniform(-0.5, 0.5)
    start = 0.3 if odd == (own < 0.6) else -rng.uniform(0.3, 0.7)
    return [path(-1, 1), path(at + start * way, at + (start + 1.2) * way)]


@idea
def concentric_shapes(rng, own, odd):
    shape = ring(72 if own < 0.6 else 4)
    inner = rng.uniform(0.25, 0.4) * shape + odd * 0.35 * turned(rng.uniform(0, 360))
    return [Line(shape, True), Line(inner, True)]


@idea
def shading(rng, own, odd):
    return [Line(blob(rng) if own < 0.5 else polygon(rng, 5), True, odd == (own % 0.5 < 0.25))]


def panel(rng, name, own, is_odd, stance):
    """`stance` says whether the task's figures turn, and whether their size varies."""
    lines = IDEAS[name](rng, own, is_odd)
    points = np.concatenate([line.points for line in lines])
    middle = complex(
        np.ptp(points.real) / 2 + points.real.min(), np.ptp(points.imag) / 2 + points.imag.min()
    )
    radius = rng.uniform(0.24, 0.42) if stance[1] else 0.36
    scale = radius / np.abs(points - middle).max() * turned(rng.uniform(0, 360) * stance[0])
    place = 0.5 + 0.5j + (0.44 - radius) * complex(*rng.uniform(-0.7, 0.7, 2))
    return [line._replace(points=place + scale * (line.points - middle)) for line in lines]
