"""One ink of a picture as black on white, carried on under the inks that lie over it."""

from functools import cache

import cv2
import numpy as np

from whichside.common.arrays import Gray, Picture
from whichside.common.colours import Colour
from whichside.images.palette import Palette
from whichside.logo.drawing import PANEL_UNITS

WIDEST_CROSSING = 5.0
"""In panel units: an ink is carried on under another that cuts it for no longer than this."""
DIRECTIONS = 12
_NEIGHBOURS = np.ones((3, 3), np.uint8)


def lone_layer(palette: Palette) -> Gray:
    return _bareness(palette.picture, palette.inks[0], palette.ground)


def layer_of(palette: Palette, labels: Gray, label: int) -> Gray:
    """`labels` are the palette's, less whatever has been read already."""
    layer = np.full(labels.shape, 255, np.uint8)
    left, top, width, height = cv2.boundingRect((labels == label).view(np.uint8))
    window = np.s_[max(top - 2, 0) : top + height + 2, max(left - 2, 0) : left + width + 2]
    own = (labels[window] == label).view(np.uint8)
    others = ((palette.labels[window] > 0) & (palette.labels[window] != label)).view(np.uint8)
    bareness = _bareness(palette.picture[window], palette.inks[label - 1], palette.ground)
    near = cv2.dilate(own, _NEIGHBOURS)
    layer[window] = np.where(own | (near > 0) & (palette.labels[window] == 0), bareness, 255)
    if (near & others).any():
        reach = round(WIDEST_CROSSING * max(labels.shape) / PANEL_UNITS / 2)
        covered = _islands(own, others) | (_bridges(own, max(reach, 2)) & others)
        # Where the ink meets another, its pixels are mixed with that one and not with the ground.
        inland = (cv2.erode(own | others, _NEIGHBOURS) > 0) & (cv2.dilate(covered, _NEIGHBOURS) > 0)
        layer[window][(covered | (inland & own)) > 0] = 0
    return layer


def _bareness(picture: Picture, ink: Colour, ground: Colour) -> Gray:
    """How much of each pixel is ground, if the rest is that ink."""
    channels = 3 if picture.ndim == 3 else 1
    full = np.subtract(ink, ground)[:channels]
    weights = -255 * full / (full @ full)
    matrix = np.append(weights, 255 - weights @ ground[:channels])[None]
    return np.asarray(cv2.transform(picture, matrix), np.uint8)


def _islands(own: Gray, others: Gray) -> Gray:
    """Other inks that lie wholly on a solid of this one. What an outline holds is not on it."""
    count, regions, stats, _ = cv2.connectedComponentsWithStats(
        np.pad(1 - own, 1, constant_values=1), connectivity=4
    )
    regions = np.asarray(regions[1:-1, 1:-1], np.intp)
    areas = stats[:, cv2.CC_STAT_AREA]
    is_island = np.bincount(regions[others > 0], minlength=count) > 0.97 * areas
    if not is_island.any():
        return np.zeros_like(own)
    depths = cv2.distanceTransform(np.pad(own, 1), cv2.DIST_L2, 3)[1:-1, 1:-1]
    islands = is_island[regions].view(np.uint8)
    _, wholes = cv2.connectedComponents(own | islands)
    wholes = np.asarray(wholes, np.intp)
    # A line is no thicker anywhere than along the rest of it, and is thin for what it holds.
    thickest = np.zeros(wholes.max() + 1)
    np.maximum.at(thickest, wholes[own > 0], depths[own > 0])
    is_solid = thickest > 0.06 * np.sqrt(np.bincount(wholes.ravel())) + 1
    return np.asarray(islands & is_solid[wholes], np.uint8)


def _bridges(own: Gray, reach: int) -> Gray:
    """Pixels that have the ink close by on two opposite sides."""
    between = np.zeros_like(own)
    for bar in _bars(reach):
        between |= cv2.morphologyEx(own, cv2.MORPH_CLOSE, bar, borderValue=0) > 0
    return between


@cache
def _bars(reach: int) -> list[Gray]:
    steps = np.arange(-reach, reach + 1)
    bars = []
    for heading in np.exp(1j * np.pi * np.arange(DIRECTIONS) / DIRECTIONS):
        bar = np.zeros((len(steps),) * 2, np.uint8)
        rows, columns = np.rint([steps * heading.imag, steps * heading.real]).astype(int)
        bar[rows + reach, columns + reach] = 1
        bars.append(bar)
    return bars
