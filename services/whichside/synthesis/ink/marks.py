"""Small convex figures that stand alone. Their edges say more than their few centre pixels do."""

import math
from collections import defaultdict
from collections.abc import Iterator

import cv2
import numpy as np

from whichside.common.jit import kernel
from whichside.logo.drawing import Stroke
from whichside.synthesis.ink.bitmap import Bitmap, Contour
from whichside.synthesis.ink.curves import Circle, Curve, Floats, as_rows, distances_to
from whichside.synthesis.ink.fills import filled
from whichside.synthesis.ink.graph import Groups
from whichside.synthesis.ink.neighbours import close_pairs
from whichside.synthesis.ink.outlines import fit_closed, profile_of
from whichside.synthesis.ink.regions import SMALL_RING, Region, erase

LARGEST_MARK = 20.0
RAYS = 48
_DIRECTIONS = np.exp(1j * math.tau * (np.arange(RAYS + 1) % RAYS) / RAYS)


def take_marks(regions: list[Region], bitmap: Bitmap) -> tuple[list[Stroke], list[Region]]:
    """The marks, which are erased from the bitmap, and the regions that are not marks."""
    read = {region: _read_mark(region, bitmap) for region in regions}
    marks = {region: mark for region, mark in read.items() if mark}
    scraps = [r for r, mark in read.items() if not r.holes and not (mark and mark.filled)]
    strokes = []
    for ring, pieces in _broken_rings(scraps, bitmap):
        strokes.append(ring)
        for piece in pieces:
            read[piece] = ring
            marks.pop(piece, None)
    for region, mark in read.items():
        if mark:
            erase(bitmap.mask, region)
    return [*marks.values(), *strokes], [region for region, mark in read.items() if not mark]


def _broken_rings(scraps: list[Region], bitmap: Bitmap) -> Iterator[tuple[Stroke, list[Region]]]:
    """Tiny circles that the scan has left open or in pieces."""
    small = [r for r in scraps if _extent(r.outer, bitmap) < SMALL_RING]
    outlines = [bitmap.outline(region.outer) for region in small]
    groups: Groups[int] = Groups()
    for one, other in close_pairs([complex(outline.mean()) for outline in outlines], SMALL_RING):
        if distances_to(outlines[one], outlines[other]).min() < 2:
            groups.join(one, other)
    members = defaultdict(list)
    for index in range(len(small)):
        members[groups.find(index)].append(index)
    for indices in members.values():
        points = np.concatenate([outlines[index] for index in indices])
        (x, y), reach = cv2.minEnclosingCircle(as_rows(points))
        offsets = points - complex(x, y)
        radii = np.abs(offsets)
        if not 2 < reach < SMALL_RING / 2 or radii.min() < 0.3 * reach or radii.std() > 0.75:
            continue
        angles = np.sort(np.angle(offsets))
        gaps = np.diff(angles, append=angles[0] + math.tau) * radii.mean()
        if gaps.max() < 2.7 and gaps[gaps > 0.7].sum() < 2.2 * radii.mean():
            circle = Circle(complex(x, y), float(radii.mean()))
            yield (
                Stroke(circle.segments(), 2 * float(radii.std()) + 0.4),
                [small[i] for i in indices],
            )


def _extent(contour: Contour, bitmap: Bitmap) -> float:
    return max(cv2.boundingRect(contour)[2:]) / bitmap.scale


def _read_mark(region: Region, bitmap: Bitmap) -> Stroke | None:
    """A dot, a small solid or a small ring, if the region is one."""
    extent = _extent(region.outer, bitmap)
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
        return None if is_dash else filled(fit_closed(outer), bitmap)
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
