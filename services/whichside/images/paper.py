"""Undoes what paper, light and scanners do to a drawing. A clean drawing comes back unchanged."""

from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from whichside.common.arrays import Gray, Picture
from whichside.images.pictures import gray_of, ink_map

_WHITE_ENOUGH = 245
_BLACK_ENOUGH = 80
_FAINTEST_INK = 18
_COARSEST_GRAIN = 30
"""Noise above this is no longer the paper's: it is the drawing."""
_SURVEY_SIDE = 96


def shrink(picture: Picture, longest_side: int) -> Picture:
    scale = longest_side / max(picture.shape[:2])
    if scale >= 1:
        return picture
    height, width = (max(1, round(side * scale)) for side in picture.shape[:2])
    return np.asarray(cv2.resize(picture, (width, height), interpolation=cv2.INTER_AREA), np.uint8)


def in_grey(picture: Picture) -> Gray:
    """For the steps that read no colour: dark ink keeps its shades, and other ink turns black."""
    gray = gray_of(picture)
    paper = int(np.median(gray[::8, ::8]))
    has_ink = gray.min() <= paper - 32 or (paper < 128 and gray.max() > paper + 32)
    return gray if has_ink or np.ptp(picture, axis=(0, 1)).max() < 64 else ink_map(picture)


def is_light_on_dark(gray: Gray) -> bool:
    """Judged a little way in from the edges, where a light frame may lie."""
    inset = min(gray.shape) // 25
    inner = gray[inset : -inset or None, inset : -inset or None]
    return bool((_rim(inner) < 128).mean() > 0.95 and 0.5 < (inner < 128).mean() < 1)


def _rim(gray: NDArray[Any]) -> Gray:
    return np.concatenate([gray[0], gray[-1], gray[:, 0], gray[:, -1]])


def even_out(panel: Picture) -> Picture:
    """Makes the paper of a scan or a photograph white, and its faded ink black."""
    if panel.ndim == 2:
        return _even_grey(panel)
    lights = [_light_on(np.asarray(channel, np.uint8)) for channel in cv2.split(panel)]
    light = np.dstack([np.full(panel.shape[:2], 255) if each is None else each for each in lights])
    return np.asarray(cv2.divide(panel, light.astype(np.uint8), scale=255), np.uint8)


def _even_grey(panel: Gray) -> Gray:
    light = _light_on(panel)
    level = panel if light is None else np.asarray(cv2.divide(panel, light, scale=255), np.uint8)
    counts = cv2.calcHist([level], [0], None, [256], [0, 256]).ravel()
    grain = _grain(level)
    if grain > _COARSEST_GRAIN:
        return panel
    marked = counts[: max(1, int(255 - _FAINTEST_INK - 4 * grain))]
    if marked.sum() < 3:
        return np.full_like(panel, 255)
    # Most marked pixels are a line's soft edge, so the ink's own level is near the darkest.
    ink = int(np.searchsorted(marked.cumsum(), 0.2 * marked.sum()))
    if light is None and ink <= _BLACK_ENOUGH and grain < 1:
        return panel
    paper = 255 - 2 * grain - 0.08 * (255 - ink)
    stretch = np.interp(np.arange(256), [ink, paper], [0, 255]).round().astype(np.uint8)
    return stretch[level]


def _grain(level: Gray) -> float:
    """The paper's noise, as a standard deviation."""
    sample = level[:: max(1, len(level) // 64)].astype(np.int16)
    steps = np.abs(sample[:, 3:] - sample[:, :-3])
    return 1.2 * float(np.median(steps)) if steps.size else 0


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


def erase_specks(panel: Gray, largest_area: float) -> Gray:
    """Erases scattered dots. Dots that crowd together are stippling, and stay."""
    _, labels, stats, centres = cv2.connectedComponentsWithStats((panel < 160).astype(np.uint8))
    is_speck = stats[:, cv2.CC_STAT_AREA] <= largest_area
    x, y = np.nan_to_num(centres).astype(int).T
    dots = np.zeros(panel.shape, np.float32)
    dots[y[is_speck], x[is_speck]] = 1
    crowd = cv2.boxFilter(dots, -1, (len(panel) // 8 | 1,) * 2, normalize=False)
    is_speck &= crowd[y, x] < 4.5
    specks = is_speck[np.asarray(labels, np.int32)]
    return erase(panel, specks, kept=(labels > 0) & ~specks)


def erase(panel: Gray, unwanted: NDArray[np.bool_], kept: NDArray[np.bool_]) -> Gray:
    """Whitens the unwanted pixels together with their soft edges."""
    with_edges = cv2.dilate(unwanted.astype(np.uint8), np.ones((3, 3), np.uint8)) > 0
    return np.where(with_edges & ~kept, 255, panel).astype(np.uint8)
