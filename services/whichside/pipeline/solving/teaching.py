"""Chooses a puzzle's panels as its author would: so that no other rule comes first."""

import numpy as np

from whichside.logic.evaluation import Evaluator
from whichside.logic.facts import only_panels, to_messages
from whichside.logic.theory import Theory
from whichside.pipeline.context import Context
from whichside.pipeline.solving import ranking
from whichside.pipeline.solving.concepts import shipped_concepts
from whichside.pipeline.solving.dream_bank import dream_bank
from whichside.pipeline.solving.steering import Herd

ROUNDS = 12
LEAD = 2.0
"""The bits by which the intended rule should beat every other."""


def choose_panels(theory: Theory, herd: Herd, count: int, context: Context) -> list[int]:
    """Solves the puzzle, swaps in a panel that refutes the best unintended rule, and repeats."""
    sides = [np.flatnonzero(herd.is_left == left).tolist() for left in (True, False)]
    chosen = [side[:: max(len(side) // count, 1)][:count] for side in sides]
    if not all(chosen):
        return chosen[0] + chosen[1]
    everyone, dreams = Evaluator(herd.facts), Evaluator(dream_bank(context))
    best, best_lead = chosen[0] + chosen[1], -np.inf
    for _ in range(ROUNDS):
        panels = chosen[0] + chosen[1]
        facts, is_left = only_panels(herd.facts, panels), herd.is_left[panels]
        candidates = [theory, *ranking.learn(to_messages(facts), is_left, context)]
        ranked = ranking.rank(
            candidates, is_left, Evaluator(facts), dreams, shipped_concepts(), context
        )
        wrong = np.array([everyone.says_left(each.theory) != herd.is_left for each in ranked])
        bits = np.array([each.unexpectedness for each in ranked])
        unintended = wrong.any(axis=1)
        lead = bits[~unintended].max(initial=-np.inf) - bits[unintended].max(initial=-np.inf)
        if lead > best_lead:
            best, best_lead = panels, lead
        refuting = 2 ** (bits - bits[0]) @ wrong
        spare = np.where(np.isin(np.arange(len(refuting)), panels), 0, refuting)
        if lead > LEAD or not spare.any():
            break
        side = chosen[0] if herd.is_left[spare.argmax()] else chosen[1]
        side.remove(min(side, key=lambda panel: refuting[panel]))
        side.append(int(spare.argmax()))
    return best
