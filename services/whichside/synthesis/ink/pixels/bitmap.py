"""Decides which pixels are ink, at a working size that does not depend on the scan."""

from dataclasses import dataclass
from itertools import product
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from whichside.common.arrays import Bools, Gray
from whichside.logo.drawing import PANEL_UNITS
from whichside.synthesis.ink.curves import Curve, smoothed

Contour = NDArray[Any]
"""Pixels as OpenCV lists them: a column and a row each."""

WORKING_SIDE = 294
COARSE_SIDE = 125
"""Up to this size the lines of a two-tone picture may be one pixel wide."""
MARGIN = 2
FAINTEST_INK = 30
SMOOTHING = 0.38
SHARPENING = 1.0
MOST_TRAILS, LARGEST_TRAIL = 300, 12.0


@dataclass(frozen=True, slots=True)
class Bitmap:
    """A part of the panel with a blank margin, 1 for ink."""

    mask: Gray
    scale: float
    """Pixels in a unit."""
    origin: complex
    """The column and row of the panel's centre."""
    shape: tuple[int, ...]
    """Of the whole panel, in pixels."""

    @property
    def grain(self) -> float:
        """Panel units in one of the bitmap's."""
        return PANEL_UNITS * self.scale / max(self.shape)

    def to_units(self, pixels: Curve) -> Curve:
        return np.asarray((pixels - self.origin).conj() / self.scale)

    def to_pixels(self, points: Curve) -> Contour:
        pixels = points.conj() * self.scale + self.origin
        return np.rint(pixels.view(np.float64)).astype(np.int32).reshape(-1, 2)

    def outline(self, contour: Contour) -> Curve:
        """A closed curve through the outermost pixels of ink."""
        pixels = contour.astype(np.float64).reshape(-1).view(np.complex128)
        return smoothed(self.to_units(np.concatenate((pixels, pixels[:1]))), True)

    def is_ink(self, points: Curve) -> Bools:
        columns, rows = self.to_pixels(points).T
        return np.asarray(self.mask.take(rows * self.mask.shape[1] + columns, mode="clip") > 0)

    @classmethod
    def of_panel(cls, mask: Gray, scale: float) -> "Bitmap":
        left, top, width, height = cv2.boundingRect(mask)
        centre = complex(mask.shape[1] - 1, mask.shape[0] - 1) / 2
        inked = np.zeros((height + 2 * MARGIN, width + 2 * MARGIN), np.uint8)
        inked[MARGIN:-MARGIN, MARGIN:-MARGIN] = mask[top : top + height, left : left + width]
        return cls(inked, scale, centre - complex(left - MARGIN, top - MARGIN), mask.shape)


def resized(gray: Gray, side: int) -> Gray:
    """With a longer side of `side` pixels."""
    factor = side / max(gray.shape)
    height, width = (max(round(length * factor), 1) for length in gray.shape)
    if factor < 0.3:
        # Averaging would fade a hairline away.
        gray = np.asarray(cv2.erode(gray, np.ones((int(0.6 / factor),) * 2, np.uint8)), np.uint8)
    method = cv2.INTER_CUBIC if factor > 1 else cv2.INTER_AREA
    return np.asarray(cv2.resize(gray, (width, height), interpolation=method), np.uint8)


def find_ink(gray: Gray, grain: float = 1.0) -> Bitmap:
    """A bitmap whose unit is `grain` panel units."""
    working = resized(gray, round(WORKING_SIDE / grain))
    scale = max(working.shape) * grain / PANEL_UNITS
    is_coarse = max(gray.shape) * grain < COARSE_SIDE or grain < 1 < working.size / gray.size
    if is_coarse and (middle := _two_tone_middle(gray)) is not None:
        mask = (working < middle).view(np.uint8)
        _join_diagonals(gray < middle, mask)
    else:
        mask = _ink_in_greys(working, scale)
    return Bitmap.of_panel(mask, scale)


