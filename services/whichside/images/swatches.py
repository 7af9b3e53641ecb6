"""Which patches show an ink's own colour, and which are only hairlines, fringes or blends."""

from collections.abc import Callable
from dataclasses import dataclass

import cv2
import numpy as np

from whichside.common.arrays import Bools, Floats, Indices, Ints
from whichside.images.edges import are_grid_hairlines, softness, steady_strengths
from whichside.images.patches import Labels, Marks, spread
from whichside.images.pictures import FAINTEST_INK, square

SMALLEST_SWATCH = 14
"""In pixels."""
FLAT_TOP, SOFT_FLAT_TOP = 0.56, 0.68
"""The least share of a mark that is at its full strength. Blur and thinness leave less."""
HARD = 0.02
"""With harder edges than this, nothing was smoothed."""
CRISP = 0.25
"""With softer edges than this, only a broad patch has its ink's full strength."""
EVEN_LINE = 0.85
"""The least share of a line that is in swatches. A pencil's is even only here and there."""
NEARLY_FULL, FULL = 0.68, 0.85
"""A narrow line this far towards black or white is taken to be that, and at the second shows it."""
FRINGE, BLEED = 0.3, 0.55
"""A thin mark this faint, beside a strong one, is the ringing of JPEG or of resampling. JPEG
also lets a hue bleed into the ground, without its lightness."""
RINGING_PX, RIM_PX = 7, 2
BORDER_CONTRAST = 40
ONE_HUE = 0.22
_LUMA = np.array([0.299, 0.587, 0.114])


@dataclass(frozen=True)
class Patches:
    """Each array has a row for each label, and one for 0."""

    labels: Labels
    colours: Floats
    areas: Ints
    blots: Indices
    """Patches that are joined by marks have the same one."""
    is_swatch: Bools
    """It is wide and even enough to be the ink's own colour."""
    is_trace: Bools
    """It is a mark, but may be paler than its ink."""
    is_pooled: Bools
    """Its hue is the mean of a whole line's, and so is more exact."""


def judge_patches(labels: Labels, count: int, marks: Marks) -> Patches:
    judge = _Judge(labels, count, marks)
    judge.find_swatches()
    judge.mend_narrow_lines()
    judge.drop_hairlines()
    judge.drop_rims()
    is_trace = judge.is_real & ~judge.is_swatch
    is_pooled = judge.pool(is_trace)
    is_swatch = judge.is_real & judge.is_swatch
    return Patches(labels, judge.colours, judge.areas, judge.blots, is_swatch, is_trace, is_pooled)


