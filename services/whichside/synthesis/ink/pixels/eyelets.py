"""Tiny rings on lines, as the nodes of a graph are drawn.

One alone cannot be told from a flaw in the ink, but several of a size can.
"""

import cv2
import numpy as np

from whichside.synthesis.ink.curves import Curve
from whichside.synthesis.ink.pixels.bitmap import Bitmap, Contour

FEWEST, MOST = 3, 200
SMALLEST, LARGEST = 1.2, 5.2
"""The width of the hole."""
WALL = 2.4
LEAST_PAPER = 0.5
"""Beyond the wall. Less, and the hole is a pore in a solid or a mesh."""
_AROUND: Curve = np.asarray(np.exp(2j * np.pi * np.arange(32) / 32), complex)


def eyelets_among(holes: list[Contour], bitmap: Bitmap) -> set[int]:
    """By their index."""
    if not FEWEST <= len(holes) <= MOST:
        return set()
    found = {}
    for index, hole in enumerate(holes):
        if len(hole) > 4 * LARGEST * bitmap.scale:
            continue
        (x, y), reach = cv2.minEnclosingCircle(hole)
        radius = (reach - 0.5) / bitmap.scale
        area = cv2.contourArea(hole)
        if area > 0.45 * np.pi * reach**2 and SMALLEST < 2 * radius < LARGEST:
            centre = bitmap.to_units(np.array([complex(x, y)])).item()
            if 1 - bitmap.is_ink(centre + (radius + WALL) * _AROUND).mean() > LEAST_PAPER:
                found[index] = centre, np.sqrt(area / np.pi) / bitmap.scale
    if len(found) < FEWEST:
        return set()
    centres, radii = map(np.array, zip(*found.values(), strict=True))
    apart = (np.abs(centres[:, None] - centres) < 2 * radii + WALL).sum(axis=1) == 1
    kept = apart & (np.abs(np.log(radii / np.median(radii))) < 0.7)
    return set(np.array([*found])[kept].tolist()) if kept.sum() >= FEWEST else set()
