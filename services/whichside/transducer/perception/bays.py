"""What concavity makes of a figure: bays between it and its hull, and lobes beside a neck."""

import math
from dataclasses import dataclass

import numpy as np

from whichside.logo.geometry import Points
from whichside.transducer.geometry.fitting import distances_to
from whichside.transducer.geometry.polygons import resample
from whichside.transducer.perception.figures import Figure
from whichside.transducer.perception.thing import Thing
from whichside.transducer.perception.things import Things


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
        for first, last, deepest, depth in rows.tolist():
            size = len(figure.outline)
            shore = figure.outline[int(last) - np.arange(int(last - first) % size + 1)]
            dx, dy = _entrance(shore, depth) - figure.outline[int(deepest)]
            bays[panel].append(
                Bay(
                    outline=shore,
                    owner=figure.owner,
                    depth=depth,
                    mouth=math.dist(shore[0], shore[-1]),
                    pointing=math.degrees(math.atan2(dy, dx)),
                )
            )
    return bays


def _entrance(shore: Points, depth: float) -> Points:
    """Midway between where the shore first and last lies a third of the way in."""
    ring = resample(shore, 60)
    dx, dy = shore[-1] - shore[0]
    within = ring[np.abs((ring - shore[0]) @ (-dy, dx)) >= depth / 3 * math.hypot(dx, dy)]
    return np.asarray((within[0] + within[-1]) / 2 if len(within) else (shore[0] + shore[-1]) / 2)


def find_lobes(figures: Things[Figure]) -> list[list[Thing]]:
    """The two sides of each closed figure's neck."""
    lobes: list[list[Thing]] = [[] for _ in figures.counts]
    for panel, figure, neck in zip(figures.panel, figures.items, figures.shapes.necks, strict=True):
        if figure.is_closed:
            lobes[panel] += [Thing(outline=lobe, owner=figure.owner) for lobe in neck.lobes]
    return lobes
