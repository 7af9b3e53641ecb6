"""Dreams steered by a rule: breeds drawings until enough are clearly on each side."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from whichside.images.decoding import Gray, from_raster
from whichside.logic.evaluation import Evaluator
from whichside.logic.facts import Floats
from whichside.pipeline.context import Context
from whichside.pipeline.libraries import function_messages
from whichside.pipeline.solving import perceiving
from whichside.pipeline.solving.replies import SavedRule
from whichside.pipeline.solving.voting import saved_leaning
from whichside.v1.common_pb2 import LibraryFunction
from whichside.v1.dreaming_pb2 import DreamDrawingsRequest, DreamDrawingsResponse

BROOD = 80
GENERATIONS = 8
PIXELS = 200
CLEAR = 0.8
"""A dream is kept when the rule leans this far to one side."""


@dataclass(frozen=True, eq=False)
class Dream:
    source: str
    image: Gray


def _promise(rule: SavedRule, rival: SavedRule | None, panels: Evaluator) -> Floats:
    """For the left and the right, how well each panel would serve there: 0 to 1."""
    left = saved_leaning(rule, panels)
    sides = np.array([left, 1 - left])
    if rival:
        other = saved_leaning(rival, panels)
        sides = np.minimum(sides, [1 - other, other])
    return sides


def steer(
    rule: SavedRule,
    rival: SavedRule | None,
    style: Sequence[str],
    library: Sequence[LibraryFunction],
    count: int,
    seed: int,
    context: Context,
) -> tuple[list[Dream], list[Dream]]:
    known = function_messages([*rule.library, *(rival.library if rival else ())])
    known = list({function.name: function for function in known}.values())
    kept: tuple[list[Dream], list[Dream]] = ([], [])
    parents = list(style)
    for generation in range(GENERATIONS):
        context.progress("dreaming", sum(map(len, kept)), 2 * count)
        request = DreamDrawingsRequest(
            count=BROOD,
            seed=seed * GENERATIONS + generation,
            style=parents,
            library=library,
            temperature=0.5,
            width=PIXELS,
            height=PIXELS,
            render=True,
        )
        dreams = context.ask(request, DreamDrawingsResponse).dreams
        images = [from_raster(dream.raster) for dream in dreams]
        drawn = perceiving.draw(images, [], context, known=known)
        promise = _promise(
            rule, rival, perceiving.evaluator_of(perceiving.tabulate(drawn, context))
        )
        parents = list(style)
        for side, scores in zip(kept, promise, strict=True):
            order = np.argsort(-scores, kind="stable")
            side += [Dream(dreams[i].source, images[i]) for i in order if scores[i] > CLEAR]
            del side[count:]
            parents += [dreams[i].source for i in order[:4]] * (len(side) < count)
        if all(len(side) == count for side in kept):
            break
    return kept
