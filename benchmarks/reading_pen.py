"""A shaky pen for readings.py. Points are complex, in a panel that runs from 0 to 100."""

from typing import NamedTuple

import cv2
import numpy as np

PIXELS, FINER = 200, 4


class Mark(NamedTuple):
    points: np.ndarray
    fill: int | None = None
    """The grey inside it. A white one hides what was drawn before."""


class Pen:
    def __init__(self, seed):
        self.rng = np.random.default_rng(seed)
        self.uniform, self.choice = self.rng.uniform, self.rng.choice

    def turn(self):
        return np.exp(2j * np.pi * self.rng.random())

    def place(self, margin):
        return complex(*self.uniform(margin, 100 - margin, 2))

    def places(self, count, apart, margin):
        while True:
            found = []
            for _ in range(30 * count):
                new = self.place(margin)
                if all(abs(new - old) > apart for old in found):
                    found.append(new)
                if len(found) == count:
                    return np.array(found)

    def corners(self, sides, radius, uneven=0.1):
        turns = (np.arange(sides) + self.uniform(-uneven, uneven, sides)) / sides
        return radius * self.turn() * np.exp(2j * np.pi * turns)

    def outline(self, sides, radius, at=0, uneven=0.1):
        """A circle if it has no sides."""
        return loop(self.corners(sides or 48, radius, uneven * bool(sides)) + at)

    def dot(self, at, radius=2.0):
        return Mark(self.outline(0, radius, at), 0)

    def picture(self, marks, wobble):
        """The whole page is warped, so that what touches still does."""
        waves = [self.turn() * self.uniform(0.08, 0.35) for _ in range(6)]
        sways = [(self.turn() * wobble / 2, self.uniform(0, 7)) for _ in waves]
        scale, width = PIXELS * FINER / 100, self.uniform(0.8, 1.2)
        page = np.full((PIXELS * FINER,) * 2, 255, np.uint8)
        for points, fill in marks:
            points = along(points, 0.5)
            points = points + sum(
                sway * np.sin((points * wave).real + phase)
                for wave, (sway, phase) in zip(waves, sways, strict=True)
            )
            pixels = [np.rint(np.column_stack((points.real, points.imag)) * scale).astype(np.int32)]
            if fill is not None:
                cv2.fillPoly(page, pixels, int(fill))
            cv2.polylines(page, pixels, False, 0, round(width * scale))
        return cv2.resize(page, (PIXELS, PIXELS), interpolation=cv2.INTER_AREA)

    def clutter(self, marks):
        """Up to two stray strokes, wherever there is room."""
        strays = []
        for _ in range(self.choice(3)):
            bend = np.exp(1j * np.linspace(0, self.uniform(0.3, 2), 8)) - 1
            stray = bend / abs(bend[-1]) * self.uniform(6, 12) * self.turn() + self.place(14)
            taken = np.concatenate([mark.points for mark in marks])
            if not holds(hull(taken), stray[0]) and all(gap(stray, m.points) > 12 for m in marks):
                strays.append(Mark(stray))
        return strays


def loop(points):
    return np.append(points, points[0])


def along(points, step):
    """Evenly spaced, with both ends."""
    walked = np.append(0, np.abs(np.diff(points)).cumsum())
    return np.interp(np.linspace(0, walked[-1], int(walked[-1] / step) + 2), walked, points)


def gap(first, second):
    return np.abs(along(first, 1)[:, None] - along(second, 1)).min()


def _contour(points):
    return np.column_stack((points.real, points.imag)).astype(np.float32)


def hull(points):
    return cv2.convexHull(_contour(points))[:, 0] @ (1, 1j)


def depth(outline, point):
    """How far inside it is: negative outside."""
    return cv2.pointPolygonTest(_contour(outline), (point.real, point.imag), True)


def holds(outline, point):
    return depth(outline, point) > 0
