"""From the network's heat maps to the fewest lines and arcs that cover the centre lines."""

import math
from typing import NamedTuple

import cv2
import numpy as np

from whichside.synthesis.pens.ridges import Heat, Places, along, candidates, settle

CORNER_LEVEL = 0.2
CLEAR_CORNER = 0.45
MOST_ENDS = 80
WELL_FITTED = 0.62
"""Heat above this counts for a link, and heat below it counts against."""
ARC_COST = 2.0
COVER_PX = 3
WAYPOINT_PX = 7


class Link(NamedTuple):
    first: int
    last: int
    bulge: float


class Graph(NamedTuple):
    ends: Places
    links: list[Link]

    def places(self, link: Link) -> Places:
        return along(self.ends[link.first], self.ends[link.last], link.bulge)

    def sweep(self, link: Link) -> float:
        """In degrees, anticlockwise as seen."""
        chord = abs(self.ends[link.last] - self.ends[link.first])
        return 4 * math.degrees(math.atan2(2 * link.bulge, chord))


def link_up(line: Heat, corner: Heat) -> Graph | None:
    """Joins the corners, then adds waypoints on what is left. None if there is too much."""
    ends = _peaks(corner, CORNER_LEVEL, 2)
    if len(ends) > MOST_ENDS:
        return None
    clear = ends[corner[_pixels(ends)] > CLEAR_CORNER]
    covered = np.zeros(line.shape, np.uint8)
    links = _cover(line, Graph(ends, []), clear, covered, len(ends))
    # A smooth joint or a whole circle has no corner to start from.
    waypoints = _peaks(line * (cv2.dilate(covered, np.ones((3, 3), np.uint8)) == 0), 0.7, 1, WAYPOINT_PX)
    if len(waypoints) > MOST_ENDS:
        return None
    if len(waypoints) > 1:
        corners, ends = len(ends), np.append(ends, waypoints)
        links += _cover(line, Graph(ends, []), clear, covered, corners)
    if not links:
        return None
    used, pairs = np.unique([link[:2] for link in links], return_inverse=True)
    ends, bulges = ends[used], np.array([link.bulge for link in links])
    settle(line, corner, ends, pairs, bulges)
    return Graph(ends, [Link(*pair, b) for pair, b in zip(pairs.tolist(), bulges, strict=True)])


def _pixels(places: Places) -> tuple[np.ndarray, np.ndarray]:
    return (places.imag + 0.5).astype(np.intp), (places.real + 0.5).astype(np.intp)


def _peaks(heat: Heat, level: float, radius: int, apart: float = 3.0) -> Places:
    """Local maxima, hottest first, no two of them closer than `apart`."""
    highest = cv2.dilate(heat, np.ones((2 * radius + 1,) * 2, np.uint8))
    rows, columns = np.nonzero((heat >= highest) & (heat > level))
    kept: list[complex] = []
    for place in (columns + 1j * rows)[np.argsort(-heat[rows, columns])][: 5 * MOST_ENDS].tolist():
        if all(abs(place - other) >= apart for other in kept):
            kept.append(place)
    return np.array(kept, dtype=np.complex128)


def _cover(line: Heat, graph: Graph, clear: Places, covered: np.ndarray, corners: int) -> list[Link]:
    """Takes links, best first, while they reach centre line that is not yet `covered`."""
    scored = []
    for first, last, bulge, heat in candidates(line, graph.ends, float(max(line.shape))):
        if heat < WELL_FITTED:
            continue
        link = Link(first, last, bulge)
        places = graph.places(link)
        if len(places) > 4 and (np.abs(places[2:-2, None] - clear) < 2.5).any():
            continue
        rows, columns = _pixels(places)
        pixels = rows.clip(0, len(line) - 1), columns.clip(0, line.shape[1] - 1)
        heats = line[pixels]
        if (heats < 0.3).sum() > 1 + len(heats) // 12:
            continue
        cost = ARC_COST * bool(bulge) + 1.5 * (first >= corners) + 1.5 * (last >= corners)
        scored.append((heats, pixels, cost, link))

    def gain(heats: Heat, pixels: tuple[np.ndarray, np.ndarray], cost: float) -> float:
        return float(((heats - WELL_FITTED) / (1 - WELL_FITTED))[covered[pixels] == 0].sum() - cost)

    links = []
    for heats, pixels, cost, link in sorted(scored, key=lambda entry: -gain(*entry[:3])):
        fresh = int((covered[pixels] == 0).sum())
        if fresh >= max(1, 0.25 * len(heats)):
            links.append(link)
            path = np.column_stack(pixels[::-1]).astype(np.int32)
            cv2.polylines(covered, [path], False, 1, COVER_PX)
    return links
