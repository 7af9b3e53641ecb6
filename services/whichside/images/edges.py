"""How sharply a picture's marks are drawn, which says how far their strength can be believed."""

import cv2
import numpy as np

from whichside.common.arrays import Bools, Floats, Indices
from whichside.images.patches import Marks
from whichside.images.pictures import square

THINNEST_PX = 1.6
"""A thinner line covers no pixel wholly."""
STEADY = 0.07
"""How much a line's strength may vary along it, as a share."""
ALIKE = 0.15
"""Pixels whose strengths differ by a smaller share are equally covered."""
FAINTEST_HAIRLINE = 90
"""Soft ends do not make a fainter line black, for it would be improbably fine. Dark corners do."""
_DIRECTIONS = ((0, 1), (1, 0), (1, 1), (1, -1))
_CROSS = cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3))


def _inside(marks: Marks) -> tuple[np.ndarray, np.ndarray]:
    """Each pixel's strength in hundredths of its mark's, and a mask of those above a half."""
    shares = cv2.divide(marks.contrast, cv2.dilate(marks.seen, square(2)), scale=100)
    return shares, ((shares > 50) & (marks.seen > 0)).view(np.uint8)


def softness(marks: Marks) -> float:
    """How much of a mark's strength is left a pixel outside its edge."""
    shares, inside = _inside(marks)
    outside = cv2.dilate(inside, _CROSS) - inside
    return cv2.mean(shares, outside)[0] / 100


def steady_strengths(marks: Marks, blots: Indices) -> Floats:
    """For each blot, its strength if it is a line wide and steady enough to show that, or NaN."""
    count, nearby = blots.max() + 1, cv2.dilate(marks.seen, square(4))
    is_inside = (_inside(marks)[1] > 0) & (marks.seen > nearby // 3)
    peaks = cv2.dilate(marks.seen, square(1))[is_inside].astype(np.float64)
    # Crofton's formula: a length from how often lines in four directions cross it.
    crossings = sum(
        (is_inside > np.roll(is_inside, step, (0, 1)))[is_inside] / np.hypot(*step)
        for step in _DIRECTIONS
    )
    owners = blots[is_inside]
    areas = np.bincount(owners, minlength=count).clip(1)
    lengths = np.bincount(owners, crossings, count) * np.pi / 8
    means, squares = (np.bincount(owners, peaks**power, count) / areas for power in (1, 2))
    is_steady = squares - means**2 < (STEADY * means) ** 2
    return np.where(is_steady & (areas > THINNEST_PX * lengths) & (lengths > 20), means, np.nan)


def are_grid_hairlines(marks: Marks, blots: Indices) -> Bools:
    """For each blot: whether it is a smoothed line, two pixels wide at most, that follows the grid.

    Along a row, a column or a diagonal, such a line covers each pixel by the same share, and so
    looks like an even grey. Its corners and ends give it away: a hard line has one level there too.
    """
    places, width = np.flatnonzero(marks.seen), marks.seen.shape[1]
    owners, levels = blots.take(places), marks.seen.take(places).astype(np.int16)
    areas = np.bincount(owners).clip(1)

    def mean(values: np.ndarray) -> Floats:
        return np.asarray(np.bincount(owners, values) / areas)

    def is_alike(others: np.ndarray) -> Bools:
        return np.asarray(np.abs(others - levels) < np.maximum(ALIKE * levels, 12))

    runs_on = np.zeros(len(places), np.bool_)
    for down, across in _DIRECTIONS:
        for steps in (-3, 3):
            ahead = places + steps * (down * width + across)
            runs_on |= is_alike(marks.seen.take(ahead, mode="clip"))
    is_narrow = mean(cv2.erode(marks.seen, _CROSS).take(places) > 0) < 0.1
    usual = mean(levels)[owners]
    is_smoothed = mean(~is_alike(usual) & ((levels > usual) | (usual > FAINTEST_HAIRLINE))) > 0
    return np.asarray(is_narrow & is_smoothed & (mean(runs_on) > 0.85))
