"""Undoes what paper, light and scanners do to a drawing. A clean drawing comes back unchanged."""

from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from whichside.common.arrays import Gray, Picture
from whichside.common.colours import BLACK, Colour, chroma_of, lab_of
from whichside.images.palette import Palette, palette_of
from whichside.images.pictures import gray_of, ground_of, has_white_lines, noise_of, shade_like

_WHITE_ENOUGH = 245
_BLACK_ENOUGH = 80
_FAINTEST_INK = 18
_INK_SHARE = 0.2
_COARSEST_GRAIN = 30
"""Noise above this is no longer the paper's: it is the drawing."""
_FINE_GRAIN = 4
_FADED = 64
_DIMMEST_PAPER = 100
_CHALK = 60
"""What is this much lighter than every edge is light ink, and not well-lit paper."""
_SURVEY_SIDE, _SHADE_SIDE = 96, 24


def shrink(picture: Picture, longest_side: int) -> Picture:
    scale = longest_side / max(picture.shape[:2])
    if scale >= 1:
        return picture
    height, width = (max(1, round(side * scale)) for side in picture.shape[:2])
    return np.asarray(cv2.resize(picture, (width, height), interpolation=cv2.INTER_AREA), np.uint8)


def _rim(gray: NDArray[Any]) -> Gray:
    return np.concatenate([gray[0], gray[-1], gray[:, 0], gray[:, -1]])


def even_out(panel: Picture, *, is_scan: bool = False) -> Picture:
    """Levels the light on a scan or a photograph, whitens its paper and blackens its faded ink.

    A picture with neither grain nor shadow means its colours and keeps them, unless the page that
    it was cut from shows that it `is_scan`.
    """
    gray, ground = gray_of(panel), ground_of(panel)
    grain, is_shaded = noise_of(gray), _is_shaded(gray)
    if grain > _COARSEST_GRAIN:
        return panel
    if not grain and not is_shaded:
        if min(ground) >= _WHITE_ENOUGH and _has_black_ink(gray):
            return panel
        if not is_scan:
            is_black = is_paper(ground) and _is_meant_black(palette_of(panel, ground))
            return _in_black(gray) if is_black else panel
    if _has_chalk(gray, ground):
        return panel
    level = _levelled(panel, ground) if is_shaded or is_scan else panel
    smooth = np.asarray(cv2.medianBlur(level, 3), np.uint8) if grain > _FINE_GRAIN else level
    palette = palette_of(smooth)
    inks, paper = palette.inks, palette.ground
    if any(np.greater(ink, paper).all() for ink in inks):
        return level
    if len(inks) < 2 and all(ink.is_grey for ink in inks) and (inks or max(paper) > _DIMMEST_PAPER):
        return _in_black(gray)
    if is_shaded:
        white = np.full_like(level, shade_like(level, paper))
        return np.asarray(cv2.divide(level, white, scale=255), np.uint8)
    return level


def _has_chalk(gray: Gray, ground: Colour) -> bool:
    """On a dark ground, light lines may run right up to the edges."""
    if max(ground) < _DIMMEST_PAPER and has_white_lines(gray):
        return True
    return bool(cv2.blur(gray, (3, 3)).max() > int(_rim(gray).max()) + _CHALK)


def _is_meant_black(palette: Palette) -> bool:
    """A lone grey that barely shows on greyed paper is black that has faded."""
    if len(palette.inks) != 1:
        return False
    (ink,), paper = palette.inks, max(palette.ground)
    return ink == BLACK or (ink.is_grey and paper < 250 and 0 < paper - ink.red < _FADED)


def is_paper(ground: Colour) -> bool:
    """White, cream or off-white: a colour that nobody chose."""
    return bool(lab_of(ground)[0] > 87 and chroma_of(ground) < 24)


def _is_shaded(gray: Gray) -> bool:
    """Light changes a little at a time along the edges, where flat colours change at a stroke."""
    sample = cv2.resize(gray, (4 * _SHADE_SIDE,) * 2, interpolation=cv2.INTER_NEAREST)
    survey = cv2.resize(sample, (_SHADE_SIDE,) * 2, interpolation=cv2.INTER_AREA)
    rim = _rim(survey[1:-1, 1:-1]).astype(np.int16)
    steps = np.abs(rim[2:] - rim[:-2])
    if np.count_nonzero(steps) <= 0.4 * len(rim):
        return False
    gentle = np.sort(rim[2:][(steps > 0) & (steps < _FAINTEST_INK)])
    tenth = len(gentle) // 10
    return len(gentle) > 0.4 * len(rim) and bool(gentle[-tenth] - gentle[tenth] > 6)


