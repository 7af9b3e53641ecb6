"""Discs, triangles and rectangles that touch or hide one another, each read whole."""

from collections.abc import Iterator
from dataclasses import replace
from graphlib import CycleError, TopologicalSorter
from typing import NamedTuple

import cv2
import numpy as np

from whichside.common.arrays import Gray, Indices, Picture
from whichside.common.colours import Colour
from whichside.images.palette import Palette
from whichside.images.pictures import contrast_with
from whichside.logo.drawing import PANEL_UNITS, Stroke
from whichside.logo.geometry import transform
from whichside.synthesis.colours.necks import bulks_of
from whichside.synthesis.colours.shapes import whole_of
from whichside.synthesis.ink.pixels.limits import check_outlines

SMALLEST_PX = 20
LEAST_COVER = 0.015
"""A blob that lies on less of a solid than this only touches it."""
LEAST_WHOLE = 0.6
"""A blob is several figures only if more than this share of its bulks are simple shapes."""
_NEIGHBOURS = np.ones((3, 3), np.uint8)

Window = tuple[slice, slice]


class Solid(NamedTuple):
    stroke: Stroke
    area: float
    """In panel units: its own, or else more than that of anything that lies on it."""


class _Piece(NamedTuple):
    stroke: Stroke
    pixels: Indices
    under: Indices
    """The pixels of other inks that lie on it."""


def take_solids(palette: Palette, lines: Gray) -> tuple[list[Solid], Gray]:
    """The solids, and the palette's labels without their pixels. What `lines` touch is left."""
    labels, inked = palette.labels.copy(), _without_fringes(palette)
    owners, areas = np.zeros(labels.size, np.intp), [0.0]
    pieces: dict[int, _Piece] = {}
    for label, ink in enumerate(palette.inks, 1):
        for blob, found in _blobs(palette, label, inked, lines):
            owners[blob] = len(areas)
            areas.append(len(blob))
            for piece in found:
                owners[piece.pixels], labels.flat[piece.pixels] = len(areas), 0
                pieces[len(areas)] = piece._replace(stroke=_in_units(piece.stroke, labels, ink))
                areas.append(len(piece.pixels))
    covers = {}
    for number, piece in pieces.items():
        counts = np.bincount(owners[piece.under])
        covers[number] = set(np.flatnonzero(counts > 2 + LEAST_COVER * areas[number]).tolist())
    solids, order = [], _front_first(covers)
    for number in order:
        areas[number] = max([areas[number], *(1.3 * areas[cover] for cover in covers[number])])
        area = areas[number] * (PANEL_UNITS / max(labels.shape)) ** 2
        solids.append(Solid(pieces[number].stroke, area))
    for number in pieces.keys() - set(order):
        labels.flat[pieces[number].pixels] = palette.labels.flat[pieces[number].pixels]
    return solids, labels


