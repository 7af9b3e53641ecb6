"""Completes the discs, triangles and rectangles that another ink partly hides."""

import math
from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise
from typing import NamedTuple

import cv2
import numpy as np

from whichside.common.arrays import Floats, Gray, Picture
from whichside.images.palette import Palette
from whichside.images.pictures import contrast_with
from whichside.logo.drawing import PANEL_UNITS, Segment, Stroke
from whichside.logo.geometry import joining, transform

SMALLEST_PX = 40
LEAST_HIDDEN, MOST_HIDDEN = 0.015, 0.55
LEAST_SEEN_EDGE = 0.45
"""The share of a shape's edge that must show against the ground."""
_NEIGHBOURS = np.ones((3, 3), np.uint8)


class _Guess(NamedTuple):
    stroke: Stroke
    """In pixels."""
    edge: Floats


def rectangle_of(picture: Picture) -> Stroke:
    """A solid that covers the picture."""
    height, width = picture.shape[:2]
    corners = np.array([(0, 0), (width - 1, 0), (width - 1, height - 1), (0, height - 1)], float)
    return _in_units(_polygon(corners).stroke, picture)


def hidden_solids(palette: Palette) -> tuple[list[tuple[float, Stroke]], Gray]:
    """The solids, and the palette's labels without their pixels.

    Each comes with an area, in panel units, greater than its own and than any that hides it.
    """
    labels = palette.labels.copy()
    solid = _without_fringes(palette)
    blobs, inks = np.zeros(labels.shape, np.int32), [0]
    for label in range(1, len(palette.inks) + 1):
        count, found = cv2.connectedComponents((labels == label).view(np.uint8))
        blobs += np.where(found, found + len(inks) - 1, 0)
        inks += [label] * (count - 1)
    areas = np.bincount(blobs.ravel()).astype(float)
    wholes: dict[int, Stroke] = {}
    covers: dict[int, set[int]] = {}
    for blob in _touching(blobs):
        if areas[blob] >= SMALLEST_PX and (whole := _completed(blob, blobs, solid)):
            wholes[blob], covers[blob] = whole
    solids = []
    for blob in _front_first(covers):
        areas[blob] = max(areas[blob], *(1.3 * areas[cover] for cover in covers[blob]))
        stroke = _in_units(wholes[blob], labels)
        area = float(areas[blob]) * (PANEL_UNITS / max(labels.shape)) ** 2
        solids.append(
            (area, Stroke(stroke.segments, stroke.width, palette.inks[inks[blob] - 1], True))
        )
        labels[blobs == blob] = 0
    return solids, labels


def _without_fringes(palette: Palette) -> Gray:
    """The pixels that are more ink than ground."""
    strengths = np.abs(np.subtract([palette.ground, *palette.inks], palette.ground)).max(axis=1)
    is_full = contrast_with(palette.ground, palette.picture) > (strengths // 2)[palette.labels]
    marked = (palette.labels > 0).view(np.uint8)
    return np.asarray((marked & is_full) | cv2.erode(marked, _NEIGHBOURS), np.uint8)


def _touching(blobs: np.ndarray) -> list[int]:
    found = set()
    for one, other in ((blobs[1:], blobs[:-1]), (blobs[:, 1:], blobs[:, :-1])):
        meet = (one != other) & (one > 0) & (other > 0)
        found |= {*one[meet].tolist(), *other[meet].tolist()}
    return sorted(found)


def _front_first(covers: dict[int, set[int]]) -> list[int]:
    """Blobs that would each hide the other merely meet, and are left out."""
    while True:
        try:
            return [blob for blob in TopologicalSorter(covers).static_order() if blob in covers]
        except CycleError as cycle:
            covers = {blob: each for blob, each in covers.items() if blob not in cycle.args[1]}


def _completed(blob: int, blobs: np.ndarray, solid: Gray) -> tuple[Stroke, set[int]] | None:
    """The least shape round the blob that shows no ground, and the blobs that hide it."""
    own = ((blobs == blob) & (solid > 0)).view(np.uint8)
    if cv2.countNonZero(own) < SMALLEST_PX:
        return None
    hull = cv2.convexHull(cv2.findNonZero(own))
    left, top, width, height = cv2.boundingRect(hull)
    margin = max(width, height)
    left, top = max(left - margin, 0), max(top - margin, 0)
    window = np.s_[top : top + 3 * margin, left : left + 3 * margin]
    own, solid, blobs = own[window], solid[window], blobs[window]
    to_ground = cv2.distanceTransform(solid, cv2.DIST_L2, 3)
    to_ink = cv2.distanceTransform(1 - solid, cv2.DIST_L2, 3)
    to_own = cv2.distanceTransform(1 - own, cv2.DIST_L2, 3)
    slack = 1.1 + 0.012 * margin
    for stroke, edge in sorted(_guesses(hull), key=lambda guess: _area(guess.edge)):
        edge = edge - (left, top)
        body = np.zeros_like(own)
        cv2.fillConvexPoly(body, np.rint(16 * edge).astype(np.int32), (1,), shift=4)
        rim = (body > cv2.erode(body, _NEIGHBOURS)).astype(bool)
        is_seen = (to_own[rim] <= slack) & (to_ground[rim] <= slack + 1)
        if to_ink[body > 0].max() > slack + 0.5 or is_seen.mean() < LEAST_SEEN_EDGE:
            continue
        hidden = (body > 0) & (to_own > 1.5) & (blobs > 0) & (blobs != blob)
        if LEAST_HIDDEN < hidden.sum() / body.sum() < MOST_HIDDEN:
            return stroke, set(blobs[hidden].tolist())
        return None
    return None


def _area(edge: Floats) -> float:
    return cv2.contourArea(edge.astype(np.float32))


def _guesses(hull: np.ndarray) -> Iterator[_Guess]:
    """Each encloses the hull, which runs through the middles of pixels."""
    (x, y), radius = cv2.minEnclosingCircle(hull)
    rim = complex(x, y) + radius * np.exp(1j * np.linspace(0, math.tau, 48))
    ring = Segment(x, y + radius - 0.4, 180, math.tau * (radius - 0.4), 360)
    yield _Guess(Stroke((ring,)), np.column_stack((rim.real, rim.imag)))
    yield _polygon(np.asarray(cv2.boxPoints(cv2.minAreaRect(hull)), np.float64))
    _, corners = cv2.minEnclosingTriangle(hull.astype(np.float32))
    if corners is not None:
        yield _polygon(np.asarray(corners, np.float64).reshape(3, 2))


def _polygon(corners: Floats) -> _Guess:
    path = [(x, y) for x, y in (*corners.tolist(), corners[0].tolist())]
    return _Guess(Stroke(tuple(joining(*pair) for pair in pairwise(path))), corners)


def _in_units(stroke: Stroke, picture: Picture) -> Stroke:
    """Filled, and edged with a line a pixel wide."""
    height, width = picture.shape[:2]
    pixel = PANEL_UNITS / max(height, width)
    shift = (-pixel * (width - 1) / 2, pixel * (height - 1) / 2)
    (placed,) = transform((stroke,), scale=pixel, shift=shift, mirror=True)
    return Stroke(placed.segments, min(pixel, 0.4), filled=True)
