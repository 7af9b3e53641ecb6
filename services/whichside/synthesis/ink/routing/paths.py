"""Strings edges into the paths of the pen, once its way through each junction is known."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from whichside.common.arrays import Floats
from whichside.synthesis.ink.curves import Curve, travelled
from whichside.synthesis.ink.routing.ports import Port, way
from whichside.synthesis.ink.thinning.graph import Edge, End

WIDEST_CLOSURE = 12.0
SHORTEST_LOOP = 11.0
SHORTEST_BRANCH = 1.3


@dataclass(frozen=True, slots=True)
class Path:
    edges: list[Edge]
    points: Curve
    width: float
    closed: bool
    passes: list[int]
    """The junctions on its way."""
    stops: tuple[int | None, int | None]
    """The junctions at which its ends run into something else."""


def width_of(radii: list[Floats]) -> float:
    """Of the pen, leaving out where the ink pools or runs thin."""
    ordered = np.sort(np.concatenate(radii))
    return 2 * float(ordered[len(ordered) // 5 : len(ordered) * 4 // 5 + 1].mean())


def paths_through(edges: Iterable[Edge], ports: dict[End, Port]) -> list[Path]:
    ends = [End(edge, side) for edge in edges for side in (0, 1)]
    starts = [end for end in ends if end not in ports or not ports[end].partner]
    done: set[Edge] = set()
    walks = (_walk(end, ports, done) for end in starts + ends if end.edge not in done)
    return [path for path in walks if path]


def _walk(end: End, ports: dict[End, Port], done: set[Edge]) -> Path | None:
    """The path that starts with an end, unless it is a mere crumb of a junction."""
    first = ports.get(end)
    closed = bool(first and first.partner)
    pieces = [first.passage] if first and not closed else []
    edges, passes, radii = [], [], []
    while True:
        done.add(end.edge)
        edges.append(end.edge)
        entry, last = ports.get(end), ports.get(end.far)
        span = slice(entry.trim if entry else 0, len(end.points) - (last.trim if last else 0))
        pieces.append(end.points[span])
        radii.append(end.radii[span])
        if last:
            pieces.append(last.passage)
            passes.append(last.junction)
        if not last or not last.partner or last.partner is first:
            break
        end = last.partner.end
    points = np.concatenate(pieces)
    length, gap = travelled(points).item(-1), abs(points.item(0) - points.item(-1))
    if length < (SHORTEST_LOOP if closed else SHORTEST_BRANCH) and any(
        port and port.trim for port in (first, last)
    ):
        return None
    # It went through a junction, if it comes back to nearly the same place from afar.
    widest = 1.2
    if first and last:
        widest = WIDEST_CLOSURE if first.junction == last.junction else WIDEST_CLOSURE / 2
    if not closed and gap < widest and length > 8 * gap + 10:
        closed = True
        if first and last and not len(first.passage) + len(last.passage):
            points = np.append(points, way(last, first))
    if closed:
        points = np.append(points, points[0])
    start, stop = (
        port.junction if port and not closed and not len(port.passage) else None
        for port in (first, last)
    )
    return Path(
        edges,
        points,
        width_of(radii),
        closed,
        passes[:-1] if stop is not None else passes,
        (start, stop),
    )
