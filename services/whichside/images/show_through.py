"""Erases what shows through from the back of the page."""

import cv2
import numpy as np

from whichside.common.arrays import Bools, Floats, Picture
from whichside.images.erasing import grown, painted
from whichside.images.margins import Marks
from whichside.images.pictures import gray_of, strongest

_STRONGEST = 100
"""Paper lets no more through, out of 255."""
_USUAL = 70
"""What is stronger is not put down to the paper unless the margins show as much."""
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
    peaks = cv2.dilate(marks.strength, np.ones((15, 15), np.uint8))
    if is_in_margins := _spreads_over_margins(marks, panel_side):
        back, softer, seen = crispness[faint_edges & margin], _SOFTER, marks.margin_depth
    else:
        # On its blur alone, only what is faint, grey and clearly softer is put down to the paper.
        is_grey = np.ptp(marks.depth[faint_edges], axis=1) < 0.3 * marks.strength[faint_edges]
        back = crispness[faint_edges][is_grey & (peaks[faint_edges] < _USUAL)]
        # A whole sheet gives a surer measure than a single picture, which has no margin.
        softer, seen = 0.86 if margin.any() else 0.78, np.ones(marks.depth.shape[2])
        # Drawings that were enlarged to fit their frames are all softer than the frames.
        ink_edges &= ~grown(margin, round(0.08 * panel_side))
    front = np.median(crispness[ink_edges]) if ink_edges.any() else 0
    is_blurred = len(back) >= panel_side / 2 and np.median(back) < softer * front
    if not (is_blurred or is_in_margins):
        return page

    drawn = _of_another_hue(marks, seen / np.linalg.norm(seen))
    if is_blurred:
        is_crisp = crispness > min(0.92 * front, (front + np.percentile(back, 75)) / 2)
        blurred = np.r_[peaks[faint_edges & ~is_crisp & (peaks < _STRONGEST)], 0]
        limit = min(1.2 * np.percentile(blurred, 99.8), max(1.5 * seen.max(), _USUAL))
        outlines = _crisp_outlines(faint_edges & ~margin, is_crisp, panel_side)
        walls = outlines | grown(drawn | (marks.strength > limit + marks.floor), 3)
        drawn |= outlines | _fillings(marks, walls, panel_side)
    else:
        # A filled figure shows more strongly than the thin lines that reach the margins.
        limit = min(2 * seen.max(), _STRONGEST)
    strong = grown(marks.strength > limit + marks.floor, 1) & (strongest(marks.sharp_depth) > limit)
    behind = grown(marks.strength > marks.floor, 3) & ~grown(drawn, 1) & ~strong
    return painted(page, behind, marks.paper)


def _spreads_over_margins(marks: Marks, panel_side: float) -> bool:
    """A caption, a binding or a stain keeps to one part of the page."""
    room, marked = marks.marked_patches(panel_side)
    lanes = min(marked.any(axis=0).mean(), marked.any(axis=1).mean())
    if marked.sum() < 0.15 * room.sum() or lanes < 0.5:
        return False
    return bool(np.percentile(marks.strength[marks.in_margin], 90) < _STRONGEST)


def _edges(marks: Marks) -> tuple[Bools, Floats]:
    """The middle of each edge, and the share of its rise that it makes within two pixels."""
    # JPEG blurs colour, but not brightness.
    darkness = gray_of(marks.depth) if marks.depth.shape[2] == 3 else marks.strength
    across, down = (cv2.Sobel(darkness, cv2.CV_32F, *way, scale=0.25) for way in ((1, 0), (0, 1)))
    step = cv2.magnitude(across, down)
    rise = cv2.morphologyEx(darkness, cv2.MORPH_GRADIENT, np.ones((11, 11), np.uint8))
    edges = (step > 0.85 * cv2.dilate(step, np.ones((5, 5), np.uint8))) & (rise > 1.5 * marks.floor)
    # A thin line peaks early, and so seems crisper than the edge of an area that is just as sharp.
    areas = cv2.morphologyEx(darkness, cv2.MORPH_OPEN, np.ones((7, 7), np.uint8))
    breadth = (cv2.dilate(areas, np.ones((11, 11), np.uint8)) / rise.clip(1)).clip(max=1)
    return edges, (1 + 0.2 * breadth) * step / rise.clip(1)


def _crisp_outlines(edges: Bools, is_crisp: Bools, panel_side: float) -> Bools:
    """Those of pale figures. A few short stretches are crisp by chance."""
    votes = cv2.blur(np.where(is_crisp, 1, -1).astype(np.float32) * edges, (11, 11))
    crisp = edges & is_crisp & (votes > 0.03)
    joined = cv2.morphologyEx(
        grown(crisp, 2).astype(np.uint8), cv2.MORPH_CLOSE, np.ones((9, 9), np.uint8)
    )
    _, labels, stats, _ = cv2.connectedComponentsWithStats(joined)
    is_figure = stats[:, 2:4].min(axis=1) > 0.07 * panel_side + 4
    is_figure[0] = False
    outlines = is_figure[np.asarray(labels, np.int32)]
    return outlines if (crisp & outlines).sum() > 0.03 * edges.sum() else np.zeros_like(edges)


def _fillings(marks: Marks, outlines: Bools, panel_side: float) -> Bools:
    """The pale areas that just fill an outline. What spills over one lies behind it."""
    mask = (~outlines).astype(np.uint8)
    _, areas, stats, _ = cv2.connectedComponentsWithStats(mask, connectivity=4)
    is_bare, sizes = marks.strength <= marks.floor, stats[:, cv2.CC_STAT_AREA]
    is_filled = (sizes > 40) & (np.bincount(areas[is_bare], minlength=len(stats)) < 0.02 * sizes)
    is_filled[0] = False
    reach = 14 + round(0.03 * panel_side)
    for area in np.flatnonzero(is_filled):
        left, top, width, height, size = stats[area]
        near = np.s_[
            max(0, top - reach) : top + height + reach, max(0, left - reach) : left + width + reach
        ]
        outside = grown(areas[near] == area, reach) & (areas[near] != area) & (areas[near] > 0)
        is_filled[area] = outside.sum() > 4 * np.sqrt(size) and is_bare[near][outside].mean() > 0.7
    return grown(is_filled[np.asarray(areas, np.int32)], 3)


def _of_another_hue(marks: Marks, hue: Floats) -> Bools:
    """More colourful than the page's own inks would be, if they were seen from behind."""
    depth = marks.depth.astype(np.float32)
    colour = np.abs(depth - (depth @ hue)[..., None] * hue).max(axis=2)
    return np.asarray(colour > 4 + marks.floor + 0.2 * np.percentile(colour[::2, ::2], 99.95))
