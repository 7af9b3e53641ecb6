"""Sorts the patches of a picture into as few inks as explain them."""

import cv2
import numpy as np

from whichside.common.arrays import Bools, Floats, Indices
from whichside.common.colours import BLACK, GREYEST_HUE, WHITE, Colour, chroma_of, difference
from whichside.images.pictures import FAINTEST_INK, square
from whichside.images.swatches import RIM_PX, Patches

MOST_INKS = 32
SAME_INK = 7.0
"""As `colours.difference`. A smaller patch shows its colour less exactly, and gets more slack."""
DARKEST_GREY, PALEST_GREY = 48, 243
"""Greys beyond these are black and white."""
PALEST_ON_DARK = 230
"""On a dark ground, chalk is white well before that."""
LEAST_TRACE = 8
"""The pixels that hairlines need, clear of other inks, to show an ink of their own."""
LOOSE = 2.0
"""The slack for a trace that is joined to an ink, against one that stands alone."""


class Inks:
    def __init__(self, patches: Patches, ground: Colour) -> None:
        self.colours: list[Colour] = []
        self.chosen = np.zeros(len(patches.areas), np.int32)
        """For each patch, 1 more than the index of its ink, or 0 if its neighbours decide."""
        self._patches, self._ground = patches, ground
        self._shades = np.broadcast_to(patches.colours, (len(self.chosen), 3))
        self._offsets = self._shades - ground
        traces = np.concatenate((self._take_swatches(), np.flatnonzero(patches.is_trace)))
        self._take_traces(traces[~self._continue_swatches(traces)])

    def _give(self, members: Indices, ink: Colour) -> None:
        if ink not in self.colours:
            self.colours.append(ink)
        self.chosen[members] = self.colours.index(ink) + 1

    def _take_swatches(self) -> Indices:
        """The largest sets each colour. Returns any that are left when there are too many."""
        areas = self._patches.areas
        left = np.argsort(-areas, kind="stable")
        left = left[self._patches.is_swatch[left]]
        while len(left) and len(self.colours) < MOST_INKS:
            shades = self._shades[left]
            is_alike = difference(shades, shades[0]) < SAME_INK + 25 / np.sqrt(areas[left])
            self._give(left[is_alike], _plain(shades[0], self._ground))
            left = left[~is_alike]
        return left

    def _joined(self, traces: Indices) -> Bools:
        """By trace and ink: whether marks lead from the one to the other."""
        blots = self._patches.blots
        has_ink = np.zeros((blots.max() + 1, len(self.colours) + 1), np.bool_)
        has_ink[blots, self.chosen] = True
        return has_ink[blots[traces], 1:]

    def _continue_swatches(self, traces: Indices) -> Bools:
        """Which traces are uneven stretches of the swatches that they are joined to."""
        full = np.reshape(self.colours, (-1, 3)) - self._ground
        off = np.abs(self._offsets[traces, None] - full).max(axis=2)
        is_near = off < 0.35 * np.abs(full).max(axis=1) + 12
        return np.asarray((is_near & self._joined(traces)).any(axis=1))

    def _take_traces(self, traces: Indices) -> None:
        pending = traces
        for _ in range(MOST_INKS - len(self.colours)):
            pending = pending[~self._are_explained(pending)]
            if not len(pending):
                break
            areas = self._patches.areas[pending]
            first = pending[(areas**0.5 * np.abs(self._offsets[pending]).max(axis=1)).argmax()]
            ink = self._full_strength(first)
            is_fade = self._fades([ink], pending)[:, 0] | (pending == first)
            if not self.colours or self._clear_area(pending[is_fade]) >= LEAST_TRACE:
                self._give(pending[is_fade], ink)
            pending = pending[~is_fade]
        if self.colours:
            # A faint hairline is more likely a strong ink spread thin than a faint ink.
            strengths = np.abs(np.subtract(self.colours, self._ground)).max(axis=1)
            is_joined = self._joined(traces)
            is_held = (is_joined & self._fades(self.colours, traces, LOOSE)).any(1, keepdims=True)
            fits = self._fades(self.colours, traces) & (is_joined | ~is_held)
            best = (fits * strengths).argmax(axis=1) + 1
            self.chosen[traces] = np.where(fits.any(axis=1), best, self.chosen[traces])

    def _are_explained(self, traces: Indices) -> Bools:
        loosely = self._fades(self.colours, traces, LOOSE) & self._joined(traces)
        return np.asarray((self._fades(self.colours, traces) | loosely).any(axis=1))

    def _clear_area(self, traces: Indices) -> int:
        labels = self._patches.labels
        inked = (self.chosen > 0).view(np.uint8)[labels]
        near = cv2.dilate(inked, square(RIM_PX))
        return int(np.bincount(labels[near == 0], minlength=len(self.chosen))[traces].sum())

    def _fades(self, inks: list[Colour], traces: Indices, slack: float = 1.0) -> Bools:
        """By trace and ink: whether that ink, thinly spread, could give the trace its colour."""
        full, offsets = np.reshape(inks, (-1, 3)) - self._ground, self._offsets[traces]
        shares = (offsets @ full.T / (full**2).sum(axis=1).clip(1)).clip(0, 1.15)
        off = np.abs(offsets[:, None] - shares[..., None] * full).max(axis=2)
        doubts = np.where(self._patches.is_pooled[traces], 0.08, 0.16) * np.abs(offsets).max(axis=1)
        return np.asarray(off < slack * (10 + doubts[:, None]))

    def _full_strength(self, trace: int) -> Colour:
        """Nothing tells a grey hairline from a finer black one, or on a dark ground a white one."""
        extreme = BLACK if self._offsets[trace].sum() < 0 else WHITE
        if self._fades([extreme], np.array([trace])).all():
            return extreme
        return _plain(self._shades[trace], self._ground)


def _plain(shade: Floats, ground: Colour) -> Colour:
    """A grey loses the tint that a scanner gave it, and what is nearly black or white is so."""
    level, around = shade.mean(), np.mean(ground)
    if chroma_of(shade) >= GREYEST_HUE or abs(level - around) < FAINTEST_INK / 2:
        return Colour.of(shade)
    if level < min(DARKEST_GREY, around / 3):
        return BLACK
    palest = PALEST_ON_DARK if around < 128 else PALEST_GREY
    return WHITE if level > palest > around else Colour.of(level)
