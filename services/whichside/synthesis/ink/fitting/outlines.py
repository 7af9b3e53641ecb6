"""Fits closed curves. Whole shapes are tried first, as a small figure has too few pixels to cut up.

Stretched until it is equally wide every way, any ellipse is a circle, any triangle equilateral and
any parallelogram a square. The harmonics of its radius then count its corners and find them.
"""

import cmath
import math
from typing import NamedTuple

import numpy as np

from whichside.common.arrays import Indices
from whichside.common.jit import kernel
from whichside.synthesis.ink.curves import Chain, Circle, Curve, Shape, distances_to, resample, unit
from whichside.synthesis.ink.fitting.chains import STEP, Fit, best_fit, cornered, starting_at

MOST_CORNERS = 12
SMALL_RADIUS = 7.0
LENS_ERROR, SHAKE = 0.8, 0.4


class Profile(NamedTuple):
    """An outline as the ellipse with the same moments, and its departures from that."""

    centre: complex
    radius: float
    stretch: complex
    """The ellipse is centre + radius * (u + stretch * conj(u)), for u on the unit circle."""
    harmonics: Curve
    roughness: float
    """The root mean square departure, as a share of the radius."""

    @property
    def elongation(self) -> float:
        return (1 + abs(self.stretch)) / (1 - abs(self.stretch) + 1e-9)

    @property
    def pointedness(self) -> float:
        """A lens has its sharpest places on its long axis, where a rounded bar has its bluntest."""
        return float((self.harmonics[4] * unit(self.stretch).conjugate() ** 2).real)

    def corners(self) -> tuple[int, float]:
        """The likeliest number of corners, and their strength: 1 if sharp and 0 if absent."""
        sizes = np.abs(self.harmonics).tolist()
        count = max(
            range(3, min(max(int(self.radius), 4), MOST_CORNERS) + 1), key=sizes.__getitem__
        )
        return count, sizes[count] * count * count / 2.3


def profile_of(outline: Curve) -> Profile:
    return Profile(*_profile(outline))


def is_round(profile: Profile) -> bool:
    """Whether the outline is an ellipse, but for a shaky hand and coarse pixels."""
    count, strength = profile.corners()
    # Stretching a thin ellipse round also magnifies its wobble.
    size = profile.radius / (0.8 + 0.2 * min(profile.elongation, 4))
    swell, roughness = abs(profile.harmonics[count]) * size, profile.roughness * size
    if count > 4:
        has_corners = swell > 0.23 and strength > 0.5 and swell > 0.9 * roughness
    else:
        clear = swell > (0.45 if count == 3 else 0.4) or (strength > 0.9 and size > 2.2)
        has_corners = clear and strength > (0.7 if count == 4 and size < 4.6 else 0.45)
    return not has_corners and roughness < 0.27 + 0.01 * size


def oval(profile: Profile) -> Shape:
    """The circle, or failing that the ellipse, that stands for a round outline."""
    # Only a shaky hand draws a large circle out of true.
    if abs(profile.stretch) < 0.5 / profile.radius + min(0.03, 2 * profile.roughness):
        return Circle(profile.centre, profile.radius)
    return _ellipse(profile)


def fit_closed(outline: Curve) -> Shape:
    curve = resample(outline, STEP)
    if len(curve) < 9:
        centre = complex(curve[1:].mean())
        return Circle(centre, float(np.abs(curve - centre).mean()))
    profile = profile_of(curve)
    if is_round(profile):
        return _lens(curve, profile) or oval(profile)
    is_small = profile.radius < SMALL_RADIUS * (1.5 if profile.corners()[1] > 0.6 else 1)
    if not is_small or profile.roughness > 0.3:
        return best_fit(curve, closed=True).chain
    polygon = _polygon(curve, profile)
    if polygon.misfits.sum() < 0.015 * STEP * len(curve):
        return polygon.chain
    free = best_fit(curve, closed=True)
    # A few stray pixels are enough to bend a side of a tiny figure.
    benefit_of_doubt = 0.9 + 0.6 * max(SMALL_RADIUS - profile.radius, 0)
    return (polygon if polygon.cost < free.cost + benefit_of_doubt else free).chain


