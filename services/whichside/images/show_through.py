"""Erases what shows through from the back of the page."""

import cv2
import numpy as np

from whichside.common.arrays import Bools, Floats, Picture
from whichside.images.erasing import grown, painted
from whichside.images.margins import Marks

_STRONGEST = 100
"""Paper lets no more through, out of 255."""
_SOFTER = 0.8
"""An edge seen through paper is at most this crisp, beside that of the ink in front."""


def without_show_through(page: Picture, margin: Bools, panel_side: float) -> Picture:
    """Erases faint marks that spread over the margins, or are blurred though the ink is crisp.

    The same array, if there are none.
    """
    marks = Marks(page, margin, panel_side)
    if not marks.faint.any():
        return page
    edges, crispness = _edges(marks)
    faint_edges, ink_edges = edges & marks.faint, edges & grown(marks.ink, 1)
    front = np.median(crispness[ink_edges]) if ink_edges.any() else 0
    if _spreads_over_margins(marks, panel_side):
        # A filled figure shows more strongly than the thin lines that reach the margins.
        limit = np.minimum(2.2 * marks.margin_depth, np.maximum(marks.margin_depth, _STRONGEST))
        samples = crispness[faint_edges & margin]
    else:
        limit = np.full(marks.depth.shape[2], 0.7 * _STRONGEST)
        samples = crispness[faint_edges & marks.is_within(limit)]
        if len(samples) < panel_side or np.percentile(samples, 40) >= _SOFTER * front:
            return page
    drawn = ~marks.is_within(limit)
    if len(samples) and np.percentile(samples, 40) < _SOFTER * front:
        is_crisp = crispness > min(0.92 * front, (front + np.percentile(samples, 75)) / 2)
        drawn |= _crisp_figures(marks, faint_edges, is_crisp, drawn, panel_side)
    else:
        drawn |= _of_another_hue(marks)
    return painted(page, grown(marks.strength > marks.floor, 3) & ~grown(drawn, 1), marks.paper)


def _spreads_over_margins(marks: Marks, panel_side: float) -> bool:
    """A caption, a binding or a stain keeps to one part of the page."""
    room, marked = marks.marked_patches(panel_side)
    lanes = min(marked.any(axis=0).mean(), marked.any(axis=1).mean())
    if marked.sum() < 0.15 * room.sum() or lanes < 0.5:
        return False
    return bool(np.percentile(marks.strength[marks.in_margin], 90) < _STRONGEST)


def _edges(marks: Marks) -> tuple[Bools, Floats]:
    """The middle of each edge, and the share of its rise that it makes within two pixels."""
    slopes = (cv2.Sobel(marks.strength, cv2.CV_32F, *way, scale=0.25) for way in ((1, 0), (0, 1)))
    step = cv2.magnitude(*slopes)
    rise = cv2.morphologyEx(marks.strength, cv2.MORPH_GRADIENT, np.ones((11, 11), np.uint8))
    steepest = cv2.dilate(step, np.ones((5, 5), np.uint8))
    return (step > 0.85 * steepest) & (rise > 1.5 * marks.floor), step / rise.clip(1)


def _crisp_figures(marks: Marks, edges: Bools, is_crisp: Bools, ink: Bools, side: float) -> Bools:
    """Pale lines with crisp edges, and the pale areas that crisp edges or ink enclose."""
    votes = cv2.blur(np.where(is_crisp, 1, -1).astype(np.float32) * edges, (11, 11))
    outlines = grown(edges & is_crisp & (votes > 0.03), 2)
    _, areas, stats, _ = cv2.connectedComponentsWithStats(
        (~(outlines | grown(ink, 3))).astype(np.uint8), connectivity=4
    )
    is_bare = marks.strength <= marks.floor
    rims = grown(areas == 0, 1)
    # What spills over an outline, or lies deep in a solid figure, is not that figure's filling.
    is_lost = rims & ~grown(is_bare, 9 + round(0.02 * side))
    bare, rim, lost = (
        np.bincount(areas[at], minlength=len(stats)) for at in (is_bare, rims, is_lost)
    )
    sizes = stats[:, cv2.CC_STAT_AREA]
    is_filled = (sizes > 40) & (bare < 0.02 * sizes) & (lost < 0.5 * rim)
    is_filled[0] = False
    return outlines | grown(is_filled[np.asarray(areas, np.int32)], 3)


def _of_another_hue(marks: Marks) -> Bools:
    hue = marks.margin_depth / np.linalg.norm(marks.margin_depth) if marks.in_margin.any() else 0
    depth = marks.depth.astype(np.float32)
    aside = depth - (depth * hue).sum(axis=2, keepdims=True) * hue
    return np.asarray(np.abs(aside).max(axis=2) > 4 + marks.floor)
