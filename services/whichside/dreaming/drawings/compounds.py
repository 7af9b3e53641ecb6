"""The built-in prior over figures of several strokes."""

import cmath
import math
from collections.abc import Callable
from dataclasses import replace
from random import Random

from whichside.common.colours import WHITE
from whichside.dreaming.drawings import families
from whichside.dreaming.drawings.curves import around, circle, polar, polygon, polyline
from whichside.logo.drawing import Drawing, Stroke
from whichside.logo.geometry import even_points, transform

_PLAIN_BODIES = (families.ring, families.ellipse, families.triangle, families.quadrangle)


def cross(rng: Random) -> Drawing:
    angles = around(2 * (count := rng.choice([2, 2, 2, 3, 4])), rng.choice([0, 0.3]), rng)[:count]
    reach = rng.choice([1, rng.uniform(0.3, 1)])
    return tuple(polyline([polar(-reach, angle), polar(1, angle)]) for angle in angles)


def fork(rng: Random) -> Drawing:
    angles = around(rng.randint(3, 6), 0.3, rng)
    return tuple(polyline([0, polar(rng.uniform(0.6, 1), angle)]) for angle in angles)


def tree(rng: Random) -> Drawing:
    branches = [(0j, 1j)]
    for _ in range(rng.randint(1, 6)):
        root, reach = rng.choice([branches[0], rng.choice(branches)])
        turn = polar(rng.uniform(0.35, 0.6), rng.choice([-1, 1]) * rng.uniform(35, 90))
        branches.append((root + reach * rng.uniform(0.25, 0.85), reach * turn))
    return tuple(polyline([root, root + reach]) for root, reach in branches)


def comb(rng: Random) -> Drawing:
    teeth, tooth = rng.randint(3, 7), polar(rng.uniform(1, 3), rng.choice([90, 90, 60]))
    return (polyline([0, teeth - 1]), *(polyline([at, at + tooth]) for at in range(teeth)))


def divided(rng: Random) -> Drawing:
    """A round or angular figure cut into cells."""
    corners = [polar(1, angle) for angle in around(rng.randint(4, 6), rng.choice([0, 0.2]), rng)]
    cuts = [polyline([0, corner]) for corner in rng.sample(corners, rng.randint(2, 4))]
    return (rng.choice([circle(), polygon(corners)]), *cuts)


def pierced(rng: Random) -> Drawing:
    """A solid figure with holes."""
    count = rng.choice([1, 1, 2, 3])
    centres = [polar(0.35 * (count > 1), angle) for angle in around(count, 0, rng)]
    body = rng.choice([circle(), polygon([polar(1.1, angle) for angle in around(4, 0, rng)])])
    holes = [circle(at, rng.uniform(0.2, 0.6 if count == 1 else 0.26)) for at in centres]
    return (
        replace(body, filled=True),
        *(replace(h, filled=True, colour=WHITE, erases=True) for h in holes),
    )


def _joined(body: Stroke, limb: Stroke, rng: Random) -> Drawing:
    """The limb starts on the body, and sets off outwards."""
    rim, reach = even_points(body, 13)[:-1], even_points(limb, 9)
    root = rim[rng.randrange(len(rim))]
    outwards = complex(*(root - rim.mean(axis=0)))
    towards = complex(*(reach.mean(axis=0) - reach[0]))
    fit = outwards / towards * rng.uniform(0.4, 0.9)
    shift = complex(*root) - fit * complex(*reach[0])
    rotation = math.degrees(cmath.phase(fit))
    return body, *transform(
        (limb,), scale=abs(fit), rotation=rotation, shift=(shift.real, shift.imag)
    )


def tailed(rng: Random) -> Drawing:
    body = replace(rng.choice(list(families.CLOSED))(rng), filled=rng.random() < 0.25)
    tails = [families.line, families.arc, families.bent_line, families.scribble, families.wave]
    return _joined(body, rng.choice(tails)(rng), rng)


def twins(rng: Random) -> Drawing:
    """Two closed figures that meet."""
    first, second = (rng.choice([*_PLAIN_BODIES, families.blob])(rng) for _ in range(2))
    return _joined(first, replace(second, filled=rng.random() < 0.3), rng)


def branching_curve(rng: Random) -> Drawing:
    trunk, limb = (
        rng.choice([families.arc, families.bent_line, families.scribble])(rng) for _ in range(2)
    )
    return _joined(trunk, limb, rng)


def chorded(rng: Random) -> Drawing:
    body = rng.choice([*_PLAIN_BODIES, families.convex_polygon, families.blob])(rng)
    rim = [complex(*point) for point in even_points(body, 13)]
    starts = rng.sample(range(6), rng.choice([1, 1, 2, 3]))
    return body, *(polyline([rim[at], rim[at + rng.choice([5, 6])]]) for at in starts)


COMPOUND: dict[Callable[[Random], Drawing], float] = {
    cross: 2,
    fork: 1.5,
    tree: 2,
    comb: 0.7,
    divided: 1.2,
    pierced: 0.6,
    tailed: 2.5,
    twins: 2,
    branching_curve: 2,
    chorded: 1.5,
}
