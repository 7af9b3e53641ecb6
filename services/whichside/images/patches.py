"""Cuts the marks on a ground into patches of one colour, and shares out the edges between them."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from whichside.common.arrays import Floats, Gray, Picture
from whichside.common.jit import kernel

Labels = NDArray[np.int32]
"""For each pixel, a number from 1, or 0 for none."""


class Marks(NamedTuple):
    """The part of a picture that has marks. Its outermost pixels are blank."""

    pixels: Picture
    """With a third axis, even if it is grey."""
    contrast: Gray
    """With the ground."""
    seen: Gray
    """The contrast, or 0 where there is too little to see."""
    ground: Floats
    noise: float


@kernel
def _gap(pixels: Picture, row: int, column: int, other_row: int, other_column: int) -> float:
    gap = 0.0
    for channel in range(pixels.shape[2]):
        one, other = pixels[row, column, channel], pixels[other_row, other_column, channel]
        gap = max(gap, abs(np.float64(one) - np.float64(other)))
    return gap


@kernel
def _is_blend(pixels: Picture, row: int, column: int, least_step: float) -> bool:
    """Whether the pixel lies on a slope between its neighbours on two sides, as an edge does."""
    for down, across in ((0, 1), (1, 0), (1, 1), (1, -1)):
        onward = before = after = 0.0
        for channel in range(pixels.shape[2]):
            here = np.float64(pixels[row, column, channel])
            rise = here - np.float64(pixels[row - down, column - across, channel])
            next_rise = np.float64(pixels[row + down, column + across, channel]) - here
            onward += rise * next_rise
            before, after = max(before, abs(rise)), max(after, abs(next_rise))
        if min(before, after) > least_step and onward > 0.5 * before * after:
            return True
    return False


@kernel
def find_patches(pixels: Picture, contrast: Gray, noise: float) -> tuple[Labels, int]:
    """Grows each patch over pixels that are like its mean or its edge, and are not blends."""
    height, width, channels = pixels.shape
    labels = np.zeros((height, width), np.int32)
    free = 0
    for row in range(1, height - 1):
        for column in range(1, width - 1):
            strength = contrast[row, column]
            if strength and not _is_blend(pixels, row, column, 3 + 0.05 * strength + 2 * noise):
                labels[row, column] = -1
                free += 1
    queue, total, count = np.empty(free, np.int64), np.zeros(channels), 0
    for seed in range(height * width):
        if labels[seed // width, seed % width] >= 0:
            continue
        count += 1
        labels[seed // width, seed % width] = count
        queue[0], done, size = seed, 0, 1
        total[:] = 0
        while done < size:
            row, column = queue[done] // width, queue[done] % width
            done += 1
            for channel in range(channels):
                total[channel] += pixels[row, column, channel]
            slack = max(12.0, 0.14 * contrast[row, column]) + 2 * noise
            for y in range(row - 1, row + 2):
                for x in range(column - 1, column + 2):
                    if labels[y, x] >= 0:
                        continue
                    off = 0.0
                    for channel in range(channels):
                        off = max(off, abs(pixels[y, x, channel] - total[channel] / done))
                    if off <= slack or _gap(pixels, row, column, y, x) <= 4:
                        labels[y, x], queue[size] = count, y * width + x
                        size += 1
    return labels, count


@kernel
def _misfit(pixel: NDArray[np.uint8], ink: Floats, ground: Floats) -> float:
    """How far the pixel is from any mix of the ink and the ground, and a little from the ink."""
    along = span = reach = 0.0
    for channel in range(len(pixel)):
        mark, full = pixel[channel] - ground[channel], ink[channel] - ground[channel]
        along, span, reach = along + mark * full, span + full * full, reach + mark * mark
    share = min(max(along / (span + 1e-9), 0.0), 1.0)
    return reach - 2 * share * along + share * share * span + 0.02 * (reach - 2 * along + span)


@kernel
def spread(seeds: Labels, colours: Floats, pixels: Picture, within: Gray, ground: Floats) -> Labels:
    """Labels the pixels `within`, a ring at a time, each like the neighbour that suits it best."""
    labels = seeds.copy()
    rows, columns = np.nonzero((within > 0) & (seeds == 0))
    chosen = np.zeros(len(rows), np.int32)
    waiting = len(rows)
    for _ in range(max(seeds.shape)):
        for index in range(waiting):
            row, column, best, least = rows[index], columns[index], 0, np.inf
            for y in range(row - 1, row + 2):
                for x in range(column - 1, column + 2):
                    label = labels[y, x]
                    if label and label != best:
                        misfit = _misfit(pixels[row, column], colours[label], ground)
                        if misfit < least:
                            best, least = label, misfit
            chosen[index] = best
        left = 0
        for index in range(waiting):
            labels[rows[index], columns[index]] = chosen[index]
            if not chosen[index]:
                rows[left], columns[left] = rows[index], columns[index]
                left += 1
        if left == waiting:
            break
        waiting = left
    return labels
