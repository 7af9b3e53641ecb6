"""Invented figures: functions that draw one fixed drawing at any place, angle and size."""

from collections.abc import Iterable, Sequence

from whichside.logo.checking import Definition
from whichside.logo.drawing import Drawing
from whichside.logo.interpreter import MAX_STEPS, execute
from whichside.logo.loading import HasSource, load
from whichside.logo.syntax import Form

PARAMETERS = ("x", "y", "heading", "size")
MODEL_SHAPE, MODEL_DRAWING = "shared_", "typical_drawing"
"""How the name begins of a figure that is a model for single outlines, or for whole drawings."""
_PLACEMENT = (("pen_up",), ("goto", "x", "y"), ("face", "heading"))


def define_figure(name: str, actions: Sequence[Form]) -> Definition:
    """`actions` draw it about the origin. A negative size draws its mirror image."""
    return Definition(name, PARAMETERS, (*_PLACEMENT, ("scale", "size", *actions)))


def figures_in(library: Iterable[HasSource]) -> dict[str, Drawing]:
    """What each figure in the library draws at the origin, at size 1."""
    definitions = load(library).definitions
    names = [name for name, definition in definitions.items() if _is_figure(definition)]
    return {
        name: execute([(name, 0.0, 0.0, 0.0, 1.0)], definitions, MAX_STEPS // len(names)).drawing
        for name in names
    }


def _is_figure(definition: Definition) -> bool:
    match definition.body:
        case (*placement, ("scale", "size", *_)):
            return tuple(placement) == _PLACEMENT and definition.parameters == PARAMETERS
    return False