def _levelled(panel: Picture, ground: Colour) -> Picture:
    """As if all of the paper had the ground's colour."""
    channels = []
    for channel, level in zip(np.moveaxis(np.atleast_3d(panel), 2, 0), ground, strict=False):
        light = _light_on(channel := np.ascontiguousarray(channel))
        channels.append(channel if light is None else cv2.divide(channel, light, scale=level))
    return np.dstack(channels).reshape(panel.shape)


def _in_black(panel: Gray) -> Gray:
    """One dark ink on paper, as black on white."""
    light = _light_on(panel)
    level = panel if light is None else np.asarray(cv2.divide(panel, light, scale=255), np.uint8)
    grain = noise_of(level)
    if (ink := _ink_level(level, grain)) is None:
        return np.full_like(panel, 255)
    if light is None and ink <= _BLACK_ENOUGH and grain < 1:
        return panel
    paper = 255 - 2 * grain - 0.08 * (255 - ink)
    stretch = np.interp(np.arange(256), [ink, paper], [0, 255]).round().astype(np.uint8)
    return stretch[level]


def _has_black_ink(gray: Gray) -> bool:
    """Or none at all. As `_ink_level` would tell, without a histogram."""
    marked = np.count_nonzero(gray < 255 - _FAINTEST_INK)
    return bool(marked < 3 or np.count_nonzero(gray <= _BLACK_ENOUGH) >= _INK_SHARE * marked)


def _ink_level(level: Gray, grain: float) -> int | None:
    """Most marked pixels are a line's soft edge, so the ink's own level is near the darkest."""
    counts = cv2.calcHist([level], [0], None, [256], [0, 256]).ravel()
    marked = counts[: max(1, int(255 - _FAINTEST_INK - 4 * grain))].cumsum()
    return int(np.searchsorted(marked, _INK_SHARE * marked[-1])) if marked[-1] >= 3 else None


def _light_on(panel: Gray) -> Gray | None:
    """The level of bare paper at each pixel, or None if that is white all over."""
    survey = cv2.resize(panel, (_SURVEY_SIDE, _SURVEY_SIDE), interpolation=cv2.INTER_AREA)
    rim, brightest = _rim(survey), float(survey.max())
    paper_rim = rim[rim > 0.4 * brightest]
    if paper_rim.size < rim.size / 4 or np.percentile(paper_rim, 50) >= _WHITE_ENOUGH:
        return None

    without_lines = cv2.morphologyEx(survey, cv2.MORPH_CLOSE, np.ones((9, 9), np.uint8))
    light = _without_islands(np.asarray(without_lines, np.uint8)).astype(np.float32)
    light = cv2.blur(light, (3, 3)).clip(max(1, 0.4 * brightest)).astype(np.float32)
    # Closing follows the peaks of the paper's grain, and not its middle.
    ratios = survey / light
    light *= np.median(ratios[ratios > 0.85]) if (ratios > 0.85).any() else 1
    return np.asarray(cv2.resize(light, panel.shape[::-1]).round(), np.uint8)


def _without_islands(levels: Gray) -> Gray:
    """Floods each dark patch that stops short of the edge: a filled figure, but not a shadow."""
    flooded = levels.copy()
    flooded[1:-1, 1:-1] = 255
    while True:
        drained = np.maximum(cv2.erode(flooded, np.ones((3, 3), np.uint8)), levels)
        if np.array_equal(drained, flooded):
            return flooded
        flooded = drained


def has_dark_ground(picture: Picture) -> bool:
    """Judged by the lines if it has some, for a dark desk may fill most of a photograph."""
    gray = gray_of(shrink(picture, 800))
    if 2 * np.count_nonzero(gray >= 235) > gray.size:  # The usual case, told quickly.
        return False
    darkest, ground, lightest = np.percentile(gray, [0.2, 50, 99.8])
    thin_light, thin_dark = (
        cv2.morphologyEx(gray, kind, np.ones((7, 7), np.uint8)) > 30
        for kind in (cv2.MORPH_TOPHAT, cv2.MORPH_BLACKHAT)
    )
    light_lines, dark_lines = thin_light.mean(), thin_dark.mean()
    if light_lines + dark_lines > 0.003:
        # The gaps in light hatching pass for dark lines, but there is no light for them to be on.
        is_light = gray > (darkest + lightest) / 2
        is_hatched = is_light.mean() < 0.45 and thin_light[is_light].mean() > 0.9
        return bool(ground < 180 and (light_lines > dark_lines or is_hatched))
    return bool(lightest - ground > 1.5 * (ground - darkest) + 20)
