"""Thins ink to its centre lines, and reads them off as runs of pixels between ends and forks."""

import numpy as np
from numpy.typing import NDArray

from whichside.common.arrays import Gray, Indices
from whichside.common.jit import kernel


def _removable(code: int, phase: int) -> bool:
    """Guo and Hall's test, given a pixel's neighbours as bits clockwise from north."""
    n, ne, e, se, s, sw, w, nw = (bool(code >> bit & 1) for bit in range(8))
    sides = ((n, ne, e), (e, se, s), (s, sw, w), (w, nw, n))
    parts = sum(not side and (corner or after) for side, corner, after in sides)
    filled = min(sum(a or b for a, b, _ in sides), sum(b or c for _, b, c in sides))
    kept = (n or ne or not se) and e if phase else (s or sw or not nw) and w
    return parts == 1 and 2 <= filled <= 3 and not kept


_REMOVABLE = np.array([[_removable(code, phase) for code in range(256)] for phase in range(2)])


def centre_lines(mask: Gray) -> list[Indices]:
    """Runs of flat pixel indices. Runs that meet share a pixel. The mask's border must be blank."""
    width = mask.shape[1]
    around = np.array([-width, 1 - width, 1, width + 1, width, width - 1, -1, -width - 1])
    flat = mask.flatten()
    pixels, stops = _runs(flat, _thin(flat, around, _REMOVABLE), around)
    bounds = stops.tolist()
    return [pixels[start:stop] for start, stop in zip([0, *bounds], bounds, strict=False)]


@kernel
def _neighbours(flat: Gray, pixel: int, around: Indices) -> int:
    code = 0
    for bit in range(8):
        code |= int(flat[pixel + around[bit]] != 0) << bit
    return code


@kernel
def _thin(flat: Gray, around: Indices, removable: NDArray[np.bool_]) -> Indices:
    """Peels the ink, looking only at its current border. Returns the pixels that are left."""
    border = np.empty(len(flat), np.int64)
    doomed = np.empty(len(flat), np.int64)
    count = 0
    for pixel in range(len(flat)):
        if flat[pixel] and _neighbours(flat, pixel, around) != 255:
            flat[pixel], border[count] = 2, pixel
            count += 1
    phase = idle = 0
    while idle < 2:
        kept = removed = 0
        for index in range(count):
            pixel = border[index]
            if removable[phase, _neighbours(flat, pixel, around)]:
                doomed[removed] = pixel
                removed += 1
            else:
                border[kept] = pixel
                kept += 1
        for index in range(removed):
            flat[doomed[index]] = 0
            for offset in around:
                if flat[doomed[index] + offset] == 1:
                    flat[doomed[index] + offset], border[kept] = 2, doomed[index] + offset
                    kept += 1
        count, phase, idle = kept, 1 - phase, 0 if removed else idle + 1
    return border[:count]


@kernel
def _runs(flat: Gray, skeleton: Indices, around: Indices) -> tuple[Indices, Indices]:
    """All the runs end to end, and where each stops."""
    links = np.zeros(len(flat), np.uint8)
    is_node = np.zeros(len(flat), np.bool_)
    for pixel in skeleton:
        code = _neighbours(flat, pixel, around)
        sides = code & 0x55
        # A diagonal neighbour that can be reached round a corner is not linked directly.
        code &= ~((sides << 1) | (sides >> 1) | (sides << 7)) & 255
        links[pixel] = code
        rest = code & (code - 1)
        is_node[pixel] = rest == 0 or rest & (rest - 1) != 0
    pixels = np.empty(8 * len(skeleton), np.int64)
    stops = np.empty(4 * len(skeleton), np.int64)
    size = count = 0
    for loops in (False, True):
        for start in skeleton:
            if loops and _neighbours(flat, start, around) == 0:
                pixels[size] = pixels[size + 1] = start
                size += 2
                stops[count] = size
                count += 1
            while links[start] and (loops or is_node[start]):
                pixel = pixels[size] = start
                size += 1
                while links[pixel]:
                    bit = 0
                    while not links[pixel] >> bit & 1:
                        bit += 1
                    links[pixel] &= 255 - (1 << bit)
                    pixel += around[bit]
                    links[pixel] &= 255 - (1 << (bit + 4) % 8)
                    pixels[size] = pixel
                    size += 1
                    if is_node[pixel]:
                        break
                stops[count] = size
                count += 1
    return pixels[:size], stops[:count]
