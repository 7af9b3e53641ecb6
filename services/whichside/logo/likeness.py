"""How alike two figures are, whatever their position, size and rotation.

Figures are compared as ink along their paths, so it does not matter how they were cut into
strokes. A distance is the root-mean-square miss, in radii of the figure: two readings of one figure
are usually within `SAME`, and unrelated figures are over 0.15 apart.
"""

import cmath
import math
from collections.abc import Sequence
from typing import NamedTuple, get_args

import numpy as np

from whichside.logo.alignment import Placements, Samples, align, compare
from whichside.logo.drawing import Drawing, Pattern, segments_of
from whichside.logo.geometry import pose_at, transform

SAME = 0.06
PEN_MISS = 0.3
"""Where pens count, ink drawn with another pen is as bad as ink this far away."""
SAMPLES = 64
TANGLE_SAMPLES = 160
"""For a drawing in which figures are to be found."""
ROTATIONS = np.exp(1j * np.linspace(0, math.tau, 36, endpoint=False))
ANCHORS = 3
MOST_ANCHORS = 40


class Shape:
    """A drawing, sampled once for many comparisons. It must have at least one stroke."""

    def __init__(self, drawing: Drawing, count: int = SAMPLES) -> None:
        self.drawing = drawing
        segments = segments_of(drawing)
        table = np.array([(*s[:5], get_args(Pattern).index(s.pen.pattern)) for s in segments])
        ends = np.cumsum(table[:, 3] + 1e-3)
        step = ends[-1] / count
        distances = (np.arange(count) + 0.5) * step
        owners = np.searchsorted(ends, distances)
        x, y, heading, length, sweep, pens = table[owners].T
        share = 1 - (ends[owners] - distances) / (length + 1e-3)
        chord = length * share * np.sinc(sweep * share / 360)
        places = x + 1j * y + chord * np.exp(1j * np.radians(heading + sweep * share / 2))
        steps = 0.6 * step * np.exp(1j * np.radians(heading + sweep * share))
        self.samples: Samples = np.column_stack(
            (places.real, places.imag, steps.real, steps.imag, pens)
        )
        self.centre = complex(places.mean())
        self.radius = max(float(places.std()), 1e-3)
        self.unit = _placed(self.samples, 1 / self.radius, -self.centre / self.radius)
        self.profile = np.sort(np.hypot(self.unit[:, 0], self.unit[:, 1]))
        """Distances from the centre, in order. Like figures have like profiles."""
        longest = sorted(segments, key=lambda segment: -segment.length)[:MOST_ANCHORS]
        self.anchors = np.array(
            [[complex(*pose_at(s, end)[:2]) for end in (0, 0.5, 1)] for s in longest]
        )


class Match(NamedTuple):
    """`transform` with the last four fields lays the first figure over the second."""

    distance: float
    scale: float
    rotation: float
    shift: tuple[float, float]
    mirror: bool = False


def match(shape: Shape, other: Shape, *, pens: bool = False, mirror: bool = False) -> Match:
    """The best way to lay all of `shape` over all of `other`; mirrored too, if `mirror`."""
    guesses = np.column_stack((other.radius * ROTATIONS, np.full(len(ROTATIONS), other.centre)))
    found = _aligned(shape, other, guesses, pens, mutual=True)
    if not mirror:
        return found
    mirrored = match(Shape(transform(shape.drawing, mirror=True)), other, pens=pens)
    return min(found, mirrored._replace(mirror=True))


def least_distance(shape: Shape, other: Shape) -> float:
    """A quick estimate, usually below the distance of `match`, for passing over unlike pairs."""
    return float(np.abs(shape.profile - other.profile).mean())


def is_like(shape: Shape, other: Shape, within: float = SAME) -> bool:
    """In any pens."""
    return least_distance(shape, other) < SAME and match(shape, other).distance < within


def find(shape: Shape, within: Shape, *, pens: bool = False) -> Match:
    """The best way to lay `shape` over some of `within`, which may hold other figures too."""
    own = (shape.anchors[:ANCHORS] - shape.centre) / shape.radius
    theirs = np.vstack((within.anchors, within.anchors[:, ::-1]))
    middles = own.mean(1, keepdims=True)
    spread = (np.abs(own - middles) ** 2).sum(1, keepdims=True) + 1e-9
    turns = (own - middles).conj() @ theirs.T / spread
    guesses = np.column_stack((turns.ravel(), (theirs.mean(1) - turns * middles).ravel()))
    # Anything fits when shrunk to a speck on some line.
    guesses = guesses[np.abs(guesses[:, 0]) > 0.2 * within.radius]
    guesses = np.vstack((guesses, (within.radius, within.centre)))
    return _aligned(shape, within, guesses, pens, mutual=False)


def overlay_distance(
    placed: Sequence[tuple[Shape, Match]], whole: Shape, *, pens: bool = False
) -> float:
    """How far figures, each where it was found, are from making up `whole` between them."""
    parts = [
        _placed(shape.samples, cmath.rect(at.scale, math.radians(at.rotation)), complex(*at.shift))
        for shape, at in placed
    ]
    radius = float(np.mean([shape.radius * at.scale for shape, at in placed]))
    together = _placed(np.vstack(parts), 1 / radius, 0j)
    return math.sqrt(compare(together, whole.samples, radius + 0j, 0j, PEN_MISS * pens, True)[0])


def has_pens(drawing: Drawing) -> bool:
    return any(segment.pen.pattern != "plain" for segment in segments_of(drawing))


def _placed(samples: Samples, turn: complex, shift: complex) -> Samples:
    places = turn * (samples[:, 0] + 1j * samples[:, 1]) + shift
    steps = turn * (samples[:, 2] + 1j * samples[:, 3])
    return np.column_stack((places.real, places.imag, steps.real, steps.imag, samples[:, 4]))


def _aligned(shape: Shape, target: Shape, guesses: Placements, pens: bool, mutual: bool) -> Match:
    error, turn, shift = align(shape.unit, target.samples, guesses, PEN_MISS * pens, mutual)
    turn /= shape.radius
    shift -= turn * shape.centre
    rotation = math.degrees(cmath.phase(turn))
    return Match(math.sqrt(error), abs(turn), rotation, (shift.real, shift.imag))
