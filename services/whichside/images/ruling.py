"""Erases the lines and dots that paper is printed with."""

import cv2
import numpy as np

from whichside.common.arrays import Bools, Floats, Gray, Picture
from whichside.images.erasing import grown, painted
from whichside.images.margins import Marks, outer_band
from whichside.images.pictures import gray_of, strongest

_STEEPEST = 0.6
"""The slope of a line, against the edge of the picture."""


def without_ruling(page: Picture, margin: Bools, panel_side: float) -> Picture:
    """Erases thin marks like those that fill the margins. The same array, if none do."""
    window = (round(1.6 * _width(panel_side)),) * 2
    marks = Marks(page, margin, panel_side, window)
    filled = marks.share_of_margin(panel_side)
    if filled < 0.4 or (filled < 0.95 and not _is_regular(marks, panel_side)):
        return page
    depth = _depth_of_ruling(marks)
    # Straight lines go by their place, which spares a figure of the very same colour.
    page = _without_lines(page, margin, panel_side)
    page = _turned(_without_lines(_turned(page), _turned(margin), panel_side))
    marks = Marks(page, margin, panel_side, window)
    if marks.share_of_margin(panel_side) > filled / 2:
        page = _erased(page, marks, marks.is_within(1.25 * marks.margin_depth) & ~_outsize(marks))
    return _without_crumbs(page, Marks(page, margin, panel_side), depth, panel_side)


def without_last_crumbs(page: Picture, ruled: Picture, margin: Bools, panel_side: float) -> Picture:
    """For a page whose show-through, erased since it was `ruled`, had sheltered some ruling."""
    depth = _depth_of_ruling(Marks(ruled, margin, panel_side))
    return _without_crumbs(page, Marks(page, margin, panel_side), depth, panel_side)


def _depth_of_ruling(marks: Marks) -> Floats:
    return np.asarray(1.15 * np.percentile(marks.sharp_depth[marks.in_margin], 98, axis=0))


def _without_crumbs(page: Picture, marks: Marks, depth: Floats, panel_side: float) -> Picture:
    """Erases the bits of ruling that sheltered beside ink, or along the picture's edge."""
    _, labels, stats, _ = cv2.connectedComponentsWithStats(marks.faint.astype(np.uint8))
    shorter, longer = np.sort(stats[:, 2:4]).T
    is_crumb = (longer < 0.06 * panel_side + 4) | (shorter < 0.015 * panel_side + 6)
    is_crumb[0] = False
    drawn = ~marks.is_within(depth) | marks.ink
    is_crumb &= np.bincount(labels[drawn], minlength=len(stats)) < 0.2 * stats[:, 4]
    is_stronger = (marks.sharp_depth > depth.clip(max=128) + marks.floor).any(axis=2)
    figures = (grown(drawn, 1) & is_stronger) | grown(marks.faint & ~is_crumb[labels], 4)
    return painted(page, grown(marks.strength > marks.floor, 1) & ~figures, marks.paper)


def _outsize(marks: Marks) -> Bools:
    """The faint marks that are much longer than those in the margins, as figures are than dots."""
    _, labels, stats, _ = cv2.connectedComponentsWithStats(marks.faint.astype(np.uint8))
    lengths = stats[:, 2:4].max(axis=1)[labels]
    longest = np.percentile(lengths[marks.in_margin], 80)
    return np.asarray(marks.faint & (lengths > 2 * longest) & (longest < 0.03 * len(labels)))


def without_own_ruling(picture: Picture, *, is_expected: bool = False) -> Picture:
    """For a picture with no frames, whose ruling shows by reaching its edges at even steps."""
    if (side := min(picture.shape[:2])) < 40:
        return picture
    pairs = _ends(picture), _ends(picture.swapaxes(0, 1))
    if any(all(map(_shows_lines, ends)) for ends in pairs):
        margin = outer_band(picture.shape, 0.125)
    elif is_expected or any(all(map(_shows_dots, ends)) for ends in pairs):
        margin = outer_band(picture.shape, 0.2)
    else:
        return picture
    # With no frames for them to cross, lines in full ink are hatching, however thin.
    marks = Marks(picture, margin, side)
    cores = cv2.erode(gray_of(picture), np.ones((3, 3), np.uint8))[marks.in_margin]
    if not len(cores) or np.median(cores) < 0.4 * np.median(gray_of(marks.paper)[::8, ::8]):
        return picture
    return without_ruling(picture, margin, side)


def _width(panel_side: float) -> int:
    return max(9, round(0.03 * panel_side))


def _is_regular(marks: Marks, panel_side: float) -> bool:
    """The frames on the back of a page are regular too, but a whole panel apart."""
    for mask, faint in ((marks.in_margin, marks.faint), (marks.in_margin.T, marks.faint.T)):
        y, x = np.nonzero(mask)
        lines = (y - _slope(faint) * x).astype(np.intp)
        counts = np.bincount(lines - lines.min())
        if _has_even_steps(100 * counts / counts.max(), 0.7 * panel_side):
            return True
    return False


def _turned(array: np.ndarray) -> np.ndarray:
    return np.ascontiguousarray(array.swapaxes(0, 1))