def corner_places(curve: Curve, profile: Profile) -> Indices:
    """The points that reach furthest in the directions in which the harmonics put corners."""
    count, _ = profile.corners()
    turns = (math.tau * np.arange(count) + cmath.phase(profile.harmonics[count])) / count
    offsets = curve[:-1] - profile.centre
    offsets -= profile.stretch * offsets.conj()
    return np.unique((offsets[:, None] * np.exp(-1j * turns)).real.argmax(axis=0))


def _lens(curve: Curve, profile: Profile) -> Chain | None:
    """Two arcs that meet at points, if they fit it clearly better than an ellipse does."""
    if profile.elongation < 1.5 or profile.pointedness < 0.02:
        return None
    along = ((curve[:-1] - profile.centre) * cmath.rect(1, -cmath.phase(profile.stretch) / 2)).real
    curve = starting_at(curve, int(along.argmax()))
    cuts = np.array([0, (along.argmin() - along.argmax()) % len(along), len(along)])
    lens = cornered(curve, cuts, np.zeros(2, np.bool_), True)
    arcs, ellipse = (
        np.mean(distances_to(curve, shape.points(0.3)) ** 2)
        for shape in (lens.chain, _ellipse(profile))
    )
    return lens.chain if arcs < min(LENS_ERROR * ellipse, SHAKE**2) else None


def _polygon(curve: Curve, profile: Profile) -> Fit:
    cuts = corner_places(curve, profile)
    curve = starting_at(curve, int(cuts[0]))
    cuts = np.append(cuts - cuts[0], len(curve) - 1)
    return cornered(curve, cuts, np.ones(len(cuts) - 1, np.bool_), True)


def _ellipse(profile: Profile) -> Chain:
    """Tangent arcs: two for each quarter, of which those that meet on an axis are nearly one."""
    long, short = (profile.radius * (1 + sign * abs(profile.stretch)) for sign in (1, -1))
    # Two arcs that are tangent to each other and to the quarter's ends meet at this incentre.
    slope = math.atan2(short, long)
    inset = (long + short - math.hypot(long, short)) / 2
    join = complex(long - inset, short - inset)
    vertices = np.array([join.conjugate(), join, -join.conjugate(), -join, join.conjugate()])
    axis = cmath.rect(1, cmath.phase(profile.stretch) / 2)
    return Chain(profile.centre + axis * vertices, np.array([math.pi / 2 - slope, slope] * 2))


@kernel
def _profile(outline: Curve) -> tuple[complex, float, complex, Curve, float]:
    area, first, second, spread = 0.0, 0j, 0j, 0.0
    for index in range(len(outline) - 1):
        a, b = outline[index] - outline[0], outline[index + 1] - outline[0]
        part = (a.conjugate() * b).imag / 2
        area += part
        first += (a + b) * (part / 3)
        second += (a * a + a * b + b * b) * (part / 6)
        spread += (a * a.conjugate() + a * b.conjugate() + b * b.conjugate()).real * part / 6
    harmonics = np.zeros(MOST_CORNERS + 1, np.complex128)
    if abs(area) < 0.1:
        return outline[0], 0.2, 0j, harmonics, math.inf
    centre = first * (1 / area)
    spread = spread / area - abs(centre) ** 2
    skew = (second * (1 / area) - centre * centre) * (1 / spread)
    if spread <= 0 or abs(skew) >= 1:
        return outline[0], 0.2, 0j, harmonics, math.inf
    stretch = skew * (1 / (1 + math.sqrt(1 - abs(skew) ** 2)))
    centre += outline[0]
    squares = swept = 0.0
    for index in range(len(outline) - 1):
        a, b = outline[index] - centre, outline[index + 1] - centre
        a, b = a - stretch * a.conjugate(), b - stretch * b.conjugate()
        reach = abs(a + b) / 2 + 1e-9
        angle = abs((a.conjugate() * b).imag) / (reach * reach)
        swept += angle
        squares += angle * reach * reach
        term, direction = complex(angle * reach), (a + b) * (0.5 / reach)
        for order in range(MOST_CORNERS + 1):
            harmonics[order] += term
            term *= direction
    mean = harmonics[0].real / swept
    for order in range(MOST_CORNERS + 1):
        harmonics[order] *= 2 / (mean * swept)
    roughness = math.sqrt(max(squares / (swept * mean * mean) - 1, 0.0)) + abs(swept / math.tau - 1)
    return centre, mean / (1 - abs(stretch) ** 2), stretch, harmonics, roughness
