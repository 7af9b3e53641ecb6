"""What a program draws: strokes made of lines and arcs.

The panel's longer side is 100 units. The origin is its centre and y points up. Angles are in
degrees, anticlockwise from east.
"""

from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from whichside.common.colours import BLACK, WHITE, Colour

PANEL_UNITS = 100.0

Pattern = Literal["plain", "zigzag", "circles", "squares", "triangles", "dots", "hatch"]


class Pen(NamedTuple):
    """A patterned pen repeats a mark, `size` across, about every `spacing` along its path."""

    pattern: Pattern = "plain"
    size: float = 0.0
    spacing: float = 0.0


class Segment(NamedTuple):
    """A line, or an arc that turns left by `sweep` over its `length`. Length 0 is a dot."""

    x: float
    y: float
    heading: float
    length: float
    sweep: float = 0.0
    pen: Pen = Pen()


@dataclass(frozen=True, slots=True)
class Stroke:
    """Segments drawn without lifting the pen, each starting where the last one ended."""

    segments: tuple[Segment, ...]
    width: float = 1.0
    colour: Colour = BLACK
    filled: bool = False
    """The area inside the path is painted too."""
    erases: bool = False
    """Its colour is the ground's, so it takes ink away, as when it makes a hole in a solid."""


Drawing = tuple[Stroke, ...]
"""Strokes in the order in which they are painted."""


def inks_of(drawing: Drawing) -> list[Colour]:
    """Each colour of its ink, once."""
    return list(dict.fromkeys(stroke.colour for stroke in drawing if not stroke.erases))


def recoloured(drawing: Drawing, ink: Colour = BLACK, ground: Colour = WHITE) -> Drawing:
    """The same strokes, all in one ink and on another ground."""
    return tuple(replace(s, colour=ground if s.erases else ink) for s in drawing)


def segments_of(drawing: Drawing) -> list[Segment]:
    return [segment for stroke in drawing for segment in stroke.segments]
