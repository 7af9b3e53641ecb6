"""A drawing sent as a picture of its own, and the paper that it is on."""

from dataclasses import dataclass

import cv2
import numpy as np

from whichside.common.arrays import Gray, Picture
from whichside.images.desk import without_desk
from whichside.images.erasing import contrast_of
from whichside.images.paper import even_out, has_dark_ground
from whichside.images.pictures import gray_of
from whichside.images.quantiles import median_of
from whichside.images.ruling import without_own_ruling
from whichside.images.show_through import without_show_through
from whichside.images.stationery import Ruling


@dataclass(frozen=True)
class Leaf:
    picture: Picture
    """Without the desk."""
    unruled: Picture | None
    """If it has faint, regular lines from edge to edge: the picture without them."""
    is_bare: bool
    """It is known to have no frame and no desk."""

    @staticmethod
    def in_picture(picture: Picture, *, is_bare: bool = False) -> "Leaf":
        if _has_two_tones(picture):
            return Leaf(picture, None, is_bare)
        paper = picture if is_bare else without_desk(picture)[0]
        unruled = _unruled(paper)
        return Leaf(paper, None if unruled is paper else unruled, is_bare)

    def is_only_ruling(self) -> bool:
        if self.unruled is None:
            return False
        return bool((contrast_of(even_out(self.unruled)) > 24).mean() < 0.0003)

    def on_plain_paper(self, ruling: Ruling) -> tuple[Picture, bool]:
        """And whether show-through was erased."""
        is_drawn = ruling == "drawing" or (ruling is None and self.is_only_ruling())
        picture = self.picture if self.unruled is None or is_drawn else self.unruled
        if ruling == "paper" and self.unruled is None and not _has_two_tones(picture):
            picture = _unruled(picture, is_expected=True)
        if not _has_faint_patches(picture):
            return picture, False
        no_margin = np.zeros(picture.shape[:2], bool)
        plain = without_show_through(picture, no_margin, min(no_margin.shape))
        return plain, plain is not picture


def ruling_in(*sides: list[Leaf]) -> Ruling:
    """It is the drawing if it tells the sides apart, or if there is seldom anything else."""
    shares = sorted(np.mean([leaf.unruled is not None for leaf in side]) for side in sides)
    if not shares[-1]:
        return None
    is_alone = [
        leaf.is_only_ruling() for side in sides for leaf in side if leaf.unruled is not None
    ]
    return "drawing" if shares[-1] - shares[0] > 0.7 or np.mean(is_alone) > 0.6 else "paper"


def _unruled(picture: Picture, *, is_expected: bool = False) -> Picture:
    """A dark ground is ruled in a lighter shade. The same array, if there is no ruling."""
    if not has_dark_ground(picture):
        return without_own_ruling(picture, is_expected=is_expected)
    negative = 255 - picture
    unruled = without_own_ruling(negative, is_expected=is_expected)
    return picture if unruled is negative else 255 - unruled


def _paper_level(gray: Gray) -> int:
    step = max(1, len(gray) // 16)
    return int(median_of(gray[::step, ::step]))


def _has_two_tones(picture: Picture) -> bool:
    """Pure ink on pure paper, which has nothing faint in it and was never photographed."""
    return picture.ndim == 2 and not ((picture[::3] >= 40) & (picture[::3] < 245)).any()


def _has_faint_patches(picture: Picture) -> bool:
    """A quick look, which spares clean drawings the search for show-through."""
    gray = gray_of(picture)
    paper, least = _paper_level(gray), 0.002 * gray.size
    faint = cv2.inRange(gray, np.array([paper - 70]), np.array([paper - 8]))
    if cv2.countNonZero(faint) <= least:
        return False
    return cv2.countNonZero(cv2.erode(faint, np.ones((3, 3), np.uint8))) > least
