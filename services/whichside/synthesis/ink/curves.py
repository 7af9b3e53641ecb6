"""Sampled curves, and the chains of lines and arcs that stand for them."""

import cmath
import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from whichside.common.arrays import Floats
from whichside.common.jit import kernel
from whichside.logo.drawing import Segment
from whichside.logo.geometry import joining

Curve = NDArray[np.complex128]
"""Points in order. A closed curve ends with its first point."""


class Chain(NamedTuple):
    """Arcs from vertex to vertex. Each turns by twice its bend, in radians; a line has bend 0."""

    vertices: Curve
    bends: Floats

    def points(self, step: float) -> Curve:
        return _chain_points(self.vertices, self.bends, step)

    def scaled(self, factor: float) -> "Chain":
        return Chain(self.vertices * factor, self.bends)

    def segments(self) -> tuple[Segment, ...]:
        ends = [(vertex.real, vertex.imag) for vertex in self.vertices.tolist()]
        sweeps = [math.degrees(2 * bend) for bend in self.bends.tolist()]
        return tuple(map(joining, ends, ends[1:], sweeps))


class Circle(NamedTuple):
    centre: complex
    radius: float

    def points(self, step: float) -> Curve:
        turns = np.linspace(0, math.tau, int(math.tau * self.radius / step) + 8)
        return np.asarray(self.centre + self.radius * np.exp(1j * turns))

    def scaled(self, factor: float) -> "Circle":
        return Circle(self.centre * factor, self.radius * factor)

    def segments(self) -> tuple[Segment, ...]:
        x, y = self.centre.real, self.centre.imag - self.radius
        return (Segment(x, y, 0.0, math.tau * self.radius, 360.0 if self.radius else 0.0),)


Shape = Chain | Circle


def turn(before: complex, after: complex) -> float:
    """The angle from one direction to another, in radians, positive to the left."""
    return cmath.phase(after * before.conjugate())


def unit(vector: complex) -> complex:
    return vector / abs(vector) if vector else 1 + 0j


def dot(first: complex, second: complex) -> float:
    return first.real * second.real + first.imag * second.imag


def cross(first: complex, second: complex) -> float:
    return first.real * second.imag - first.imag * second.real


def jags(curve: Curve) -> int:
    """How often a sharp turn one way follows a sharp turn the other way."""
    chords = np.diff(resample(curve, 2.5))
    turns = np.angle(chords[1:] * chords[:-1].conj())
    sharp = np.sign(turns[np.abs(turns) > 0.45])
    return int(np.count_nonzero(sharp[1:] != sharp[:-1]))


def concavity(outline: Shape, loops: int = 1) -> float:
    """How far, in radians, a closed shape of so many loops turns the wrong way."""
    chords = np.diff(outline.points(2.0))
    turns = np.angle(chords * np.roll(chords, 1).conj())
    return max(float(np.abs(turns).sum()) - math.tau * loops, 0.0) / 2


def as_rows(curve: Curve) -> NDArray[np.float32]:
    """The form that OpenCV takes."""
    return curve.astype(np.complex64).view(np.float32).reshape(-1, 2)


@kernel
def travelled(curve: Curve) -> Floats:
    """The distance along the curve to each of its points."""
    distances = np.zeros(len(curve))
    for index in range(1, len(curve)):
        distances[index] = distances[index - 1] + abs(curve[index] - curve[index - 1])
    return distances


@kernel
def resample(curve: Curve, step: float) -> Curve:
    """Equally spaced points, about `step` apart, with both ends."""
    distances = travelled(curve)
    count = max(int(distances[-1] / step + 0.5), 2)
    even = np.empty(count + 1, np.complex128)
    index = 0
    for place in range(count):
        wanted = distances[-1] * place / count
        while index < len(curve) - 2 and distances[index + 1] < wanted:
            index += 1
        share = (wanted - distances[index]) / (distances[index + 1] - distances[index] + 1e-12)
        even[place] = curve[index] + (curve[index + 1] - curve[index]) * share
    even[count] = curve[-1]
    return even


@kernel
def smoothed(curve: Curve, closed: bool) -> Curve:
    """Takes the staircase out of a run of pixels. An open curve keeps its ends."""
    last = len(curve) - 1
    result = np.empty(last + 1, np.complex128)
    for index in range(last + 1):
        reach = 2 if closed else min(2, index, last - index)
        total = 0j
        for other in range(index - reach, index + reach + 1):
            total += curve[other % last if closed else other] * (reach + 1 - abs(other - index))
        result[index] = total * (1 / (reach + 1) ** 2)
    return result


@kernel
def widened(outline: Curve, distance: float) -> Curve:
    """A closed curve moved to its right, which is outwards if it runs anticlockwise."""
    last = len(outline) - 1
    result = np.empty(last + 1, np.complex128)
    for index in range(last + 1):
        along = outline[(index + 3) % last] - outline[(index - 3) % last]
        result[index] = outline[index] - along * 1j * (distance / (abs(along) + 1e-12))
    return result


@kernel
def distances_to(points: Curve, others: Curve) -> Floats:
    """From each point to the nearest of the others."""
    result = np.empty(len(points))
    for index in range(len(points)):
        least = math.inf
        for other in others:
            gap = other - points[index]
            least = min(least, gap.real * gap.real + gap.imag * gap.imag)
        result[index] = math.sqrt(least)
    return result


@kernel
def _chain_points(vertices: Curve, bends: Floats, step: float) -> Curve:
    found = [vertices[0]]
    for index in range(len(bends)):
        chord, bend = vertices[index + 1] - vertices[index], bends[index] + 1e-9
        count = min(int(abs(chord) * abs(bend / math.sin(bend)) / step) + 1, 2000)
        for place in range(1, count + 1):
            part = bend * place / count
            swing = complex(math.cos(part - bend), math.sin(part - bend))
            found.append(vertices[index] + chord * swing * (math.sin(part) / math.sin(bend)))
    return np.array(found)
