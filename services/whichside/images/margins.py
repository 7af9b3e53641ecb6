"""Measures the faint marks on a page, and those of them that lie where nobody drew."""

from functools import cached_property

import cv2
import numpy as np

from whichside.common.arrays import Bools, Floats, Picture
from whichside.images.erasing import grown, painted
from whichside.images.paper import shrink
from whichside.images.pictures import gray_of, strongest

_SURVEY_PANEL = 48
"""The pixels across a panel in the survey of the paper's light."""


class Marks:
    """Whatever is darker than the paper. Given a `window` (width, height), only what is thinner."""

    def __init__(
        self, page: Picture, margin: Bools, panel_side: float, window: tuple[int, int] | None = None
    ) -> None:
        # Blurring takes the grain out, and makes a hairline as faint as it looks.
        smooth = np.asarray(cv2.GaussianBlur(page, (5, 5), 0.8), np.uint8)
        self.paper = _bare_paper(smooth, panel_side)
        darkness = _dimming(gray_of(smooth), gray_of(self.paper))
        self.ink = darkness > max(110, 0.7 * np.percentile(darkness[::2, ::2], 99.8))
        if window:
            # A line that runs beside ink is still thin, and a pale area is its own paper.
            # So is one that runs along the picture's edge, if there is paper beyond that.
            rim = max(window)
            whole = cv2.copyMakeBorder(self.paper, rim, rim, rim, rim, cv2.BORDER_REPLICATE)
            inside = np.s_[rim:-rim, rim:-rim]
            whole[inside] = painted(smooth, grown(self.ink, 1), self.paper)
            closed = _closed(np.asarray(whole, np.uint8), *window)
            self.paper = np.ascontiguousarray(closed[inside])
        self.depth: Picture = np.atleast_3d(_dimming(smooth, self.paper))
        """By how much each colour is dimmed, out of 255."""
        self.strength = strongest(self.depth)
        self.page, self.margin = page, margin
        grain = np.percentile((self.strength[margin] if margin.any() else self.strength)[::7], 30)
        self.floor = float(grain + max(6, 1.5 * grain))
        """The strength that bare paper stays under."""
        self.faint = (self.strength > self.floor) & ~grown(self.ink, 3)

    @cached_property
    def in_margin(self) -> Bools:
        """Those that are clearly no grain, nor the soft edge of something stronger."""
        strongest_near = cv2.dilate(self.strength, np.ones((9, 9), np.uint8))
        is_clear = (self.strength > 1.3 * self.floor) & (self.strength > strongest_near // 2)
        return np.asarray(self.faint & self.margin & is_clear)

    @cached_property
    def sharp_depth(self) -> Picture:
        """Without the blur, which spreads ink over what lies beside it."""
        return np.atleast_3d(_dimming(self.page, self.paper))

    @cached_property
    def margin_depth(self) -> Floats:
        """In each colour, that of the stronger marks in the margins."""
        return np.asarray(np.percentile(self.depth[self.in_margin], 98, axis=0))

    def is_within(self, depth: Floats) -> Bools:
        return np.asarray((self.depth <= depth + self.floor).all(axis=2))

    def share_of_margin(self, panel_side: float) -> float:
        """How much of it has marks nearby."""
        room, marked = self.marked_patches(panel_side)
        return float(marked.sum() / max(1, room.sum()))

    def marked_patches(self, panel_side: float) -> tuple[Bools, Bools]:
        """Of the squares that tile the page: which have some margin, and which have marks in it."""
        size = tuple(max(1, round(3 * length / panel_side)) for length in self.margin.shape[::-1])
        room, marked = (
            cv2.resize(mask.astype(np.float32), size, interpolation=cv2.INTER_AREA)
            for mask in (self.margin, self.in_margin)
        )
        return room > 0.1, (room > 0.1) & (marked > 0.002 * room) & (marked < 0.9 * room)


def _bare_paper(page: Picture, panel_side: float) -> Picture:
    width = max(5, round(0.03 * panel_side))
    survey = shrink(
        _closed(page, width, width), round(max(page.shape) * _SURVEY_PANEL / panel_side)
    )
    window = round(0.8 * _SURVEY_PANEL)
    return np.asarray(cv2.resize(_closed(survey, window, window), page.shape[1::-1]), np.uint8)


def _closed(picture: Picture, width: int, height: int) -> Picture:
    kernel = np.ones((height | 1, width | 1), np.uint8)
    return np.asarray(cv2.morphologyEx(picture, cv2.MORPH_CLOSE, kernel), np.uint8)


def _dimming(picture: Picture, paper: Picture) -> Picture:
    return np.asarray(cv2.divide(cv2.subtract(paper, picture), paper.clip(1), scale=255), np.uint8)


def outer_band(shape: tuple[int, ...], share: float) -> Bools:
    """The only margin that a page without frames is known to have."""
    band = np.ones(shape[:2], bool)
    depth = max(2, round(share * min(shape[:2])))
    band[depth:-depth, depth:-depth] = False
    return band
