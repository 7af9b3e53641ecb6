"""Chooses a puzzle's panels as its author would: so that no other rule comes first."""

from collections.abc import Callable, Sequence

import numpy as np

from whichside.puzzles.selection import Population
from whichside.rules.evaluation import Evaluator
from whichside.scoring.evidence import Ranked

ROUNDS = 12
"""At most: there are no more swaps than panels."""
LEAD = 2.0
"""The bits by which the intended rule should beat every other."""


def choose(
    dreams: Population, count: int, solve: Callable[[list[int]], Sequence[Ranked]]
) -> tuple[list[int], Ranked | None]:
    """Solves the puzzle, swaps in a panel that refutes the best unintended rule, and repeats.

    Returns the best panels, and the rule that a solve of them finds.
    """
    sides = [np.flatnonzero(dreams.is_left == left).tolist() for left in (True, False)]
    chosen = [side[:: max(len(side) // count, 1)][:count] for side in sides]
    best: tuple[list[int], Ranked | None] = (chosen[0] + chosen[1], None)
    best_lead = -np.inf
    everyone = Evaluator(dreams.facts)
    for _ in range(min(ROUNDS, 2 * count) * all(chosen)):
        panels = chosen[0] + chosen[1]
        if not (ranked := solve(panels)):
            break
        wrong = np.array([everyone.holds(each.rule) != dreams.is_left for each in ranked])
        bits = np.array([each.unexpectedness for each in ranked])
        unintended = wrong.any(axis=1)
        lead = bits[~unintended].max(initial=-np.inf) - bits[unintended].max(initial=-np.inf)
        if lead > best_lead or best[1] is None:
            best, best_lead = (panels, ranked[0]), lead
        refuting = 2 ** (bits - bits[0]) @ wrong
        spare = np.where(np.isin(np.arange(len(refuting)), panels), 0, refuting)
        if lead > LEAD or not spare.any():
            break
        side = chosen[0] if dreams.is_left[spare.argmax()] else chosen[1]
        side.remove(min(side, key=lambda panel: refuting[panel]))
        side.append(int(spare.argmax()))
    return best
