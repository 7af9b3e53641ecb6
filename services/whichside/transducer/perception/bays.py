"""What concavity makes of a figure: bays between it and its hull, and lobes beside a neck."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from whichside.common.arrays import Floats
from whichside.logo.geometry import Points
from whichside.transducer.geometry.fitting import distances_to
from whichside.transducer.geometry.polygons import resample
from whichside.transducer.perception.figures import Figure
from whichside.transducer.perception.thing import Thing
from whichside.transducer.perception.things import Things

HEADLAND, LEAST_HEADLAND = 0.4, 3.0
"""A headland parts a bay if it comes back this share of the way out, and this far."""


@dataclass(eq=False, kw_only=True)
class Bay(Thing):
    depth: float
    mouth: float
    pointing: float
    """The direction from its far end to its mouth."""

    @property
    def passage(self) -> float:
        """The least distance between the first and the last quarter of its shore."""
        shore = resample(np.concatenate((self.outline, self.outline[-2:0:-1])), 96)
        return float(distances_to(shore[:13], shore[36:49]).min())


def find_bays(figures: Things[Figure]) -> list[list[Bay]]:
    bays: list[list[Bay]] = [[] for _ in figures.counts]
    for panel, figure, rows in zip(
        figures.panel, figures.items, figures.shapes.pockets, strict=True
    ):
        for first, last in rows[:, :2].astype(int).tolist():
            shore = figure.outline[last - np.arange((last - first) % len(figure.outline) + 1)]
            is_parted = figure.is_closed
            bays[panel] += [_bay(s, figure) for s in (_parted(shore) if is_parted else [shore])]
    return bays


def _depths(places: Points, shore: Points) -> Floats:
    """From the line across its mouth."""
    dx, dy = shore[-1] - shore[0]
    return np.asarray(np.abs((places - shore[0]) @ (-dy, dx)) / (math.hypot(dx, dy) + 1e-9))


def _parted(shore: Points) -> Iterator[Points]:
    """Dents that lie side by side share one edge of the hull."""
    depths = _depths(shore, shore)
    beside = np.minimum(np.maximum.accumulate(depths), np.maximum.accumulate(depths[::-1])[::-1])
    tip = int((beside - depths).argmax())
    if beside[tip] - depths[tip] < max(HEADLAND * beside[tip], LEAST_HEADLAND):
        yield shore
    else:
        yield from _parted(shore[: tip + 1])
        yield from _parted(shore[tip:])


def _bay(shore: Points, figure: Figure) -> Bay:
    depths = _depths(shore, shore)
    dx, dy = _entrance(shore, depths.max()) - shore[depths.argmax()]
    return Bay(
        outline=shore,
        owner=figure.owner,
        depth=depths.max(),
        mouth=math.dist(shore[0], shore[-1]),
        pointing=math.degrees(math.atan2(dy, dx)),
    )


def _entrance(shore: Points, depth: float) -> Points:
    """Midway between where the shore first and last lies a third of the way in."""
    ring = resample(shore, 60)
    within = ring[_depths(ring, shore) >= depth / 3]
    return np.asarray((within[0] + within[-1]) / 2 if len(within) else (shore[0] + shore[-1]) / 2)


def find_lobes(figures: Things[Figure]) -> list[list[Thing]]:
    """The two sides of each closed figure's neck."""
    lobes: list[list[Thing]] = [[] for _ in figures.counts]
    for panel, figure, neck in zip(figures.panel, figures.items, figures.shapes.necks, strict=True):
        if figure.is_closed:
            lobes[panel] += [Thing(outline=lobe, owner=figure.owner) for lobe in neck.lobes]
    return lobes
