"""The recognition model: a small U-Net that marks centre lines, corners and pens.

It works on cells of 2 × 2 pixels, and only on those near ink, so its cost follows the amount of
ink and not the size of the panel. `scripts/train_recognition.py` rebuilds its weights.
"""

from functools import cache
from pathlib import Path
from typing import Any, NamedTuple, Protocol

import cv2
import numpy as np
from numpy.typing import NDArray

from whichside.common.arrays import Gray
from whichside.logo.drawing import Pattern

Features = NDArray[np.float32]

DARK_BELOW = 128
WEIGHTS = Path(__file__).with_name("recognition.npz")
PATTERNS: tuple[Pattern, ...] = ("plain", "zigzag", "circles", "squares", "triangles")
LINE, CORNER, SIZE, SPACING, PENS = 0, 1, 2, 3, slice(4, 4 + len(PATTERNS))
"""Output channels: two logits, two logarithms of `TYPICAL_MARK_PX` multiples, pen logits."""
TYPICAL_MARK_PX = 8.0
LEVELS = 3
REACH_CELLS = 3


class Layers(Protocol):
    """What `forward` is made of. Level 0 is the finest grid, and each next one is half of it."""

    def convolve(self, name: str, features: Any, source: int, level: int, channels: int) -> Any:
        """A 3 × 3 convolution from one level to the same or the next, then a rectifier."""

    def project(self, name: str, features: Any, channels: int) -> Any:
        """A linear map of each cell."""

    def enlarge(self, features: Any, level: int) -> Any:
        """Repeats each cell of the next level over its four cells at this one."""


def forward(layers: Layers, cells: Any) -> Any:
    """The architecture, which training and inference share."""
    fine = layers.convolve("fine1", cells, 0, 0, 32)
    fine = layers.convolve("fine2", fine, 0, 0, 32)
    middle = layers.convolve("middle1", fine, 0, 1, 48)
    middle = layers.convolve("middle2", middle, 1, 1, 48)
    coarse = layers.convolve("coarse1", middle, 1, 2, 64)
    coarse = coarse + layers.convolve("coarse2", coarse, 2, 2, 64)
    coarse = coarse + layers.convolve("coarse3", coarse, 2, 2, 64)
    middle = middle + layers.enlarge(layers.project("from_coarse", coarse, 48), 1)
    middle = layers.convolve("middle3", middle, 1, 1, 48)
    fine = fine + layers.enlarge(layers.project("from_middle", middle, 32), 0)
    return layers.project("output", layers.convolve("fine3", fine, 0, 0, 32), PENS.stop)


class Recognised(NamedTuple):
    """The outputs, a row for each cell near ink. `rows` maps cells to them; 0 is for no ink."""

    outputs: Features
    rows: NDArray[np.intp]

    def at(self, places: NDArray[np.complex128]) -> Features:
        """The outputs at pixels given as column + row * j."""
        down = ((places.imag + 0.5) // 2).astype(np.intp).clip(0, len(self.rows) - 1)
        across = ((places.real + 0.5) // 2).astype(np.intp).clip(0, self.rows.shape[1] - 1)
        return np.asarray(self.outputs[self.rows[down, across]])

    def heat(self, channel: int) -> Features:
        """The chance of a centre line or of a corner, at each pixel."""
        chances = 1 / (1 + np.exp(-self.outputs[:, channel].clip(-30, 30)))
        chances[0] = 0
        heat = cv2.resize(chances[self.rows], None, fx=2, fy=2, interpolation=cv2.INTER_CUBIC)
        return np.asarray(heat, dtype=np.float32)


def near_ink(gray: Gray) -> NDArray[np.bool_]:
    """The cells on which the network works."""
    darkest = cv2.erode(gray, np.ones((2, 2), np.uint8), anchor=(0, 0))[::2, ::2]
    window = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * REACH_CELLS + 1,) * 2)
    return np.asarray(cv2.erode(darkest, window) < DARK_BELOW)


def recognise(gray: Gray) -> Recognised:
    """Runs the network on a picture whose sides are multiples of 2 ** LEVELS."""
    layers = _SparseLayers(near_ink(gray))
    down, across = layers.cells[0]
    blocks = gray.reshape(gray.shape[0] // 2, 2, -1, 2)[down, :, across].reshape(-1, 4)
    cells = np.vstack((np.zeros((1, 4), np.float32), 1 - blocks.astype(np.float32) / 255))
    return Recognised(forward(layers, cells), layers.rows[0][1:-1, 1:-1])


@cache
def _weights() -> dict[str, Features]:
    with np.load(WEIGHTS) as stored:
        return {name: stored[name].astype(np.float32) for name in stored.files}


class _SparseLayers:
    """Features are a row for each active cell, after a row of zeros that stands for the rest."""

    def __init__(self, active: NDArray[np.bool_]) -> None:
        self.cells: list[tuple[NDArray[np.intp], ...]] = []
        self.rows: list[NDArray[np.intp]] = []
        for _ in range(LEVELS):
            down, across = np.nonzero(active)
            rows = np.zeros((active.shape[0] + 2, active.shape[1] + 2), np.intp)
            rows[down + 1, across + 1] = np.arange(1, len(down) + 1)
            self.cells.append((down, across))
            self.rows.append(rows)
            active = np.zeros(((len(active) + 1) // 2, (active.shape[1] + 1) // 2), np.bool_)
            active[down // 2, across // 2] = True

    def convolve(
        self, name: str, features: Features, source: int, level: int, channels: int
    ) -> Features:
        down, across = self.cells[level]
        rows = self.rows[source]
        corner = (down * rows.shape[1] + across) << (level - source)
        window = (np.arange(3)[:, None] * rows.shape[1] + np.arange(3)).ravel()
        neighbours = rows.take(np.append(0, corner)[:, None] + window)
        patches = features.take(neighbours, axis=0).reshape(len(neighbours), -1)
        result = self.project(name, patches, channels)
        return np.maximum(result, 0, out=result)

    def project(self, name: str, features: Features, channels: int) -> Features:
        result = features @ _weights()[name].reshape(-1, channels)
        result += _weights()[f"{name}_bias"]
        result[0] = 0
        return result

    def enlarge(self, features: Features, level: int) -> Features:
        down, across = self.cells[level]
        parents = self.rows[level + 1][down // 2 + 1, across // 2 + 1]
        return features.take(np.append(0, parents), axis=0)
