"""Measurements of many outlines at once. Each is computed when it is first needed."""

from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from whichside.common.arrays import Floats, Indices
from whichside.logo.geometry import Points
from whichside.transducer.geometry import outlines, polygons
from whichside.transducer.geometry.outlines import Outlines

Complex = NDArray[np.complex128]

RING = 60
"""Points around an outline. It divides by every common order of symmetry."""
DIRECTIONS = 32
INK = 1.0
"""The usual width of a line: nothing drawn is thinner."""
NECK = 0.8

_COMPASS = np.exp(2j * np.pi * np.arange(DIRECTIONS) / DIRECTIONS)
_AXES = np.array([_COMPASS.real, _COMPASS.imag])


class Neck(NamedTuple):
    width: float
    """As a share of the smaller bulge's. 1 where there is no neck."""
    lobes: tuple[Points, ...]
    """The outline on each side, from one edge of the neck to the other."""


class Shapes:
    def __init__(self, packed: Outlines) -> None:
        self._packed = packed

    @cached_property
    def outlines(self) -> list[Points]:
        return self._packed.apart()

    @cached_property
    def _on_hulls(self) -> tuple[Indices, Indices]:
        return self._packed.on_hulls()

    @cached_property
    def hulls(self) -> "Shapes":
        rows, starts = self._on_hulls
        return Shapes(Outlines(self._packed.points[rows], starts))

    @cached_property
    def _moments(self) -> Floats:
        return outlines.moments(*self._packed)

    @property
    def area(self) -> Floats:
        return np.asarray(np.abs(self._moments[0]))

    @property
    def perimeter(self) -> Floats:
        return np.asarray(self._moments[1])

    @cached_property
    def centroid(self) -> Complex:
        return np.asarray(self._moments[2] + 1j * self._moments[3])

    @property
    def centre(self) -> Complex:
        """Of the hull, which an open or self-crossing outline has too."""
        return self.hulls.centroid

    @cached_property
    def centre_points(self) -> Points:
        return np.column_stack((self.centre.real, self.centre.imag))

    @cached_property
    def size(self) -> Floats:
        """The width, averaged over all directions."""
        return self.hulls.perimeter / np.pi + INK

    @cached_property
    def _stretch(self) -> Complex:
        """Points along twice the angle of the long axis. Its length is 0 if round, 1 for a line."""
        xx, xy, yy = self.hulls._moments[4:]
        return np.asarray((xx - yy + 2j * xy) / (xx + yy + INK**2 / 6))

    @cached_property
    def axis(self) -> Floats:
        return np.asarray(np.angle(self._stretch, deg=True) / 2)

    @cached_property
    def elongation(self) -> Floats:
        stretch = np.minimum(np.abs(self._stretch), 0.9999)
        return np.asarray(np.sqrt((1 + stretch) / (1 - stretch)))

    @cached_property
    def long_axis(self) -> Floats:
        """The axis, where the shape is long enough to have one."""
        return np.where(self.elongation > 1.15, self.axis, np.nan)

    @cached_property
    def reach(self) -> Floats:
        """How far each shape extends in each direction, anticlockwise from east."""
        return outlines.reaches(*self.hulls._packed, _AXES)

    @cached_property
    def boxes(self) -> Floats:
        """Left, bottom, right and top."""
        quarter = DIRECTIONS // 4
        return np.asarray(self.reach[:, [2 * quarter, 3 * quarter, 0, quarter]] * (-1, -1, 1, 1))

    @cached_property
    def convexity(self) -> Floats:
        return np.asarray((self.area + 1e-6) / (self.hulls.area + 1e-6))

    @cached_property
    def inscribed(self) -> Floats:
        """The shares of the hull that its largest triangle and quadrangle take."""
        return np.asarray(outlines.inscribed_areas(*self.hulls._packed) / (self.hulls.area + 1e-6))

    @cached_property
    def ring_points(self) -> Floats:
        return outlines.rings(*self._packed, RING)

    @cached_property
    def rings(self) -> Complex:
        return self.ring_points.view(np.complex128)[..., 0]

    @cached_property
    def unroundness(self) -> Floats:
        """How much the distance from the centre varies, as a share of it."""
        return _variation(self.rings - self.centre[:, None])

    @cached_property
    def unovalness(self) -> Floats:
        """The same, once the shape is squeezed along its axis until it is as wide as long."""
        level = (self.rings - self.centre[:, None]) * np.exp(-1j * np.radians(self.axis))[:, None]
        return _variation(level.real / self.elongation[:, None] + 1j * level.imag)

    @cached_property
    def spectra(self) -> Complex:
        """Fourier terms of each ring, without its position and size."""
        terms = np.fft.fft(self.rings)
        terms[:, 0] = 0
        return np.asarray(terms / (np.linalg.norm(terms, axis=1, keepdims=True) + 1e-9))

    @cached_property
    def pockets(self) -> list[Floats]:
        """The real bays among `polygons.pockets`, deepest first."""
        found, (on_hulls, starts), firsts = [], self._on_hulls, self._packed.starts
        on_hulls = np.sort(on_hulls) - firsts[:-1].repeat(np.diff(starts))
        for outline, bounds, size in zip(
            self.outlines, pairwise(starts.tolist()), self.size.tolist(), strict=True
        ):
            rows = polygons.pockets(outline, on_hulls[slice(*bounds)], 0.8 + 0.025 * size)
            found.append(rows[np.argsort(-rows[:, 3])] if len(rows) > 1 else rows)
        return found

    @cached_property
    def opening(self) -> Complex:
        """The unit vector out of the deepest bay."""
        outward = np.full(len(self.outlines), complex(np.nan, np.nan))
        for index, (outline, bays) in enumerate(zip(self.outlines, self.pockets, strict=True)):
            if len(bays):
                dx, dy = outline[int(bays[0, 1])] - outline[int(bays[0, 0])]
                outward[index] = complex(dy, -dx) / (np.hypot(dx, dy) + 1e-9)
        return outward

    @cached_property
    def necks(self) -> list[Neck]:
        found = []
        for outline, perimeter, bays in zip(
            self.outlines, self.perimeter, self.pockets, strict=True
        ):
            if not len(bays):
                found.append(Neck(1.0, ()))
                continue
            ring = polygons.resample(outline, int(min(max(perimeter / 2, 16), 120)))
            width, i, j = polygons.neck(ring)
            found.append(Neck(width, polygons.lobes(ring, i, j) if width < NECK else ()))
        return found

    @cached_property
    def radial_terms(self) -> Complex:
        return outlines.radial_terms(*self._packed, self.centroid)

    @cached_property
    def pointing(self) -> Complex:
        """The unit vector along the long axis to its barbs, or else to its narrower end."""
        along = np.exp(1j * np.radians(self.long_axis))
        spread = ((self.rings - self.centre[:, None]) * along.conj()[:, None]).real
        far, near = spread.max(axis=1), -spread.min(axis=1)
        lead = (far - near) / (far + near + INK)
        for index, (outline, bays) in enumerate(zip(self.outlines, self.pockets, strict=True)):
            if len(bays) > 1:
                places = outline[bays[:2, :3].astype(np.intp)] @ (1, 1j) - self.centre[index]
                lead[index] = _barbs(places * along[index].conjugate()) or lead[index]
        return np.where(np.abs(lead) > 0.04, along * np.sign(lead), complex(np.nan, np.nan))

    @cached_property
    def coarse_corners(self) -> Floats:
        """How many corners it takes to follow the outline roughly."""
        return outlines.corners_within(*self._packed, 1 + 0.07 * self.size)

    def mismatch(self, firsts: Indices, seconds: Indices, *, mirror: bool = False) -> Floats:
        """How much each pair differs in shape, at the best scale and turn.

        Walking the outlines in step suits thin shapes, and looking out from the centres suits
        jagged ones, so the better of the two counts.
        """
        spectra, terms = self.spectra[seconds], self.radial_terms[seconds]
        products = self.spectra[firsts] * (spectra if mirror else spectra.conj())
        # Centring the terms before padding them tries the starts between the ring's points too.
        starts = np.fft.fft(np.fft.fftshift(products, axes=1), 3 * RING)
        walked = 1 - np.abs(starts).max(axis=1, initial=0) ** 2
        products = self.radial_terms[firsts] * (terms if mirror else terms.conj())
        turns = np.fft.irfft(np.pad(products, ((0, 0), (1, 0))), 128) * 64
        power = (np.abs(self.radial_terms) ** 2).sum(axis=1)
        seen = 2.5 * (power[firsts] + power[seconds] - 2 * turns.max(axis=1, initial=-np.inf))
        return np.asarray(np.sqrt(np.maximum(np.minimum(walked, seen), 0)))

    def pose_mismatch(self, firsts: Indices, seconds: Indices) -> Floats:
        """How much each pair differs at the best scale, with no turning: 0 to 1."""
        terms = self.radial_terms
        differences = np.linalg.norm(terms[firsts] - terms[seconds], axis=1)
        return np.asarray(np.minimum(1.5 * differences, 1))


def _barbs(bays: Complex) -> float:
    """Which way along the x axis an arrow points, if these two bays lie behind an arrow's barbs.

    Each row has the ends of a bay's mouth, and its deepest point.
    """
    mouths = bays[:, :2].mean(axis=1)
    leads = (bays[:, 2] - mouths).real / (np.abs(bays[:, 0] - bays[:, 1]) + INK)
    flanking = mouths[0].imag * mouths[1].imag < 0
    return float(np.sign(leads[0])) if flanking and (leads * np.sign(leads[0]) > 0.2).all() else 0.0


def _variation(offsets: Complex) -> Floats:
    radii = np.abs(offsets)
    return np.asarray(radii.std(axis=1) / (radii.mean(axis=1) + 1e-9))
