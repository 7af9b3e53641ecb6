"""A jagged outline as its smooth course."""

import numpy as np

from whichside.logo.geometry import Points
from whichside.transducer.geometry.fitting import as_points
from whichside.transducer.geometry.polygons import moments, resample
from whichside.transducer.geometry.shapes import Complex

FEWEST_TEETH = 9
LONGEST_TOOTH = 20.0
"""Along the line."""
SHALLOWEST_TOOTH = 0.3


def _smoothed(ring: Complex, reach: float) -> Complex:
    """Twice the blur less the blur of the blur, which does not shrink a curve as one blur does."""
    kept = np.exp(-2 * (np.pi * reach * np.fft.fftfreq(len(ring))) ** 2)
    return np.fft.ifft(np.fft.fft(ring) * kept * (2 - kept))


def smooth_course(outline: Points, *, is_patterned: bool) -> Points | None:
    """None unless it has many small teeth, or a pen's pattern has drawn some of them."""
    length = moments(outline)[1]
    if length < 4 * FEWEST_TEETH:
        return None
    ring = np.asarray(resample(outline, int(length)) @ (1, 1j), complex)
    course = _smoothed(ring, 5)
    ways = np.roll(course, -1) - np.roll(course, 1)
    offsets = ((ring - course) * ways.conj()).imag / (np.abs(ways) + 1e-9)
    sides = np.sign(offsets[np.abs(offsets) > SHALLOWEST_TOOTH])
    teeth = np.sum(sides != np.roll(sides, 1)) / 2
    # Smoothing rounds a corner, but it hardly shortens a line that only has corners.
    if teeth < max(FEWEST_TEETH, length / LONGEST_TOOTH) or np.abs(ways).mean() / 2 > 0.92:
        return as_points(_smoothed(ring, 4)) if is_patterned else None
    return as_points(_smoothed(ring, 0.55 * length / teeth))
