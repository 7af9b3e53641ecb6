"""Finds room for figures, so that they stay in the panel and meet only when meant to."""

from collections.abc import Iterable
from random import Random

import cv2
import numpy as np
from numpy.typing import NDArray

from whichside.dreaming.drawings.figures import Figure, Path, cells_of
from whichside.logo.drawing import PANEL_UNITS

MARGIN = 4.0
GAP = 2.5
SHRINKING = (1.0, 0.8, 0.6, 0.45)
SMALLEST_SIZE = 2.5
_TAKEN, _OUTSIDE = -1, 0
_HALF = int(PANEL_UNITS / 2)
# The R2 sequence: however it is shifted, it covers the unit square evenly.
_TRIES = np.arange(48)[:, None] * np.array([0.7548776662, 0.5698402910])


class Placement:
    """A map of the panel with a cell for each unit: taken, outside all figures, or inside one."""

    def __init__(self, corner: complex, figures: Iterable[Figure] = ()) -> None:
        """`corner` is the panel's top right."""
        self.figures = sorted(figures, key=lambda figure: -figure.size)
        self._reach = complex(max(corner.real - MARGIN, 1), max(corner.imag - MARGIN, 1))
        self._cells = np.full((2 * _HALF + 1, 2 * _HALF + 1), _TAKEN, np.int16)
        across, up = round(self._reach.real), round(self._reach.imag)
        self._cells[_HALF - up : _HALF + up + 1, _HALF - across : _HALF + across + 1] = _OUTSIDE
        self._painted = 0

    def is_free(self, figure: Figure) -> bool:
        """Whether the figure, where it stands, is in the panel and clear of other ink."""
        regions = self._regions(figure.ink)
        return bool(regions[0] != _TAKEN and (regions == regions[0]).all())

    def place(
        self,
        figure: Figure,
        rng: Random,
        *,
        inside: Figure | None = None,
        near: tuple[complex, float] | None = None,
    ) -> Figure | None:
        """Adds the figure where it fits, smaller if need be. `near` is a centre and a distance."""
        centre, reach = 0j, self._reach
        if inside:
            centre, reach = inside.centre, inside.size * (0.7 + 0.7j)
        if near:
            centre, reach = near[0], near[1] * (1 + 1j)
        region = self.figures.index(inside) + 1 if inside else _OUTSIDE
        for scale in SHRINKING:
            if scale < 1 and figure.size * scale < SMALLEST_SIZE:
                break
            tried = figure if scale == 1 else figure.posed(scale)
            shares = (_TRIES + np.array([rng.random(), rng.random()])) % 1 * 2 - 1
            spots = centre + shares[:, 0] * reach.real + 1j * shares[:, 1] * reach.imag
            spots[-1] = centre
            fits = (self._regions(spots[:, None] + (tried.ink - tried.centre)) == region).all(1)
            for spot in spots[fits][:3]:
                placed = tried.at(complex(spot))
                if not any(placed.encloses(other) for other in self.figures):
                    self.figures.append(placed)
                    return placed
        return None

    def _regions(self, ink: Path) -> NDArray[np.int16]:
        """Figures are painted only now, because the last one placed never needs to be."""
        for figure in self.figures[self._painted :]:
            self._painted += 1
            self._paint(figure, self._painted)
        cells = cells_of(ink)
        return self._cells[cells[..., 1], cells[..., 0]]

    def _paint(self, figure: Figure, region: int) -> None:
        solid = any(stroke.filled for stroke in figure.strokes)
        for area in figure.areas():
            cv2.fillPoly(self._cells, [cells_of(area)], _TAKEN if solid else region)
        thickness = min(round(2 * GAP + 1.5 * figure.thickness), 2 * _HALF)
        cv2.polylines(self._cells, [cells_of(p) for p in figure.paths], False, _TAKEN, thickness)
