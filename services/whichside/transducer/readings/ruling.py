"""Which places in a figure are joined by straight ink, and the polygons that such lines make."""

import cmath
import math

import cv2
import numpy as np

from whichside.common.arrays import Bools, Indices
from whichside.common.jit import kernel
from whichside.logo.drawing import Segment
from whichside.logo.geometry import Points
from whichside.transducer.geometry.fitting import as_points, distances_to
from whichside.transducer.geometry.point_sets import distances_within
from whichside.transducer.geometry.polygons import moments
from whichside.transducer.perception import canvas
from whichside.transducer.perception.figures import Figure

SLACK, SIDE_SLACK = 3, 4
"""How many pixels a straight line may stray from the ink: more, if its ends are only guessed."""
MOST_CORNERS, MOST_SIDES, MOST_STEPS, MOST_POLYGONS = 60, 6, 5000, 16
MOST_RULED = 20
LOST_TIP = 2.5
"""How far short of a corner its sides may have been traced."""
SHORTEST_SIDE = 6.0
LEAST_TURN, MOST_TURN = math.radians(25), math.radians(165)


@kernel
def _on_ink(pixels: Points, ink: canvas.Mask) -> Bools:
    found = np.zeros((len(pixels), len(pixels)), np.bool_)
    for i in range(len(pixels)):
        for j in range(i):
            dx, dy = pixels[j, 0] - pixels[i, 0], pixels[j, 1] - pixels[i, 1]
            steps, step = int(math.hypot(dx, dy)) + 1, 0
            while step <= steps:
                x, y = pixels[i, 0] + dx * step / steps, pixels[i, 1] + dy * step / steps
                if not (0 <= y < ink.shape[0] and 0 <= x < ink.shape[1] and ink[int(y), int(x)]):
                    break
                step += 1
            found[i, j] = found[j, i] = step > steps
    return found


def ruled(
    places: Points, ink: canvas.Mask, corner: tuple[int, int] = (0, 0), slack: int = SLACK
) -> Bools:
    """For each two places, whether ink runs straight from one to the other."""
    brush = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * slack + 1,) * 2)
    widened = np.asarray(cv2.dilate(np.pad(ink, slack), brush), np.uint8)
    return _on_ink(canvas.to_pixels(places) - corner + slack + 0.5, widened)


@kernel
def _convex_cycles(corners: Points, joined: Bools) -> list[Indices]:
    """Walks that turn only left, once round, each from its lowest-numbered corner."""
    places, size = corners[:, 0] + 1j * corners[:, 1], len(corners)
    walks = [(np.array([a, b]), 0.0) for a in range(size) for b in range(a, size) if joined[a, b]]
    cycles = []
    for _ in range(MOST_STEPS):
        if not walks:
            break
        walk, turned = walks.pop()
        last, way = walk[-1], places[walk[-1]] - places[walk[-2]]
        for onward in range(walk[0], size):
            if not joined[last, onward]:
                continue
            turn = cmath.phase((places[onward] - places[last]) / way)
            if not LEAST_TURN < turn < MOST_TURN or turned + turn > math.tau - LEAST_TURN:
                continue
            if onward == walk[0]:
                cycles.append(walk)
            elif len(walk) < MOST_SIDES:
                walks.append((np.append(walk, onward), turned + turn))
    return cycles


def convex_polygons(figure: Figure) -> list[Points]:
    """The boldest of those whose corners are places where its lines turn or meet."""
    corners = _turning_places(figure)
    if not 2 < len(corners) <= MOST_CORNERS:
        return []
    # Among many lines, a wide brush leaves no paper between them.
    slack = SIDE_SLACK if len(figure.lines) <= MOST_RULED / 2 else SLACK
    joined = ruled(corners, figure.ink, figure.corner, slack)
    joined &= distances_within(corners) > SHORTEST_SIDE
    polygons = [corners[cycle] for cycle in _convex_cycles(corners, joined)]
    return sorted(polygons, key=lambda each: -moments(each)[1] / len(each))[:MOST_POLYGONS]


def _is_straightish(segment: Segment) -> bool:
    sag = segment.length * math.radians(abs(segment.sweep)) / 8
    return segment.length > 4 and sag < 1.1 and abs(segment.sweep) < 40


def _turning_places(figure: Figure) -> Points:
    """A corner that lies on another line may be traced as none, but its sides still aim at it."""
    straight = [s for line in figure.lines for s in line.stroke.segments if _is_straightish(s)]
    longest = sorted(straight, key=lambda segment: -segment.length)[:MOST_RULED]
    starts = np.array([complex(s.x, s.y) for s in longest], complex)
    ways = np.exp(1j * np.radians([s.heading + s.sweep / 2 for s in longest]))
    sines = (ways.conj()[:, None] * ways).imag
    a, b = np.nonzero(sines > math.sin(LEAST_TURN))
    aims = as_points(
        starts[a] + ways[a] * ((starts[b] - starts[a]).conj() * ways[b]).imag / sines[a, b]
    )
    corners = [corner.outline[0] for corner in figure.corners[:MOST_CORNERS]]
    ink = np.concatenate([line.points for line in figure.lines])
    places = np.vstack((*corners, aims[distances_to(aims, ink) < LOST_TIP]))
    return np.asarray(places[~np.tril(distances_within(places) < 1.5, -1).any(axis=1)])
