"""Small convex figures that stand alone. Their edges say more than their few centre pixels do."""

import math
from collections import defaultdict
from collections.abc import Iterator

import cv2
import numpy as np

from whichside.common.arrays import Floats
from whichside.common.jit import kernel
from whichside.logo.drawing import Stroke
from whichside.synthesis.ink.curves import Chain, Circle, Curve, as_rows, cross, distances_to, unit
from whichside.synthesis.ink.fitting.outlines import Profile, corner_places, fit_closed, profile_of
from whichside.synthesis.ink.neighbours import close_pairs
from whichside.synthesis.ink.pixels.bitmap import Bitmap, Contour
from whichside.synthesis.ink.pixels.regions import SMALL_RING, Region, erase, extent_of
from whichside.synthesis.ink.thinning.graph import Groups
from whichside.synthesis.ink.wholes.fills import filled

LARGEST_MARK = 20.0
LARGEST_DOT = 2.6
LARGEST_ROUGH_DOT = 5.6
"""Up to this size, a few stray pixels give a dot the arms of a cross."""
LARGEST_BLOT = 7.5
RAYS = 48
_DIRECTIONS = np.exp(1j * math.tau * (np.arange(RAYS + 1) % RAYS) / RAYS)


def take_marks(regions: list[Region], bitmap: Bitmap) -> tuple[list[Stroke], list[Region]]:
    """The marks, which are erased from the bitmap, and the regions that are not marks."""
    read = {region: _read_mark(region, bitmap) for region in regions}
    scraps = [r for r, marks in read.items() if not r.holes and not (marks and marks[0].filled)]
    strokes = []
    for ring, pieces in _broken_rings(scraps, bitmap):
        strokes.append(ring)
        for piece in pieces:
            del read[piece]
    others = dict.fromkeys(region for region, marks in read.items() if not marks)
    for region in regions:
        if region not in others:
            erase(bitmap.mask, region)
    return [mark for marks in read.values() for mark in marks] + strokes, list(others)


def _broken_rings(scraps: list[Region], bitmap: Bitmap) -> Iterator[tuple[Stroke, list[Region]]]:
    """Tiny circles that the scan has left open or in pieces."""
    small = [r for r in scraps if extent_of(r.outer, bitmap) < SMALL_RING]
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
        if bitmap.is_ink(np.array([complex(x, y)]))[0]:
            continue
        angles = np.sort(np.angle(offsets))
        gaps = np.diff(angles, append=angles[0] + math.tau) * radii.mean()
        if gaps.max() < 3.4 and gaps[gaps > 0.7].sum() < 2.4 * radii.mean():
            circle = Circle(complex(x, y), float(radii.mean()))
            yield (
                Stroke(circle.segments(), 2 * float(radii.std()) + 0.4),
                [small[i] for i in indices],
            )


def _read_mark(region: Region, bitmap: Bitmap) -> list[Stroke]:
    """The strokes of a dot, a cross, a small solid or a small ring, or none for anything else."""
    extent = extent_of(region.outer, bitmap)
    if extent > LARGEST_MARK or len(region.holes) > 1:
        return []
    outer = bitmap.outline(region.outer)
    if extent < LARGEST_DOT:
        return [Stroke(Circle(complex(outer[1:].mean()), 0.0).segments(), extent)]
    if region.holes:
        is_ring = extent < LARGEST_BLOT or all(
            _is_convex(c, bitmap) for c in (region.outer, *region.holes)
        )
        return _ring(outer, bitmap.outline(region.holes[0]), bitmap) if is_ring else []
    profile = profile_of(outer)
    if extent < LARGEST_ROUGH_DOT and profile.elongation < 1.7 and _is_plump(region.outer):
        return [filled(fit_closed(outer), bitmap)]
    if strokes := _cross(outer, profile):
        return strokes
    breadth = 2 * profile.radius * (1 - abs(profile.stretch))
    is_blot = extent < LARGEST_BLOT and profile.roughness < 0.2
    if profile.elongation > max(1.7, breadth) or not (is_blot or _is_convex(region.outer, bitmap)):
        return []
    return [filled(fit_closed(outer), bitmap)]


def _ring(outer: Curve, hole: Curve, bitmap: Bitmap) -> list[Stroke]:
    centre = complex(hole[1:].mean())
    inside, outside = _reaches(hole, centre), _reaches(outer, centre)
    walls = np.sort(outside - inside)
    width = walls.item(RAYS // 3) + 1 / bitmap.scale
    if (
        width > 3.6
        or walls.item(3 * RAYS // 4) > 2 * width + 0.5
        or outside.max() > 3 * outside.min()
    ):
        return []
    middle = np.asarray(centre + _DIRECTIONS * (inside + outside) / 2, np.complex128)
    return [Stroke(fit_closed(middle).segments(), width)]


def _cross(outer: Curve, profile: Profile) -> list[Stroke]:
    """Four arms, which are too short and too fused in the middle to be thinned reliably."""
    if profile.roughness < 0.14 or profile.elongation > 1.8 or profile.corners()[0] != 4:
        return []
    tips = outer[corner_places(outer, profile)].tolist()
    if len(tips) < 4:
        return []
    spans = tips[2] - tips[0], tips[3] - tips[1]
    centre = tips[0] + spans[0] * (cross(tips[1] - tips[0], spans[1]) / (cross(*spans) + 1e-9))
    arms = [abs(tip - centre) for tip in tips]
    width = cv2.contourArea(as_rows(outer)) / (sum(arms) - 1.5) + 0.3
    if width > min(3.2, 0.22 * sum(arms)) or min(arms) < 0.4 * max(arms):
        return []
    strays = np.minimum(*(abs(((outer - centre) / unit(span)).imag) for span in spans))
    if strays.max() > width / 2 + 1.25:
        return []
    insets = [unit(span) * (width / 2 - 0.3) for span in spans]
    lines = [np.array([tips[i] + insets[i], tips[i + 2] - insets[i]]) for i in (0, 1)]
    return [Stroke(Chain(line, np.zeros(1)).segments(), width) for line in lines]


def _is_plump(contour: Contour) -> bool:
    return cv2.contourArea(contour) > 0.7 * cv2.contourArea(cv2.convexHull(contour))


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
