"""The size of the smallest detail that a panel can be trusted to mean.

Every length in this package suits a line two units wide in a coarse scan. A small figure drawn
cleanly with a finer pen is read as if it were enlarged.
"""

import cv2
import numpy as np

from whichside.logo.drawing import PANEL_UNITS
from whichside.synthesis.ink.bitmap import Bitmap, Pixels, resized
from whichside.synthesis.ink.curves import resample
from whichside.synthesis.ink.regions import extent_of

SURVEY_SIDE = 600
FINEST = 0.55
USUAL_WIDTH = 2.1
USUAL_EXTENT = 55.0
LEAST_PIXELS = 2.4
SOFTEST_EDGE = 0.3
ROUGHEST_EDGE = 0.05


def grain_of(gray: Pixels) -> float:
    """From `FINEST` to 1, in panel units."""
    if max(gray.shape) <= LEAST_PIXELS * PANEL_UNITS:
        return 1.0
    if max(gray.shape) > SURVEY_SIDE:
        gray = resized(gray, SURVEY_SIDE)
    pixel = PANEL_UNITS / max(gray.shape)
    darkest, lightest, _, _ = cv2.minMaxLoc(gray)
    bitmap = Bitmap.of_panel((gray < int(darkest + lightest) // 2).view(np.uint8), 1 / pixel)
    contours, _ = cv2.findContours(bitmap.mask, cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)
    perimeter = sum(cv2.arcLength(contour, True) for contour in contours) / bitmap.scale
    if not perimeter:
        return 1.0
    width = 2 * cv2.countNonZero(bitmap.mask) / bitmap.scale**2 / perimeter
    extent = max(extent_of(contour, bitmap) for contour in contours)
    grain = max(FINEST, LEAST_PIXELS * pixel, width / USUAL_WIDTH, extent / USUAL_EXTENT)
    if grain > 0.9:
        return 1.0
    margin = (lightest - darkest) / 5
    soft = np.count_nonzero((gray > int(darkest + margin)) & (gray < int(lightest - margin)))
    if soft * pixel**2 / perimeter > SOFTEST_EDGE:
        return 1.0
    edge = resample(bitmap.outline(max(contours, key=len)), 0.75)
    # Lines and arcs have no fourth differences. Nor have the flats of an enlarged coarse scan.
    ripples = np.abs((np.diff(edge, 4) * (edge[3:-1] - edge[1:-3]).conj()).imag) / 9
    ripples = ripples[ripples > 1e-3]
    return grain if len(ripples) and np.median(ripples) < ROUGHEST_EDGE else 1.0
