"""How closely a figure or a drawing follows a model that the panels of an odd one out share."""

from collections.abc import Mapping

import numpy as np

from whichside.common.arrays import Floats
from whichside.logo.drawing import Drawing
from whichside.logo.figures import MODEL_DRAWING, MODEL_SHAPE
from whichside.logo.geometry import points
from whichside.logo.likeness import TANGLE_SAMPLES, Shape, match
from whichside.transducer.geometry.outlines import Outlines
from whichside.transducer.geometry.polygons import anticlockwise
from whichside.transducer.geometry.shapes import Shapes
from whichside.transducer.perception.thing import Thing
from whichside.transducer.perception.things import Batch, Things
from whichside.transducer.vocabulary.defining import lend, measure
from whichside.transducer.vocabulary.kinds import FIGURE, WHOLE
from whichside.transducer.vocabulary.whole_shapes import SHAPE


def model_shapes(batch: Batch) -> Mapping[str, Drawing]:
    return {n: each for n, each in batch.invented.items() if n.startswith(MODEL_SHAPE) and each}


def model_drawings(batch: Batch) -> Mapping[str, Drawing]:
    return {n: each for n, each in batch.invented.items() if n.startswith(MODEL_DRAWING) and each}


def _beside(things: Things[Thing], model: Drawing) -> Shapes:
    """The model comes last."""
    return Shapes(Outlines.of([*things.shapes.outlines, anticlockwise(points(model[0]))]))


@measure(
    FIGURE, per_function=model_shapes, cost=2, step=0.015, knee=0.06,
    noun="difference in shape from the {}", high='does not have the shape "{}"',
    low='has the shape "{}"', low_under=0.2,
)  # fmt: skip
def shape_from(things: Things[Thing], model: Drawing) -> Floats:
    """How much its outline differs from the model's, at the best scale and turn: 0 to 1."""
    rows = np.arange(len(things))
    return _beside(things, model).mismatch(rows, np.full_like(rows, len(rows)))


@measure(
    FIGURE, per_function=model_shapes, cost=3.5, step=0.02, knee=0.08,
    noun="difference in pose from the {}", high='is turned or shaped differently from "{}"',
    low='has the shape and direction of "{}"', low_under=0.25,
)  # fmt: skip
def pose_from(things: Things[Thing], model: Drawing) -> Floats:
    """How much its outline differs from the model's, at the best scale, with no turning."""
    rows = np.arange(len(things))
    return _beside(things, model).pose_mismatch(rows, np.full_like(rows, len(rows)))


@measure(
    WHOLE, per_function=model_drawings, cost=2, step=0.008, knee=0.04,
    noun="difference from the {}", high='is not a copy of "{}"',
    low='is a copy of "{}", at some size and turn', low_under=0.15,
)  # fmt: skip
def layout_from(wholes: Things[Thing], model: Drawing) -> Floats:
    """How far all its ink is from the model's, at the best place, size and turn."""
    shape = Shape(model, TANGLE_SAMPLES // 2)
    drawings = (wholes.batch.scenes[panel].run.drawing for panel in wholes.panel)
    return np.array([match(shape, Shape(each, TANGLE_SAMPLES // 2)).distance for each in drawings])


lend(FIGURE, SHAPE, shape_from, pose_from)
