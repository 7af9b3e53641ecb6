"""The bays of figures: what lies between a figure and its convex hull."""

import math
from dataclasses import dataclass

import numpy as np

from whichside.transducer.perception.figures import Figure
from whichside.transducer.perception.thing import Thing
from whichside.transducer.perception.things import Things


@dataclass(eq=False, kw_only=True)
class Bay(Thing):
    depth: float
    mouth: float
    pointing: float
    """The direction from its far end to its mouth."""


def find_bays(figures: Things[Figure]) -> list[list[Bay]]:
    bays: list[list[Bay]] = [[] for _ in figures.counts]
    for panel, figure, rows in zip(
        figures.panel, figures.items, figures.shapes.pockets, strict=True
    ):
        for first, last, deepest, depth in rows.tolist():
            size = len(figure.outline)
            shore = figure.outline[np.arange(last, last - (last - first) % size - 1, -1, np.intp)]
            dx, dy = (shore[0] + shore[-1]) / 2 - figure.outline[int(deepest)]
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
