"""A picture in grey or in colour: its ground, its grain, and how each pixel stands out."""

from functools import lru_cache

import cv2
import numpy as np

from whichside.common.arrays import Gray, Indices, Picture
from whichside.common.colours import WHITE, Colour

FAINTEST_INK = 20
"""The least contrast with the ground that is seen as a mark."""
_SURVEY_SIDE = 100
_PAPER_WHITE = 200
_ONE_SHADE = 12
"""Levels by which pixels of one flat colour may differ."""


def gray_of(picture: Picture) -> Gray:
    if picture.ndim == 2:
        return picture
    return np.asarray(cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY), np.uint8)


def rgb_of(picture: Picture) -> Picture:
    if picture.ndim == 3:
        return picture
    return np.asarray(cv2.cvtColor(picture, cv2.COLOR_GRAY2RGB), np.uint8)


def simplest(picture: Picture) -> Picture:
    """Grey, if no pixel has a colour."""
    gray = gray_of(picture)
    return gray if picture.ndim == 2 or np.array_equal(picture, rgb_of(gray)) else picture


def shade_like(picture: Picture, colour: Colour) -> int | Colour:
    """The colour as a pixel of the picture, to paint with."""
    return colour if picture.ndim == 3 else colour.red


def ground_of(picture: Picture) -> Colour:
    """The commonest colour near the edges.

    Where white reaches the edges too, that is the ground, and the rest is ink however much of it
    there is, unless the white is only lines.
    """
    rows, columns, depths = _survey(*picture.shape[:2])
    band = picture[rows, columns].reshape(len(rows), -1)
    first = band[0].tolist()
    if not (band != band[0]).any():
        return Colour(*first * (3 // len(first)))
    commonest, is_white = _commonest(band), band.min(axis=1) >= _PAPER_WHITE
    if min(commonest) < _PAPER_WHITE and all(is_white[depths == d].mean() > 0.12 for d in range(3)):
        return commonest if has_white_lines(picture) else _commonest(band[is_white])
    return commonest


def has_white_lines(picture: Picture) -> bool:
    """Whether all of its white is thin, and thinner than what lies between."""
    is_white = gray_of(picture) >= 128
    white, dark = (
        cv2.distanceTransform(mask.view(np.uint8), cv2.DIST_L2, 3) for mask in (is_white, ~is_white)
    )
    is_thin = 0 < white.max() < 0.035 * min(is_white.shape)
    return bool(
        is_thin and is_white.mean() < 0.45 and dark[~is_white].mean() > white[is_white].mean()
    )


@lru_cache(maxsize=16)
def _survey(height: int, width: int) -> tuple[Indices, Indices, Indices]:
    """The rows and columns of some rings of pixels, and how deep each is, in fiftieths."""
    rows, columns = np.indices((_SURVEY_SIDE,) * 2).reshape(2, -1)
    depths = np.minimum.reduce([rows, columns, rows[::-1], columns[::-1]])
    kept = (depths < 12) & (depths % 2 == 0) & ((rows + columns) % 3 == 0)
    middles = (rows[kept] + 0.5) * height, (columns[kept] + 0.5) * width
    down, across = ((middle / _SURVEY_SIDE).astype(np.intp) for middle in middles)
    return down, across, depths[kept] // 2


def _commonest(pixels: Picture) -> Colour:
    levels = np.ascontiguousarray(pixels.T, np.int16)
    tried = levels[:, :: max(1, len(pixels) // 13), None]
    is_alike = np.abs(levels[:, None] - tried).max(axis=0) <= _ONE_SHADE
    alike = np.sort(levels[:, is_alike[is_alike.sum(axis=1).argmax()]], axis=1)
    return Colour.of(alike[:, alike.shape[1] // 2])


def noise_of(picture: Picture) -> float:
    """The grain of the paper, as a standard deviation."""
    sample = picture[:: max(1, len(picture) // 64)]
    if sample.shape[1] <= 3:
        return 0
    steps = cv2.absdiff(sample[:, 3:], sample[:, :-3])
    return 1.2 * float(np.median(steps)) if 2 * np.count_nonzero(steps) >= steps.size else 0


def contrast_with(colour: Colour, picture: Picture) -> Gray:
    """How far each pixel is from the colour, in the channel where they differ most."""
    if picture.ndim == 2 and colour == WHITE:
        return ~picture
    distances = np.abs(np.arange(256)[:, None] - colour).astype(np.uint8)
    if picture.ndim == 2:
        return np.asarray(cv2.LUT(picture, distances.max(axis=1)), np.uint8)
    return strongest(np.asarray(cv2.LUT(picture, distances[:, None]), np.uint8))


def strongest(picture: Picture) -> Gray:
    """Each pixel's greatest channel."""
    first, *others = cv2.split(picture)
    for other in others:
        first = cv2.max(first, other)
    return np.asarray(first, np.uint8)


def square(reach: int) -> Gray:
    """A window that reaches so many pixels each way, to dilate or erode with."""
    return np.ones((2 * reach + 1,) * 2, np.uint8)
