"""How closely a panel draws each figure that was invented for the request."""

from collections.abc import Mapping
from functools import cached_property
from itertools import permutations

import numpy as np

from whichside.common.arrays import Floats
from whichside.logo.drawing import Drawing
from whichside.logo.figures import MODEL_DRAWING, MODEL_SHAPE
from whichside.logo.geometry import length_of
from whichside.logo.grouping import figures, with_halves
from whichside.logo.likeness import (
    SAME,
    TANGLE_SAMPLES,
    Shape,
    find,
    has_pens,
    least_distance,
    match,
    overlay_distance,
)
from whichside.transducer.perception.figures import Figure
from whichside.transducer.perception.things import Batch, Things
from whichside.transducer.vocabulary.defining import measure
from whichside.transducer.vocabulary.kinds import WHOLE

MOST_FIGURES, MOST_STROKES = 4, 10
"""Only a panel's longest figures and strokes are compared."""
MOST_PARTS = 2
UNLIKE = 0.3
"""At this distance there is no likeness left to measure."""


class Search:
    """Looks for invented figures in one panel."""

    def __init__(self, drawing: Drawing) -> None:
        longest = sorted(drawing, key=length_of, reverse=True)[:MOST_STROKES]
        self.drawing = tuple(stroke for stroke in drawing if stroke in longest)
        self.figures = figures(self.drawing)[:MOST_FIGURES]
        self.shapes = list(map(Shape, with_halves(self.figures)))

    @cached_property
    def whole(self) -> Shape:
        return Shape(self.drawing, TANGLE_SAMPLES)

    def distance(self, parts: list[Shape], pens: bool) -> float:
        """For the worst drawn part, when each may be anywhere and no two share a figure."""
        table = [[_distance(part, shape, pens) for shape in self.shapes] for part in parts]
        choices = permutations(range(len(self.shapes)), len(parts))
        best = min(
            (
                max(row[column] for row, column in zip(table, choice, strict=True))
                for choice in choices
            ),
            default=UNLIKE,
        )
        if best > SAME and len(self.figures) < len(parts):
            # They may overlap too closely for the program to have told them apart.
            placed = [(part, find(part, self.whole, pens=pens)) for part in parts]
            overlaid = overlay_distance(placed, self.whole, pens=pens)
            best = min(best, max(overlaid, *(at.distance for _, at in placed)))
        return min(best, UNLIKE)


def _distance(part: Shape, shape: Shape, pens: bool) -> float:
    rough = 2 * least_distance(part, shape)
    return rough if rough > UNLIKE / 2 else match(part, shape, pens=pens).distance


def _searches(wholes: Things[Figure]) -> list[Search]:
    return [Search(wholes.batch.scenes[panel].run.drawing) for panel in wholes.panel]


def _known(wholes: Things[Figure]) -> dict[tuple[Drawing, bool], Floats]:
    return {}


def _parts(invented: Drawing) -> list[Shape]:
    return [Shape(part) for part in figures(invented)[:MOST_PARTS]]


def _distances(wholes: Things[Figure], invented: Drawing, pens: bool) -> Floats:
    known = wholes.of(_known)
    if (invented, pens) in known:
        return known[invented, pens]
    parts = _parts(invented)
    if not parts:
        return np.full(len(wholes), np.nan)
    found = np.array([search.distance(parts, pens) for search in wholes.of(_searches)])
    # A panel that draws a pair draws each of the two, even where they overlap.
    for other in wholes.batch.invented.values() if len(parts) == 1 else ():
        pair = _parts(other)
        if len(pair) > 1 and min(_distance(parts[0], each, pens) for each in pair) < SAME / 2:
            found = np.minimum(found, _distances(wholes, other, pens))
    known[invented, pens] = found
    return found


def invented_figures(batch: Batch) -> Mapping[str, Drawing]:
    models = (MODEL_SHAPE, MODEL_DRAWING)
    return {name: each for name, each in batch.invented.items() if not name.startswith(models)}


@measure(
    WHOLE, per_function=invented_figures, cost=1, step=0.008, knee=0.04, noun="likeness to {}",
    high="does not show the figure \"{}\"", low="shows the figure \"{}\"", low_under=UNLIKE,
)  # fmt: skip
def unlike(wholes: Things[Figure], invented: Drawing) -> Floats:
    """How far it is from drawing the figure, in any place, size and turn, with its pens."""
    return _distances(wholes, invented, pens=has_pens(invented))


@measure(
    WHOLE, per_function=invented_figures, cost=4.5, step=0.008, knee=0.04, noun="likeness to {}",
    high="does not show the shape \"{}\"", low="shows the shape \"{}\", in any pens",
    low_under=UNLIKE,
)  # fmt: skip
def unlike_in_shape(wholes: Things[Figure], invented: Drawing) -> Floats:
    """How far it is from drawing the figure in any pens. Only for one with patterned pens."""
    if not has_pens(invented):
        return np.full(len(wholes), np.nan)
    return _distances(wholes, invented, pens=False)
