"""The filled strokes that paint solid areas."""

import math
from dataclasses import replace

import cv2
import numpy as np

from whichside.common.arrays import Floats, Gray
from whichside.common.colours import WHITE
from whichside.common.jit import kernel
from whichside.logo.drawing import Stroke
from whichside.synthesis.ink.curves import Circle, Shape
from whichside.synthesis.ink.fitting.outlines import Profile, fit_closed, profile_of
from whichside.synthesis.ink.pixels.bitmap import Bitmap, Contour
from whichside.synthesis.ink.pixels.regions import regions_of
from whichside.synthesis.ink.thinning.graph import Edge
from whichside.synthesis.ink.wholes.solids import Solid

LARGEST_BLOB = 7.5


def filled(shape: Shape, bitmap: Bitmap) -> Stroke:
    """Outlines run through the middle of the outermost pixels, so the pen is one pixel wide."""
    return Stroke(shape.segments(), 1 / bitmap.scale, filled=True)


def _hole(contour: Contour, bitmap: Bitmap) -> Stroke:
    return replace(filled(fit_closed(bitmap.outline(contour)), bitmap), colour=WHITE, erases=True)


def fills(solids: list[Solid], lines: list[Edge], bitmap: Bitmap) -> list[Stroke]:
    """Black for each solid, followed by white for each hole in it."""
    mask = bitmap.mask.copy()
    if lines:
        points, radii = _centres(lines, bitmap)
        _stamp(mask, points, radii + 1.5 * bitmap.scale, 0)
        points, radii = _centres([edge for solid in solids for edge in solid.edges], bitmap)
        _stamp(mask, points, radii + 1, 1)
        mask &= bitmap.mask
    pixels = bitmap.to_pixels(np.array([_centre(solid) for solid in solids])).tolist()
    strokes = []
    for region in regions_of(mask):
        left, top, width, height = cv2.boundingRect(region.outer)
        # What is left beside a line, with no solid's centre in it, is not solid.
        held = [
            solid
            for solid, (x, y) in zip(solids, pixels, strict=True)
            if 0 <= x - left < width and 0 <= y - top < height
            if cv2.pointPolygonTest(region.outer, (x, y), False) >= 0
        ]
        if not held:
            continue
        outline = bitmap.outline(region.outer)
        profile = profile_of(outline)
        if held[0].exits and _is_blob(profile):
            strokes.append(filled(Circle(profile.centre, profile.radius), bitmap))
        else:
            strokes.append(filled(fit_closed(outline), bitmap))
        strokes += [_hole(hole, bitmap) for hole in region.holes]
    return strokes


def _is_blob(profile: Profile) -> bool:
    """Whether a solid is round, but for the corners that lines pull out of it as they leave."""
    allowed = 0.14 if profile.radius < 4.6 else 0.085
    return (
        profile.radius < LARGEST_BLOB and profile.elongation < 1.5 and profile.roughness < allowed
    )


def _centre(solid: Solid) -> complex:
    edge = max(solid.edges, key=lambda edge: edge.radii.max())
    return edge.points.item(edge.radii.argmax())


def _centres(edges: list[Edge], bitmap: Bitmap) -> tuple[Contour, Floats]:
    points = bitmap.to_pixels(np.concatenate([edge.points for edge in edges]))
    return points, np.concatenate([edge.radii for edge in edges]) * bitmap.scale


@kernel
def _stamp(mask: Gray, centres: Contour, radii: Floats, value: int) -> None:
    height, width = mask.shape
    for index in range(len(radii)):
        x, y, reach = centres[index, 0], centres[index, 1], int(radii[index])
        for row in range(max(y - reach, 0), min(y + reach + 1, height)):
            half = int(math.sqrt(radii[index] ** 2 - (row - y) ** 2))
            mask[row, max(x - half, 0) : min(x + half + 1, width)] = value
