"""The size of the smallest detail that a panel can be trusted to mean.

Every length in this package suits a line two units wide in a coarse scan. A drawing made with
a finer pen is read as if it were enlarged.
"""

import math

import cv2
import numpy as np

from whichside.common.arrays import Gray
from whichside.logo.drawing import PANEL_UNITS
from whichside.synthesis.ink.curves import Curve, resample
from whichside.synthesis.ink.pixels.bitmap import Bitmap, resized

SURVEY_SIDE = 600
FINEST = 0.55
COARSEST_SCAN_PX = 110
USUAL_WIDTH = 2.1
LEAST_PIXELS = 2.4
SOFTEST_EDGE = 0.3
ROUGHEST_EDGE = 0.05


def grain_of(gray: Gray) -> float:
    """From `FINEST` to 1, in panel units."""
    if max(gray.shape) <= COARSEST_SCAN_PX:
        return 1.0
    if max(gray.shape) > SURVEY_SIDE:
        gray = resized(gray, SURVEY_SIDE)
    pixel = PANEL_UNITS / max(gray.shape)
    darkest, lightest, _, _ = cv2.minMaxLoc(gray)
    bitmap = Bitmap.of_panel((gray < int(darkest + lightest) // 2).view(np.uint8), 1 / pixel)
    contours, _ = cv2.findContours(bitmap.mask, cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)
    perimeter = sum(cv2.arcLength(contour, True) for contour in contours) * pixel
    if not perimeter:
        return 1.0
    width = 2 * cv2.countNonZero(bitmap.mask) * pixel**2 / perimeter
    margin = (lightest - darkest) / 5
    soft = np.count_nonzero((gray > int(darkest + margin)) & (gray < int(lightest - margin)))
    softness = soft * pixel**2 / perimeter
    # However often a scan was enlarged, its first pixels were no wider than its lines.
    grain = 0.75 * max(width + softness, pixel)
    finer = max(width / USUAL_WIDTH, LEAST_PIXELS * pixel)
    if finer < min(grain, 1) and softness < SOFTEST_EDGE:
        edge = bitmap.outline(max(contours, key=len))
        grain = finer if _roughness(edge) < ROUGHEST_EDGE else grain
    return 1.0 if grain > 0.9 else float(max(grain, FINEST))


def _roughness(outline: Curve) -> float:
    edge = resample(outline, 0.75)
    # Lines and arcs have no fourth differences. Nor have the flats of an enlarged coarse scan.
    ripples = np.abs((np.diff(edge, 4) * (edge[3:-1] - edge[1:-3]).conj()).imag) / 9
    ripples = ripples[ripples > 1e-3]
    return float(np.median(ripples)) if len(ripples) else math.inf
