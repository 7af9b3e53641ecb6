"""Models: a shape or a whole drawing that nearly all of a few panels share, however loosely.

No program calls one. They are there for rules to compare the panels with.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from whichside.logo.drawing import Drawing, recoloured
from whichside.logo.figures import MODEL_DRAWING, MODEL_SHAPE, define_figure
from whichside.logo.geometry import is_closed, transform
from whichside.logo.likeness import SAME, TANGLE_SAMPLES, Shape, least_distance, match
from whichside.synthesis.library import Library
from whichside.synthesis.naming import name_of, unused
from whichside.synthesis.writing.programs import folded, write
from whichside.synthesis.writing.sketches import sketch

MOST_PANELS = 12
MOST_STROKES = 16
MOST_SHAPES = 4
LOOSELY = 1.5 * SAME


def with_models(library: Library, drawings: Sequence[Drawing]) -> Library:
    plain = [each if len(each) <= MOST_STROKES else () for each in drawings[:MOST_PANELS]]
    outlines = [[Shape((s,)) for s in each if is_closed(s) and not s.erases] for each in plain]
    wholes = [[Shape(each, TANGLE_SAMPLES // 2)] if each else [] for each in plain]
    models = [(f"{MODEL_SHAPE}{name_of(each)}", each) for each in _shared(outlines, MOST_SHAPES)]
    models += [(MODEL_DRAWING, each) for each in _shared(wholes, 1)]
    definitions = dict(library.definitions)
    for wanted, drawing in models:
        centre, name = Shape(drawing).centre, unused(wanted, definitions)
        centred = transform(recoloured(drawing), shift=(-centre.real, -centre.imag))
        actions = [folded(a) for part in write(sketch(centred), library.rewriter) for a in part]
        definitions[name] = define_figure(name, actions)
    return replace(library, definitions=definitions)


def _shared(panels: Sequence[Sequence[Shape]], most: int) -> list[Drawing]:
    """The most typical first. What all panels but one have is in one of the first three twice."""

    def distance(shape: Shape, other: Shape) -> float:
        return match(shape, other).distance if least_distance(shape, other) < SAME else 2 * LOOSELY

    found = []
    for home, shapes in enumerate(panels[:3]):
        others = [each for panel, each in enumerate(panels) if panel != home]
        for shape in shapes:
            misses = [min((distance(shape, o) for o in each), default=1.0) for each in others]
            found.append((float(np.mean(sorted(misses)[: max(len(misses) - 1, 1)] or 1)), shape))
    chosen: list[Shape] = []
    for miss, shape in sorted(found, key=lambda pair: pair[0]):
        is_new = all(distance(shape, each) > max(1.5 * miss, SAME) for each in chosen)
        if miss < LOOSELY and is_new and len(chosen) < most:
            chosen.append(shape)
    return [shape.drawing for shape in chosen]
