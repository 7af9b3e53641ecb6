"""Figures about the origin, and ways to put them on a panel. Points are complex numbers."""

import cmath
import math
from collections.abc import Sequence
from itertools import combinations, pairwise
from random import Random

import numpy as np

from whichside.logo.drawing import Drawing, Segment, Stroke
from whichside.logo.geometry import joining, points, transform
from whichside.logo.interpreter import execute

EDGE = 46.0
GAP = 5.0


class NoRoomError(Exception):
    """This throw of the dice does not make a good panel."""


def path(corners: Sequence[complex], *, filled: bool = False) -> Drawing:
    ends = pairwise((z.real, z.imag) for z in corners)
    return (Stroke(tuple(joining(start, end) for start, end in ends), filled=filled),)


def closed(corners: Sequence[complex], *, filled: bool = False) -> Drawing:
    return path([*corners, corners[0]], filled=filled)


def ring(sides: int, radius: float, turn: float = 0.0) -> list[complex]:
    return [cmath.rect(radius, turn + math.tau * corner / sides) for corner in range(sides)]


def circle(radius: float, *, filled: bool = False) -> Drawing:
    return (Stroke((Segment(0, -radius, 0, math.tau * radius, 360),), filled=filled),)


def regular(sides: int, radius: float) -> Drawing:
    """With 0 sides, a circle."""
    return closed(ring(sides, radius)) if sides else circle(radius)


def spiral(turns: float, radius: float, hand: int) -> Drawing:
    """Anticlockwise from the inside out if `hand` is 1, and clockwise if it is -1."""
    arcs = round(12 * turns)
    return execute(
        [("arc", radius * (i + 3) / (arcs + 3), 30 * hand) for i in range(arcs)], {}
    ).drawing


def at(figure: Drawing, place: complex, rotation: float = 0.0) -> Drawing:
    return transform(figure, rotation=rotation, shift=(place.real, place.imag))


def ink(figure: Drawing) -> np.ndarray:
    return np.concatenate([points(stroke, 1.5) @ np.array((1, 1j)) for stroke in figure])


def spot(dice: Random, reach: float = EDGE) -> complex:
    return complex(dice.uniform(-reach, reach), dice.uniform(-reach, reach))


def apart(*figures: Drawing) -> Drawing:
    """The figures as one drawing, if they are on the panel and clear of each other."""
    inks = [ink(figure) for figure in figures]
    everything = np.concatenate(inks)
    if max(np.abs(everything.real).max(), np.abs(everything.imag).max()) > EDGE:
        raise NoRoomError
    if any(np.abs(first[:, None] - second).min() < GAP for first, second in combinations(inks, 2)):
        raise NoRoomError
    return tuple(stroke for figure in figures for stroke in figure)


def scatter(dice: Random, *figures: Drawing) -> Drawing:
    """Each figure at its own place and angle, none inside another."""
    radii = [float(np.abs(ink(figure)).max()) for figure in figures]
    places = [spot(dice, max(EDGE - radius, 0)) for radius in radii]
    for (a, near), (b, far) in combinations(zip(places, radii, strict=True), 2):
        if abs(a - b) < near + far:
            raise NoRoomError
    pairs = zip(figures, places, strict=True)
    return apart(*(at(figure, place, dice.uniform(0, 360)) for figure, place in pairs))
