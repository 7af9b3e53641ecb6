"""Tells lines from solids, among blobs of one ink."""

import cv2
import numpy as np

from whichside.common.arrays import Floats, Gray, Indices
from whichside.images.palette import Palette

SHORTEST_LINE_PX = 24
SOLID_DEPTH = 0.17
"""The least depth of a solid, over the root of its area."""
EVEN = 0.6
"""Area over rim times depth: 1 for a line, and a half for discs, however many are joined."""


def depths_of(own: Gray, blobs: Indices) -> Floats:
    """For each blob, the greatest depth of the `own` pixels in it."""
    depths = cv2.distanceTransform(np.pad(own, 1), cv2.DIST_L2, 3)[1:-1, 1:-1]
    deepest, is_own = np.zeros(blobs.max() + 1, np.float32), own > 0
    np.maximum.at(deepest, blobs[is_own], depths[is_own])
    return deepest.astype(np.float64)


def lines_in(palette: Palette) -> Gray:
    """1 for the pixels of every blob that is long and evenly thin."""
    lines = np.zeros_like(palette.labels)
    for label in range(1, len(palette.inks) + 1):
        left, top, width, height = cv2.boundingRect((palette.labels == label).view(np.uint8))
        if not width:
            continue
        window = np.s_[top : top + height, left : left + width]
        own = (palette.labels[window] == label).view(np.uint8)
        blobs = np.asarray(cv2.connectedComponents(own)[1], np.intp)
        cross = cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3))
        is_rim = own > cv2.erode(own, cross, borderValue=0)
        areas, depths = np.bincount(blobs.ravel()), depths_of(own, blobs)
        rims = np.bincount(blobs[is_rim], minlength=len(areas))
        is_long = (depths < SOLID_DEPTH * np.sqrt(areas) + 1) & (areas >= SHORTEST_LINE_PX)
        is_line = is_long & ((areas > EVEN * rims * depths) | (depths < 2.5))
        lines[window] |= own & is_line[blobs]
    return lines
