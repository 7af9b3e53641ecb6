"""Small figures, with or without patterned pens."""

from itertools import pairwise
from random import Random

from whichside.logo.drawing import Drawing, Pen, Stroke
from whichside.logo.geometry import joining, transform

PENS = [Pen(), *(Pen(name, 1.6, 2.2) for name in ("zigzag", "circles", "squares", "triangles"))]
FLAG = [(-10, -10), (-10, 10), (12, 8), (0, -2)]
WEDGE = [(-10, -6), (12, -6), (4, 9), (-10, -6)]


def path(corners, pens=None) -> Drawing:
    sides = zip(pairwise(corners), pens or [Pen()] * len(corners), strict=False)
    return (Stroke(tuple(joining(a, b, pen=pen) for (a, b), pen in sides), 0.9),)


def somewhere(drawing: Drawing, rng: Random, x: float = 0) -> Drawing:
    shift = (x + rng.uniform(-3, 3), rng.uniform(-20, 20))
    return transform(
        drawing, scale=rng.uniform(0.8, 1.2), rotation=rng.uniform(0, 360), shift=shift
    )


def scribble(rng: Random, pens=None) -> Drawing:
    corners = [(x + rng.uniform(-7, 7), y + rng.uniform(-7, 7)) for x, y in FLAG[::-1]]
    return transform(path(corners, pens), scale=0.8)
