"""One panel's drawing, seen as figures."""

from functools import cached_property

import cv2
import numpy as np
from numpy.typing import NDArray

from whichside.logo.geometry import Points
from whichside.logo.interpreter import Run
from whichside.transducer.geometry.polygons import anticlockwise, hull_of
from whichside.transducer.perception import canvas
from whichside.transducer.perception.figures import Figure
from whichside.transducer.perception.inks import figures_by_colour
from whichside.transducer.perception.paths import centre_line, path_of

SAMPLES = 240
JOINING = 7
"""Marks up to twice this far apart are seen as one shape."""


class Scene:
    def __init__(self, run: Run) -> None:
        self.run = run
        plain = tuple(map(centre_line, run.drawing))
        self.ink = canvas.ink_of(plain)
        self.paths = list(map(path_of, plain))
        """One for each stroke of the run, without its pens."""
        self.figures = figures_by_colour(self.paths, self.ink)

    @cached_property
    def whole(self) -> list[Figure]:
        """All of the ink as one figure, if there is any."""
        if not self.figures:
            return []
        whole = Figure(
            outline=self._silhouette(),
            ink=self.ink,
            corner=(0, 0),
            holes=[hole for figure in self.figures for hole in figure.holes],
            paths=[path for figure in self.figures for path in figure.paths],
        )
        return [whole]

    def _silhouette(self) -> Points:
        """The shape that close marks make together, or else the hull of everything."""
        if len(self.figures) == 1:
            return self.figures[0].outline
        if len(self.figures) > 5:
            reach = JOINING * canvas.SCALE
            near = (self.distance_from_ink < reach).view(np.uint8)
            closed = (cv2.distanceTransform(near, cv2.DIST_L2, 3) > reach - 2).view(np.uint8)
            contours, _ = cv2.findContours(closed, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
            if len(contours) == 1:
                return anticlockwise(canvas.smooth_outline(np.asarray(contours[0], np.int32)))
        return hull_of(np.concatenate([figure.outline for figure in self.figures]))

    @cached_property
    def distance_from_ink(self) -> NDArray[np.float32]:
        """In pixels."""
        return np.asarray(cv2.distanceTransform(1 - self.ink, cv2.DIST_L2, 3), np.float32)

    @cached_property
    def ink_samples(self) -> Points:
        """Pixels spread evenly over the ink."""
        pixels = cv2.findNonZero(self.ink).reshape(-1, 2)
        return np.asarray(pixels[:: len(pixels) // SAMPLES | 1], np.float64)
