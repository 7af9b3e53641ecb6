"""Chooses a puzzle's panels as its author would: so that no other rule comes first."""

import numpy as np

from whichside.api import SavedRule
from whichside.common.context import Context
from whichside.logic.evaluation import Evaluator
from whichside.logic.facts import only_panels, to_messages
from whichside.pipeline.solving import ranking
from whichside.pipeline.solving.concepts import shipped_concepts
from whichside.pipeline.solving.dream_bank import dream_bank
from whichside.pipeline.solving.ranking import Ranked
from whichside.pipeline.solving.steering import Herd, Style, breed
from whichside.pipeline.solving.voting import softness_of

SPARE_DREAMS = 3
"""A puzzle's panels are chosen from this many times as many dreams."""
REVISIONS = 4
ROUNDS = 12
LEAD = 2.0
"""The bits by which the intended rule should beat every other."""


def dream_puzzle(
    rule: SavedRule, style: Style, count: int, seed: int, context: Context
) -> tuple[Herd, list[int]]:
    """Dreams, and those of them that make the puzzle."""
    herd = breed([rule], style, SPARE_DREAMS * count, seed, context)
    for revision in range(REVISIONS + 1):
        chosen, first = _choose(herd, count, context)
        if first is None or first.theory.clauses == rule.theory.clauses or revision == REVISIONS:
            break
        # No dream so far tells the two apart well enough, so some are bred that do.
        rival = SavedRule(theory=first.theory, softness=softness_of(first), reliability=0.5)
        parents = Style([herd.sources[panel] for panel in chosen], ())
        herd += breed([rule, rival], parents, 2, seed + revision + 1, context, generations=2)
    return herd, chosen


def _choose(herd: Herd, count: int, context: Context) -> tuple[list[int], Ranked | None]:
    """Solves the puzzle, swaps in a panel that refutes the best unintended rule, and repeats.

    Returns the best panels, and the rule that a solve of them finds.
    """
    sides = [np.flatnonzero(herd.is_left == left).tolist() for left in (True, False)]
    chosen = [side[:: max(len(side) // count, 1)][:count] for side in sides]
    best: tuple[list[int], Ranked | None] = (chosen[0] + chosen[1], None)
    best_lead = -np.inf
    everyone, dreams = Evaluator(herd.facts), Evaluator(dream_bank(context))
    for _ in range(ROUNDS * all(chosen)):
        panels = chosen[0] + chosen[1]
        facts, is_left = only_panels(herd.facts, panels), herd.is_left[panels]
        # Only what a solve would propose: among cluttered panels, that may not be the rule.
        if not (candidates := ranking.learn(to_messages(facts), is_left, context)):
            break
        ranked = ranking.rank(
            candidates, is_left, Evaluator(facts), dreams, shipped_concepts(), context
        )
        wrong = np.array([everyone.says_left(each.theory) != herd.is_left for each in ranked])
        bits = np.array([each.unexpectedness for each in ranked])
        unintended = wrong.any(axis=1)
        lead = bits[~unintended].max(initial=-np.inf) - bits[unintended].max(initial=-np.inf)
        if lead > best_lead or best[1] is None:
            best, best_lead = (panels, ranked[0]), lead
        refuting = 2 ** (bits - bits[0]) @ wrong
        spare = np.where(np.isin(np.arange(len(refuting)), panels), 0, refuting)
        if lead > LEAD or not spare.any():
            break
        side = chosen[0] if herd.is_left[spare.argmax()] else chosen[1]
        side.remove(min(side, key=lambda panel: refuting[panel]))
        side.append(int(spare.argmax()))
    return best
