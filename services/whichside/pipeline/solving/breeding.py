"""Dreams steered by a rule: breeds drawings until enough lie clearly on each side."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from whichside.api import SavedRule
from whichside.common.arrays import Picture
from whichside.common.context import Context
from whichside.images.decoding import from_raster
from whichside.pipeline.libraries import function_messages
from whichside.pipeline.solving import perceiving, ranking
from whichside.pipeline.solving.dreams import ProblemDreams
from whichside.puzzles.choosing import choose
from whichside.puzzles.selection import CLEAR, Population, fitness
from whichside.rules.cost import cost_of
from whichside.rules.evaluation import Evaluator
from whichside.rules.facts import concatenate, only_panels, to_message
from whichside.rules.roles import Role
from whichside.rules.syntax import parse, text_of
from whichside.scoring.evidence import Ranked
from whichside.scoring.voting import softness_of
from whichside.v1.common_pb2 import LibraryFunction
from whichside.v1.dreaming_pb2 import DreamDrawingsRequest, DreamDrawingsResponse

BROOD = 100
PARENTS = 12
GENERATIONS = 14
PIXELS = 200
SPARE_DREAMS = 3
"""A puzzle's panels are chosen from this many times as many dreams."""
REVISIONS = 4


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
    singular: Sequence[Role] = (),
) -> Population:
    """Up to `wanted` dreams for each side of the first rule. Any other must disagree on them."""
    known = list({f.name: f for rule in rules for f in function_messages(rule.library)}.values())
    terms = [rule.term for rule in rules]
    sources: list[str] = []
    images: list[Picture] = []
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
        meant = perceiving.facts_for(terms, [dream.source for dream in dreams], known, context)
        room = [wanted - sides.count(True), wanted - sides.count(False)]
        orders = np.argsort(
            -fitness(rules, Evaluator(meant, context.call), singular), kind="stable"
        )
        # A shaky hand can change what a dream shows, so the best are judged again from pixels.
        chosen = list(
            dict.fromkeys(i for o, n in zip(orders, room, strict=True) for i in o[: 2 * n])
        )
        pictures = [from_raster(dreams[i].raster) for i in chosen]
        seen = perceiving.perceive({"dreams": pictures}, [], context, known, terms).facts
        clear = fitness(rules, Evaluator(seen, context.call), singular) > CLEAR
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
    return Population(sources, images, concatenate(batches), np.array(sides, np.bool_))


def dream_puzzle(
    rule: SavedRule, style: Style, count: int, seed: int, context: Context
) -> tuple[Population, list[int]]:
    """Dreams, and those of them that make the puzzle."""

    def solve(panels: list[int]) -> list[Ranked]:
        """Only what a solve would propose: among cluttered panels, that may not be the rule."""
        facts, is_left = only_panels(dreams.facts, panels), dreams.is_left[panels]
        candidates = ranking.learn(to_message(facts), is_left, context)
        like = ProblemDreams([dreams.sources[panel] for panel in panels], known, facts, context)
        return ranking.rank(candidates, is_left, Evaluator(facts), like, context)

    known = function_messages(rule.library)
    dreams = breed([rule], style, SPARE_DREAMS * count, seed, context)
    meant = cost_of(parse(rule.term), dreams.facts).names.keys()
    revisions = min(REVISIONS, count - 1)  # Very few panels fit some other rule whatever they are.
    for revision in range(revisions + 1):
        chosen, first = choose(dreams, count, solve)
        if first is None or first.evidence.cost.names.keys() == meant or revision == revisions:
            break
        # No dream so far tells the two apart well enough, so some are bred that do.
        rival = SavedRule(term=text_of(first.rule), softness=softness_of(first.evidence))
        parents = Style([dreams.sources[panel] for panel in chosen], ())
        dreams += breed([rule, rival], parents, 2, seed + revision + 1, context, generations=2)
    return dreams, chosen
