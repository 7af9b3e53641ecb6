"""Cuts solid ink where it narrows between two bulks, as where figures of one colour touch."""

import cv2
import numpy as np
from numpy.typing import NDArray

from whichside.common.arrays import Gray, Indices
from whichside.common.jit import kernel

WIDEST_NECK = 0.84
"""As a share of the narrower bulk's width."""
LEAST_NARROWING_PX = 0.7


def bulks_of(mask: Gray) -> NDArray[np.int32]:
    """Each bulk has its own number above 0."""
    depths = cv2.distanceTransform(np.pad(mask, 1), cv2.DIST_L2, cv2.DIST_MASK_PRECISE).ravel()
    inked = np.flatnonzero(depths)
    order = inked[np.argsort(-depths[inked], kind="stable")]
    peaks = _flood(np.asarray(depths, np.float32), order, mask.shape[1] + 2)
    return peaks.reshape(len(mask) + 2, -1)[1:-1, 1:-1]


@kernel
def _flood(depths: NDArray[np.float32], order: Indices, width: int) -> NDArray[np.int32]:
    """A watershed, from the deepest pixel out. Each ends up pointing at its bulk's deepest."""
    peaks = np.zeros(len(depths), np.int32)
    for here in order:
        own, deepest = here, 0.0
        for step in (-width - 1, -width, -width + 1, -1, 1, width - 1, width, width + 1):
            if peaks[here + step] and depths[here + step] > deepest:
                own, deepest = _root(peaks, here + step), depths[here + step]
        peaks[here] = own
        for step in (-width - 1, -width, -width + 1, -1, 1, width - 1, width, width + 1):
            if peaks[here + step]:
                one, other = _root(peaks, here), _root(peaks, here + step)
                low, high = (one, other) if depths[one] < depths[other] else (other, one)
                if depths[here] > min(WIDEST_NECK * depths[low], depths[low] - LEAST_NARROWING_PX):
                    peaks[low] = high
    for here in order:
        peaks[here] = _root(peaks, here)
    return peaks


@kernel
def _root(peaks: NDArray[np.int32], pixel: int) -> int:
    while peaks[pixel] != pixel:
        peaks[pixel] = peaks[peaks[pixel]]
        pixel = peaks[pixel]
    return pixel
