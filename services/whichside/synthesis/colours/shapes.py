"""The disc, triangle or rectangle that some pixels are the visible part of."""

import math
from collections.abc import Iterator
from itertools import combinations, pairwise
from typing import NamedTuple

import cv2
import numpy as np

from whichside.common.arrays import Bools, Floats, Gray
from whichside.logo.drawing import Segment, Stroke
from whichside.logo.geometry import joining

MOST_HIDDEN = 0.55
MOST_LEFT_OUT = 0.12
"""A cut at a neck may leave a figure with some of its neighbour's pixels."""
FEWEST_SEEN = 8
LEAST_SEEN_EDGE = 0.3
"""The share of a shape's edge that must show against the ground."""
_NEIGHBOURS = np.ones((3, 3), np.uint8)


class Whole(NamedTuple):
    stroke: Stroke
    """In pixels, with y down."""
    hidden: Bools
    """The pixels that it lies under."""


def whole_of(own: Gray, inked: Gray) -> Whole | None:
    """The shape that best fits the edge, of those that hold `own` and cover no ground."""
    to_ground, to_ink, to_own = (
        cv2.distanceTransform(mask, cv2.DIST_L2, 3) for mask in (inked, 1 - inked, 1 - own)
    )
    # Only where it meets the ground is the edge surely its own.
    seen = cv2.findNonZero(own & (to_ground < 1.2))
    if seen is None or len(seen) < FEWEST_SEEN:
        return None
    slack = 1.1 + 0.012 * max(cv2.boundingRect(own)[2:])
    area, points = cv2.countNonZero(own), seen.reshape(-1, 2) @ (1, 1j)
    guesses = [guess for guess in _guesses(seen) if 0.5 < _area(guess[1]) / area < 2.5]
    guesses.sort(key=lambda guess: _misfit(points, guess[1]) + 0.2 * _area(guess[1]) / area)
    for stroke, edge in guesses:
        body = np.zeros_like(own)
        cv2.fillConvexPoly(body, np.rint(16 * edge).astype(np.int32), (1,), shift=4)
        is_body, is_rim = body > 0, body > cv2.erode(body, _NEIGHBOURS)
        is_seen = (to_own[is_rim] <= slack) & (to_ground[is_rim] <= slack + 1)
        if is_seen.sum() <= LEAST_SEEN_EDGE * len(is_seen) or to_ink[is_body].max() > slack + 0.5:
            continue
        is_left_out = own > cv2.dilate(body, _NEIGHBOURS)
        if (
            is_left_out.sum() < MOST_LEFT_OUT * own.sum()
            and (to_ground[is_left_out] < 1.2).sum() < 3
        ):
            hidden = is_body & (to_own > 1.5) & (inked > 0)
            return Whole(stroke, hidden) if hidden.sum() < MOST_HIDDEN * body.sum() else None
    return None


def _polygon(corners: Floats) -> Stroke:
    path = [(x, y) for x, y in (*corners.tolist(), corners[0].tolist())]
    return Stroke(tuple(joining(*pair) for pair in pairwise(path)))


def _misfit(points: np.ndarray, edge: Floats) -> float:
    """How unevenly far they are from a convex edge, in pixels."""
    corners = edge @ (1, 1j)
    sides = np.roll(corners, -1) - corners
    depths = ((points[:, None] - corners) * sides.conj()).imag / np.abs(sides).clip(1e-9)
    return float((depths * np.sign(depths.sum())).min(axis=1).std())


def _area(edge: Floats) -> float:
    return cv2.contourArea(edge.astype(np.float32))


def _guesses(seen: np.ndarray) -> Iterator[tuple[Stroke, Floats]]:
    """Each with points round its edge, which runs through the middles of the `seen` pixels."""
    points = seen.reshape(-1, 2).astype(np.float64)
    terms = _homogeneous(2 * points)
    x, y, _ = np.linalg.lstsq(terms, (points**2).sum(axis=1))[0].tolist()
    radius = float(np.abs(points @ (1, 1j) - complex(x, y)).mean())
    rim = complex(x, y) + radius * np.exp(1j * np.linspace(0, math.tau, 48, endpoint=False))
    ring = Segment(x, y + radius, 180, math.tau * radius, 360)
    yield Stroke((ring,)), np.column_stack((rim.real, rim.imag))
    hull = cv2.convexHull(seen)
    _, least = cv2.minEnclosingTriangle(hull.astype(np.float32))
    for found in (cv2.boxPoints(cv2.minAreaRect(hull)), least, *_triangles(hull, points)):
        if found is not None:
            corners = np.asarray(found, np.float64).reshape(-1, 2)
            yield _polygon(corners), corners


def _triangles(hull: np.ndarray, points: Floats) -> Iterator[Floats]:
    """Those made by the sides that most `points` lie along, though a corner may be hidden."""
    corners = _homogeneous(cv2.approxPolyDP(hull, 1.0, True).reshape(-1, 2))
    if not 3 < len(corners) < 10:
        return
    sides = np.cross(corners, np.roll(corners, 1, axis=0))
    sides /= np.hypot(sides[:, :1], sides[:, 1:2])
    is_along = np.abs(sides @ _homogeneous(points).T) < 1.2
    fitted = []
    for index in np.argsort(-is_along.sum(axis=1), kind="stable")[:4]:
        dx, dy, x, y = cv2.fitLine(
            points[is_along[index]].astype(np.float32), cv2.DIST_HUBER, 0, 0.01, 0.01
        ).ravel()
        fitted.append((-dy, dx, dy * x - dx * y))
    three = np.array(list(combinations(fitted, 3)))
    for meetings in np.cross(three, np.roll(three, 1, axis=1)):
        if np.abs(meetings[:, 2]).min() > 0.1:
            yield meetings[:, :2] / meetings[:, 2:]


def _homogeneous(points: np.ndarray) -> Floats:
    return np.column_stack((points, np.ones(len(points))))
