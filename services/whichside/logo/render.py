"""Paints a drawing as pixels or as SVG."""

import math
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

import numpy as np

from whichside.common.arrays import Floats, Gray, Picture
from whichside.common.colours import BLACK, WHITE, Colour
from whichside.common.jit import kernel
from whichside.logo.drawing import PANEL_UNITS, Drawing, Stroke
from whichside.logo.geometry import corners, is_closed, pose_at
from whichside.logo.marks import expand

FLATNESS_PX = 0.05


def render(drawing: Drawing, width: int, height: int, ground: Colour = WHITE) -> Picture:
    """With smooth edges. Lines have round ends, and are at least a pixel wide."""
    if ground == WHITE and all(s.colour == (WHITE if s.erases else BLACK) for s in drawing):
        return render_ink(drawing, width, height)
    channels = 1 if ground.is_grey and all(s.colour.is_grey for s in drawing) else 3
    canvas = np.full((height, width, channels), ground[:channels], np.uint8)
    for colour, strokes in groupby(_in_pixels(drawing, width, height), lambda s: s.stroke.colour):
        _overlay(canvas, list(strokes), colour[:channels])
    return canvas if channels == 3 else canvas[..., 0]


def render_ink(drawing: Drawing, width: int, height: int) -> Gray:
    """Black on white, whatever the drawing's colours."""
    canvas = np.full((height, width), 255, dtype=np.uint8)
    for stroke, path, radius in _in_pixels(drawing, width, height):
        _paint(canvas, path, radius, stroke.filled, stroke.erases)
    return canvas


class _Placed(NamedTuple):
    stroke: Stroke
    path: Floats
    radius: float


def _in_pixels(drawing: Drawing, width: int, height: int) -> Iterator[_Placed]:
    scale = max(width, height) / PANEL_UNITS
    stretch, middle = np.array([(scale, -scale), ((width - 1) / 2, (height - 1) / 2)])
    for stroke in (plain for patterned in drawing for plain in expand(patterned)):
        path = corners(stroke, FLATNESS_PX / scale) * stretch + middle
        yield _Placed(stroke, path, max(stroke.width * scale, 1.0) / 2)


def _overlay(canvas: Picture, strokes: list[_Placed], levels: tuple[int, ...]) -> None:
    """Strokes of one colour are blended in together, so that their joints do not show."""
    points = np.concatenate([each.path for each in strokes])
    reach = max(each.radius for each in strokes) + 2
    left, top = (points.min(axis=0) - reach).clip(0).astype(int)
    right, bottom = (points.max(axis=0) + reach).clip(0).astype(int)
    window = canvas[top:bottom, left:right]
    bare = np.full(window.shape[:2], 255, np.uint8)
    for stroke, path, radius in strokes:
        _paint(bare, path - (left, top), radius, stroke.filled, False)
    showing = bare.astype(np.uint16)
    for channel, level in enumerate(levels):
        window[..., channel] = (window[..., channel] * showing + level * (255 - showing)) // 255


def _paint(canvas: Gray, path: Floats, radius: float, filled: bool, white: bool) -> None:
    if filled:
        _fill(canvas, path, 255 * white)
    _line(canvas, path, radius, white)


# OpenCV's lines come only in odd whole widths, so coverage is computed here.
@kernel
def _line(canvas: Gray, path: Floats, radius: float, white: bool) -> None:
    height, width = canvas.shape
    reach = radius + 0.5
    for index in range(len(path) - 1):
        x, y = path[index, 0], path[index, 1]
        dx, dy = path[index + 1, 0] - x, path[index + 1, 1] - y
        squared = dx * dx + dy * dy + 1e-18
        top, bottom = max(min(y, y + dy) - reach, 0.0), min(max(y, y + dy) + reach + 1, height)
        for row in range(int(top), int(bottom)):
            left, right = x, x + dx
            if abs(dy) > 1e-6:
                left = x + dx * min(max((row - reach - y) / dy, 0.0), 1.0)
                right = x + dx * min(max((row + reach - y) / dy, 0.0), 1.0)
            left, right = min(left, right) - reach, max(left, right) + reach + 1
            for column in range(int(max(left, 0.0)), int(min(right, width))):
                share = min(max(((column - x) * dx + (row - y) * dy) / squared, 0.0), 1.0)
                off_x, off_y = column - x - share * dx, row - y - share * dy
                cover = min(reach - math.sqrt(off_x * off_x + off_y * off_y), 1.0)
                if cover > 0 and white:
                    canvas[row, column] = max(canvas[row, column], int(255 * cover))
                elif cover > 0:
                    canvas[row, column] = min(canvas[row, column], int(255 * (1 - cover)))


@kernel
def _fill(canvas: Gray, path: Floats, shade: int) -> None:
    """Paints the pixels that the path winds around."""
    height, width = canvas.shape
    top, bottom = float(height), 0.0
    for index in range(len(path)):
        top, bottom = min(top, path[index, 1]), max(bottom, path[index, 1] + 1)
    crossings = np.zeros(width + 1, np.int64)
    for row in range(int(max(top, 0.0)), int(min(bottom, height))):
        for index in range(len(path)):
            x0, y0, x1, y1 = path[index - 1, 0], path[index - 1, 1], path[index, 0], path[index, 1]
            if (y0 <= row) != (y1 <= row):
                crossing = x0 + (x1 - x0) * (row - y0) / (y1 - y0)
                crossings[int(min(max(crossing + 1, 0.0), width))] += 1 if y1 > y0 else -1
        winding = 0
        for column in range(width):
            winding += crossings[column]
            crossings[column] = 0
            if winding:
                canvas[row, column] = shade


def to_svg(drawing: Drawing, width: int, height: int, ground: Colour = WHITE) -> str:
    """The same picture as `render`, with true arcs."""
    across, down = (PANEL_UNITS * side / max(width, height) for side in (width, height))
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {across:g} {down:g}">'
        f'<rect width="100%" height="100%" fill="{ground.hex}"/>'
        f'<g transform="translate({across / 2:g} {down / 2:g})">'
        f"{svg_group(drawing, PANEL_UNITS / max(width, height))}</g></svg>"
    )


def svg_group(drawing: Drawing, thinnest: float) -> str:
    """An SVG element in panel units, centred on the origin."""
    paths = "".join(
        f'<path d="{_path_data(stroke)}" fill="{stroke.colour.hex if stroke.filled else "none"}" '
        f'stroke="{stroke.colour.hex}" stroke-width="{max(stroke.width, thinnest):.3g}"/>'
        for patterned in drawing
        for stroke in expand(patterned)
    )
    return f'<g transform="scale(1 -1)" stroke-linecap="round" stroke-linejoin="round">{paths}</g>'


def _path_data(stroke: Stroke) -> str:
    commands = [f"M{stroke.segments[0].x:.2f} {stroke.segments[0].y:.2f}"]
    for segment in stroke.segments:
        # An SVG arc is given by its ends, which pin down only a short arc well.
        pieces = math.ceil(abs(segment.sweep) / 120) or 1
        verb = "L"
        if abs(segment.sweep) > 0.01:
            radius = segment.length / math.radians(abs(segment.sweep))
            verb = f"A{radius:.2f} {radius:.2f} 0 0 {int(segment.sweep > 0)} "
        for piece in range(pieces):
            x, y, _ = pose_at(segment, (piece + 1) / pieces)
            commands.append(f"{verb}{x:.2f} {y:.2f}")
    return "".join(commands) + "Z" * is_closed(stroke)
