"""The picture that a program draws, in which ink that touches is found."""

import cv2
import numpy as np
from numpy.typing import NDArray

from whichside.logo.drawing import PANEL_UNITS, Drawing
from whichside.logo.geometry import Points
from whichside.logo.render import render_ink

PIXELS = 250
SCALE = PIXELS / PANEL_UNITS
BORDER = np.array([[-50.0, -50.0], [50, -50], [50, 50], [-50, 50]])
"""The outline of the whole panel, in panel units."""
_MIDDLE = (PIXELS - 1) / 2
_STRETCH = np.array([SCALE, -SCALE])

Mask = NDArray[np.uint8]


def ink_of(drawing: Drawing) -> Mask:
    return (render_ink(drawing, PIXELS, PIXELS) < 140).view(np.uint8)


def to_pixels(points: Points) -> Points:
    return np.asarray(points * _STRETCH + _MIDDLE)


def to_units(pixels: NDArray[np.generic]) -> Points:
    return np.asarray((pixels.reshape(-1, 2).astype(np.float64) - _MIDDLE) / _STRETCH)


def smooth_outline(contour: NDArray[np.int32]) -> Points:
    """A contour in panel units, without its pixel steps."""
    corners = cv2.approxPolyDP(contour, 0.9, closed=True)
    return to_units(corners if len(corners) > 8 else contour)


def filled(ink: Mask) -> Mask:
    """The ink, and all that it encloses."""
    contours, _ = cv2.findContours(ink, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    return np.asarray(cv2.drawContours(np.zeros_like(ink), contours, -1, 1, cv2.FILLED), np.uint8)
