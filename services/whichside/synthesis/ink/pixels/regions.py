"""Connected pieces of ink with their holes, cleared of what the scanner added."""

from collections.abc import Iterable
from dataclasses import dataclass

import cv2
import numpy as np

from whichside.common.arrays import Gray
from whichside.synthesis.ink.pixels.bitmap import Bitmap, Contour
from whichside.synthesis.ink.pixels.eyelets import eyelets_among
from whichside.synthesis.ink.pixels.limits import check_outlines
from whichside.synthesis.ink.pixels.printing import fill_halftones, remove_frame

SPECK_AREA = 2.7
SPECK_EXTENT = 3.5
STIPPLE = 9
"""So many specks are no accident."""
PINHOLE_AREA = 2.6
SLIVER_AREA = 12.0
SMALL_RING = 10.0
SHORTEST_SCRAP, LONGEST_SCRAP, WIDEST_SCRAP = 2.0, 5.0, 1.6
WIDEST_BREAK = 2.2
MOST_SCRAPS = 5
"""More are a dashed line."""


@dataclass(eq=False, slots=True)
class Region:
    outer: Contour
    holes: list[Contour]


def regions_of(mask: Gray) -> list[Region]:
    """Each region comes before those that lie in its holes."""
    contours, hierarchy = cv2.findContours(mask, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_NONE)
    check_outlines(len(contours))
    parents = hierarchy[0, :, 3].tolist() if contours else []
    found = {i: Region(contours[i], []) for i, parent in enumerate(parents) if parent < 0}
    for contour, parent in zip(contours, parents, strict=True):
        if parent >= 0:
            found[parent].holes.append(contour)
    return sorted(found.values(), key=lambda region: region.outer[0, 0, ::-1].tolist())


def paint(mask: Gray, contours: Iterable[Contour], value: int) -> None:
    cv2.drawContours(mask, list(contours), -1, value, cv2.FILLED)


def erase(mask: Gray, region: Region) -> None:
    paint(mask, [region.outer, *region.holes], 0)


def clean_regions(bitmap: Bitmap) -> list[Region]:
    """Removes specks, pinholes, the pores of halftone and the frame, from the bitmap too."""
    remove_frame(bitmap)
    regions = regions_of(bitmap.mask)
    contours = [contour for region in regions for contour in (region.outer, *region.holes)]
    if fill_halftones(contours, bitmap) or _rejoin_scraps(regions, bitmap):
        regions = regions_of(bitmap.mask)
    tiny = [r for r in regions if extent_of(r.outer, bitmap) < SPECK_EXTENT]
    specks = [region for region in tiny if _area(region.outer, bitmap, 1) < SPECK_AREA]
    dropped = set(specks if len(specks) < max(STIPPLE, len(regions) / 2) else ())
    for region in regions:
        if region in dropped:
            erase(bitmap.mask, region)
        elif region.holes:
            _fill_pinholes(region, bitmap)
    return [region for region in regions if region not in dropped]


def _rejoin_scraps(regions: list[Region], bitmap: Bitmap) -> bool:
    """Joins the few bits that a faint line has shed to the ink beside them. Tells if it did."""
    extents = {region: extent_of(region.outer, bitmap) for region in regions}
    scraps = [
        region
        for region, extent in extents.items()
        if SHORTEST_SCRAP < extent < LONGEST_SCRAP
        and _area(region.outer, bitmap, 1) < min(WIDEST_SCRAP, 0.55 * extent) * extent
    ]
    lines = [region.outer[:, 0] for region, extent in extents.items() if extent > SMALL_RING]
    joined = False
    for scrap in scraps if len(scraps) <= MOST_SCRAPS else ():
        for line in lines:
            gaps = np.abs((scrap.outer - line) @ (1, 1j))
            if gaps.min() < WIDEST_BREAK * bitmap.scale:
                own, other = np.unravel_index(gaps.argmin(), gaps.shape)
                cv2.line(bitmap.mask, scrap.outer[own, 0].tolist(), line[other].tolist(), 1, 2)
                joined = True
    return joined


def extent_of(contour: Contour, bitmap: Bitmap) -> float:
    return max(cv2.boundingRect(contour)[2:]) / bitmap.scale


def _area(contour: Contour, bitmap: Bitmap, side: int) -> float:
    """A contour runs half a pixel inside the ink: `side` is 1 for an outer one, -1 for a hole."""
    return (cv2.contourArea(contour) + side * len(contour) / 2 + 1) / bitmap.scale**2


def _fill_pinholes(region: Region, bitmap: Bitmap) -> None:
    """Also fills the slivers of paper left inside a sharp corner."""
    is_small = extent_of(region.outer, bitmap) < SMALL_RING
    is_ring = is_small and len(region.holes) == 1
    holes, region.holes = region.holes, []
    eyelets = eyelets_among(holes, bitmap)
    for index, hole in enumerate(holes):
        area = _area(hole, bitmap, -1)
        is_sliver = area < SLIVER_AREA and 2 * area * bitmap.scale < 1.05 * len(hole)
        is_flaw = area < 0.4 if is_ring else area < PINHOLE_AREA or is_sliver
        if is_flaw and index not in eyelets:
            paint(bitmap.mask, [hole], 1)
        else:
            region.holes.append(hole)