def _without_lines(page: Picture, margin: Bools, panel_side: float) -> Picture:
    """Follows each level line, or nearly level one, in from the margins."""
    marks = Marks(page, margin, panel_side, (1, _width(panel_side)))
    if not marks.in_margin.any():
        return page
    height, length = margin.shape
    drop = np.round(_slope(marks.faint) * np.arange(length)).astype(np.int32)
    lines = np.arange(height, dtype=np.int32)[:, None] - drop + drop.max()
    seen = margin & ~grown(marks.ink, 2)
    count = int(lines.max()) + 1
    lengths = np.bincount(lines[seen], minlength=count).clip(1)
    is_unbroken = np.bincount(lines[seen & marks.faint], minlength=count) > 0.55 * lengths

    def along_lines(depth: Picture) -> Floats:
        totals = np.stack([np.bincount(lines[seen], each, count) for each in depth[seen].T], axis=1)
        means = totals * (is_unbroken / lengths)[:, None]
        return np.asarray(cv2.dilate(means, np.ones((5, 1), np.uint8)), np.float64)

    depths = along_lines(marks.depth)
    is_line = (depths.max(axis=1) > marks.floor)[lines]
    is_alike = marks.is_within(1.3 * np.maximum(depths, marks.margin_depth)[lines])
    sharp_limit = (1.4 * along_lines(marks.sharp_depth) + marks.floor).clip(max=150)
    beside_ink = (
        is_line & grown(marks.ink, 4) & (marks.sharp_depth <= sharp_limit[lines]).all(axis=2)
    )
    return painted(_erased(page, marks, is_line & is_alike), beside_ink, marks.paper)


def _slope(marks: Bools) -> float:
    """That along which the marks fall into the fewest lines."""
    places = np.flatnonzero(marks)
    sample = np.divmod(places[:: max(1, len(places) // 8000) | 1], marks.shape[1])
    y, x = np.array(sample, np.float64)

    def sharpness(slope: float) -> int:
        lines = (y - slope * x + _STEEPEST * 2 * marks.shape[1]).astype(np.intp)
        counts = np.bincount(lines)
        return int(counts @ counts)

    step = 3 / marks.shape[1]
    rough = max(np.arange(-_STEEPEST, _STEEPEST, step), key=sharpness)
    return float(max([0, *(rough + np.linspace(-step, step, 13))], key=sharpness))


def _erased(page: Picture, marks: Marks, is_like_ruling: Bools) -> Picture:
    is_marked = marks.strength > marks.floor
    drawn = is_marked & ~is_like_ruling | marks.ink
    # Where a pale line crosses the ruling, it leaves a gap that the ruling's pixels must fill.
    disc = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (11, 11))
    pale = (drawn & marks.faint).astype(np.uint8)
    crossings = (cv2.morphologyEx(grown(pale > 0, 1).astype(np.uint8), cv2.MORPH_CLOSE, disc)) > 0
    ruling = grown(is_marked & is_like_ruling, 1) & ~grown(drawn, 1) & ~crossings
    return painted(page, ruling, marks.paper)


def _ends(picture: Picture) -> tuple[Picture, Picture]:
    """The left and the right fifth, each with the picture's edge first."""
    depth = round(0.2 * min(picture.shape[:2]))
    return picture[:, :depth], picture[:, : -depth - 1 : -1]


def _is_marked_all_along(strip: Picture) -> bool:
    """A quick look, which spares most clean drawings the search for ruling."""
    third = len(strip) // 3
    parts = (strip[:third], strip[-third:], strip[third:-third])
    return all(part.max() - part.min() >= 12 for part in parts)


def _shows_lines(end: Picture) -> bool:
    """Lines reach the very edge, or all but."""
    edge = end[:, : end.shape[1] // 4]
    if not _is_marked_all_along(edge):
        return False
    bands = cv2.resize(np.ascontiguousarray(edge), (2, len(end)), interpolation=cv2.INTER_AREA)
    return any(map(_has_even_steps, _dips(np.asarray(bands, np.uint8)).T.astype(np.float64)))


def _shows_dots(end: Picture) -> bool:
    """The first dots may lie some way in."""
    if not _is_marked_all_along(end):
        return False
    dips = _dips(np.asarray(cv2.blur(np.ascontiguousarray(end), (3, 3)), np.uint8))
    is_marked = dips > max(8, 4 * np.median(dips[::4, ::4]))
    _, labels, stats, _ = cv2.connectedComponentsWithStats(is_marked.astype(np.uint8))
    is_dot = stats[:, 2:4].max(axis=1) <= max(7, 0.16 * end.shape[1])
    # If the paper is askew, a single column of dots still keeps its steps.
    columns = np.array_split(is_dot[labels], 3, axis=1)
    return any(_has_even_steps(np.where(each.any(axis=1), 100.0, 0)) for each in columns)


def _dips(strip: Picture) -> Gray:
    """How much darker each pixel is than those above and below it."""
    window = np.ones((max(7, len(strip) // 20) | 1, 1), np.uint8)
    return strongest(np.asarray(cv2.morphologyEx(strip, cv2.MORPH_BLACKHAT, window), np.uint8))


def _has_even_steps(depths: Floats, longest: float = np.inf) -> bool:
    grain = np.percentile(depths, 30)
    is_marked = np.r_[False, depths > grain + max(5, 1.5 * grain), False]
    starts, stops = np.flatnonzero(np.diff(is_marked)).reshape(-1, 2).T
    if len(starts) < 4 or starts[-1] - starts[0] < 0.55 * len(depths):
        return False
    steps = np.diff(starts + stops) / 2
    usual = np.median(steps)
    return bool(usual < longest and (np.abs(steps - usual) < 0.15 * usual + 1).mean() > 0.65)
