"""Dreams of figures drawn with patterned pens. The program behind each is its exact label."""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from random import Random

import cv2
import numpy as np
from numpy.random import Generator

from whichside.common.arrays import Gray
from whichside.common.colours import WHITE
from whichside.dreaming.agent import Real
from whichside.dreaming.drawings.model import DrawingModel, Picture, Wish
from whichside.logo.drawing import PANEL_UNITS, Drawing, Pattern, Pen, Segment, Stroke
from whichside.logo.geometry import corners, end_pose, joining, pose_at, transform
from whichside.logo.marks import expand
from whichside.logo.render import render

TILE_PX = 128
PIXEL = PANEL_UNITS / TILE_PX
PATTERNS: tuple[Pattern, ...] = ("plain", "zigzag", "circles", "squares", "triangles")
SCENE_SHARE = 0.07
MOST_SEGMENTS = 24

Tile = tuple[Drawing, Gray]
"""The lines in a close-up, and its picture by an imperfect hand and scanner."""


class TileModel:
    """Training data for recognition: patterned figures, among close-ups of ordinary scenes."""

    def __init__(self) -> None:
        self._scenes = DrawingModel()

    def learn(self, real: Real[Sequence[Tile]]) -> None:
        self._scenes.learn(Real([Picture(drawing) for drawing, _ in real.experience]))

    def imagine(self, question: int, rng: Generator) -> Sequence[Tile]:
        """`question` is how many tiles."""
        return [self._tile(rng) for _ in range(question)]

    def _tile(self, rng: Generator) -> Tile:
        dice = Random(int(rng.integers(2**63)))
        width = PIXEL * (dice.uniform(4, 5.5) if dice.random() < 0.85 else dice.uniform(1.5, 7))
        if dice.random() < SCENE_SHARE:
            scene = self._scenes.imagine(Wish(1), rng)[0].drawing
            scene = transform(scene, scale=dice.uniform(1.2, 2.5))
            scene = tuple(replace(plain, width=width) for s in scene for plain in expand(s))
            # A solid has no centre line, so it is in the picture but not in the label.
            lines = tuple(s for s in scene if not s.filled and min(p.length for p in s.segments))
            black = not any(stroke.erases for stroke in scene)
            if black and 0 < sum(len(stroke.segments) for stroke in lines) <= MOST_SEGMENTS:
                return lines, _scanned(render(scene, TILE_PX, TILE_PX), dice)
        drawing = tuple(_figure(dice, width) for _ in range(dice.choice((1, 1, 1, 2))))
        outline = min(width, PIXEL * dice.uniform(1.4, 2.5))
        grid = PIXEL * dice.choice((0.05, 0.5, 0.65, 0.8))
        ink = tuple(mark for stroke in drawing for mark in _inked(stroke, outline, grid, dice))
        return drawing, _scanned(render(ink, TILE_PX, TILE_PX), dice)


def _figure(rng: Random, width: float) -> Stroke:
    spacing = PIXEL * 5 * (21 / 5) ** rng.random() ** 1.2
    reach = min(max(spacing * rng.uniform(5, 10), 30 * PIXEL), 90 * PIXEL)
    if rng.random() < (0.65 if spacing < 9 * PIXEL else 0.25):
        path = _walk(rng, reach)
    else:
        path = [s for _ in range(rng.choice((1, 2, 2))) for s in _loop(rng, (0, 0), reach)]
    patterns = rng.choice((PATTERNS,) * 6 + (PATTERNS[:1], PATTERNS[:2]))
    segments = []
    for segment in path:
        pattern = rng.choice(patterns)
        size = spacing * rng.uniform(0.6, 0.95 if pattern == "triangles" else 0.82)
        pen = Pen(pattern, size, spacing * rng.uniform(0.72 if pattern == "zigzag" else 0.92, 1.08))
        segments.append(segment._replace(pen=Pen() if pattern == "plain" else pen))
    x, y, _ = np.mean([pose_at(segment, 0.5) for segment in segments], axis=0)
    shift = (rng.gauss(0, 12) - float(x), rng.gauss(0, 12) - float(y))
    return transform((Stroke(tuple(segments), width),), shift=shift)[0]


