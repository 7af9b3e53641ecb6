"""Solid shapes that touch or overlap, told apart."""

import cv2
import numpy as np

from whichside.common.arrays import Floats
from whichside.common.jit import kernel
from whichside.logo.geometry import Points
from whichside.transducer.geometry import polygons
from whichside.transducer.geometry.fitting import circle_outline
from whichside.transducer.perception import canvas

CONVEX = 0.975
MOST_DISCS = 40
LEAST_RIM, LEAST_TWIN_RIM = 0.33, 0.12
"""The share of a disc's rim that must show: less, if it is the size of the plainest disc."""
NECK = 0.45
"""Solids part where they narrow to this share of the smaller one's width."""


def is_convex(outline: Points) -> bool:
    return polygons.signed_area(outline) > CONVEX * polygons.signed_area(polygons.hull_of(outline))


@kernel
def _rim_shares(centres: Points, radii: Floats, edge: Points) -> Floats:
    """How much of each circle, all in pixels, runs along the edge of the ink."""
    shares = np.zeros(len(radii))
    for disc in range(len(radii)):
        reach = (1.06 * radii[disc] + 0.6) ** 2
        for x, y in edge:
            shares[disc] += (x - centres[disc, 0]) ** 2 + (y - centres[disc, 1]) ** 2 < reach
    return shares / (5.66 * radii)  # So many pixels go round a circle.


def discs_of(ink: canvas.Mask, corner: tuple[int, int]) -> list[Points]:
    """The discs that make it up, if it is two or more and nothing else."""
    ink = np.pad(ink, 1)
    room = cv2.distanceTransform(ink, cv2.DIST_L2, cv2.DIST_MASK_PRECISE)
    room = room.round(2)  # Its last bits vary from call to call.
    ridge = (room > cv2.dilate(room, np.ones((3, 3))) - 0.6) & (room > max(3, 0.3 * room.max()))
    centres, edge = (np.argwhere(mask)[:, ::-1].astype(np.float64) for mask in (ridge, room == 1))
    radii = room[ridge].astype(np.float64)
    # A disc shows itself by its rim: a circle that merely fits within a bar or a blob does not.
    shares = _rim_shares(centres, radii, edge)
    if shares.max(initial=0) < LEAST_RIM:
        return []
    is_twin = np.abs(radii / radii[shares.argmax()] - 1.05) < 0.25
    shares *= shares > np.where(is_twin, LEAST_TWIN_RIM, LEAST_RIM)
    discs: list[tuple[Floats, float]] = []
    while shares.any() and len(discs) < MOST_DISCS:
        centre, radius = centres[shares.argmax()], float(radii[shares.argmax()])
        shares[np.hypot(*(centres - centre).T) < 1.15 * np.maximum(radii, radius)] = 0
        discs.append((centre, radius))
    discs += _surrounded(_uncovered(ink, discs), discs[0][1]) if len(discs) > 2 else []
    if len(discs) < 2 or _uncovered(ink, discs).sum() > 0.04 * ink.sum():
        return []
    return [
        circle_outline(complex(*canvas.to_units(at + corner - 1)[0]), radius / canvas.SCALE)
        for at, radius in discs
    ]


def _uncovered(ink: canvas.Mask, discs: list[tuple[Floats, float]]) -> canvas.Mask:
    left = ink.copy()
    for centre, radius in discs:
        cv2.circle(
            left, np.rint(centre).astype(int).tolist(), round(1.1 * radius + 1), 0, cv2.FILLED
        )
    return left


def _surrounded(uncovered: canvas.Mask, radius: float) -> list[tuple[Floats, float]]:
    """The discs that show no rim, because others lie all round them."""
    room = cv2.distanceTransform(uncovered, cv2.DIST_L2, 3)
    _, _, _, centres = cv2.connectedComponentsWithStats((room > 0.33 * radius).view(np.uint8))
    return [(centre, radius) for centre in np.asarray(centres[1:], np.float64)]


def cut_at_necks(outline: Points) -> list[Points]:
    """Its convex pieces, if cutting its narrow necks leaves only such. Otherwise itself."""
    if is_convex(outline):
        return [outline]
    ring = polygons.resample(outline, 100)
    width, first, last = polygons.neck(ring)
    if width > NECK:
        return [outline]
    lobes = polygons.lobes(ring, first, last)
    if min(map(polygons.signed_area, lobes)) < 8:
        return [outline]
    pieces = [piece for lobe in lobes for piece in cut_at_necks(lobe)]
    plump = (
        polygons.signed_area(p) > 0.88 * polygons.signed_area(polygons.hull_of(p)) for p in pieces
    )
    return pieces if all(plump) else [outline]
