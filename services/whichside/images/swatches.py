"""Which patches show an ink's own colour, and which are only hairlines, fringes or blends."""

from dataclasses import dataclass

import cv2
import numpy as np

from whichside.common.arrays import Bools, Floats, Indices, Ints
from whichside.images.patches import Labels, Marks, spread

SMALLEST_SWATCH = 14
"""In pixels."""
FLAT_TOP, SOFT_FLAT_TOP = 0.56, 0.68
"""The least share of a mark that is at its full strength. Blur and thinness leave less."""
CRISP = 0.2
"""With softer edges than this, only a broad patch has its ink's full strength."""
HARD = 0.02
"""With harder edges than this, nothing was smoothed."""
EVEN_LINE = 0.7
"""The least share of a line that is in swatches. A pencil's is even only here and there."""
FRINGE, BLEED = 0.3, 0.55
"""A thin mark this faint, beside a strong one, is the ringing of JPEG or of resampling. JPEG
also lets a hue bleed into the ground, without its lightness."""
RINGING_PX, RIM_PX = 7, 2
BORDER_CONTRAST = 40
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


def judge_patches(labels: Labels, count: int, marks: Marks) -> Patches:
    places = np.flatnonzero(labels)
    owners, pixels = labels.take(places), marks.pixels.reshape(labels.size, -1)[places]
    areas = np.bincount(owners, minlength=count + 1)

    def mean(values: np.ndarray) -> Floats:
        return np.asarray(np.bincount(owners, values, count + 1) / areas.clip(1))

    def share(mask: np.ndarray) -> Floats:
        return mean(mask.take(places))

    # The paler half of a patch is the more mixed with the ground.
    is_full = marks.contrast.take(places) >= share(marks.contrast)[owners] - marks.noise - 0.01
    colours = np.transpose([mean(each * is_full) for each in pixels.T] / mean(is_full).clip(1e-9))
    strengths = np.abs(colours - marks.ground).max(axis=1)

    nearby = share(cv2.dilate(marks.contrast, _square(RINGING_PX)))
    interior, flat_tops = share(_interior(labels)), _flat_tops(labels, colours, marks)
    is_body = interior > 0.3
    weights = _LUMA if len(marks.ground) == 3 else np.ones(1)
    lumas, ground_luma = colours @ weights, marks.ground @ weights
    fringe = np.where(np.abs(lumas - ground_luma) < strengths / 2, BLEED, FRINGE)
    is_real = (strengths > fringe * nearby) | (is_body & (areas > 4 * SMALLEST_SWATCH))
    is_real[0] = False

    is_swatch = (areas >= SMALLEST_SWATCH) & (flat_tops > FLAT_TOP)
    softness = _softness(marks)
    # Smoothing spreads a fine line evenly over two pixels here and there, even round a corner.
    is_swatch &= (interior > 0.1) | (softness < HARD)
    if softness > CRISP:
        is_swatch &= (interior > 0.45) & (flat_tops > SOFT_FLAT_TOP)
    # A black hairline that lies between two rows of pixels makes both of them an even grey.
    breadths = [mean(at**2.0) - mean(at) ** 2 for at in np.divmod(places, labels.shape[1])]
    is_swatch &= np.minimum(*breadths) > 0.3
    blots = np.zeros(count + 1, np.intp)
    blots[owners] = cv2.connectedComponents(marks.seen)[1].take(places)
    even, whole = (np.bincount(blots, areas * each)[blots] for each in (is_swatch, is_real))
    is_swatch &= is_body | (even > EVEN_LINE * whole)

    # What hugs a body is its blurred rim, unless it is darker or lighter than both its sides.
    is_body &= is_real & (areas >= SMALLEST_SWATCH)
    if is_body.any():
        sides = np.where(is_body, lumas, ground_luma).astype(np.uint8)[labels]
        is_rim = share(cv2.dilate(is_body.view(np.uint8)[labels], _square(RIM_PX))) > 0.6
        darkest = np.minimum(share(cv2.erode(sides, _square(RIM_PX))), ground_luma)
        lightest = np.maximum(share(cv2.dilate(sides, _square(RIM_PX))), ground_luma)
        stands_out = np.maximum(darkest - lumas, lumas - lightest) > BORDER_CONTRAST
        is_real &= is_body | ~is_rim | stands_out
        # A fine border is mixed with the body, and shows no colour of its own.
        is_border = is_rim & stands_out & ~is_swatch
        colours[is_border] = 255 * (lumas > lightest)[is_border, None]
        is_swatch |= is_border & (areas >= SMALLEST_SWATCH)
    return Patches(labels, colours, areas, blots, is_swatch & is_real, ~is_swatch & is_real)


def _square(reach: int) -> np.ndarray:
    return np.ones((2 * reach + 1,) * 2, np.uint8)


def _interior(labels: Labels) -> Bools:
    """Pixels whose four neighbours are in their patch."""
    inside = np.zeros(labels.shape, np.bool_)
    middle = labels[1:-1, 1:-1]
    inside[1:-1, 1:-1] = (middle == labels[:-2, 1:-1]) & (middle == labels[2:, 1:-1])
    inside[1:-1, 1:-1] &= (middle == labels[1:-1, :-2]) & (middle == labels[1:-1, 2:])
    return inside


def _softness(marks: Marks) -> float:
    """How much of a mark's strength is left a pixel outside its edge."""
    shares = cv2.divide(marks.contrast, cv2.dilate(marks.seen, _square(2)), scale=100)
    inside = ((shares > 50) & (marks.seen > 0)).view(np.uint8)
    outside = cv2.dilate(inside, cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3))) - inside
    return cv2.mean(shares, outside)[0] / 100


def _flat_tops(labels: Labels, colours: Floats, marks: Marks) -> Floats:
    """Of the pixels in and round each patch that have half its strength, the share with it all."""
    grown = spread(labels, colours, marks.pixels, marks.seen, marks.ground)
    places = np.flatnonzero(grown)
    owners, pixels = grown.take(places), marks.pixels.reshape(labels.size, -1)[places]
    strengths = np.abs(colours - marks.ground).max(axis=1)[owners]
    off = np.abs(pixels - colours[owners]).max(axis=1)
    full = np.bincount(owners, off <= np.maximum(0.15 * strengths, 8) + marks.noise, len(colours))
    return np.asarray(full / np.bincount(owners, off < strengths / 2, len(colours)).clip(1))
