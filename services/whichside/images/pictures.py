"""A picture in grey or in colour: the colour of its ground, and where it has ink."""

import cv2
import numpy as np

from whichside.common.arrays import Gray, Picture

Rgb = tuple[int, int, int]

FAINTEST_INK = 20
"""The least contrast with the ground that is seen as a mark."""
_SURVEY_SIDE = 96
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


def shade_like(picture: Picture, colour: Rgb) -> int | Rgb:
    """The colour as a pixel of the picture, to paint with."""
    return colour if picture.ndim == 3 else colour[0]


def ground_of(picture: Picture) -> Rgb:
    """The commonest colour near the edges, a little way in, where no frame lies."""
    step = max(1, min(picture.shape[:2]) // _SURVEY_SIDE)
    survey = rgb_of(np.ascontiguousarray(picture[::step, ::step]))
    inset = min(survey.shape[:2]) // 25
    inner = survey[inset : -inset or None, inset : -inset or None]
    rim = np.concatenate([inner[0], inner[-1], inner[:, 0], inner[:, -1]]).astype(np.int16)
    tried = rim[:: max(1, len(rim) // 16)]
    is_alike = np.abs(rim - tried[:, None]).max(axis=2) <= 2 * _ONE_SHADE
    red, green, blue = np.median(rim[is_alike[is_alike.sum(axis=1).argmax()]], axis=0).tolist()
    return round(red), round(green), round(blue)


def contrast_with(colour: Rgb, picture: Picture) -> Gray:
    """How far each pixel is from the colour, in the channel where they differ most."""
    distances = np.abs(np.arange(256)[:, None] - colour).astype(np.uint8)
    if picture.ndim == 2:
        return np.asarray(cv2.LUT(picture, distances.max(axis=1)), np.uint8)
    red, green, blue = cv2.split(cv2.LUT(picture, distances[:, None]))
    return np.asarray(cv2.max(cv2.max(red, green), blue), np.uint8)


def ink_map(picture: Picture, ground: Rgb | None = None) -> Gray:
    """0 for ink and 255 for paper, whatever their colours. Soft edges stay soft.

    The ground must be evenly lit: see `paper.even_out`.
    """
    contrast = contrast_with(ground or ground_of(picture), picture)
    near = np.ones((3, 3), np.uint8)
    strongest = cv2.dilate(contrast, near, iterations=2).clip(2 * FAINTEST_INK)
    ink = np.asarray(cv2.divide(contrast, strongest, scale=255), np.uint8)
    # A pale area is ink right up to the dark line beside it.
    is_marked = contrast >= FAINTEST_INK
    is_area = is_marked & (cv2.morphologyEx(contrast, cv2.MORPH_GRADIENT, near) < _ONE_SHADE)
    ink[is_marked & (cv2.dilate(is_area.view(np.uint8), near) > 0)] = 255
    return np.asarray(255 - ink, np.uint8)
