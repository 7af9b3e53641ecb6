"""Sets one group against many others by searching a window of them: those that get mistaken for it.

Searching all the panels for each group would take the square of the number of groups.
"""

from collections.abc import Callable

import numpy as np

from whichside.api import Effort
from whichside.common.arrays import Bools, Indices
from whichside.rules.evaluation import Evaluator
from whichside.rules.terms import Term

FEWEST_OTHERS = 6
"""In the first window. A larger group meets as many as it has. The second adds twice that."""
CONSULTED = 8
"""The best rules of the first window, whose mistakes join the second."""

Learn = Callable[[Indices, Effort], list[Term]]
"""Candidates from some of the panels, best first."""


def windowed(learn: Learn, is_own: Bools, panels: Evaluator, effort: Effort) -> list[Term]:
    """Candidates, which have yet to be tried on all the panels."""
    own, others = np.flatnonzero(is_own), np.flatnonzero(~is_own)
    size = max(FEWEST_OTHERS, len(own))
    if len(others) <= 3 * size:
        return learn(np.arange(len(is_own)), effort)
    sample, rest = np.split(np.random.default_rng(0).permutation(others), [size])
    window = np.union1d(own, sample)
    blame = np.zeros(len(is_own))
    for place, rule in enumerate(learn(window, "quick")[:CONSULTED], 1):
        blame += panels.holds(rule) / place
    window = np.union1d(window, rest[np.argsort(-blame[rest], kind="stable")[: 2 * size]])
    found = learn(window, effort)
    mistakes = (np.flatnonzero(panels.holds(rule) != is_own) for rule in found[:CONSULTED])
    fewest = min(mistakes, key=len, default=window)
    # A rule that fails only on a group or so that it has not met lacks just one more condition.
    if 0 < len(fewest) <= size and not np.isin(fewest, window).any():
        return learn(np.union1d(window, fewest), effort) + found
    return found
