"""How faithfully one picture redraws another."""

import cv2
import numpy as np
from cv2.typing import MatLike

from whichside.common.arrays import Bools, Gray, Picture
from whichside.common.colours import Colour
from whichside.images.paper import even_out
from whichside.images.pictures import (
    FAINTEST_INK,
    contrast_with,
    gray_of,
    ground_of,
    noise_of,
    rgb_of,
    square,
)

SAME_GROUND = 70
SAME_SHADE = 48
"""In levels, between two areas of one colour."""
SAME_TINT = 35
"""Between two marks of one colour, in hundredths of their strength. JPEG dulls a thin line."""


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
    return 2 * precision * recall / (precision + recall) if recall else 0.0


class _Marks:
    """What a person would see against the ground, however pale."""

    def __init__(self, picture: Picture, contrast: Gray, ground: Colour, faintest: float) -> None:
        self.picture = picture
        strongest = cv2.dilate(contrast, square(1))
        is_marked = contrast >= faintest
        slope = strongest - cv2.erode(contrast, square(1))
        is_level = (is_marked & (slope <= 0.6 * faintest)).view(np.uint8)
        self.is_area = cv2.erode(is_level, square(1)) > 0
        """Far from any edge, where a pixel has its ink's colour with no ground mixed in."""
        # Less than this is a soft edge, or the ringing of JPEG round a stronger mark.
        floor = cv2.max(strongest // 2, cv2.dilate(contrast, square(6)) // 5)
        is_marked &= contrast > floor
        if picture.ndim == 3:
            # JPEG also lets a line's hue bleed into the ground, without its lightness.
            grey = Colour.of(gray_of(np.array([[ground]], np.uint8))[0])
            shading = contrast_with(grey, gray_of(picture))
            is_marked &= shading // 2 + 5 >= cv2.dilate(shading, square(2)) // 4
        self.seen = is_marked | self.is_area
        channels = cv2.split(picture)
        self.tints = cv2.merge(
            [_tint(*each, contrast) for each in zip(channels, ground, strict=False)]
        )
        """Each mark's way from the ground, which thinness and soft edges do not change."""

    def share_in(self, other: "_Marks", reach: int) -> float:
        is_matched = self.seen & _is_near(self.tints, other.tints, other.seen, reach, SAME_TINT)
        both = self.is_area & (cv2.dilate(other.is_area.view(np.uint8), square(reach)) > 0)
        if both.any():
            is_matched &= ~both | _is_near(
                self.picture, other.picture, other.seen, reach, SAME_SHADE
            )
        return int(np.count_nonzero(is_matched)) / max(int(np.count_nonzero(self.seen)), 1)


def _tint(channel: MatLike, ground: int, contrast: Gray) -> MatLike:
    """A channel's share of the contrast, in hundredths, plus 128."""
    shares = cv2.divide(
        np.subtract(channel, ground, dtype=np.int16), contrast, scale=100, dtype=cv2.CV_16S
    )
    return (shares + 128).astype(np.uint8)


def _is_near(values: MatLike, others: MatLike, among: Bools, reach: int, slack: int) -> Bools:
    """Whether each pixel's values are in the range of those `among` the others near it."""
    mask, slacks = among.view(np.uint8), np.full_like(values, slack)
    highest = cv2.dilate(cv2.copyTo(others, mask), square(reach))
    lowest = 255 - cv2.dilate(cv2.copyTo(255 - others, mask), square(reach))
    return np.asarray(
        cv2.inRange(values, cv2.subtract(lowest, slacks), cv2.add(highest, slacks)) > 0
    )
