"""Dreams steered by a rule: breeds drawings until enough lie clearly on each side."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from whichside.api import SavedRule
from whichside.common.arrays import Bools, Floats, Gray
from whichside.common.context import Context
from whichside.images.decoding import from_raster
from whichside.logic.evaluation import Evaluator
from whichside.logic.facts import Facts, concatenate, only_panels
from whichside.logic.theory import Quantity
from whichside.pipeline.libraries import function_messages
from whichside.pipeline.solving import perceiving
from whichside.pipeline.solving.partings import steps_past
from whichside.pipeline.solving.voting import saved_leaning
from whichside.v1.common_pb2 import LibraryFunction
from whichside.v1.dreaming_pb2 import DreamDrawingsRequest, DreamDrawingsResponse

BROOD = 100
PARENTS = 12
GENERATIONS = 14
PIXELS = 200
CLEAR = 0.85
"""A dream is kept when the rule leans this far to one side."""


@dataclass(frozen=True)
class Herd:
    """The dreams that were kept, with the facts read back from their pictures."""

    sources: list[str]
    images: list[Gray]
    facts: Facts
    is_left: Bools

    def __add__(self, other: "Herd") -> "Herd":
        return Herd(
            self.sources + other.sources,
            self.images + other.images,
            concatenate([self.facts, other.facts]),
            np.concatenate((self.is_left, other.is_left)),
        )


class Style(NamedTuple):
    sources: Sequence[str]
    library: Sequence[LibraryFunction]


def breed(
    rules: Sequence[SavedRule],
    style: Style,
    wanted: int,
    seed: int,
    context: Context,
    generations: int = GENERATIONS,
) -> Herd:
    """Up to `wanted` dreams for each side of the first rule. Any other must disagree on them."""
    known = list({f.name: f for rule in rules for f in function_messages(rule.library)}.values())
    sources: list[str] = []
    images: list[Gray] = []
    sides: list[bool] = []
    batches, parents = [], style.sources
    for generation in range(generations):
        context.progress("dreaming", len(sides), 2 * wanted)
        request = DreamDrawingsRequest(
            count=BROOD,
            seed=seed * GENERATIONS + generation,
            style=parents,
            library=style.library,
            temperature=0.4,
            width=PIXELS,
            height=PIXELS,
            render=True,
        )
        dreams = context.ask(request, DreamDrawingsResponse).dreams
        meant = perceiving.facts_of([dream.source for dream in dreams], known, context)
        room = [wanted - sides.count(True), wanted - sides.count(False)]
        orders = np.argsort(-_promise(rules, Evaluator(meant)), kind="stable")
        # A shaky hand can change what a dream shows, so the best are judged again from pixels.
        chosen = list(
            dict.fromkeys(i for o, n in zip(orders, room, strict=True) for i in o[: 2 * n])
        )
        pictures = [from_raster(dreams[i].raster) for i in chosen]
        seen = perceiving.perceive({"dreams": pictures}, [], context, known).facts
        clear = _promise(rules, Evaluator(seen)) > CLEAR
        lefts, rights = (
            np.flatnonzero(row)[: min(n, wanted // 2 + 1)]
            for row, n in zip(clear, room, strict=True)
        )
        batches.append(only_panels(seen, [*lefts, *rights]))
        sources += [dreams[chosen[i]].source for i in (*lefts, *rights)]
        images += [pictures[i] for i in (*lefts, *rights)]
        sides += [True] * len(lefts) + [False] * len(rights)
        if len(sides) == 2 * wanted:
            break
        best = dict.fromkeys(dreams[i].source for order in orders for i in order[:PARENTS])
        parents = [*style.sources, *best]
    return Herd(sources, images, concatenate(batches), np.array(sides, np.bool_))


def _promise(rules: Sequence[SavedRule], panels: Evaluator) -> Floats:
    """For the left and for the right, how well each panel would serve there: 0 to 1."""
    first, *others = (saved_leaning(rule, panels) for rule in rules)
    sides = np.min([[first, 1 - first], *([1 - other, other] for other in others)], axis=0)
    # Far on the wrong side the leaning is flat, and breeding needs a slope to climb.
    distance = sum(np.nan_to_num(np.abs(steps_past(t, panels))) for t in rules[0].theory.tests)
    nearness = 1 / (1 + distance / 10)
    # Of clear panels, those near the threshold teach most.
    sides = np.where(sides > CLEAR, 0.9 + 0.1 * nearness, np.maximum(0.8 * sides, 0.3 * nearness))
    # A panel that lacks the things to be measured teaches nothing, but some of them is a start.
    measured = [q for rule in rules for t in rule.theory.tests for q in t.quantities if q.measure]
    selections = [selection for quantity in measured for selection in quantity.selections]
    if not selections:
        return np.asarray(sides)
    counts = np.array([panels.quantity(Quantity("count", each)) for each in selections])
    defined = ~np.isnan([panels.quantity(quantity) for quantity in measured]).any(axis=0)
    # Of two clear panels, the plainer one is better.
    plainness = 0.02 / (1 + counts.sum(axis=0))
    return np.asarray(
        np.where(defined, 0.3 + 0.68 * sides + plainness, 0.3 * (counts > 0).mean(axis=0))
    )
