"""Ink that is on the page but is not a line of the drawing: the panel's frame, and halftone."""

import cv2
import numpy as np

from whichside.common.arrays import Picture
from whichside.logo.drawing import PANEL_UNITS
from whichside.synthesis.ink.pixels.bitmap import MARGIN, Bitmap, Contour

FRAME_WIDTH = 3.3
FRAME_LENGTH = 0.6
"""The least share of the panel's side that a remnant of its frame covers."""
LONGEST_DOT = 14.0
"""The perimeter of a dot of halftone, or of a hole in it."""
FEWEST_DOTS = 50
WINDOW, DOTS_IN_WINDOW = 10.0, 4.5
SMALLEST_PATCH = 250.0
WIDEST_PORE = 2.2


def remove_frame(bitmap: Bitmap) -> None:
    """Erases a thin line that runs along an edge of the panel, with paper just inside it."""
    band = round(FRAME_WIDTH * bitmap.scale / bitmap.grain)
    for rows, centre, shape in (
        (bitmap.mask, bitmap.origin.imag, bitmap.shape),
        (bitmap.mask.T, bitmap.origin.real, bitmap.shape[::-1]),
    ):
        for view, to_centre in ((rows, centre), (rows[::-1], len(rows) - 1 - centre)):
            edge = round(to_centre - (shape[0] - 1) / 2)
            if edge + band / 2 < MARGIN or shape[0] < 4 * band:
                continue
            strip, inside = view[: edge + band], view[edge + band : edge + band + 1].any(axis=0)
            if strip.any(axis=0).sum() - inside.sum() > FRAME_LENGTH * shape[1]:
                strip[:, ~inside] = 0


def within_rim(picture: Picture) -> Picture:
    """Without the band in which a line may be taken for the frame."""
    band = min(
        round(FRAME_WIDTH * max(picture.shape[:2]) / PANEL_UNITS), min(picture.shape[:2]) // 4
    )
    return picture[band : -band or None, band : -band or None]


def fill_halftones(contours: list[Contour], bitmap: Bitmap) -> bool:
    """Closes the pores of dithered grey, which is seen as one area. Tells if there was any."""
    dots = [contour[0, 0] for contour in contours if len(contour) < LONGEST_DOT * bitmap.scale]
    if len(dots) < FEWEST_DOTS:
        return False
    marks = np.zeros(bitmap.mask.shape, np.float32)
    marks[tuple(np.array(dots).T[::-1])] = 1
    window = (int(WINDOW * bitmap.scale),) * 2
    crowded = (cv2.boxFilter(marks, -1, window, normalize=False) > DOTS_IN_WINDOW).view(np.uint8)
    _, labels, stats, _ = cv2.connectedComponentsWithStats(crowded)
    is_patch = stats[:, cv2.CC_STAT_AREA] > SMALLEST_PATCH * bitmap.scale**2
    is_patch[0] = False
    patches = cv2.dilate(
        is_patch.take(np.asarray(labels, np.int32)).view(np.uint8), np.ones(window, np.uint8)
    )
    pore = np.ones((int(WIDEST_PORE * bitmap.scale) | 1,) * 2, np.uint8)
    filling = cv2.bitwise_and(cv2.morphologyEx(bitmap.mask, cv2.MORPH_CLOSE, pore), patches)
    inked = np.s_[MARGIN:-MARGIN, MARGIN:-MARGIN]
    bitmap.mask[inked] |= filling[inked].astype(np.uint8)
    return bool(is_patch.any())
