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
FAINTEST_INK = 40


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
    darkest, paper, _, _ = cv2.minMaxLoc(gray)
    if paper - darkest < FAINTEST_INK:
        mask = np.full((height, width), darkest < 128, np.uint8)
    else:
        method = cv2.INTER_CUBIC if working > side else cv2.INTER_AREA
        resized = cv2.resize(gray, (width, height), interpolation=method)
        mask = (resized < (darkest + paper) / 2).view(np.uint8)
    return Bitmap(mask, working / PANEL_UNITS, complex(width - 1, height - 1) / 2).cropped()
