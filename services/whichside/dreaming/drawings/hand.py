"""Draws a dream as a person and a scanner would: the program stays its exact label."""

from dataclasses import replace

import cv2
import numpy as np
from numpy.random import Generator

from whichside.common.arrays import Gray, Picture
from whichside.common.colours import BLACK, WHITE, Colour
from whichside.logo.drawing import PANEL_UNITS, Drawing, inks_of
from whichside.logo.render import render

WOBBLE_UNITS = 0.45
WOBBLE_KNOTS = 9


def render_by_hand(
    drawing: Drawing, width: int, height: int, rng: Generator, ground: Colour = WHITE
) -> Picture:
    """A drawing in colour is not scanned, which would change its colours."""
    pressed = tuple(replace(s, width=s.width * rng.uniform(0.8, 1.3)) for s in drawing)
    wobbled = _wobbled(render(pressed, width, height, ground), rng)
    is_black = ground == WHITE and inks_of(drawing) in ([], [BLACK])
    return _scanned(wobbled, rng) if is_black else wobbled


def _smooth_noise(shape: tuple[int, ...], knots: int, rng: Generator) -> np.ndarray:
    coarse = rng.standard_normal((knots, knots), dtype=np.float32)
    return cv2.resize(coarse, shape[::-1], interpolation=cv2.INTER_CUBIC)


def _wobbled(picture: Picture, rng: Generator) -> np.ndarray:
    shape = picture.shape[:2]
    reach = rng.uniform(0.3, 1) * WOBBLE_UNITS * max(shape) / PANEL_UNITS
    grid = np.indices(shape, dtype=np.float32)
    grid += reach * np.array([_smooth_noise(shape, WOBBLE_KNOTS, rng) for _ in range(2)])
    return cv2.remap(picture, grid[1], grid[0], cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)


def _scanned(gray: np.ndarray, rng: Generator) -> Gray:
    """Blur, ink that swells and thins along a line, grain, and the scanner's contrast."""
    ink = 1 - cv2.GaussianBlur(gray, (0, 0), rng.uniform(0.3, 0.6)).astype(np.float32) / 255
    ink *= 1.25 + 0.1 * _smooth_noise(gray.shape, 2 * WOBBLE_KNOTS, rng)
    ink += rng.uniform(0.01, 0.06) * rng.standard_normal(gray.shape, dtype=np.float32)
    contrast = rng.choice([1.4, 2.0, 3.0, 50.0])
    paper = np.clip(0.5 - (ink - 0.45) * contrast, 0, 1)
    return np.asarray(255 * paper, dtype=np.uint8)
