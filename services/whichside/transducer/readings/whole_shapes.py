"""Whole shapes: those that cross, touch or hide each other, and outlines that almost close."""

from dataclasses import replace

import cv2

from whichside.common.colours import BLACK
from whichside.transducer.geometry.polygons import anticlockwise, hull_of, signed_area
from whichside.transducer.perception import canvas
from whichside.transducer.perception.figures import Figure
from whichside.transducer.perception.paths import Path
from whichside.transducer.readings.clumps import cut_at_necks, discs_of, is_convex
from whichside.transducer.readings.seen import Seen, Shape, as_line
from whichside.transducer.readings.tangles import closed_up, untangle

WIDEST_GAP = 0.12
"""Of an outline that is still seen as closed, as a share of its length."""
SMALLEST = 12.0
"""The area of the smallest figure that may be several shapes."""
SPECK, BRIDGE = 8.0, 3.0
"""Where solids all but touch, their ink leaves holes and lines up to these lengths."""


def whole_shapes(figure: Figure) -> list[Shape]:
    found = _shapes_in(figure)
    for shape in found:
        shape.owner, shape.colour = figure.owner, figure.colour
    inked: list[Shape] = [*found] or [figure]
    return [*inked, *_white_shapes(figure)]


def _white_shapes(figure: Figure) -> list[Seen]:
    """A hole in a solid is a shape that lies on it, and white discs may touch as black ones do."""
    found = []
    for hole in (p for p in figure.paths if p.stroke.erases and p.is_solid and p.length > SPECK):
        outlines = [hole.outline]
        if not is_convex(hole.outline):
            ink = canvas.ink_of((replace(hole.stroke, erases=False, colour=BLACK),))
            left, top, width, height = cv2.boundingRect(ink)
            outlines = (
                discs_of(ink[top : top + height, left : left + width], (left, top)) or outlines
            )
        found += [Seen(outline=each, owner=figure.owner, colour=hole.colour) for each in outlines]
    return found


def _shapes_in(figure: Figure) -> list[Seen]:
    """Empty, if it is best left as it is."""
    if line := as_line(figure):
        return [line]
    lines = figure.lines
    if len(figure.paths) == len(lines) == 1 and len(figure.holes) < 2:
        return [] if figure.is_closed else _almost_closed(lines[0])
    if signed_area(figure.outline) < SMALLEST or any(path.stroke.erases for path in lines):
        return []
    found, lines = _solids(figure), [path for path in lines if path.length > BRIDGE]
    if lines and (figure.holes or found) and not (figure.is_solid and len(lines) > 2):
        found += untangle(figure) or [
            Seen(outline=p.outline, is_closed=False) for p in lines if found
        ]
    return found if len(found) > 1 else []


def _solids(figure: Figure) -> list[Seen]:
    outlines = [path.outline for path in figure.solids]
    if figure.is_solid and not all(map(is_convex, outlines)):
        pieces = (piece for outline in outlines for piece in cut_at_necks(outline))
        outlines = discs_of(figure.ink, figure.corner) or list(pieces)
    return [Seen(outline=outline, is_solid=True) for outline in outlines]


def _almost_closed(line: Path) -> list[Seen]:
    if len(line.points) < 16 or abs(line.chord) > WIDEST_GAP * line.length:
        return []
    outline = anticlockwise(closed_up(line.points))
    is_plump = signed_area(outline) > 0.5 * signed_area(hull_of(outline)) > 0.008 * line.length**2
    return [Seen(outline=outline)] if is_plump else []
