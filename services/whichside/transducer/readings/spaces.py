"""The white regions into which the ink cuts a panel, and the figures that lie in each."""

from dataclasses import dataclass, field

import cv2
import numpy as np

from whichside.logo.geometry import Points
from whichside.transducer.geometry.polygons import anticlockwise, contains, signed_area
from whichside.transducer.perception import canvas
from whichside.transducer.perception.scene import Scene
from whichside.transducer.perception.thing import Thing

SMALLEST = 25.0
MOST_SPACES = 40
RIM = 4
"""A line that stops within so many pixels of the border reaches it."""


@dataclass(eq=False, kw_only=True)
class Space(Thing):
    members: list[int] = field(default_factory=list)
    """The figures that it surrounds and that none of them does, by their index in the panel."""


def spaces_in(scene: Scene) -> list[Space]:
    """Smallest first."""
    holes = [hole for figure in scene.figures for hole in figure.holes]
    outlines = [
        each for each in (*holes, *_outer_spaces(scene.ink)) if signed_area(each) > SMALLEST
    ]
    spaces = [Space(outline=each) for each in sorted(outlines, key=signed_area)[-MOST_SPACES:]]
    areas = [signed_area(space.outline) for space in spaces]
    for index, figure in enumerate(scene.figures):
        (x, y), area = figure.outline[0], signed_area(figure.outline)
        around = (
            s for s, a in zip(spaces, areas, strict=True) if a > area and contains(s.outline, x, y)
        )
        if np.abs(figure.outline).max() < 50 - RIM / canvas.SCALE and (space := next(around, None)):
            space.members.append(index)
    return spaces


def _outer_spaces(ink: canvas.Mask) -> list[Points]:
    """Those that reach the border."""
    inner = ink[RIM:-RIM, RIM:-RIM]
    if not (inner[[0, -1]].any() or inner[:, [0, -1]].any()):
        return [canvas.BORDER]
    white = 1 - cv2.dilate(inner, np.ones((2, 2), np.uint8))
    contours, _ = cv2.findContours(white, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    reaching = (each for each in contours if each.min() == 0 or each.max() == len(inner) - 1)
    return [anticlockwise(canvas.smooth_outline(np.asarray(c + RIM, np.int32))) for c in reaching]
