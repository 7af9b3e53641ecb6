"""The places where lines leave a junction, and the ways to get from one to another."""

import math
from dataclasses import dataclass, field

import numpy as np

from whichside.synthesis.ink.curves import Chain, Curve, dot, turn
from whichside.synthesis.ink.pixels.bitmap import Bitmap
from whichside.synthesis.ink.thinning.graph import End

GOOD_CONTINUATION = math.radians(42)
LONGEST_FUSION = 7.0


@dataclass(eq=False, slots=True)
class Port:
    """Where an edge comes clear of the ink of a junction."""

    end: End
    junction: int
    trim: int
    """How many of the edge's points lie in the junction."""
    point: complex
    direction: complex
    """Away from the junction."""
    beyond: complex
    """A point a little further on."""
    partner: "Port | None" = None
    passage: Curve = field(default_factory=lambda: np.empty(0, np.complex128))
    """The way on to the partner, or to the path's end."""


def fused_radius(pen_radius: float) -> float:
    """Ink any thicker is more than one line."""
    return 1.15 * pen_radius + 0.1


def port_of(end: End, junction: int) -> Port:
    edge = end.edge
    # Lines that part at a slant share their ink for a while, which shifts its centre.
    fused = int((end.radii < fused_radius(edge.radius())).argmax())
    shared = min(abs(end.points.item(fused) - end.point), LONGEST_FUSION)
    clear = min(max(1.2 * end.radius + 0.3, shared + 0.5), edge.length / 3)
    trim = min(end.place(clear), (len(edge.points) - 2) // 2)
    direction = end.direction(clear, 4.5)
    return Port(end, junction, trim, end.points.item(trim), direction, end.at(clear + 2.2))


def strain(first: Port, second: Port) -> float:
    """How unlike one smooth line two ports are: an angle, in which swerving counts for most."""
    chord = second.beyond - first.beyond
    before, after = turn(-first.direction, chord), turn(chord, second.direction)
    return 0.8 * abs(before - after) + 0.75 * abs(before + after)


def sweep(first: Port, second: Port, share: float = 0.3) -> Curve:
    """An arc from one port to the other, which is tangent to both if `share` is a half."""
    bend = np.array([share * turn(-first.direction, second.direction)])
    return Chain(np.array([first.point, second.point]), bend).points(0.5)[1:-1]


def is_smooth(first: Port, second: Port) -> bool:
    """Whether the lines' own curvature accounts for the turn between them."""
    curvature = (_curvature(second) - _curvature(first)) / 2
    expected = curvature * abs(second.beyond - first.beyond)
    turned = turn(-first.direction, second.direction)
    return abs(turned - expected) < 0.8 * GOOD_CONTINUATION


def _curvature(port: Port) -> float:
    start = abs(port.point - port.end.point)
    middle, far = port.end.at(start + 4), port.end.at(start + 8)
    return 2 * turn(middle - port.point, far - middle) / max(abs(far - port.point), 4)


def way(first: Port, second: Port) -> Curve:
    """From one port to the other: smoothly if that is plausible, or else by a corner."""
    if strain(first, second) < 1.3 * GOOD_CONTINUATION or is_smooth(first, second):
        return sweep(first, second)
    corner = np.array([first.point, meeting_point([first, second]), second.point])
    return Chain(corner, np.zeros(2)).points(0.5)[1:-1]


def is_inked(passage: Curve, bitmap: Bitmap) -> bool:
    least = 0.8 if len(passage) < 24 else 0.92
    return len(passage) < 6 or bool(bitmap.is_ink(passage).mean() > least)


def link(first: Port, second: Port, passage: Curve) -> None:
    first.partner, first.passage = second, passage
    second.partner, second.passage = first, passage[::-1]


def meeting_point(ports: list[Port]) -> complex:
    """The point nearest to all the ports' lines, held back when they are nearly parallel."""
    middle = sum(port.end.point for port in ports) / len(ports)
    normals = [1j * port.direction for port in ports]
    pull = sum(n * dot(n, port.point - middle) for n, port in zip(normals, ports, strict=True))
    even, odd = len(ports) / 2 + 0.02, sum(n * n for n in normals) / 2
    shift = (even * pull - odd * pull.conjugate()) / (even**2 - abs(odd) ** 2)
    return middle + shift * min(1.0, 5 / (abs(shift) + 1e-9))
