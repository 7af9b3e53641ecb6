"""Colours for a dream that has no style to take them from."""

import colorsys
from random import Random

from whichside.common.colours import BLACK, WHITE, Colour, difference

GROUNDS = {WHITE: 6, Colour(215, 215, 215): 2, Colour(150, 150, 150): 1, Colour(20, 20, 20): 1}
HUES = (0, 30, 56, 125, 185, 225, 280, 335)
LEAST_DIFFERENCE = 20


def invent_palette(rng: Random) -> tuple[Colour, list[Colour]]:
    """A ground, and a few inks that differ plainly from it and from each other."""
    colours = rng.choices(list(GROUNDS), list(GROUNDS.values()))
    count = rng.choice([1, 2, 2, 3, 3, 4])
    while len(colours) <= count:
        if difference(colours, ink := _ink(rng)).min() > LEAST_DIFFERENCE:
            colours.append(ink)
    return colours[0], colours[1:]


def _ink(rng: Random) -> Colour:
    if rng.random() < 0.25:
        return rng.choice([BLACK, WHITE, Colour.of(rng.uniform(70, 200))])
    hue = (rng.choice(HUES) + rng.uniform(-6, 6)) / 360 % 1
    shares = colorsys.hsv_to_rgb(hue, rng.triangular(0.3, 1, 1), rng.triangular(0.45, 1, 1))
    return Colour.of([255 * share for share in shares])
