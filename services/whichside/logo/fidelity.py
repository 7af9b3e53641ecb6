"""How faithfully one picture redraws another."""

import cv2
import numpy as np
from numpy.typing import NDArray

DARK_BELOW = 128


def fidelity(panel: NDArray[np.uint8], redraw: NDArray[np.uint8]) -> float:
    """The F1 of dark pixels. One is matched if the other picture is dark close by, in x and y."""
    reach = max(1, round(max(panel.shape) / 100))
    window = np.ones((2 * reach + 1, 2 * reach + 1), dtype=np.uint8)
    wanted, drawn = panel < DARK_BELOW, redraw < DARK_BELOW
    if not wanted.any() or not drawn.any():
        return float(wanted.any() == drawn.any())
    recall = float(cv2.dilate(drawn.view(np.uint8), window)[wanted].mean())
    precision = float(cv2.dilate(wanted.view(np.uint8), window)[drawn].mean())
    return 2 * precision * recall / (precision + recall) if recall else 0.0
