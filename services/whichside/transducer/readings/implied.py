"""Polygons of which only the corners are drawn, or bitten out of other shapes."""

from collections.abc import Iterator

import numpy as np

from whichside.common.arrays import Floats, Indices
from whichside.transducer.geometry.fitting import as_points
from whichside.transducer.geometry.polygons import anticlockwise
from whichside.transducer.perception.figures import Figure
from whichside.transducer.readings.seen import Seen

MOST_CORNERS = 16
AIM = np.radians(14)


def implied_polygons(figures: list[Figure], bays: list[Floats]) -> Iterator[tuple[Indices, Seen]]:
    """Each with its members. The sides of each one's deepest bay aim at its two neighbours'."""
    members = np.flatnonzero([len(each) for each in bays])
    if not 3 <= len(members) <= MOST_CORNERS:
        return
    wedges = [figures[each].outline[bays[each][0, :3].astype(np.intp)] for each in members]
    first, last, apex = (np.array(wedges) @ (1, 1j)).T
    ways = apex - apex[:, None]
    leaves = np.abs(np.angle(ways * (first - apex).conj()[:, None])) < AIM
    arrives = np.abs(np.angle(-ways * (last - apex).conj())) < AIM
    lengths = np.where(leaves & arrives & (ways != 0), np.abs(ways), np.inf)
    following = np.where(np.isfinite(lengths).any(axis=1), lengths.argmin(axis=1), -1).tolist()
    for start in range(len(members)):
        walk = [start]
        while (onward := following[walk[-1]]) > start and onward not in walk:
            walk.append(onward)
        if onward == start and len(walk) > 2:
            outline = anticlockwise(as_points(apex[walk]))
            yield members[walk], Seen(outline=outline, manner="implied")
