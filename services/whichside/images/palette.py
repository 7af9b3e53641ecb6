"""The inks that a picture is drawn in, and the pixels of each."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from whichside.common.arrays import Gray, Picture
from whichside.common.colours import BLACK, Colour
from whichside.images.inks import DARKEST_GREY, PALEST_GREY, Inks
from whichside.images.patches import Labels, Marks, find_patches, spread
from whichside.images.pictures import FAINTEST_INK, contrast_with, ground_of, noise_of
from whichside.images.swatches import SMALLEST_SWATCH, judge_patches


@dataclass(frozen=True)
class Palette:
    picture: Picture
    ground: Colour
    inks: list[Colour]
    is_flat: bool = False
    """Most of what is marked is known to have an even colour, so it is no photograph."""
    _seeds: Labels | None = None
    _marks: Marks | None = None
    _window: tuple[slice, slice] = (slice(0), slice(0))

    @cached_property
    def labels(self) -> Gray:
        """For each pixel, 1 more than the index of its ink, or 0 for the ground."""
        labels = np.zeros(self.picture.shape[:2], np.uint8)
        if self._seeds is not None and self._marks:
            pixels, _, seen, ground, _ = self._marks
            colours = np.array([self.ground, *self.inks], np.float64)[:, : len(ground)].copy()
            labels[self._window] = spread(self._seeds, colours, pixels, seen, ground)[1:-1, 1:-1]
        return labels


def palette_of(picture: Picture, ground: Colour | None = None) -> Palette:
    """The ground must be evenly lit: see `paper.even_out`."""
    ground = ground or ground_of(picture)
    noise, contrast = noise_of(picture), contrast_with(ground, picture)
    _, seen = cv2.threshold(contrast, FAINTEST_INK - 1 + 3 * noise, 0, cv2.THRESH_TOZERO)
    left, top, width, height = cv2.boundingRect(seen)
    if not width:
        return Palette(picture, ground, [])
    window = np.s_[top : top + height, left : left + width]
    pixels = cv2.copyMakeBorder(picture[window], 1, 1, 1, 1, cv2.BORDER_CONSTANT, value=ground)
    pixels = pixels.reshape(height + 2, width + 2, -1)
    marks = Marks(
        np.asarray(pixels, np.uint8),
        np.pad(contrast[window], 1),
        np.pad(seen[window], 1),
        np.array(ground[: pixels.shape[2]], np.float64),
        noise,
    )
    labels, count = find_patches(marks.pixels, marks.seen, noise)
    if picture.ndim == 2 and ground.red > PALEST_GREY and not _has_grey(labels, marks):
        return Palette(picture, ground, [BLACK], False, labels.clip(max=1), marks, window)
    patches = judge_patches(labels, count, marks)
    inks = Inks(patches, ground)
    is_flat = 2 * patches.areas[patches.is_swatch].sum() > patches.areas.sum()
    return Palette(
        picture, ground, inks.colours, is_flat, inks.chosen[patches.labels], marks, window
    )


def _has_grey(labels: Labels, marks: Marks) -> bool:
    """Most pictures have none, and need no closer look."""
    is_grey = marks.pixels[..., 0] >= DARKEST_GREY
    sizes = np.bincount(labels[is_grey & (labels > 0)], minlength=1)
    return bool(sizes.max() >= SMALLEST_SWATCH // 2 or is_grey.all())
