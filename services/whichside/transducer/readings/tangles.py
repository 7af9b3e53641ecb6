"""The few simple outlines that explain a tangle of lines, however its strokes were traced."""

import math
from collections.abc import Iterator
from itertools import combinations, compress, permutations

import numpy as np

from whichside.common.arrays import Bools
from whichside.logo.geometry import Points, advance
from whichside.transducer.geometry import fitting
from whichside.transducer.geometry.fitting import distances_to
from whichside.transducer.geometry.polygons import (
    hull_of,
    moments,
    resample,
    share_inside,
    signed_area,
)
from whichside.transducer.perception.figures import Figure
from whichside.transducer.readings.clumps import is_convex
from whichside.transducer.readings.ruling import convex_polygons
from whichside.transducer.readings.seen import Seen

ON_INK = 1.6
"""An outline within this distance of a line follows it."""
MOST_LINES, MOST_ARCS = 24, 8
CELLS_JOINED = {3: 5, 2: 8, 1: 12}
"""So many cells are joined into one outline, in a figure that has at most so many."""
EXPOSED, CONTACT = 0.7, 0.17
"""The shares of a whole cell's rim that must face outwards, and that may run along another."""
CHINK = 0.08
"""The share of the area that may lie between outlines that touch."""
CIRCLE_PRICE, OVAL_PRICE, CONVEX_PRICE, CONCAVE_PRICE = 2.0, 3.0, 7.0, 10.0
"""A polygon's price is its number of sides."""


def price_of(shape: Seen) -> float:
    if shape.vertex_count:
        return shape.vertex_count
    error = fitting.oval_error(shape.outline)
    if error < 0.2 + 0.004 * _length(shape.outline):
        return CIRCLE_PRICE + 0.2 * (shape.manner == "occluded") if error < 0.1 else OVAL_PRICE
    return CONVEX_PRICE if is_convex(shape.outline) else CONCAVE_PRICE


def untangle(figure: Figure) -> list[Seen]:
    """Closed outlines first, then the lines that are left over."""
    drawn = [Seen(outline=path.outline) for path in figure.lines if path.is_closed]
    if len(drawn) == len(figure.lines) and all(price_of(shape) <= 4 for shape in drawn):
        return drawn
    ink = np.concatenate([path.points for path in figure.lines])
    if touching := _touching(figure, ink):
        return touching
    drawn += [Seen(outline=polygon) for polygon in convex_polygons(figure) if figure.holes]
    if len(figure.lines) > MOST_LINES:
        shapes = _cheapest_cover([each for each in drawn if price_of(each) < CONVEX_PRICE], ink)
    else:
        shapes = _cheapest_cover([*drawn, *_circles(figure, ink), *_convex(figure, ink)], ink)
        shapes += [behind for hole in figure.holes if (behind := _behind(hole, shapes))]
    if not shapes:
        return []
    explained = np.concatenate([_dense(shape.outline) for shape in shapes])
    for path in figure.lines:
        loose = distances_to(path.points, explained) > ON_INK
        if loose.sum() > 2 and loose.mean() > 0.4:
            shapes.append(Seen(outline=path.outline, is_closed=path.is_closed))
    return shapes


def _touching(figure: Figure, ink: Points) -> list[Seen]:
    """Irregular outlines that only touch are its cells. Simple shapes would fit them by luck."""
    if not 1 < len(figure.holes) <= MOST_LINES:
        return []
    outside, rims = _dense(figure.outline), list(map(_dense, figure.holes))
    exposures = np.array([np.mean(distances_to(rim, outside) < 2 * ON_INK) for rim in rims])
    areas = np.array(list(map(signed_area, figure.holes)))
    is_whole = (exposures > EXPOSED) & (areas > CHINK * areas.max())
    if is_whole.sum() < 2 or areas[~is_whole].sum() > CHINK * areas.sum():
        return []
    rims = list(compress(rims, is_whole))
    if np.mean(distances_to(ink, np.concatenate(rims)) > 2 * ON_INK) > CHINK / 2:
        return []
    # Where two share a stretch of line, one may hide the other.
    if any(np.mean(distances_to(a, b) < 1.5 * ON_INK) > CONTACT for a, b in permutations(rims, 2)):
        return []
    shapes = [Seen(outline=hole) for hole in compress(figure.holes, is_whole)]
    return shapes if max(map(price_of, shapes)) >= CONVEX_PRICE else []


