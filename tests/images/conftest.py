import cv2
import numpy as np
import pytest

from whichside.images.pictures import gray_of
from whichside.logo.fidelity import fidelity

PANEL_SIDE = 120


def draw_panel(seed):
    """An outline, a filled disc or a square, at a place of its own."""
    rng = np.random.default_rng(seed)
    panel = np.full((PANEL_SIDE, PANEL_SIDE), 255, np.uint8)
    x, y = rng.integers(35, 85, 2).tolist()
    radius = int(rng.integers(12, 26))
    if seed % 3 == 0:
        corners = np.array([[x, y - radius], [x + radius, y + radius], [x - radius, y + radius]])
        cv2.polylines(panel, [corners], True, 0, 2)
    elif seed % 3 == 1:
        cv2.circle(panel, (x, y), radius, 0, -1)
    else:
        cv2.rectangle(panel, (x - radius, y - radius), (x + radius, y + radius), 0, 2)
    return panel


@pytest.fixture(scope="session")
def panels():
    return [draw_panel(seed) for seed in range(32)]


@pytest.fixture(scope="session")
def likeness():
    """Fidelity of a panel's dark pixels to the clean one's, at the clean one's size."""

    def measure(panel, clean):
        sized = cv2.resize(gray_of(panel), clean.shape[1::-1], interpolation=cv2.INTER_AREA)
        return fidelity(*(np.uint8(255) * (each >= 128) for each in (gray_of(clean), sized)))

    return measure
