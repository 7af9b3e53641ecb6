"""Paints marks over with the colour of the ground."""

import cv2
import numpy as np

from whichside.common.arrays import Bools, Gray, Picture
from whichside.images.pictures import contrast_with, ground_of, shade_like, square


def contrast_of(picture: Picture) -> Gray:
    return contrast_with(ground_of(picture), picture)


def grown(mask: Bools, pixels: int) -> Bools:
    return np.asarray(cv2.dilate(mask.astype(np.uint8), square(pixels)) > 0)


def painted(picture: Picture, where: Bools, paint: Picture | None = None) -> Picture:
    """A copy that shows `paint`, or else bare ground, where the mask is true."""
    copy = picture.copy()
    copy[where] = shade_like(picture, ground_of(picture)) if paint is None else paint[where]
    return copy


def erase_specks(panel: Picture, largest_area: float) -> Picture:
    """Erases scattered dots. Dots that crowd together are stippling, and stay."""
    ink = (contrast_of(panel) > 95).astype(np.uint8)
    _, labels, stats, centres = cv2.connectedComponentsWithStats(ink)
    is_speck = stats[:, cv2.CC_STAT_AREA] <= largest_area
    x, y = np.nan_to_num(centres).astype(int).T
    dots = np.zeros(ink.shape, np.float32)
    dots[y[is_speck], x[is_speck]] = 1
    crowd = cv2.boxFilter(dots, -1, (len(panel) // 8 | 1,) * 2, normalize=False)
    is_speck &= crowd[y, x] < 4.5
    specks = is_speck[np.asarray(labels, np.int32)]
    return painted(panel, grown(specks, 1) & (specks | (labels == 0)))
