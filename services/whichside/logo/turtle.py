"""The turtle: a pose and a pen, which leave strokes behind."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from whichside.common.colours import BLACK, WHITE, Colour
from whichside.common.errors import InvalidInputError, LimitExceededError
from whichside.logo.drawing import Pen, Segment, Stroke
from whichside.logo.geometry import Pose, advance, joining, signed_angle
from whichside.logo.marks import mark_count

MAX_PIECES = 50_000
"""Of lines, whole turns of arcs, and marks."""
MAX_LENGTH = 200_000
MAX_DISTANCE = 10_000


class _Frame(NamedTuple):
    """Where `goto` and `face` count from. A negative size mirrors."""

    origin: Pose = Pose(0.0, 0.0, 0.0)
    size: float = 1.0


def _colour(action: str, levels: tuple[float, ...]) -> Colour:
    for level in levels:
        if not 0 <= level <= 255:
            raise InvalidInputError(f"{action} takes levels from 0 to 255, not {level:g}")
    return Colour(*map(round, levels))


class Turtle:
    """The pose is kept in panel units. Commands are in those of the current frame."""

    def __init__(self) -> None:
        self.pose = Pose(0.0, 0.0, 0.0)
        self.pen = Pen()
        self.ink = BLACK
        self.paper = WHITE
        self.filled = False
        self.strokes: list[Stroke] = []
        self.drawn_in: list[int] = []
        """For each segment so far, the index of its stroke."""
        self._frame = _Frame()
        self._is_down = True
        self._width = 1.0
        self._segments: list[Segment] = []
        self._pieces = 0.0
        self._length = 0.0

    def forward(self, length: float) -> None:
        self._travel(length * abs(self._frame.size), 0.0)

    def arc(self, radius: float, sweep: float) -> None:
        """Curves left, or right if `sweep` is negative."""
        length = radius * math.radians(abs(sweep)) * abs(self._frame.size)
        self._travel(length, self._handed(sweep))

    def turn(self, angle: float) -> None:
        x, y, heading = self.pose
        self.pose = Pose(x, y, heading + self._handed(angle))

    def face(self, heading: float) -> None:
        x, y, _ = self.pose
        self.pose = Pose(x, y, self._frame.origin.heading + self._handed(heading))

    def goto(self, x: float, y: float) -> None:
        origin, size = self._frame
        abreast = advance(*origin, x * abs(size))
        target = advance(abreast.x, abreast.y, origin.heading + 90, y * size)
        if self._is_down:
            self._draw(joining(self.pose[:2], target[:2], 0.0, self.pen))
        self.pose = Pose(target.x, target.y, self.pose.heading)

    def pen_up(self) -> None:
        self.end_stroke()
        self._is_down = False

    def pen_down(self) -> None:
        self._is_down = True

    def width(self, thickness: float) -> None:
        if not 0 <= thickness <= MAX_DISTANCE:
            raise InvalidInputError(f"width takes 0 to {MAX_DISTANCE:,}, not {thickness:g}")
        if thickness != self._width:
            self.end_stroke()
            self._width = thickness

    def colour(self, *levels: float) -> None:
        if (ink := _colour("colour", levels)) != self.ink:
            self.end_stroke()
            self.ink = ink

    def ground(self, *levels: float) -> None:
        self.paper = _colour("ground", levels)

    @contextmanager
    def saved(self, size: float | None = None) -> Iterator[None]:
        """Puts the turtle back afterwards. With a size, its pose is meanwhile the origin."""
        self.end_stroke()
        before = self.pose, self._frame, self._is_down, self._width, self.ink
        if size is not None:
            self._frame = _Frame(self.pose, self._frame.size * size)
            if abs(self._frame.size) > MAX_DISTANCE:
                raise LimitExceededError(f"the program scales by more than {MAX_DISTANCE:,}")
        yield
        self.end_stroke()
        self.pose, self._frame, self._is_down, self._width, self.ink = before

    def end_stroke(self) -> None:
        if self._segments:
            segments, self._segments = tuple(self._segments), []
            self.strokes.append(Stroke(segments, self._width, self.ink, self.filled))

    def _handed(self, angle: float) -> float:
        return -angle if self._frame.size < 0 else angle

    def _travel(self, length: float, sweep: float) -> None:
        x, y, heading = self.pose
        if self._is_down:
            direction = signed_angle(heading + 180 if length < 0 else heading)
            self._draw(Segment(x, y, direction, abs(length), sweep, self.pen))
        self.pose = advance(x, y, heading, length, sweep)

    def _draw(self, segment: Segment) -> None:
        self._length += segment.length
        if not (self._length <= MAX_LENGTH and math.hypot(segment.x, segment.y) <= MAX_DISTANCE):
            raise LimitExceededError(
                f"the program draws more than {MAX_LENGTH:,} units of line, "
                f"or further than {MAX_DISTANCE:,} from the centre"
            )
        marks = 1 if segment.pen.pattern == "plain" else mark_count(segment)
        self._pieces += marks + abs(segment.sweep) // 360
        if self._pieces > MAX_PIECES:
            raise LimitExceededError(f"the program draws more than {MAX_PIECES:,} lines and marks")
        self._segments.append(segment)
        self.drawn_in.append(len(self.strokes))
