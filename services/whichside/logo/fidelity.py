"""How faithfully one picture redraws another."""

import cv2
import numpy as np

from whichside.common.arrays import Bools, Gray, Picture
from whichside.common.colours import Colour
from whichside.images.paper import even_out
from whichside.images.pictures import FAINTEST_INK, contrast_with, ground_of, noise_of, rgb_of

SAME_GROUND = 70
SAME_SHADE = 48.0
"""In levels, between two areas of one colour."""
SAME_TINT = 0.35
"""Between two marks of one colour, as a share of their strength. JPEG dulls a thin line."""


def fidelity(panel: Picture, redraw: Picture) -> float:
    """The F1 of ink. A pixel is matched if the other picture has its colour near, in x and y."""
    reach = max(1, round(max(panel.shape[:2]) / 100))
    panel = even_out(panel)
    if panel.ndim != redraw.ndim:
        panel, redraw = rgb_of(panel), rgb_of(redraw)
    ground, own_ground = ground_of(panel), ground_of(redraw)
    if np.abs(np.subtract(ground, own_ground)).max() > SAME_GROUND:
        own_ground = ground
    faintest = FAINTEST_INK + 3 * noise_of(panel) * (noise_of(panel) < 30)
    contrasts = contrast_with(ground, panel), contrast_with(own_ground, redraw)
    left, top, width, height = cv2.boundingRect((cv2.max(*contrasts) >= faintest).view(np.uint8))
    if not width:
        return 1.0
    window = np.s_[max(top - 1, 0) : top + height + 1, max(left - 1, 0) : left + width + 1]
    wanted = _Marks(panel[window], contrasts[0][window], ground, faintest)
    drawn = _Marks(redraw[window], contrasts[1][window], own_ground, faintest)
    recall, precision = wanted.share_in(drawn, reach), drawn.share_in(wanted, reach)
    return 2 * precision * recall / (precision + recall) if recall and precision else 0.0


class _Marks:
    """What a person would see against the ground, however pale."""

    def __init__(self, picture: Picture, contrast: Gray, ground: Colour, faintest: float) -> None:
        self.picture = picture
        strongest = cv2.dilate(contrast, _square(1))
        is_marked = contrast >= faintest
        slope = strongest - cv2.erode(contrast, _square(1))
        is_level = (is_marked & (slope <= 0.6 * faintest)).view(np.uint8)
        self.is_area = cv2.erode(is_level, _square(1)) > 0
        """Far from any edge, where a pixel has its ink's colour with no ground mixed in."""
        # Less than this is a soft edge, or the ringing of JPEG round a stronger mark.
        floor = cv2.max(strongest // 2, cv2.dilate(contrast, _square(6)) // 5)
        self.seen = (is_marked & (contrast > floor)) | self.is_area
        levels = picture[self.seen].reshape(-1, 3 if picture.ndim == 3 else 1)
        tints = (levels - np.array(ground[: levels.shape[1]])) / contrast[self.seen][:, None]
        self.tints = np.zeros_like(picture)
        """Each mark's way from the ground, which thinness and soft edges do not change."""
        self.tints[self.seen] = (128 + 100 * tints).reshape(-1, *picture.shape[2:])

    def share_in(self, other: "_Marks", reach: int) -> float:
        if not self.seen.any():
            return 0.0
        is_matched = _has_near(
            self.tints, self.seen, other.tints, other.seen, reach, 100 * SAME_TINT
        )
        both = self.is_area & (cv2.dilate(other.is_area.view(np.uint8), _square(reach)) > 0)
        if both.any():
            is_matched[both[self.seen]] &= _has_near(
                self.picture, both, other.picture, other.seen, reach, SAME_SHADE
            )
        return float(is_matched.mean())


def _square(reach: int) -> Gray:
    return np.ones((2 * reach + 1,) * 2, np.uint8)


def _has_near(
    values: Picture, at: Bools, others: Picture, among: Bools, reach: int, slack: float
) -> Bools:
    """For each pixel `at`: whether its values are in the range of those `among` others near it."""
    mask = among.view(np.uint8)
    highest = cv2.dilate(cv2.copyTo(others, mask), _square(reach))[at]
    lowest = 255 - cv2.dilate(cv2.copyTo(255 - others, mask), _square(reach))[at]
    own = values[at].astype(np.int16)
    is_within = (own >= lowest - slack) & (own <= highest + slack) & (lowest <= highest)
    return np.asarray(is_within.reshape(len(own), -1).all(axis=1))