class _Judge:
    def __init__(self, labels: Labels, count: int, marks: Marks) -> None:
        self._labels, self._marks, self._places = labels, marks, np.flatnonzero(labels)
        self._owners = labels.take(self._places)
        self.areas = np.bincount(self._owners, minlength=count + 1)
        self._blot_labels = np.asarray(cv2.connectedComponents(marks.seen)[1], np.intp)
        self.blots = np.zeros(count + 1, np.intp)
        self.blots[self._owners] = self._blot_labels.take(self._places)

        # The paler half of a patch is the more mixed with the ground.
        middles = self._mean_in(marks.contrast)[self._owners] - marks.noise - 0.01
        is_full = marks.contrast.take(self._places) >= middles
        pixels = marks.pixels.reshape(labels.size, -1)[self._places]
        sums = np.transpose([self._mean(channel * is_full) for channel in pixels.T])
        self.colours = sums / self._mean(is_full).clip(1e-9)[:, None]
        self._strengths = np.abs(self.colours - marks.ground).max(axis=1)
        weights = _LUMA if len(marks.ground) == 3 else np.ones(1)
        self._lumas, self._ground_luma = self.colours @ weights, marks.ground @ weights

        self._interior = self._mean_in(_interior(labels))
        self._is_body = (self._interior > 0.3) & (self.areas >= SMALLEST_SWATCH)
        self._softness = softness(marks)
        is_bleed = np.abs(self._lumas - self._ground_luma) < self._strengths / 2
        nearby = self._mean_in(cv2.dilate(marks.contrast, square(RINGING_PX)))
        self.is_real = self._strengths > np.where(is_bleed, BLEED, FRINGE) * nearby
        self.is_real |= self._is_body & (self.areas > 4 * SMALLEST_SWATCH)
        self.is_real[0] = False
        self.is_swatch = np.zeros_like(self.is_real)

    def _mean(self, values: np.ndarray) -> Floats:
        return np.asarray(np.bincount(self._owners, values, len(self.areas)) / self.areas.clip(1))

    def _mean_in(self, picture: np.ndarray) -> Floats:
        return self._mean(picture.take(self._places))

    def _over_blot(self, values: np.ndarray, among: Bools) -> Floats:
        """For each patch, the mean over the pixels of its blot's patches `among` those given."""
        totals, areas = (np.bincount(self.blots, self.areas * among * v) for v in (values, 1))
        return np.asarray((totals / areas.clip(1))[self.blots])

    def _is_straight(self, mean: Callable[[np.ndarray], Floats]) -> Bools:
        """No more than two rows or two columns."""
        places = np.divmod(self._places, self._labels.shape[1])
        return np.asarray(np.minimum(*(mean(at**2.0) - mean(at) ** 2 for at in places)) < 0.3)

    def find_swatches(self) -> None:
        flat_tops = _flat_tops(self._labels, self.colours, self._marks)
        is_even = (self.areas >= SMALLEST_SWATCH) & (flat_tops > FLAT_TOP)
        # Smoothing spreads a fine line evenly over two pixels here and there, even round a corner.
        is_even &= (self._interior > 0.1) | (self._softness < HARD)
        if self._softness > CRISP:
            is_even &= (self._interior > 0.45) & (flat_tops > SOFT_FLAT_TOP)
        is_even &= self._is_body | (self._over_blot(is_even, self.is_real) > EVEN_LINE)
        self.is_swatch = is_even & ~self._is_straight(self._mean)

    def mend_narrow_lines(self) -> None:
        """Smoothing breaks a grey line into many patches, which would pass for a black hairline."""
        offsets = self.colours - self._marks.ground
        is_piece = self.is_real & ~self.is_swatch & (np.ptp(offsets, axis=1) < self._strengths / 4)
        if self._softness < CRISP and is_piece.any():
            full = steady_strengths(self._marks, self._blot_labels)[self.blots]
            is_piece &= self._strengths > 0.75 * full
            is_piece &= ~self._is_straight(lambda at: self._over_blot(self._mean(at), self.is_real))
            mended = self._marks.ground + offsets * (full / self._strengths.clip(1))[:, None]
            self.colours[is_piece] = mended[is_piece].clip(0, 255)
            self.is_swatch |= is_piece

    def drop_hairlines(self) -> None:
        """A fine black line that lies between two rows of pixels makes both an even grey."""
        offsets = self.colours - self._marks.ground
        room = np.where(offsets[:, 0] < 0, self._ground_luma, 255 - self._ground_luma)
        shares = np.abs(offsets).max(axis=1) / room.clip(1)
        is_grey_line = self.is_swatch & ~self._is_body
        is_grey_line &= np.ptp(offsets, axis=1) < self._strengths / 4
        if not is_grey_line.any():
            return
        is_nearly_full = is_grey_line & (shares > NEARLY_FULL) & (self._softness > HARD)
        is_on_grid = is_grey_line & are_grid_hairlines(self._marks, self._blot_labels)[self.blots]
        is_hairline = is_nearly_full | is_on_grid
        self.is_swatch &= ~is_hairline | (shares >= FULL)
        is_chalk = (offsets[:, 0] > 0) & (np.ptp(self.colours, axis=1) < FAINTEST_INK)
        self.colours[is_hairline & self.is_swatch & is_chalk] = 255

    def drop_rims(self) -> None:
        """What hugs a body is its blurred rim, unless it is darker or lighter than both sides."""
        is_body, ground, near = self._is_body & self.is_real, self._ground_luma, square(RIM_PX)
        if not is_body.any():
            return
        sides = np.where(is_body, self._lumas, ground).astype(np.uint8)[self._labels]
        is_rim = self._mean_in(cv2.dilate(is_body.view(np.uint8)[self._labels], near)) > 0.6
        darkest = np.minimum(self._mean_in(cv2.erode(sides, near)), ground)
        lightest = np.maximum(self._mean_in(cv2.dilate(sides, near)), ground)
        stands_out = np.maximum(darkest - self._lumas, self._lumas - lightest) > BORDER_CONTRAST
        self.is_real &= is_body | ~is_rim | stands_out
        # A fine border is mixed with the body, and shows no colour of its own.
        is_border = is_rim & stands_out & ~self.is_swatch
        self.colours[is_border] = 255 * (self._lumas > lightest)[is_border, None]
        self.is_swatch |= is_border & (self.areas >= SMALLEST_SWATCH)

    def pool(self, is_trace: Bools) -> Bools:
        """Gives the traces of a line of one hue their mean hue, which JPEG scatters."""
        offsets = self.colours - self._marks.ground
        strengths = np.abs(offsets).max(axis=1, keepdims=True).clip(1)
        tints = offsets / strengths
        means = np.transpose([self._over_blot(channel, is_trace) for channel in tints.T])
        scatter = self._over_blot(((tints - means) ** 2).sum(axis=1), is_trace)
        is_long = np.bincount(self.blots, self.areas * is_trace)[self.blots] > 2 * SMALLEST_SWATCH
        is_line = self._over_blot(is_trace, self.is_real) > 0.9
        is_pooled: Bools = is_trace & is_long & is_line & (scatter < ONE_HUE**2)
        self.colours[is_pooled] = (self._marks.ground + means * strengths)[is_pooled].clip(0, 255)
        return is_pooled


def _interior(labels: Labels) -> Bools:
    """Pixels whose four neighbours are in their patch."""
    inside = np.zeros(labels.shape, np.bool_)
    middle = labels[1:-1, 1:-1]
    inside[1:-1, 1:-1] = (middle == labels[:-2, 1:-1]) & (middle == labels[2:, 1:-1])
    inside[1:-1, 1:-1] &= (middle == labels[1:-1, :-2]) & (middle == labels[1:-1, 2:])
    return inside


def _flat_tops(labels: Labels, colours: Floats, marks: Marks) -> Floats:
    """Of the pixels in and round each patch that have half its strength, the share with it all."""
    grown = spread(labels, colours, marks.pixels, marks.seen, marks.ground)
    places = np.flatnonzero(grown)
    owners, pixels = grown.take(places), marks.pixels.reshape(labels.size, -1)[places]
    strengths = np.abs(colours - marks.ground).max(axis=1)[owners]
    off = np.abs(pixels - colours[owners]).max(axis=1)
    full = np.bincount(owners, off <= np.maximum(0.15 * strengths, 8) + marks.noise, len(colours))
    return np.asarray(full / np.bincount(owners, off < strengths / 2, len(colours)).clip(1))
