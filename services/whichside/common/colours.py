"""Colours, and how far apart they look."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from whichside.common.arrays import Floats


class Colour(NamedTuple):
    """sRGB, from 0 to 255."""

    red: int
    green: int
    blue: int

    @classmethod
    def of(cls, levels: ArrayLike) -> "Colour":
        """The nearest colour to one grey level, or to three levels."""
        found = [min(max(round(level), 0), 255) for level in np.ravel(levels).tolist()]
        return cls(*found * (3 // len(found)))

    @property
    def is_grey(self) -> bool:
        """Black and white are greys too."""
        return self.red == self.green == self.blue

    @property
    def hex(self) -> str:
        return f"#{bytes(self).hex()}"


BLACK, WHITE = Colour(0, 0, 0), Colour(255, 255, 255)

GREYEST_HUE = 11.0
"""A colour of less chroma is seen as a grey."""

_TO_XYZ = np.array([[0.4124, 0.3576, 0.1805], [0.2126, 0.7152, 0.0722], [0.0193, 0.1192, 0.9505]])


def lab_of(colours: ArrayLike) -> Floats:
    """CIELAB along the last axis: lightness from 0 to 100, then the two axes of chroma."""
    levels = np.asarray(colours, np.float64) / 255
    light = np.where(levels > 0.04045, ((levels + 0.055) / 1.055) ** 2.4, levels / 12.92)
    xyz = light @ _TO_XYZ.T / _TO_XYZ.sum(axis=1)
    x, y, z = np.moveaxis(np.where(xyz > 0.008856, np.cbrt(xyz), 7.787 * xyz + 16 / 116), -1, 0)
    return np.stack([116 * y - 16, 500 * (x - y), 200 * (y - z)], axis=-1)


def chroma_of(colours: ArrayLike) -> Floats:
    return np.asarray(np.linalg.norm(lab_of(colours)[..., 1:], axis=-1))


def difference(first: ArrayLike, second: ArrayLike) -> Floats:
    """CIE94, made symmetric. About 2 can just be seen, and black is 100 from white."""
    one, other = lab_of(first), lab_of(second)
    chromas = np.linalg.norm(one[..., 1:], axis=-1), np.linalg.norm(other[..., 1:], axis=-1)
    in_chroma = (chromas[0] - chromas[1]) ** 2
    in_hue = np.maximum(((one - other)[..., 1:] ** 2).sum(axis=-1) - in_chroma, 0)
    mean = (chromas[0] + chromas[1]) / 2
    squares = in_chroma / (1 + 0.045 * mean) ** 2 + in_hue / (1 + 0.015 * mean) ** 2
    return np.asarray(np.sqrt((one - other)[..., 0] ** 2 + squares))
