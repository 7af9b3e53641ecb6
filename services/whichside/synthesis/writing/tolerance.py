"""How far a shorter program may stray from the traced strokes."""

import numpy as np

from whichside.common.jit import kernel
from whichside.logo.drawing import Drawing
from whichside.logo.geometry import Points, corners

NOISE = 0.5
"""Half a pixel of a small panel."""


def tolerance(extent: float) -> float:
    """Small figures are held closest, so that a small oblong does not become a square."""
    return min(0.045 * extent, NOISE + 0.005 * extent, 0.9)


def outline(drawing: Drawing) -> Points:
    """One row of x0, y0, x1, y1 for each short straight piece."""
    paths = [corners(stroke, 0.05) for stroke in drawing]
    return np.vstack([np.hstack((path[:-1], path[1:])) for path in paths])


def extent_of(pieces: Points) -> float:
    return float(np.ptp(pieces.reshape(-1, 2), axis=0).max())


def stray(first: Points, second: Points) -> float:
    """The furthest that either outline is from the other."""
    return max(furthest(first, second), furthest(second, first))


@kernel
def furthest(pieces: Points, others: Points) -> float:
    """The furthest that any of the pieces is from the others."""
    worst = 0.0
    for index in range(len(pieces)):
        for share in (0.0, 0.5, 1.0):
            x = pieces[index, 0] + share * (pieces[index, 2] - pieces[index, 0])
            y = pieces[index, 1] + share * (pieces[index, 3] - pieces[index, 1])
            least = np.inf
            for other in range(len(others)):
                dx, dy = others[other, 2] - others[other, 0], others[other, 3] - others[other, 1]
                off_x, off_y = x - others[other, 0], y - others[other, 1]
                along = min(max((off_x * dx + off_y * dy) / (dx * dx + dy * dy + 1e-12), 0.0), 1.0)
                least = min(least, (off_x - along * dx) ** 2 + (off_y - along * dy) ** 2)
                if least <= worst:
                    break
            worst = max(worst, least)
    return float(worst**0.5)