def _without_fringes(palette: Palette) -> Gray:
    """The pixels that are more ink than ground."""
    strengths = np.abs(np.subtract([palette.ground, *palette.inks], palette.ground)).max(axis=1)
    halves = (strengths // 2).astype(np.uint8)[palette.labels]
    is_full = contrast_with(palette.ground, palette.picture) > halves
    marked = (palette.labels > 0).view(np.uint8)
    return np.asarray((marked & is_full) | cv2.erode(marked, _NEIGHBOURS), np.uint8)


def _blobs(
    palette: Palette, label: int, inked: Gray, lines: Gray
) -> Iterator[tuple[Indices, list[_Piece]]]:
    """The pixels of each connected blob of an ink, and the simple shapes in it."""
    labels, is_grey = palette.labels, palette.inks[label - 1].is_grey
    count, blobs, boxes, _ = cv2.connectedComponentsWithStats((labels == label).view(np.uint8))
    check_outlines(count)
    for number, (left, top, width, height, _) in enumerate(boxes[1:].tolist(), 1):
        window = _around(left, top, width, height, 1)
        blob = (blobs[window] == number).view(np.uint8)
        pixels = _places(blob > 0, window, labels)
        is_near = cv2.dilate(blob, _NEIGHBOURS) > 0
        if lines[window][is_near].any():
            yield pixels, []
        elif labels[window][is_near & (blob == 0)].any() and (
            whole := _piece(pixels, labels, inked)
        ):
            yield pixels, [whole]
        else:
            # Black shapes with a waist are single figures, and so are their negatives.
            yield pixels, [] if is_grey else _parted(blob, window, labels, inked)


def _parted(blob: Gray, window: Window, labels: Gray, inked: Gray) -> list[_Piece]:
    """Nothing, unless the blob is several simple shapes."""
    if _is_convex(blob):
        return []
    rims, _ = cv2.findContours(blob, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    with_islands = cv2.drawContours(blob.copy(), rims, -1, (1,), cv2.FILLED) > 0
    bulks = bulks_of(with_islands & inked[window])
    if len(numbers := np.unique(bulks)[1:].tolist()) < 2:
        return []
    parts = _shared_out(bulks, blob)
    tried = (_piece(_places(parts == number, window, labels), labels, inked) for number in numbers)
    found = [piece for piece in tried if piece]
    return found if len(found) > LEAST_WHOLE * len(numbers) else []


def _is_convex(blob: Gray) -> bool:
    (rim, *_), _ = cv2.findContours(blob, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    return cv2.countNonZero(blob) > cv2.contourArea(cv2.convexHull(rim))


def _shared_out(bulks: np.ndarray, blob: Gray) -> np.ndarray:
    """The blob's fringe goes to the nearest bulk."""
    bare = (bulks == 0).view(np.uint8)
    _, nearest = cv2.distanceTransformWithLabels(
        bare, cv2.DIST_L2, 3, labelType=cv2.DIST_LABEL_PIXEL
    )
    return np.asarray(bulks[bulks > 0][nearest - 1] * blob)


def _around(left: int, top: int, width: int, height: int, margin: int) -> Window:
    rows = slice(max(top - margin, 0), top + height + margin)
    return rows, slice(max(left - margin, 0), left + width + margin)


def _places(mask: np.ndarray, window: Window, labels: Gray) -> Indices:
    """A mask of a window, as indices into the whole picture."""
    rows, columns = np.nonzero(mask)
    return np.asarray((rows + window[0].start) * labels.shape[1] + columns + window[1].start)


def _piece(pixels: Indices, labels: Gray, inked: Gray) -> _Piece | None:
    rows, columns = np.divmod(pixels[inked.flat[pixels] > 0], labels.shape[1])
    if len(rows) < SMALLEST_PX:
        return None
    left, top, width, height = cv2.boundingRect(np.column_stack((columns, rows)).astype(np.int32))
    window = _around(left, top, width, height, max(width, height))
    corner = window[1].start, window[0].start
    own = np.zeros_like(inked[window])
    own[rows - corner[1], columns - corner[0]] = 1
    if not (whole := whole_of(own, inked[window])):
        return None
    is_under = whole.hidden & (labels[window] != labels.flat[pixels[0]])
    (stroke,) = transform((whole.stroke,), shift=corner)
    return _Piece(stroke, pixels, _places(is_under, window, labels))


def _front_first(covers: dict[int, set[int]]) -> list[int]:
    """Pieces that would each hide the other merely meet, and are left out."""
    while True:
        try:
            return [each for each in TopologicalSorter(covers).static_order() if each in covers]
        except CycleError as cycle:
            covers = {each: over for each, over in covers.items() if each not in cycle.args[1]}


def _in_units(stroke: Stroke, picture: Picture, ink: Colour) -> Stroke:
    """Filled, and edged with a line a pixel wide."""
    height, width = picture.shape[:2]
    pixel = PANEL_UNITS / max(height, width)
    shift = (-pixel * (width - 1) / 2, pixel * (height - 1) / 2)
    (placed,) = transform((stroke,), scale=pixel, shift=shift, mirror=True)
    return replace(placed, width=min(pixel, 0.4), colour=ink, filled=True)
