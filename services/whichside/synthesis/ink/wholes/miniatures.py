"""Crisp polygons too small for the working size, read from the picture's own pixels."""

import cv2
import numpy as np

from whichside.common.arrays import Gray
from whichside.logo.drawing import PANEL_UNITS, Stroke
from whichside.synthesis.ink.curves import Chain, Curve, as_rows
from whichside.synthesis.ink.pixels.limits import MOST_OUTLINES

SMALLEST_PANEL_PX = 120
SMALLEST_PX = 7
LARGEST = 11.0
"""In panel units."""
MOST_SIDES = 6
ZOOM = 4
EXACT_PX, ROUGHEST_PX = 0.3, 0.6
"""The root mean square distance of a crisp edge from its polygon. Hard pixels alone give 0.25,
and a longer edge is allowed more."""
BETTER_THAN_ROUND = 0.6
OVERSHOOT_PX = 4
"""How far a corner may lie off the ink: a short line's two sides meet a long way beyond it."""
MARGIN = 2
BLURRED = 0.06
"""The share of the ink's strength that is left two pixels outside an edge that is not crisp."""


def take_miniatures(gray: Gray) -> tuple[list[Stroke], Gray]:
    """Their strokes, and the picture without them."""
    if max(gray.shape) < SMALLEST_PANEL_PX:
        return [], gray
    darkest, lightest, _, _ = cv2.minMaxLoc(gray)
    middle, pixel = (darkest + lightest) / 2, PANEL_UNITS / max(gray.shape)
    ink = (gray < middle).view(np.uint8)
    contours, tree = cv2.findContours(ink, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
    small = [
        contour
        for contour, links in zip(contours, tree[0] if contours else (), strict=True)
        if links[3] < 0 and SMALLEST_PX <= max(cv2.boundingRect(contour)[2:]) < LARGEST / pixel
    ]
    if not small or len(contours) > MOST_OUTLINES or _is_enlarged(ink):
        return [], gray
    strokes, rest = [], gray.copy()
    centre = complex(gray.shape[1] - 1, gray.shape[0] - 1) / 2
    for contour in small[::-1]:
        left, top, width, height = cv2.boundingRect(contour)
        left, top = max(left - MARGIN, 0), max(top - MARGIN, 0)
        window = np.s_[top : top + height + 2 * MARGIN, left : left + width + 2 * MARGIN]
        body = np.zeros_like(ink[window])
        cv2.drawContours(body, [contour], -1, 1, cv2.FILLED, offset=(-left, -top))
        is_own = cv2.dilate(body, np.ones((3, 3), np.uint8)) > 0
        halo = gray[window][(cv2.dilate(body, np.ones((5, 5), np.uint8)) > 0) & ~is_own]
        if not halo.size or lightest - halo.mean() > BLURRED * (lightest - darkest):
            continue
        if found := _read(np.where(is_own, gray[window], np.uint8(lightest)), middle):
            corners, wall = found
            corners = (corners + complex(left, top) - centre).conj() * pixel
            segments = Chain(np.append(corners, corners[0]), np.zeros(len(corners))).segments()
            strokes.append(Stroke(segments, (wall or 1) * pixel, filled=not wall))
            rest[window][is_own] = lightest
    return strokes, rest


def _is_enlarged(ink: Gray) -> bool:
    """In a coarse scan that was blown up, every speck is a crisp square."""
    steps = np.diff(np.flatnonzero((ink[:, 1:] != ink[:, :-1]).any(axis=0)))
    return len(steps) > 8 and steps.min() > 1 and bool(np.median(steps) < max(ink.shape) / 70)


def _read(crop: Gray, middle: float) -> tuple[Curve, float] | None:
    """The corners, and the width of the line or 0 for a solid, in pixels."""
    zoomed = cv2.resize(crop, None, fx=ZOOM, fy=ZOOM, interpolation=cv2.INTER_LINEAR)
    contours, _ = cv2.findContours(
        (zoomed < middle).view(np.uint8), cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE
    )
    edges = [_as_curve((contour + 0.5) / ZOOM - 0.5) for contour in contours]
    # The sharp corners of an outline may leave a pinhole each.
    edges = sorted((edge for edge in edges if len(edge) > 6 * ZOOM), key=len)
    if len(edges) == 1:
        corners = _polygon(edges[0])
        return None if corners is None else (_inset(corners, 0.4), 0.0)
    if len(edges) != 2 or (corners := _polygon(edges[1])) is None:
        return None
    walls = _depths(edges[0], corners).min(axis=1)
    wall = float(walls.mean()) + 1 / ZOOM
    return (_inset(corners, wall / 2), wall) if walls.std() < ROUGHEST_PX else None


def _as_curve(points: np.ndarray) -> Curve:
    return np.asarray(points.reshape(-1, 2) @ (1, 1j), np.complex128)


def _polygon(edge: Curve) -> Curve | None:
    """The one of fewest sides that the edge follows exactly, and much better than an ellipse."""
    hull = cv2.convexHull(as_rows(edge))
    allowed = min(
        EXACT_PX + 0.002 * len(edge) / ZOOM, ROUGHEST_PX, BETTER_THAN_ROUND * _off_ellipse(edge)
    )
    for sides in range(3, min(MOST_SIDES, len(hull), len(edge) // (5 * ZOOM)) + 1):
        rough = _as_curve(cv2.approxPolyN(hull, sides))
        corners = _refitted(edge, rough)
        if corners is None or np.abs(corners[:, None] - edge).min(1).max() > OVERSHOOT_PX:
            continue
        if np.sqrt(np.mean(_depths(edge, corners).min(1) ** 2)) < allowed:
            return corners
    return None


def _off_ellipse(edge: Curve) -> float:
    (x, y), (width, height), angle = cv2.fitEllipse(as_rows(edge))
    offsets = (edge - complex(x, y)) * np.exp(-1j * np.radians(angle))
    shares = np.hypot(2 * offsets.real / width, 2 * offsets.imag / height)
    return float(np.sqrt(np.mean((np.abs(offsets) * (1 - 1 / shares)) ** 2)))


def _directions(corners: Curve) -> Curve:
    sides = np.concatenate((corners[1:], corners[:1])) - corners
    return np.asarray(sides / np.abs(sides).clip(1e-9))


def _depths(points: Curve, corners: Curve) -> np.ndarray:
    """By point and side: how far inside it the point is. The corners turn to the left."""
    return np.asarray(((points[:, None] - corners) / _directions(corners)).imag)


def _refitted(edge: Curve, corners: Curve) -> Curve | None:
    """Each side is moved to the middle of the points that are nearest to it."""
    if not _directions(corners).all():
        return None
    nearest = _depths(edge, corners).argmin(axis=1)
    counts = np.bincount(nearest, minlength=len(corners))
    if counts.min() < 2 * ZOOM:
        return None
    members = (nearest == np.arange(len(corners))[:, None]) / counts[:, None]
    middles = members @ edge
    along = np.exp(0.5j * np.angle(members @ (edge - middles[nearest]) ** 2))
    return _meetings(middles, along)


def _inset(corners: Curve, by: float) -> Curve:
    along = _directions(corners)
    return _meetings(corners + 1j * by * along, along)


def _meetings(points: Curve, along: Curve) -> Curve:
    """Where each line meets the one before it."""
    before = np.arange(len(points)) - 1
    reach = ((points[before] - points) / along[before]).imag / ((along / along[before]).imag + 1e-9)
    return np.asarray(points + reach * along)
