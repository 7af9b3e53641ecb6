"""From the network's heat maps to the fewest lines and arcs that cover the centre lines.

Gains and costs are in pixels of centre line explained.
"""

import math
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from whichside.synthesis.pens.covering import Cover
from whichside.synthesis.pens.ridges import Heat, Places, along, candidates, closeness, settle

CORNER_LEVEL = 0.15
CLEAR_CORNER = 0.5
RIDGE_LEVEL = 0.65
RIDGE_WIDTH_PX = 3.0
MOST_ENDS = 70
MOST_WAYPOINTS = 20
MOST_RIDGE_PX = 12_000
MOST_CANDIDATES = 300
WAYPOINT_PX = 9
LINE_COST, ARC_COST, LENGTH_COST = 1.5, 4.5, 0.25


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
    """Joins the corners, then tries waypoints on what is left. None for nothing, or too much."""
    tops = _hottest(corner * (corner >= cv2.dilate(corner, np.ones((5, 5)))), CORNER_LEVEL)
    ends = _spaced(tops, 3)
    ridge = _hottest(line, RIDGE_LEVEL)
    if len(ends) > MOST_ENDS or len(ridge) > MOST_RIDGE_PX:
        return None
    links, covered = _choose(line, corner, ends, ridge)
    # A smooth joint or a whole circle has no corner to start from.
    missed = ridge[covered < 0.45]
    apart = max(WAYPOINT_PX, len(missed) / RIDGE_WIDTH_PX / MOST_WAYPOINTS)
    waypoints = _spaced(np.append(ends, missed), apart, len(ends))
    if len(waypoints) > len(ends) + 1:
        ends = waypoints
        links, _ = _choose(line, corner, ends, ridge)
    if not links:
        return None
    used, pairs = np.unique([link[:2] for link in links], return_inverse=True)
    ends, bulges = ends[used], np.array([link.bulge for link in links])
    settle(line, corner, ends, pairs, bulges)
    return Graph(ends, list(map(Link, *pairs.T.tolist(), bulges.tolist())))


def _hottest(heat: Heat, level: float) -> Places:
    rows, columns = np.divmod(np.flatnonzero(heat > level), heat.shape[1])
    return np.asarray((columns + 1j * rows)[np.argsort(-heat[rows, columns], kind="stable")])


def _spaced(places: Places, apart: float, fixed: int = 0) -> Places:
    """The first `fixed` places, and then each that is `apart` from those before it."""
    kept: list[complex] = []
    while len(places) and len(kept) <= MOST_ENDS + MOST_WAYPOINTS:
        kept.append(places[0])
        far = np.abs(places - places[0]) >= apart
        far[1 : max(0, fixed - len(kept) + 1)] = True
        places = places[far]
    return np.array(kept, dtype=np.complex128)


def _choose(
    line: Heat, corner: Heat, ends: Places, ridge: Places
) -> tuple[list[Link], NDArray[np.float32]]:
    """The best links between these ends, and how well they cover each place on the ridge."""
    sureness = corner[ends.imag.astype(np.intp), ends.real.astype(np.intp)].clip(0, 0.7) / 0.7
    found = candidates(line, ends, ends[sureness > CLEAR_CORNER / 0.7])
    if not found:
        return [], np.zeros(len(ridge), np.float32)
    table = np.array(found)
    table = table[np.argsort(table[:, 4] - table[:, 3], kind="stable")[:MOST_CANDIDATES]]
    pairs, bulges = table[:, :2].astype(np.intp), table[:, 2].copy()
    doubt = 1 - sureness
    cover = Cover(
        gains=closeness(ridge, ends[pairs], bulges) / np.float32(RIDGE_WIDTH_PX),
        costs=np.where(bulges == 0, LINE_COST, ARC_COST) + LENGTH_COST * table[:, 3] + table[:, 4],
        pairs=pairs,
        end_costs=np.column_stack((3 * sureness, 1.5 + 5 * doubt, 2.5 * doubt)),
    )
    chosen = cover.best()
    links = [Link(int(pairs[i, 0]), int(pairs[i, 1]), float(bulges[i])) for i in chosen]
    return links, RIDGE_WIDTH_PX * cover.covered(chosen)
