"""The kinds of thing that a drawing has. Groups, steps and readings have their own modules."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from whichside.common.arrays import Indices
from whichside.common.colours import Colour
from whichside.transducer.perception import canvas, landmarks
from whichside.transducer.perception.bays import find_bays, find_lobes
from whichside.transducer.perception.figures import Figure
from whichside.transducer.perception.paths import Path
from whichside.transducer.perception.thing import Thing
from whichside.transducer.perception.things import Batch, Kind, T, Things


@dataclass(eq=False, kw_only=True)
class Ground(Thing):
    colour: Colour


def _in_figures(found: Callable[[Figure], Sequence[T]]) -> Callable[[Batch], list[list[T]]]:
    return lambda batch: [
        [thing for figure in scene.figures for thing in found(figure)] for scene in batch.scenes
    ]


def _grafted_lines(figure: Figure) -> list[Path]:
    _ = figure.nodes  # Finding the nodes also tells each branch its parent.
    return figure.lines


def _grounds(batch: Batch) -> list[list[Ground]]:
    return [[Ground(outline=canvas.BORDER, colour=scene.run.ground)] for scene in batch.scenes]


FIGURE = Kind("figures", "figure", "figure", 0.5, lambda b: [s.figures for s in b.scenes], 32)
WHOLE = Kind("drawing", "whole", "drawing", 1.5, lambda b: [s.whole for s in b.scenes], 1, True)
GROUND = Kind("ground", "ground", "background", 0.5, _grounds, 1, True)
PART = Kind("parts", "part", "part", 3, _in_figures(lambda f: f.parts), 8)
STROKE = Kind("strokes", "stroke", "line", 3, _in_figures(_grafted_lines), 6)
SIDE = Kind("sides", "side", "segment", 4, _in_figures(lambda f: f.sides), 8)
CORNER = Kind("corners", "corner", "corner", 3.5, _in_figures(lambda f: f.corners))
END = Kind("ends", "line_end", "loose end", 4, _in_figures(lambda f: f.ends))
JUNCTION = Kind("junctions", "junction", "junction", 4, _in_figures(lambda f: f.junctions))
ARM = Kind("arms", "arm", "arm", 7, _in_figures(landmarks.arms_of))
ANGLE = Kind("angles", "angle", "angle", 4.5, _in_figures(landmarks.angles_of))
CELL = Kind("cells", "cell", "region", 4, _in_figures(landmarks.cells_of))
BASE = Kind("bases", "base", "base", 6, _in_figures(landmarks.base_of))
PEAK = Kind("peaks", "peak", "peak", 5, _in_figures(landmarks.peaks_of))
BAY = Kind("bays", "bay", "concavity", 4.5, lambda batch: find_bays(batch.things(FIGURE)), 4)
LOBE = Kind("lobes", "lobe", "bulge", 6, lambda batch: find_lobes(batch.things(FIGURE)), 2)
NECK = Kind("necks", "neck", "neck", 4, lambda b: landmarks.find_necks(b.things(FIGURE)))

OF_FIGURES: tuple[Kind[Any], ...] = (
    PART, STROKE, SIDE, CORNER, END, JUNCTION, ARM, ANGLE, CELL, BASE, PEAK, BAY, LOBE, NECK,
)  # fmt: skip


def owners(things: Things[Thing]) -> Indices:
    """The row of each thing's figure."""
    return np.asarray(
        things.batch.things(FIGURE).starts[things.panel] + things.each(lambda t: t.owner, int)
    )
