"""One ink of a picture as black on white, carried on under the inks that lie over it."""

from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np

from whichside.common.arrays import Gray, Picture
from whichside.common.colours import Colour
from whichside.images.palette import Palette
from whichside.logo.drawing import PANEL_UNITS
from whichside.synthesis.colours.thickness import depths_of

WIDEST_CROSSING = 8.0
"""In panel units: an ink is carried on under a line that cuts it for no longer than this."""
DIRECTIONS, LONGEST_BAR_PX = 12, 16
HOLDING_DEPTH = 0.06
"""The least depth of a solid with others on it, over the root of its area."""
_NEIGHBOURS = np.ones((3, 3), np.uint8)


def lone_layer(palette: Palette) -> Gray:
    return _bareness(palette.picture, palette.inks[0], palette.ground)


@dataclass(frozen=True)
class Layers:
    palette: Palette
    labels: Gray
    """The palette's, less whatever has been read already."""
    lines: Gray

    def of(self, label: int) -> Gray:
        palette, layer = self.palette, np.full(self.labels.shape, 255, np.uint8)
        left, top, width, height = cv2.boundingRect((self.labels == label).view(np.uint8))
        window = np.s_[max(top - 2, 0) : top + height + 2, max(left - 2, 0) : left + width + 2]
        own, inks = (self.labels[window] == label).view(np.uint8), palette.labels[window]
        others = ((inks > 0) & (inks != label)).view(np.uint8)
        bareness = _bareness(palette.picture[window], palette.inks[label - 1], palette.ground)
        is_near = cv2.dilate(own, _NEIGHBOURS) > 0
        layer[window] = np.where(own | (is_near & (inks == 0)), bareness, 255)
        if (is_near & others).any():
            reach = max(round(WIDEST_CROSSING * max(layer.shape) / PANEL_UNITS / 2), 2)
            covered, crossing = _islands(own, others), others & self.lines[window]
            if (is_near & crossing).any():
                covered |= _bridges(own, reach) & crossing
            # Where the ink meets another, its pixels are mixed with that one and not the ground.
            is_inland = cv2.erode(own | others, _NEIGHBOURS) > 0
            is_seam = is_inland & (cv2.dilate(covered, _NEIGHBOURS) > 0)
            layer[window][(covered | (is_seam & own)) > 0] = 0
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
    islands = is_island[regions].view(np.uint8)
    wholes = np.asarray(cv2.connectedComponents(own | islands)[1], np.intp)
    is_solid = depths_of(own, wholes) > HOLDING_DEPTH * np.sqrt(np.bincount(wholes.ravel())) + 1
    return np.asarray(islands & is_solid[wholes], np.uint8)


def _bridges(own: Gray, reach: int) -> Gray:
    """Pixels that have the ink within `reach` on two opposite sides."""
    height, width = own.shape
    step = -(-reach // LONGEST_BAR_PX)
    coarse = cv2.dilate(own, np.ones((step, step), np.uint8), anchor=(0, 0))[::step, ::step]
    between = np.zeros(coarse.shape, np.uint8)
    for bar in _bars(reach // step):
        between |= cv2.morphologyEx(coarse, cv2.MORPH_CLOSE, bar, borderValue=0) > 0
    return between.repeat(step, axis=0).repeat(step, axis=1)[:height, :width]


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
