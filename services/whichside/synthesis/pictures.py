"""Paints programs and functions, within limits."""

from dataclasses import replace

import numpy as np

from whichside.common.arrays import Picture
from whichside.common.colours import BLACK, WHITE, Colour
from whichside.common.errors import InvalidInputError, LimitExceededError
from whichside.logo.drawing import PANEL_UNITS, Drawing, inks_of
from whichside.logo.geometry import corners, length_of, transform
from whichside.logo.interpreter import run
from whichside.logo.marks import expand
from whichside.logo.render import render
from whichside.synthesis.library import Library

PICTURE_SIDE = 96
EXAMPLE_STEPS = 10_000
MAX_PIXELS = 64_000_000
MAX_PAINTED = 1e9
"""Pixels, counted each time that they are painted over."""


def paint(drawing: Drawing, width: int, height: int, ground: Colour = WHITE) -> Picture:
    if not width or not height:
        raise InvalidInputError("width and height must be at least 1")
    if width * height > MAX_PIXELS:
        raise LimitExceededError(f"width × height is more than {MAX_PIXELS:,} pixels")
    plain = tuple(part for stroke in drawing for part in expand(stroke))
    scale = max(width, height) / PANEL_UNITS
    painted = 0.0
    is_blended = ground != WHITE or inks_of(drawing) != [BLACK]
    for stroke in plain:
        pieces, length = len(corners(stroke, 0.05 / scale)), length_of(stroke) * scale
        across = stroke.width * scale + 2
        painted += 100 * pieces + min(pieces * width * height, across * (length + pieces * across))
        painted += stroke.filled * min(length, height) * (width + pieces) / 4
        painted += is_blended * min((length / 2 + across) ** 2, width * height) / 4
        if painted > MAX_PAINTED:
            raise LimitExceededError(
                "the program paints too much for an image of this size: lower width and height"
            )
    return render(plain, width, height, ground)


def picture(name: str, library: Library) -> Picture | None:
    """A figure, or a function's example call, enlarged to fill a small square."""
    drawing = library.figures.get(name)
    if drawing is None and name in library.examples:
        try:
            drawing = run(library.examples[name], library.functions, EXAMPLE_STEPS).drawing
        except InvalidInputError as error:
            raise type(error)(f"library.examples.{name}: {error}") from error
    if not drawing:
        return None
    plain = tuple(part for stroke in drawing for part in expand(stroke))
    path = np.concatenate([corners(stroke, 0.2) for stroke in plain])
    scale = 0.8 * PANEL_UNITS / max(float(np.ptp(path, axis=0).max()), 5)
    x, y = -scale * (path.min(0) + path.max(0)) / 2
    fitted = transform(plain, scale=scale, shift=(x, y))
    return paint(
        tuple(replace(s, width=max(s.width, 2)) for s in fitted), PICTURE_SIDE, PICTURE_SIDE
    )
