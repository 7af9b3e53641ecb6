"""Chooses between the recognition model's reading of a panel and plain tracing."""

import cv2
import numpy as np

from whichside.common.arrays import Gray
from whichside.logo.drawing import PANEL_UNITS, Drawing, Segment, segments_of
from whichside.logo.geometry import length_of
from whichside.logo.marks import mark_count
from whichside.logo.render import render_ink
from whichside.synthesis.ink.pixels.printing import within_rim
from whichside.synthesis.ink.tracing import trace
from whichside.synthesis.ink.wholes.miniatures import take_miniatures
from whichside.synthesis.pens.network import DARK_BELOW
from whichside.synthesis.pens.strokes import at_working_size, read_strokes

SMALLEST_SIDE_PX = 256
"""In a smaller panel, whatever can be made out is a figure and not a texture."""
MOST_INK = 0.15
THICKEST_LINE = 2.05
"""In panel units: a blot's area over half its rim."""
LEAST_THIN = 0.25
LARGEST_MARK = 3.6
"""In panel units. Larger marks are figures in their own right."""
SMALLEST_MARK_PX = 3.3
"""Of the picture as given. Anything finer may be no more than the steps of its pixels."""
FEWEST_MARKS = 3
LEAST_OVERLAP = 0.9
PIXELS_A_SEGMENT = 15
"""This many wrong pixels take as long to describe as one more segment."""
MARGIN = 0.5
"""In segments. Between equals, tracing is the more exact."""


def readings(gray: Gray, rivals: int = 0, only_near: bool = False) -> list[Drawing]:
    """The shortest description of the ink, then up to `rivals` others."""
    if max(gray.shape) < SMALLEST_SIDE_PX or not _is_fine(panel := at_working_size(gray)):
        return trace(gray, rivals)
    seen = read_strokes(panel, SMALLEST_MARK_PX * PANEL_UNITS / max(gray.shape))
    marked = [s for s in segments_of(seen) if s.pen.pattern != "plain"]
    if not seen or (marked and np.median([s.pen.size for s in marked]) > LARGEST_MARK):
        return trace(gray, rivals)
    if not (_bears_out(panel, marked) or _fits_closely(panel, seen, marked)):
        traced = trace(gray, rivals)
        is_shorter = _length(seen, panel) + MARGIN < _length(traced[0], panel)
        # The model sees the panel shrunk, where a small polygon is only a blot.
        is_shorter = is_shorter and bool(marked or not take_miniatures(gray)[0])
        return [seen, *traced[:rivals]] if is_shorter else traced
    # Tracing would spend segments on each mark, so it cannot be shorter. It draws only the rest.
    redraw = _redraw(seen, panel)
    if (missed := _missed(panel, redraw)) is not None:
        seen += trace(missed, 0)[0]
        redraw = _redraw(seen, panel)
    if _overlap(panel, redraw) < LEAST_OVERLAP:
        return trace(gray, rivals)
    return [seen, *(trace(gray, rivals - 1) if rivals and not only_near else ())]


def _is_fine(panel: Gray) -> bool:
    """Whether enough of the ink is thin for a pattern to show. If not, roughness passes for one."""
    dark = (panel < DARK_BELOW).view(np.uint8)
    if not 0 < cv2.countNonZero(dark) <= MOST_INK * dark.size:
        return False
    inked, cross = np.flatnonzero(dark), cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3))
    blots = cv2.connectedComponents(dark)[1].ravel()[inked].astype(np.intp)
    rims = np.bincount(blots, cv2.erode(dark, cross).ravel()[inked] == 0)
    is_thin = 2 * np.bincount(blots) < THICKEST_LINE * max(panel.shape) / PANEL_UNITS * rims
    return bool(rims[is_thin].sum() > LEAST_THIN * rims.sum())


def _bears_out(panel: Gray, marked: list[Segment]) -> bool:
    """Whether the ink itself has the small holes and blots of stamps, or a zigzag's notches."""
    dark = (panel < DARK_BELOW).view(np.uint8)
    periods = sum(mark_count(s) for s in marked if s.pen.pattern == "zigzag")
    if sum(map(mark_count, marked)) - periods >= FEWEST_MARKS:
        outlines, _ = cv2.findContours(dark, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)
        largest = LARGEST_MARK * max(panel.shape) / PANEL_UNITS
        if sum(max(cv2.boundingRect(each)[2:]) <= largest for each in outlines) >= FEWEST_MARKS:
            return True
    if periods < FEWEST_MARKS:
        return False
    disc = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (11, 11))
    stats = cv2.connectedComponentsWithStats(cv2.morphologyEx(dark, cv2.MORPH_BLACKHAT, disc))[2]
    return bool(np.count_nonzero(stats[1:, cv2.CC_STAT_AREA] >= 12) >= periods + FEWEST_MARKS)


def _fits_closely(panel: Gray, seen: Drawing, marked: list[Segment]) -> bool:
    """Stamps too small to have holes are believed only if the redraw is nearly exact."""
    stamped = sum(s.length for s in marked if s.pen.pattern != "zigzag")
    if stamped < 0.15 * sum(map(length_of, seen)):
        return False
    return _wrong_pixels(seen, panel) < 0.04 * int(np.count_nonzero(panel < DARK_BELOW))


def _redraw(drawing: Drawing, panel: Gray) -> Gray:
    return render_ink(drawing, *panel.shape[::-1])


def _beyond(picture: Gray, other: Gray, reach: int) -> np.ndarray:
    """The ink of `picture` that is more than `reach` pixels from any of `other`."""
    near = cv2.erode(other, np.ones((2 * reach + 1,) * 2, np.uint8))
    return np.asarray((picture < DARK_BELOW) & (near >= DARK_BELOW))


def _count(mask: np.ndarray) -> int:
    return int(np.count_nonzero(mask))


def _overlap(panel: Gray, redraw: Gray) -> float:
    """The F1 of dark pixels, each matched within a panel unit."""
    reach = max(1, round(max(panel.shape) / PANEL_UNITS))
    recall, precision = (
        1 - _count(_beyond(one, other, reach)) / max(_count(one < DARK_BELOW), 1)
        for one, other in ((panel, redraw), (redraw, panel))
    )
    return 2 * precision * recall / max(precision + recall, 1e-9)


def _wrong_pixels(drawing: Drawing, panel: Gray) -> int:
    """Tracing drops scraps of the frame on purpose, so the rim does not count."""
    redraw = _redraw(drawing, panel)
    return _count(within_rim(_beyond(panel, redraw, 1) | _beyond(redraw, panel, 1)))


def _length(drawing: Drawing, panel: Gray) -> float:
    """Of the description, in segments: the drawing, and the pixels that it gets wrong."""
    parts = sum(len(stroke.segments) + stroke.filled for stroke in drawing)
    pens = {s.pen.pattern for s in segments_of(drawing)} - {"plain"}
    return parts + len(pens) + _wrong_pixels(drawing, panel) / PIXELS_A_SEGMENT


def _missed(panel: Gray, redraw: Gray) -> Gray | None:
    """A picture of the blots that the redraw mostly leaves out, such as solids and dots."""
    beyond = _beyond(panel, redraw, 4)
    if not beyond.any():
        return None
    dark = panel < DARK_BELOW
    count, labels = cv2.connectedComponents(dark.view(np.uint8))
    blots = labels.astype(np.intp)
    missed = 2 * np.bincount(blots[beyond], minlength=count) > np.bincount(blots[dark])
    return np.where(missed[blots], panel, np.uint8(255)) if missed.any() else None