def _walk(rng: Random, reach: float) -> list[Segment]:
    """An open path, whose segments often run on without a corner."""
    x, y, heading = 0.0, 0.0, rng.uniform(0, 360)
    path = []
    for _ in range(rng.randint(2, 6)):
        sweep = rng.choice((0, 0, 0, 90, 90, -90, rng.uniform(-300, 300)))
        heading += rng.choice((0, rng.choice((-1, 1)) * rng.uniform(20, 170), rng.uniform(20, 170)))
        length = reach * rng.uniform(0.6, 1.3) * max(1, abs(sweep) / 150)
        path.append(Segment(x, y, heading, length, sweep))
        x, y, heading = end_pose(path[-1])
    return path


def _loop(rng: Random, start: tuple[float, float], reach: float) -> list[Segment]:
    """A closed path from `start`, which may be thin, dented or crossed."""
    count = rng.choice((1, 2, 2, 2, 3, 3, 4, 5))
    fan, facing = rng.uniform(0.4, 2.4), rng.uniform(0, math.tau)
    angles = [facing + fan * (index + rng.uniform(-0.4, 0.4)) / count for index in range(count)]
    tips = [start]
    for angle in angles:
        radius = reach * rng.uniform(0.35, 1.2)
        tips.append((start[0] + radius * math.cos(angle), start[1] + radius * math.sin(angle)))
    return [
        joining(a, b, rng.uniform(40, 180) * rng.choice((1, 1, 1, -1)))
        if count == 1 or rng.random() < 0.22
        else joining(a, b)
        for a, b in pairwise([*tips, start])
        if math.dist(a, b) > 8 * PIXEL
    ] or _walk(rng, reach)


def _inked(stroke: Stroke, outline: float, grid: float, rng: Random) -> list[Stroke]:
    """Plain strokes that paint this one. Some stamps hide what lies under them."""
    ink = []
    for segment in stroke.segments:
        pattern = segment.pen.pattern
        shake = 0.0 if pattern == "plain" else 0.3 * PIXEL
        shaken = segment._replace(
            x=segment.x + rng.gauss(0, shake), y=segment.y + rng.gauss(0, shake)
        )
        opaque = rng.random() < 0.5
        for mark in expand(replace(stroke, segments=(shaken,))):
            mark = _on_grid(mark, grid)
            if pattern not in ("plain", "zigzag"):
                mark = replace(mark, width=outline)
                if opaque:
                    ink.append(replace(mark, width=0.0, colour=WHITE, filled=True, erases=True))
            ink.append(mark)
    return ink


def _on_grid(stroke: Stroke, grid: float) -> Stroke:
    """As a plotter draws it, in straight steps between whole coordinates."""
    path = [
        (grid * round(x / grid), grid * round(y / grid)) for x, y in corners(stroke, 0.1).tolist()
    ]
    return replace(stroke, segments=tuple(joining(a, b) for a, b in pairwise(path)))


def _scanned(picture: Gray, rng: Random) -> Gray:
    """Wobbles the lines, then sharpens or softens them and adds grain."""
    noise = np.random.default_rng(rng.getrandbits(32))
    size = (TILE_PX, TILE_PX)
    coarse = noise.normal(0, rng.uniform(0.05, 0.25), (48, 48, 2)).astype(np.float32)
    grid = np.dstack(np.meshgrid(*[np.arange(TILE_PX, dtype=np.float32)] * 2))
    shades = cv2.remap(
        picture.astype(np.float32),
        grid + cv2.resize(coarse, size),
        None,
        cv2.INTER_CUBIC,
        borderMode=cv2.BORDER_REPLICATE,
    )
    if rng.random() < 0.1:
        shades = cv2.GaussianBlur(shades, (0, 0), rng.uniform(0.4, 0.9))
    shades = (shades - rng.uniform(120, 165)) * rng.choice((1.5, 1.5, 1.8, 2.2, 4)) + 128
    if rng.random() < 0.15:
        shades = shades.clip(0, 255) + noise.normal(0, 10, size)
    return np.asarray(shades.clip(0, 255), dtype=np.uint8)
