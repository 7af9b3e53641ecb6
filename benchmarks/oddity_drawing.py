"""Shapes for the odd-one-out tasks, as complex points in a unit panel, and their pictures."""

import io
from typing import NamedTuple

import cv2
import numpy as np
import PIL.Image


class Line(NamedTuple):
    points: np.ndarray
    closed: bool = False
    filled: bool = False
    colour: tuple = (0, 0, 0)


def turned(degrees):
    return np.exp(1j * np.radians(degrees))


def ring(count=72, start=0, sweep=360):
    return turned(np.linspace(start, start + sweep, count, endpoint=sweep != 360))


def unit(points):
    """About its middle, and within a circle of radius 1."""
    points = points - points.mean()
    return points / np.abs(points).max()


def evenly(points, count=120):
    loop = np.append(points, points[0])
    along = np.append(0, np.abs(np.diff(loop)).cumsum())
    return np.interp(np.linspace(0, along[-1], count, endpoint=False), along, loop)


def polygon(rng, corners, least=0.45):
    """Irregular, and seldom convex."""
    angles = (np.arange(corners) + rng.uniform(-0.3, 0.3, corners)) * 360 / corners
    return rng.uniform(least, 1, corners) * turned(angles)


def irregular(rng, roundest=0.6):
    """A closed outline, smooth or jagged, squeezed and bent."""
    points = evenly(polygon(rng, rng.integers(5, 13), rng.uniform(0.05, roundest)))
    spectrum = np.fft.fft(points) * np.exp(
        -((np.fft.fftfreq(120, 1 / 120) / rng.uniform(5, 30)) ** 2)
    )
    points = np.fft.ifft(spectrum)
    points = points.real + 1j * (
        rng.uniform(0.55, 1) * points.imag + rng.normal(0, 0.4) * points.real**2
    )
    return unit(points)


PLAIN = (
    *(ring(corners) for corners in (3, 4, 5, 6, 72)),
    ring().real + 0.5j * ring().imag,
    np.array([1 + 0.45j, -1 + 0.45j, -1 - 0.45j, 1 - 0.45j]),
    ring(10) * np.resize([1, 0.5], 10),
    ring(30, 0, 180),
)
HANDED = (
    np.array([0, 2, 1.1j]),
    np.array([0, 2, 2 + 0.8j, 0.8 + 0.8j, 0.8 + 3j, 3j]),
    np.array([0, 3, 1.6 + 1.4j, 1.4j]),
    np.array([0, 2, 3 + 1.2j, 1 + 1.2j]),
    np.array([0, 1, 1 + 1.5j, 2.6 + 2.3j, 3.2j]),
)


def picture(lines, side, width, smooth=True):
    """As a PNG. Lines that are not smooth are drawn in whole pixels."""
    zoom = 3 if smooth else 1
    canvas = np.full((side * zoom, side * zoom, 3), 255, np.uint8)
    for line in lines:
        places = np.column_stack((line.points.real, 1 - line.points.imag)) * side * zoom
        path = [places.round().astype(np.int32)]
        if line.filled:
            cv2.fillPoly(canvas, path, line.colour)
        cv2.polylines(canvas, path, line.closed, line.colour, max(round(width * zoom), 1))
    file = io.BytesIO()
    small = cv2.resize(canvas, (side, side), interpolation=cv2.INTER_AREA)
    PIL.Image.fromarray(small).save(file, "PNG")
    return file.getvalue()
