"""Where to cut a curve into lines and arcs, by dynamic programming on description length."""

import math

import numpy as np
from numpy.typing import NDArray

from whichside.common.arrays import Bools, Indices
from whichside.common.jit import kernel
from whichside.synthesis.ink.curves import Curve

LINES, MIXED, ARCS = 0, 1, 2
"""The styles in which a curve may be described."""

# Costs are in units of misfit: squared distance from the ink, summed along it.
LINE_COST = 1.1
ARC_COST = 1.7
LONGEST_PIECE = 400
TIGHTEST = 3.6
"""An arc of a smaller diameter is a blunt corner."""
HOPELESS = 12.0
LEAST_SWEEP = math.radians(20)


@kernel
def misfit(squares: float, length: float, straight: bool) -> float:
    """What is left of the squared error after the wobble of a hand, which grows with length."""
    wobble = min(0.011 * length, 0.5) if straight else min(0.005 * length, 0.3)
    allowed = length * (wobble * wobble + 0.02)
    return max(squares - allowed, 0.0) + 0.15 * min(squares, allowed)


@kernel
def best_cuts(curve: Curve, step: float) -> tuple[NDArray[np.int64], NDArray[np.bool_]]:
    """For each style and point: where the last piece up to there starts, and if it is a line."""
    count = len(curve)
    totals = np.zeros((3, count))
    starts = np.zeros((3, count), np.int64)
    straight = np.zeros((3, count), np.bool_)
    for end in range(1, count):
        for style in range(3):
            totals[style, end] = math.inf
        sx = sy = sxx = sxy = syy = sxz = syz = szz = 0.0
        for start in range(end - 1, max(end - LONGEST_PIECE, 0) - 1, -1):
            x, y = curve[start].real - curve[end].real, curve[start].imag - curve[end].imag
            z = x * x + y * y
            sx, sy, sxx, sxy, syy = sx + x, sy + y, sxx + x * x, sxy + x * y, syy + y * y
            sxz, syz, szz = sxz + x * z, syz + y * z, szz + z * z
            share, length, sz = 1 / (end - start + 1), (end - start) * step, sxx + syy
            xx, xy, yy = sxx - sx * sx * share, sxy - sx * sy * share, syy - sy * sy * share
            squares = (xx + yy) / 2 - math.sqrt((xx - yy) ** 2 / 4 + xy * xy)
            # A curve that doubles back lies along a line without being one.
            folded = max(0.8 * length - math.sqrt(z), 0.0)
            line = misfit(squares * step, length, True) + folded * folded
            arc = math.inf
            if end - start >= 4:
                xz, yz, zz = sxz - sx * sz * share, syz - sy * sz * share, szz - sz * sz * share
                scale = 1 / (xx * yy - xy * xy + 1e-12)
                a, b = (xz * yy - yz * xy) * scale, (yz * xx - xz * xy) * scale
                diameter2 = a * a + b * b + 4 * (sz - a * sx - b * sy) * share
                sweep2 = 4 * length * length / diameter2
                if LEAST_SWEEP**2 < sweep2 < 36 and diameter2 > TIGHTEST**2 and z > 0.1 * length:
                    arc = misfit((zz - a * xz - b * yz) / diameter2 * step, length, False)
            if min(line, arc) > HOPELESS:
                break
            for style in range(3):
                as_line = line + LINE_COST
                as_arc = math.inf if style == LINES else arc + ARC_COST
                if style == ARCS:
                    as_arc = arc + LINE_COST * 0.95
                total = totals[style, start] + min(as_line, as_arc)
                if total < totals[style, end]:
                    totals[style, end], starts[style, end] = total, start
                    straight[style, end] = as_line <= as_arc
    return starts, straight


def pieces(starts: Indices, straight: Bools) -> tuple[Indices, Bools]:
    """Reads one style of `best_cuts` back: the cuts, with both ends, and which pieces are lines."""
    cuts = [len(starts) - 1]
    while cuts[-1]:
        cuts.append(starts.item(cuts[-1]))
    found = np.array(cuts[::-1])
    return found, straight[found[1:]]
