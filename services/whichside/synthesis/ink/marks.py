"""Small convex figures that stand alone. Their edges say more than their few centre pixels do."""

import math

import cv2
import numpy as np

from whichside.common.jit import kernel
from whichside.logo.drawing import Colour, Stroke
from whichside.synthesis.ink.bitmap import Bitmap, Contour
from whichside.synthesis.ink.curves import Circle, Curve, Floats
from whichside.synthesis.ink.outlines import fit_closed, profile_of
from whichside.synthesis.ink.regions import Region

LARGEST_MARK = 20.0
RAYS = 48
_DIRECTIONS = np.exp(1j * math.tau * (np.arange(RAYS + 1) % RAYS) / RAYS)


def filled(contour: Contour, bitmap: Bitmap, colour: Colour = "black") -> Stroke:
    """The stroke that paints what a contour encloses."""
    shape = fit_closed(bitmap.outline(contour))
    return Stroke(shape.segments(), 1 / bitmap.scale, colour, filled=True)


def read_mark(region: Region, bitmap: Bitmap) -> Stroke | None:
    """A dot, a small solid or a small ring, if the region is one."""
    extent = max(cv2.boundingRect(region.outer)[2:]) / bitmap.scale
    if extent > LARGEST_MARK or len(region.holes) > 1:
        return None
    if extent < 2.6:
        centre = complex(bitmap.outline(region.outer)[1:].mean())
        return Stroke(Circle(centre, 0.0).segments(), extent)
    if not _is_convex(region.outer, bitmap):
        return None
    outer = bitmap.outline(region.outer)
    profile = profile_of(outer)
    if not region.holes:
        breadth = 2 * profile.radius * (1 - abs(profile.stretch))
        is_dash = profile.elongation > max(1.7, breadth)
        return None if is_dash else filled(region.outer, bitmap)
    if profile.elongation > 2 or not _is_convex(region.holes[0], bitmap):
        return None
    hole = bitmap.outline(region.holes[0])
    centre = complex(hole[1:].mean())
    inside, outside = _reaches(hole, centre), _reaches(outer, centre)
    walls = np.sort(outside - inside)
    width = walls.item(RAYS // 3) + 1 / bitmap.scale
    if width > 3.6 or walls.item(3 * RAYS // 4) > 2 * width + 0.5:
        return None
    return Stroke(fit_closed(centre + _DIRECTIONS * (inside + outside) / 2).segments(), width)


def _is_convex(contour: Contour, bitmap: Bitmap) -> bool:
    hull = cv2.convexHull(contour)
    area = cv2.contourArea(contour)
    slack = cv2.contourArea(hull) - area
    return slack < 0.33 * bitmap.scale * cv2.arcLength(hull, True) and slack <= 0.3 * area


@kernel
def _reaches(outline: Curve, centre: complex) -> Floats:
    """How far the outline is from the centre along each ray, the first ray being repeated last."""
    reaches = np.zeros(RAYS + 1)
    for ray in range(RAYS + 1):
        back = _DIRECTIONS[ray].conjugate()
        for index in range(len(outline) - 1):
            a, b = (outline[index] - centre) * back, (outline[index + 1] - centre) * back
            if (a.imag <= 0) != (b.imag <= 0):
                crossing = a.real + (b.real - a.real) * a.imag / (a.imag - b.imag)
                reaches[ray] = max(reaches[ray], crossing)
    return reaches
