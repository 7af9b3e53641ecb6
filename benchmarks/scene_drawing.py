"""Random scenes of small circles, squares and triangles, drawn with Pillow."""

import cmath
import math
from random import Random
from typing import NamedTuple

import numpy as np
import PIL.Image
import PIL.ImageDraw

SHAPES = ("circle", "square", "triangle")
COLOURS = {"red": (230, 25, 25), "yellow": (250, 225, 20), "blue": (30, 60, 230)}
FILLS = ("solid", "outline")
SIZES = (9, 13, 19)
"""Greatest widths. The panel is 100 across."""
CORNERS = {"circle": 60, "square": 4, "triangle": 3}
LEAST_GAP = 2
PIXELS, SMOOTHING = 200, 3


class Figure(NamedTuple):
    shape: str
    ink: str
    size: int
    place: complex
    """Of its centre, from the bottom left corner."""

    @property
    def radius(self) -> float:
        return self.size / (math.sqrt(3) if self.shape == "triangle" else 2)


Scene = list[Figure]


def random_figure(rng: Random, inks: tuple[str, ...]) -> Figure:
    place = complex(rng.uniform(8, 92), rng.uniform(8, 92))
    return Figure(rng.choice(SHAPES), rng.choice(inks), rng.choice(SIZES), place)


def fits(figure: Figure, others: Scene) -> bool:
    margin = 50 - max(abs(figure.place.real - 50), abs(figure.place.imag - 50))
    gaps = (abs(figure.place - each.place) - figure.radius - each.radius for each in others)
    return margin > figure.radius + 1 and all(gap > LEAST_GAP for gap in gaps)


def random_scene(rng: Random, inks: tuple[str, ...], count: int, lined_up: int = 0) -> Scene:
    """The first `lined_up` figures lie on a straight line."""
    while True:
        scene: Scene = []
        middle = complex(rng.uniform(35, 65), rng.uniform(35, 65))
        way = cmath.rect(1, rng.uniform(0, math.pi))
        for _ in range(20 * count):
            figure = random_figure(rng, inks)
            if len(scene) < lined_up:
                figure = figure._replace(place=middle + way * rng.uniform(-55, 55))
            if fits(figure, scene):
                scene.append(figure)
            if len(scene) == count:
                return scene


def changed(rng: Random, inks: tuple[str, ...], scene: Scene) -> Scene:
    """With another shape, ink, size or place for one figure."""
    while True:
        old, *others = rng.sample(scene, len(scene))
        field = rng.choice(Figure._fields)
        new = old._replace(**{field: getattr(random_figure(rng, inks), field)})
        if new != old and fits(new, others):
            return [new, *others]


def picture(scene: Scene, ground: int) -> np.ndarray:
    side = PIXELS * SMOOTHING
    image = PIL.Image.new("RGB", (side, side), (ground,) * 3)
    pen = PIL.ImageDraw.Draw(image)
    for figure in scene:
        corners = CORNERS[figure.shape]
        turns = (np.arange(corners) + 0.5) / corners - 0.25
        points = (figure.place + figure.radius * np.exp(2j * np.pi * turns)) * side / 100
        outline = [(point.real, side - point.imag) for point in points]
        if figure.ink == "outline":
            pen.polygon(outline, outline="black", width=side // 130)
        else:
            pen.polygon(outline, fill=COLOURS.get(figure.ink, "black"))
    return np.asarray(image.reduce(SMOOTHING))
