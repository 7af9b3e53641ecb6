"""Finds the numbers or letters with which an author names the panels."""

from collections.abc import Sequence
from itertools import combinations, compress

import cv2
import numpy as np

from whichside.common.arrays import Bools, Floats, Picture
from whichside.images.erasing import contrast_of, grown, painted
from whichside.images.stationery import LabelPlace

_TALLEST = 0.16
_WIDEST = 0.3
_DEEPEST = 0.22
"""How far in from an edge a label reaches. Like the others, it is a share of the panel's side."""
_SLACK = 0.025
_INK = 48
_MOST_PIECES = 60
"""More small pieces than this along the edges are a texture."""


def without_label(panel: Picture, place: LabelPlace | None) -> Picture:
    """The same array, if the panel has no label there."""
    if place is None:
        return panel
    pieces = _Pieces(panel)
    is_label = pieces.within(np.array(place.bounds))
    if not is_label.any() or not _is_near(_union(pieces.boxes[is_label]), place.height):
        return panel
    label = pieces.mask(is_label)
    reach = max(2, len(panel) // 80)
    return painted(panel, grown(label, reach) & ~grown(pieces.ink & ~label, 1))


def has_ink_at(panel: Picture, place: LabelPlace) -> bool:
    """Once the labels are erased, this shows one that could not be told from the drawing."""
    size = np.tile(panel.shape[1::-1], 2)
    left, top, right, bottom = (size * place.bounds).round().astype(int)
    return bool((contrast_of(panel)[top:bottom, left:right] > _INK).any())


class _Pieces:
    """The connected pieces of a panel's ink."""

    def __init__(self, panel: Picture) -> None:
        self.contrast = contrast_of(panel)
        self.ink = self.contrast > _INK
        contours, _ = cv2.findContours(
            self.ink.view(np.uint8), cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE
        )
        self.outlines = [each for each in contours if cv2.contourArea(each, oriented=True) <= 0]
        rects = np.reshape([cv2.boundingRect(each) for each in self.outlines], (-1, 4))
        self.size = np.tile(self.ink.shape[::-1], 2)
        self.boxes = np.c_[rects[:, :2], rects[:, :2] + rects[:, 2:]] / self.size

    def mask(self, chosen: Bools) -> Bools:
        outlines = list(compress(self.outlines, chosen))
        return np.asarray(
            cv2.drawContours(np.zeros_like(self.contrast), outlines, -1, (1,), -1) > 0
        )

    def within(self, bounds: Floats) -> Bools:
        starts, ends = self.boxes[:, :2], self.boxes[:, 2:]
        return np.asarray(((starts > bounds[:2] - _SLACK) & (ends < bounds[2:] + _SLACK)).all(1))

    def words(self) -> Floats:
        """The boxes of the short rows of small pieces by an edge."""
        sizes = self.boxes[:, 2:] - self.boxes[:, :2]
        small = self.boxes[(sizes <= (_WIDEST, _TALLEST)).all(axis=1) & _by_an_edge(self.boxes)]
        words: list[Floats] = []
        if len(small) > _MOST_PIECES:
            small = small[:0]
        for piece in small[np.argsort(small[:, 0])]:
            at = next((at for at, word in enumerate(words) if _follows(piece, word)), None)
            if at is None:
                words.append(piece)
            else:
                words[at] = _union(np.array([words[at], piece]))
        fitting = [w for w in words if w[2] - w[0] <= _WIDEST and 0.02 < w[3] - w[1] <= _TALLEST]
        return np.reshape(fitting, (-1, 4))

    def glyphs(self, word: Floats, letters: int) -> Floats:
        left, top, right, bottom = (word * self.size).round().astype(int)
        cut = self.contrast[top:bottom, left:right]
        small = cv2.resize(cut, (8 * letters, 12), interpolation=cv2.INTER_AREA).astype(np.float64)
        return np.asarray(cv2.blur(small, (2, 2)) / max(1, small.max()))


def label_place(sides: Sequence[Sequence[Picture]]) -> LabelPlace | None:
    """Where nearly every panel has a small mark by the same edge, and no two on a side are alike.

    A figure that the author repeats is alike in every panel, and so it is no label.
    """
    panels = [panel for side in sides for panel in side]
    if len(panels) < 4:
        return None
    # A label that a figure touches is not seen.
    spare = len(panels) // 4
    pieces, words = [], []
    for panel in panels:
        pieces.append(_Pieces(panel))
        words.append(pieces[-1].words())
        if sum(not len(each) for each in words) > spare:
            return None
    side_of = [number for number, side in enumerate(sides) for _ in side]
    for model in np.concatenate(words[: spare + 1]):
        found = {at: each[0] for at, own in enumerate(words) if len(each := _like(model, own))}
        if len(found) < len(panels) - spare:
            continue
        letters = max(1, round(1.4 * (model[2] - model[0]) / (model[3] - model[1])))
        glyphs = {at: pieces[at].glyphs(word, letters) for at, word in found.items()}
        has_more = [not pieces[at].within(word).all() for at, word in found.items()]
        if np.mean(has_more) >= 0.4 and _are_writing(glyphs, side_of):
            boxes = np.array(list(found.values()))
            height = round(float(np.median(boxes[:, 3] - boxes[:, 1])), 4)
            return LabelPlace(bounds=_union(boxes).round(4).tolist(), height=height)
    return None


def _by_an_edge(boxes: Floats) -> Bools:
    return np.asarray(((boxes[:, 2:] < _DEEPEST) | (boxes[:, :2] > 1 - _DEEPEST)).any(axis=1))


def _follows(piece: Floats, word: Floats) -> bool:
    height = max(piece[3] - piece[1], word[3] - word[1])
    gap, rise = piece[0] - word[2], max(piece[1] - word[3], word[1] - piece[3])
    return bool(gap < 0.8 * height and rise < 0.2 * height)


def _union(boxes: Floats) -> Floats:
    return np.concatenate([boxes[:, :2].min(axis=0), boxes[:, 2:].max(axis=0)])


def _is_near(word: Floats, height: float) -> bool:
    return bool(0.6 < (word[3] - word[1]) / height < 1.6)


def _like(model: Floats, words: Floats) -> Floats:
    """The words of about the model's height that line up with it: flush, or centred."""
    shifts = words - model
    is_flush = np.minimum(np.abs(shifts[:, :2]), np.abs(shifts[:, 2:])) < _SLACK
    is_centred = np.abs(shifts[:, :2] + shifts[:, 2:]) < 2 * _SLACK
    is_as_tall = np.array([_is_near(word, model[3] - model[1]) for word in words], bool)
    return np.asarray(words[(is_flush | is_centred).all(axis=1) & is_as_tall])


def _are_writing(glyphs: dict[int, Floats], side_of: list[int]) -> bool:
    """Made of strokes, and different from panel to panel."""
    pairs = [(a, b) for a, b in combinations(glyphs, 2) if side_of[a] == side_of[b]]
    # Two labels may differ in one letter only, as "L1" and "L2" do.
    by_letter = [
        np.abs(glyphs[a] - glyphs[b]).reshape(12, -1, 8).mean(axis=(0, 2)) for a, b in pairs
    ]
    alike = [each.max() < 0.075 for each in by_letter]
    is_solid = [glyph[3:-3, 2:-2].min() > 0.7 for glyph in glyphs.values()]
    return bool(pairs and np.mean(alike) < 0.15 and np.mean(is_solid) < 0.3)
