"""Decides which pixels are ink, at a working size that does not depend on the scan."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from whichside.logo.drawing import PANEL_UNITS
from whichside.synthesis.ink.curves import Curve, Flags, smoothed

Pixels = NDArray[np.uint8]
Contour = NDArray[np.int32]

SMALLEST_SIDE, LARGEST_SIDE = 294, 400
MARGIN = 2
FAINTEST_INK = 30
SHARPENING = 0.8


@dataclass(frozen=True, slots=True)
class Bitmap:
    """A part of the panel with a blank margin, 1 for ink."""

    mask: Pixels
    scale: float
    """Pixels in a unit."""
    origin: complex
    """The column and row of the panel's centre."""

    def to_units(self, pixels: Curve) -> Curve:
        return np.asarray((pixels - self.origin).conj() / self.scale)

    def to_pixels(self, points: Curve) -> Contour:
        pixels = points.conj() * self.scale + self.origin
        return np.rint(pixels.view(np.float64)).astype(np.int32).reshape(-1, 2)

    def outline(self, contour: Contour) -> Curve:
        """A closed curve through the outermost pixels of ink."""
        pixels = contour.astype(np.float64).reshape(-1).view(np.complex128)
        return smoothed(self.to_units(np.concatenate((pixels, pixels[:1]))), True)

    def is_ink(self, points: Curve) -> Flags:
        columns, rows = self.to_pixels(points).T
        return np.asarray(self.mask.take(rows * self.mask.shape[1] + columns, mode="clip") > 0)

    def cropped(self) -> "Bitmap":
        left, top, width, height = cv2.boundingRect(self.mask)
        inked = self.mask[top : top + height, left : left + width]
        mask = np.zeros((height + 2 * MARGIN, width + 2 * MARGIN), np.uint8)
        mask[MARGIN : MARGIN + height, MARGIN : MARGIN + width] = inked
        return Bitmap(mask, self.scale, self.origin - complex(left - MARGIN, top - MARGIN))


def find_ink(gray: Pixels) -> Bitmap:
    side = max(gray.shape)
    working = min(max(side, SMALLEST_SIDE), LARGEST_SIDE)
    height, width = (max(round(length * working / side), 1) for length in gray.shape)
    method = cv2.INTER_CUBIC if working > side else cv2.INTER_AREA
    if side > 2 * working:
        # Averaging would fade a hairline away.
        gray = cv2.erode(gray, np.ones((side // (2 * working) | 1,) * 2, np.uint8))
    counts = cv2.calcHist([gray], [0], None, [256], [0, 256]).ravel()
    levels = np.flatnonzero(counts)
    resized = cv2.resize(gray, (width, height), interpolation=method)
    scale = working / PANEL_UNITS
    if (np.diff(levels) > 0.8 * max(levels[-1] - levels[0], 2 * FAINTEST_INK)).any():
        mask = (resized < (levels[0] + levels[-1]) / 2).view(np.uint8)
    else:
        mask = _ink_in_greys(resized, counts, scale)
    return Bitmap(mask, scale, complex(width - 1, height - 1) / 2).cropped()


def _ink_in_greys(gray: Pixels, counts: NDArray[np.float32], scale: float) -> Pixels:
    """A line's edge is where it is half as dark as at its centre, however faint or blurred."""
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
    blurred = cv2.GaussianBlur(dark, (0, 0), 0.7 * scale)
    sharp = cv2.addWeighted(dark, 1 + SHARPENING, blurred, -SHARPENING, 0)
    peaks = cv2.dilate(sharp, np.ones((int(2.5 * scale) | 1,) * 2, np.uint8))
    mask = np.zeros(gray.shape, np.uint8)
    mask[window] = sharp > peaks.clip(int(0.45 * contrast), contrast) // 2
    return mask
