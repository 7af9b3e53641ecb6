"""Reads a panel of any inks on any ground, and puts the strokes in the order of painting."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import cv2
import numpy as np

from whichside.common.arrays import Gray, Picture
from whichside.common.colours import BLACK, WHITE, Colour
from whichside.images.palette import Palette, palette_of
from whichside.images.paper import even_out, is_paper, shrink
from whichside.images.pictures import gray_of
from whichside.logo.drawing import Drawing, recoloured
from whichside.logo.geometry import points
from whichside.synthesis.colours.layers import Layers, lone_layer
from whichside.synthesis.colours.solids import Solid, take_solids
from whichside.synthesis.colours.thickness import lines_in
from whichside.synthesis.ink.pixels.limits import check_picture
from whichside.synthesis.pens.reading import readings

LONGEST_SIDE = 2048
SCRAP = 128
"""A layer that is nowhere darker than this may hold only what its solids left behind."""


class Reading(NamedTuple):
    ground: Colour
    drawings: list[Drawing]
    """The best, and then its rivals."""


def read(picture: Picture, rivals: int = 0, only_near: bool = False) -> Reading:
    read_ink = partial(readings, rivals=rivals, only_near=only_near)
    picture = even_out(shrink(picture, LONGEST_SIDE) if picture.ndim == 3 else picture)
    palette = palette_of(shrink(picture, LONGEST_SIDE))
    inks, ground = palette.inks, palette.ground
    if inks in ([], [BLACK]) and is_paper(ground):
        return Reading(WHITE, read_ink(gray_of(picture)))
    if not palette.is_flat:
        check_picture(gray_of(picture))
    ground = WHITE if min(ground) > 248 else ground
    if len(inks) == 1 and inks[0].is_grey:
        found = read_ink(lone_layer(palette))
        return Reading(ground, [recoloured(drawing, inks[0], ground) for drawing in found])
    return Reading(ground, _layered(palette, ground, read_ink)[: rivals + 1])


def _layered(
    palette: Palette, ground: Colour, read_ink: Callable[[Gray], list[Drawing]]
) -> list[Drawing]:
    """A rival differs from the best reading in one ink."""
    lines = lines_in(palette)
    wholes, labels = take_solids(palette, lines)
    pictures = Layers(palette, labels, lines)
    layers = []
    for label, ink in enumerate(palette.inks, 1):
        if not (labels == label).any():
            continue
        layer = pictures.of(label)
        if layer.min() < SCRAP or all(whole.stroke.colour != ink for whole in wholes):
            layers.append([recoloured(each, ink, ground) for each in read_ink(layer)])
    best = [first for first, *_ in layers]
    choices = [best] + [
        [*best[:index], rival, *best[index + 1 :]]
        for index, (_, *others) in enumerate(layers)
        for rival in others
    ]
    return [_in_order(choice, wholes) for choice in choices]


def _in_order(layers: list[Drawing], wholes: list[Solid]) -> Drawing:
    """Solids from the largest down, each with its holes, so that none covers what it holds.

    Lines come last.
    """
    solids = [(area, [stroke]) for stroke, area in wholes]
    lines = []
    for stroke in (stroke for layer in layers for stroke in layer):
        if stroke.erases:
            solids[-1][1].append(stroke)
        elif stroke.filled:
            solids.append((cv2.contourArea(points(stroke).astype(np.float32)), [stroke]))
        else:
            lines.append(stroke)
    solids.sort(key=lambda solid: -solid[0])
    return (*(stroke for _, strokes in solids for stroke in strokes), *lines)
