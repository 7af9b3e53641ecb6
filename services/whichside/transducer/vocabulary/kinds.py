"""The kinds of thing that rules quantify over. Groups are in groups.py."""

from collections.abc import Callable, Sequence

import numpy as np

from whichside.common.arrays import Indices
from whichside.transducer.perception.bays import find_bays, find_lobes
from whichside.transducer.perception.figures import Figure
from whichside.transducer.perception.paths import Path
from whichside.transducer.perception.thing import Thing
from whichside.transducer.perception.things import Batch, Kind, T, Things


def _within_figures(
    name: str, noun: str, cost: float, found: Callable[[Figure], Sequence[T]], most_related: int
) -> Kind[T]:
    def find(batch: Batch) -> list[list[T]]:
        return [[t for figure in scene.figures for t in found(figure)] for scene in batch.scenes]

    return Kind(name, noun, cost, find, most_related)


def _grafted_lines(figure: Figure) -> list[Path]:
    _ = figure.nodes  # Finding the nodes also tells each branch its parent.
    return figure.lines


FIGURE = Kind("figure", "figure", 0.5, lambda batch: [s.figures for s in batch.scenes], 32)
WHOLE = Kind("whole", "drawing", 1.5, lambda batch: [s.whole for s in batch.scenes], 0)
PART = _within_figures("part", "part", 3, lambda figure: figure.parts, 6)
STROKE = _within_figures("stroke", "line", 3, _grafted_lines, 6)
SIDE = _within_figures("side", "segment", 4, lambda figure: figure.sides, 8)
CORNER = _within_figures("corner", "corner", 3.5, lambda figure: figure.corners, 0)
END = _within_figures("line_end", "line end", 4, lambda figure: figure.ends, 4)
JUNCTION = _within_figures("junction", "junction", 4, lambda figure: figure.junctions, 0)
BAY = Kind("bay", "concavity", 4.5, lambda batch: find_bays(batch.things(FIGURE)), 4)
LOBE = Kind("lobe", "bulge", 6, lambda batch: find_lobes(batch.things(FIGURE)), 2)


def owners(things: Things[Thing]) -> Indices:
    """The row of each thing's figure."""
    return np.asarray(
        things.batch.things(FIGURE).starts[things.panel] + things.each(lambda t: t.owner, int)
    )
