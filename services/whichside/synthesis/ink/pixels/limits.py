"""Refuses pictures that are not drawings, before time is spent on them."""

import cv2
import numpy as np

from whichside.common.arrays import Gray
from whichside.common.errors import LimitExceededError

MOST_OUTLINES = 2000
THUMBNAIL_SIDE = 200
"""A picture no larger than this is traced quickly whatever it shows."""
SAMPLED_ROWS = 48
SURVEY_SIDE = 200
MOST_EDGE_PIXELS = 0.3
MOST_SHADED_PIXELS = 0.2


def check_picture(gray: Gray) -> None:
    if min(gray.shape) <= THUMBNAIL_SIDE:
        return
    rows = gray[:: len(gray) // SAMPLED_ROWS].astype(np.int16)
    edges = float((np.abs(np.diff(rows)) > 64).mean())
    if edges > MOST_EDGE_PIXELS:
        raise LimitExceededError(
            f"the panel is noise or texture, not a drawing: {edges:.0%} of its pixels lie on an "
            f"edge, and the limit is {MOST_EDGE_PIXELS:.0%}"
        )
    survey = cv2.resize(gray, (SURVEY_SIDE, SURVEY_SIDE), interpolation=cv2.INTER_NEAREST)
    # The greys on the edges of blurred lines are not shading.
    is_level = cv2.morphologyEx(survey, cv2.MORPH_GRADIENT, np.ones((5, 5), np.uint8)) < 48
    bands = np.bincount(survey[is_level].astype(np.intp) >> 3, minlength=32) / survey.size
    # Unevenly lit paper spans a quarter of the greys; ink and one grey fill span a few each.
    paper = int(np.convolve(bands, np.ones(8), "valid").argmax())
    others = np.sort(np.delete(bands, np.s_[paper : paper + 8]))
    if others[:-3].sum() > MOST_SHADED_PIXELS:
        raise LimitExceededError(
            "the panel is shaded like a photograph: send a drawing in dark ink on plain paper"
        )


def check_outlines(count: int) -> None:
    if count > MOST_OUTLINES:
        raise LimitExceededError(
            f"the panel has {count} separate marks and holes, and the limit is {MOST_OUTLINES}"
        )
