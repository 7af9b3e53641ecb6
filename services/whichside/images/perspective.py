"""Works out how a flat page was seen, from the rectangles on it."""

from dataclasses import dataclass

import cv2
import numpy as np

from whichside.common.arrays import Floats, Picture

_FOCAL_LENGTH = 0.8
"""Of a phone's camera, in longer sides of its picture."""


@dataclass(frozen=True)
class View:
    to_flat: Floats
    """From the picture to the page as seen from straight above, at about the same scale."""
    slant: float
    """The logarithm of how much farther away the page's far corner is than its near one."""

    def flatten(self, points: Floats) -> Floats:
        return project(self.to_flat, points)

    def unflatten(self, points: Floats) -> Floats:
        return project(np.asarray(np.linalg.inv(self.to_flat), np.float64), points)


def project(matrix: Floats, points: Floats) -> Floats:
    moved = cv2.perspectiveTransform(points.reshape(-1, 1, 2).astype(np.float64), matrix)
    return np.asarray(moved, np.float64).reshape(points.shape)


def box(left: float, top: float, right: float, bottom: float) -> Floats:
    """Corners, clockwise from the top left."""
    return np.array([[left, top], [right, top], [right, bottom], [left, bottom]], np.float64)


def homography(source: Floats, target: Floats) -> Floats:
    matrix, _ = cv2.findHomography(source.reshape(-1, 2), target.reshape(-1, 2))
    return np.eye(3) if matrix is None else np.asarray(matrix, np.float64)


def view_of(corners: Floats, upright: Floats, shape: tuple[int, ...]) -> View:
    """`upright` is where the corners lie on the page, but for a stretch across or down.

    That stretch is taken from the way in which an ordinary camera foreshortens.
    """
    to_picture = homography(upright, corners)
    height, width = shape[:2]
    focus = _FOCAL_LENGTH * max(height, width)
    camera = np.array([[focus, 0, width / 2], [0, focus, height / 2], [0, 0, 1]])
    across, down, _ = np.linalg.norm(np.linalg.solve(camera, to_picture), axis=0)
    depths = np.abs(upright.reshape(-1, 2) @ to_picture[2, :2] + to_picture[2, 2])
    scale = focus / depths.mean()
    to_flat = np.diag([across * scale, down * scale, 1]) @ np.linalg.inv(to_picture)
    return View(to_flat, float(np.log(depths.max() / depths.min())))


def squared(size: Floats, doubt: float) -> tuple[int, int]:
    """A width and height, made equal if the logarithm of their ratio is within the doubt."""
    if abs(np.log(size[0] / size[1])) < doubt:
        size = np.full(2, np.sqrt(size.prod()))
    return max(1, round(size[0])), max(1, round(size[1]))


def straighten(picture: Picture, corners: Floats, size: tuple[int, int]) -> Picture:
    """What lies within the corners, as an upright picture of this width and height."""
    matrix = homography(corners - 0.5, box(0, 0, *size) - 0.5)
    straight = cv2.warpPerspective(
        picture, matrix, size, flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE
    )
    return np.asarray(straight, np.uint8)