def _length(outline: Points) -> float:
    return moments(outline)[1]


def _dense(outline: Points) -> Points:
    return resample(outline, int(_length(outline) / 1.2) + 8)


def _circles(figure: Figure, ink: Points) -> Iterator[Seen]:
    """Each arc's circle, if the ink goes on round it wherever the figure could not hide it."""
    arcs = [s for p in figure.lines for s in p.stroke.segments if abs(s.sweep) > 35 < 6 * s.length]
    places = ink @ (1, 1j)
    for arc in sorted(arcs, key=lambda arc: -arc.length)[:MOST_ARCS]:
        signed = arc.length / math.radians(arc.sweep)
        centre, radius = complex(*advance(arc.x, arc.y, arc.heading + 90, signed)[:2]), abs(signed)
        for slack in (2.5, 1.5, 1.0):
            near = np.abs(np.abs(places - centre) - radius) < slack
            centre, radius = fitting.circle_through(ink[near]) if near.any() else (centre, radius)
        rim = fitting.circle_outline(centre, radius)
        unseen = rim[distances_to(rim, ink) > 0.7 + 0.02 * radius]
        if len(unseen) < 0.1 * len(rim):
            yield Seen(outline=rim)
        elif len(unseen) < 0.45 * len(rim) and share_inside(unseen, figure.outline) > 0.95:
            yield Seen(outline=rim, manner="occluded")


def _convex(figure: Figure, ink: Points) -> Iterator[Seen]:
    """The hulls of a few cells, and of all, that have ink all the way round."""
    holes = figure.holes
    sizes = (size for size, most in CELLS_JOINED.items() if len(holes) <= most)
    joined = (np.concatenate(cells) for size in sizes for cells in combinations(holes, size))
    known = set()
    for hull in map(hull_of, (ink, *joined)):
        if len(hull) > 2 and hull.tobytes() not in known:
            known.add(hull.tobytes())
            if distances_to(resample(hull, 32), ink).max() < ON_INK:
                yield Seen(outline=hull)


def _cheapest_cover(candidates: list[Seen], ink: Points) -> list[Seen]:
    """Greedily, by the new ink that each explains for its price."""
    if not candidates:
        return []
    covers = np.array([distances_to(ink, _dense(each.outline)) < ON_INK for each in candidates])
    prices = np.array(list(map(price_of, candidates)))
    # Only a simple shape is believed to share much of its outline with others.
    needed = np.where(prices < CONVEX_PRICE, 0.25, 0.65) * covers.sum(axis=1)
    chosen, left = [], np.ones(len(ink), bool)
    while (gains := (new := (covers & left).sum(axis=1)) * (new > needed) / prices).any():
        chosen.append(candidates[gains.argmax()])
        left &= ~covers[gains.argmax()]
    return chosen


def _behind(hole: Points, shapes: list[Seen]) -> Seen | None:
    """The shape of which a cell is the visible part, if just one other shape borders the cell."""
    ring = _dense(hole)
    borders = [distances_to(ring, _dense(shape.outline)) < ON_INK + 0.3 for shape in shapes]
    fronts = [index for index, border in enumerate(borders) if border.any()]
    if len(fronts) != 1 or not 0.05 < borders[fronts[0]].mean() < 0.6:
        return None
    front = shapes[fronts[0]].outline
    visible = _one_run(ring, ~borders[fronts[0]])
    if len(visible) < 12 or share_inside(visible, front) > 0.5:
        return None
    return Seen(outline=closed_up(visible, front), manner="occluded")


def _one_run(ring: Points, kept: Bools) -> Points:
    """The kept points in order, or none unless they follow each other round the ring."""
    starts = np.flatnonzero(kept & ~np.roll(kept, 1))
    return np.roll(ring, -starts[0], axis=0)[: kept.sum()] if len(starts) == 1 else ring[:0]


def closed_up(line: Points, cover: Points | None = None) -> Points:
    """Its ends run on to a corner, if that is close by or under the cover. Else they are joined."""
    first, second, before, last = (line[[0, 4, -5, -1]] @ (1, 1j)).tolist()
    corner = fitting.crossing_of(first, first - second, last, last - before)
    if corner is None:
        return line
    tip = fitting.as_points(corner)
    is_near = abs(corner - first) + abs(corner - last) < 2.5 * abs(first - last)
    return (
        np.vstack((line, tip)) if (is_near if cover is None else share_inside(tip, cover)) else line
    )
