"""How sharply a picture's marks are drawn, which says how far their strength can be believed."""

import cv2
import numpy as np

from whichside.common.arrays import Floats, Indices
from whichside.images.patches import Marks

THINNEST_PX = 1.6
"""A thinner line covers no pixel wholly."""
STEADY = 0.07
"""How much a line's strength may vary along it, as a share."""


def square(reach: int) -> np.ndarray:
    return np.ones((2 * reach + 1,) * 2, np.uint8)


def _inside(marks: Marks) -> tuple[np.ndarray, np.ndarray]:
    """Each pixel's strength in hundredths of its mark's, and a mask of those above a half."""
    shares = cv2.divide(marks.contrast, cv2.dilate(marks.seen, square(2)), scale=100)
    return shares, ((shares > 50) & (marks.seen > 0)).view(np.uint8)


def softness(marks: Marks) -> float:
    """How much of a mark's strength is left a pixel outside its edge."""
    shares, inside = _inside(marks)
    outside = cv2.dilate(inside, cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3))) - inside
    return cv2.mean(shares, outside)[0] / 100


def steady_strengths(marks: Marks, blots: Indices) -> Floats:
    """For each blot, its strength if it is a line wide and steady enough to show that, or NaN."""
    count, nearby = blots.max() + 1, cv2.dilate(marks.seen, square(4))
    is_inside = (_inside(marks)[1] > 0) & (marks.seen > nearby // 3)
    peaks = cv2.dilate(marks.seen, square(1))[is_inside].astype(np.float64)
    # Crofton's formula: a length from how often lines in four directions cross it.
    crossings = sum(
        (is_inside > np.roll(is_inside, step, (0, 1)))[is_inside] / np.hypot(*step)
        for step in ((0, 1), (1, 0), (1, 1), (1, -1))
    )
    owners = blots[is_inside]
    areas = np.bincount(owners, minlength=count).clip(1)
    lengths = np.bincount(owners, crossings, count) * np.pi / 8
    means, squares = (np.bincount(owners, peaks**power, count) / areas for power in (1, 2))
    is_steady = squares - means**2 < (STEADY * means) ** 2
    return np.where(is_steady & (areas > THINNEST_PX * lengths) & (lengths > 20), means, np.nan)
