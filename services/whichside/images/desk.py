"""Finds the paper in a photograph, and takes away the desk that it lies on."""

from collections.abc import Iterator

import cv2
import numpy as np

from whichside.common.arrays import Bools, Floats, Picture
from whichside.images.erasing import grown, painted
from whichside.images.frames import frame_along
from whichside.images.paper import shrink
from whichside.images.perspective import box, squared, straighten, view_of
from whichside.images.pictures import gray_of, rgb_of

_SURVEY_SIDE = 320
_LEAST_PAPER = 0.15
"""As a share of the picture."""
_TRIM = 0.015
"""Of the paper's side, for its edge is soft and casts a shadow."""


def without_desk(picture: Picture) -> tuple[Picture, float]:
    """The paper alone, seen from straight above, and the slant at which it was seen."""
    step = max(1, max(picture.shape[:2]) // 32)
    rim = (picture[0, ::step], picture[-1, ::step], picture[::step, 0], picture[::step, -1])
    if min(picture.shape[:2]) < 64 or (np.concatenate(rim) > 240).mean() > 0.9:
        return picture, 0
    survey = rgb_of(shrink(picture, _SURVEY_SIDE))
    scale = np.divide(picture.shape[:2], survey.shape[:2])[::-1]
    bare = np.asarray(cv2.medianBlur(survey, 7), np.uint8)
    for region in _bright_regions(bare):
        outline = max(_contours(region), key=cv2.contourArea)
        hull = np.zeros(region.shape, np.uint8)
        paper = cv2.fillConvexPoly(hull, cv2.convexHull(outline), (1,)) > 0
        if cv2.contourArea(outline) < 0.92 * paper.sum() or not _is_on_a_desk(paper, survey, bare):
            continue
        frame = frame_along(outline, is_inner=False)
        if frame and not _runs_off(paper) and abs(frame.side**2 / paper.sum() - 1) < 0.1:
            return _flattened(picture, frame.corners * scale)
        if _runs_off(paper) and _is_unlike_shadow(paper, bare):
            return _papered_over(picture, paper, bare), 0
    return picture, 0


def _bright_regions(bare: Picture) -> Iterator[Bools]:
    """What may be paper: by its brightness, and then by its outline, for a desk may be pale."""
    darkest = bare.min(axis=2)
    _, bright = cv2.threshold(darkest, 0, 1, cv2.THRESH_OTSU)
    steps = np.asarray(cv2.morphologyEx(bare, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8)))
    for mask in (bright, (steps.max(axis=2) < 9).astype(np.uint8)):
        _, labels, stats, _ = cv2.connectedComponentsWithStats(mask, connectivity=4)
        for label in np.flatnonzero(stats[1:, cv2.CC_STAT_AREA] > 0.5 * _LEAST_PAPER * mask.size):
            yield labels == label + 1


def _contours(region: Bools) -> list[np.ndarray]:
    mask = region.astype(np.uint8)
    return list(cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)[0])


def _runs_off(paper: Bools) -> bool:
    return any(edge.mean() > 0.05 for edge in (paper[0], paper[-1], paper[:, 0], paper[:, -1]))


def _is_on_a_desk(paper: Bools, survey: Picture, bare: Picture) -> bool:
    """Tells a photograph from a drawing of a pale figure on a dark ground."""
    desk, inside = ~grown(paper, 3), ~grown(~paper, 4)
    if paper.mean() < _LEAST_PAPER or desk.mean() < 0.01 or not inside.any():
        return False
    smooth = gray_of(bare)
    level, desk_level = np.percentile(smooth[inside], 70), np.median(smooth[desk])
    if level < max(110, desk_level + 10) or (smooth[desk] > level - 10).mean() > 0.25:
        return False
    lit = smooth[inside & (smooth > 0.75 * level)]
    ink = survey[inside & (survey.min(axis=2) < np.median(survey[inside]) - 40)]
    if max(np.ptp(np.percentile(each, [10, 90])) for each in (lit, smooth[desk])) > 5:
        return bool(len(ink) or paper.mean() > 0.35)
    # Flat colours were drawn, and then only a large leaf with ink of its own is paper: a hole
    # in a figure shows the ground.
    if paper.mean() < 0.35 or _runs_off(paper) or not len(ink):
        return False
    darkest = ink[ink.sum(axis=1).argmin()]
    return bool(np.abs(darkest - np.median(survey[desk], axis=0)).max() > 20 and desk_level > 15)


def _is_unlike_shadow(paper: Bools, bare: Picture) -> bool:
    """A shadow dims every colour alike, and not by very much. It may have drawing in it."""
    shares = np.median(bare[~paper], axis=0) / np.median(bare[paper], axis=0).clip(1)
    return bool(shares.max() < 0.42 or np.ptp(shares) > 0.15)


def _flattened(picture: Picture, corners: Floats) -> tuple[Picture, float]:
    view = view_of(corners, box(0, 0, 1, 1), picture.shape)
    (left, top), _, (right, bottom), _ = view.flatten(corners)
    size = np.array([right - left, bottom - top])
    trim = _TRIM * size.min()
    trimmed = view.unflatten(box(left + trim, top + trim, right - trim, bottom - trim))
    flat = straighten(picture, trimmed, squared(size - 2 * trim, view.slant / 2))
    return _widened(flat, round(trim)), view.slant


def _widened(leaf: Picture, rim: int) -> Picture:
    """Gives the paper its size back, for that of a figure is measured against it."""
    height, width = leaf.shape[:2]
    blank = _without_ink(np.asarray(cv2.medianBlur(shrink(leaf, _SURVEY_SIDE // 3), 5), np.uint8))
    whole = np.asarray(cv2.resize(blank, (width + 2 * rim, height + 2 * rim)), np.uint8)
    whole[rim : rim + height, rim : rim + width] = leaf
    return whole


def _without_ink(bare: Picture) -> Picture:
    return np.asarray(
        cv2.morphologyEx(bare, cv2.MORPH_CLOSE, np.ones((15, 15), np.uint8)), np.uint8
    )


def _papered_over(picture: Picture, paper: Bools, bare: Picture) -> Picture:
    """With a corner out of sight the paper cannot be straightened, so it is spread outwards."""
    # Where the paper leaves the picture, a sliver of desk is too thin for the survey to show.
    desk = grown(np.pad(~paper, 1, constant_values=True), 4)[1:-1, 1:-1]
    spread = cv2.inpaint(_without_ink(bare), desk.astype(np.uint8), 5, cv2.INPAINT_NS)
    size = picture.shape[1::-1]
    paint = np.asarray(cv2.resize(cv2.blur(spread, (9, 9)), size), np.uint8)
    where = cv2.resize(desk.astype(np.uint8), size) > 0
    return painted(picture, where, paint if picture.ndim == 3 else gray_of(paint))