def _join_diagonals(ink: Bools, enlarged: Gray) -> None:
    """Pixels that touch only by a corner are one line, which interpolation may have cut."""
    falling, rising = ink[:-1, :-1], ink[1:, :-1]
    is_diagonal = (falling == ink[1:, 1:]) & (rising == ink[:-1, 1:]) & (falling != rising)
    corners = (np.argwhere(is_diagonal) + 1) * np.divide(enlarged.shape, ink.shape)
    # Amid ink, it is the paper that makes the line.
    is_ink = (
        cv2.boxFilter(ink.view(np.uint8), -1, (6, 6), normalize=False)[1:, 1:][is_diagonal] < 25
    )
    for offset in product((-0.5, 0.5), repeat=2):
        enlarged[tuple((corners + offset).astype(np.intp).T)] = is_ink


def _counts(gray: Gray) -> NDArray[np.float32]:
    return np.asarray(cv2.calcHist([gray], [0], None, [256], [0, 256]).ravel(), np.float32)


def _two_tone_middle(gray: Gray) -> float | None:
    """The level between ink and paper, if the picture has no other shades."""
    levels = np.flatnonzero(_counts(gray))
    darkest, lightest = levels.item(0), levels.item(-1)
    is_two_tone = (np.diff(levels) > 0.8 * max(lightest - darkest, 2 * FAINTEST_INK)).any()
    return (darkest + lightest) / 2 if is_two_tone else None


def _ink_in_greys(gray: Gray, scale: float) -> Gray:
    """A line's edge is where it is half as dark as at its centre, however faint or blurred."""
    counts = _counts(gray)
    below = counts.cumsum()
    lightest = int(below.searchsorted(0.995 * below[-1]))
    lowest_paper = max(lightest - FAINTEST_INK, 0)
    paper = lowest_paper + int(counts[lowest_paper:].argmax())
    marked = below[: max(paper - FAINTEST_INK, 0)]
    if not len(marked) or not marked[-1]:
        return np.full(gray.shape, paper < 100, np.uint8)
    contrast = paper - int(marked.searchsorted(0.2 * marked[-1]))
    left, top, width, height = cv2.boundingRect((gray < paper - 0.2 * contrast).view(np.uint8))
    window = np.s_[max(top - 4, 0) : top + height + 4, max(left - 4, 0) : left + width + 4]
    dark = cv2.subtract(np.full_like(gray[window], paper), gray[window])
    dark = cv2.GaussianBlur(dark, (0, 0), SMOOTHING * scale)
    blurred = cv2.GaussianBlur(dark, (0, 0), 0.7 * scale)
    sharp = cv2.addWeighted(dark, 1 + SHARPENING, blurred, -SHARPENING, 0)
    peaks = cv2.dilate(sharp, np.ones((int(2.5 * scale) | 1,) * 2, np.uint8))
    mask = np.zeros(gray.shape, np.uint8)
    firm = sharp > peaks.clip(int(0.45 * contrast), contrast) // 2
    # The paper between two lines may be as dark as a faint line, but it is no ridge.
    faint = (dark > blurred) & (sharp > 0.2 * contrast) & ~firm
    mask[window] = _bridged(firm.view(np.uint8), faint.view(np.uint8), scale)
    return mask


def _bridged(firm: Gray, faint: Gray, scale: float) -> Gray:
    """Where a pencil lifted, a faint trail still leads from one stretch of its line to the next."""
    count, trails, stats, _ = cv2.connectedComponentsWithStats(faint)
    if not 1 < count <= MOST_TRAILS:
        return firm
    inked = firm.copy()
    for trail, (left, top, width, height, area) in enumerate(stats.tolist()):
        if trail and area < LARGEST_TRAIL * scale**2:
            near = np.s_[max(top - 1, 0) : top + height + 1, max(left - 1, 0) : left + width + 1]
            own = (trails[near] == trail).view(np.uint8)
            if cv2.connectedComponents(cv2.dilate(own, np.ones((3, 3))) * firm[near])[0] > 2:
                inked[near] |= own
    return inked
