"""One panel's drawing, seen as figures."""

from functools import cached_property

import cv2
import numpy as np

from whichside.logic.facts import Floats
from whichside.logo.drawing import Drawing
from whichside.logo.geometry import Points
from whichside.transducer.geometry.polygons import hull_of
from whichside.transducer.perception import canvas
from whichside.transducer.perception.figures import Figure, find_figures
from whichside.transducer.perception.paths import centre_line, path_of

SAMPLES = 240


class Scene:
    def __init__(self, drawing: Drawing) -> None:
        self.drawing = drawing
        """As the program drew it, with its pens."""
        plain = tuple(centre_line(stroke) for stroke in drawing if stroke.segments)
        self.ink = canvas.ink_of(plain)
        self.figures = find_figures(self.ink, [path_of(stroke) for stroke in plain])

    @cached_property
    def whole(self) -> list[Figure]:
        """All of the ink as one figure, if there is any."""
        if not self.figures:
            return []
        whole = Figure(
            outline=hull_of(np.concatenate([figure.outline for figure in self.figures])),
            ink=self.ink,
            corner=(0, 0),
            holes=[hole for figure in self.figures for hole in figure.holes],
            paths=[path for figure in self.figures for path in figure.paths],
        )
        whole.sides = [side for figure in self.figures for side in figure.sides]
        whole.corners = [corner for figure in self.figures for corner in figure.corners]
        whole.nodes = [node for figure in self.figures for node in figure.nodes]
        return [whole]

    @cached_property
    def distance_from_ink(self) -> Floats:
        """In pixels."""
        return cv2.distanceTransform(1 - self.ink, cv2.DIST_L2, 3).astype(np.float64)

    @cached_property
    def ink_samples(self) -> Points:
        """Pixels spread evenly over the ink."""
        pixels = cv2.findNonZero(self.ink).reshape(-1, 2)
        return np.asarray(pixels[:: len(pixels) // SAMPLES | 1], np.float64)
