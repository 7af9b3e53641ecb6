"""How far the best rule can be trusted."""

from collections.abc import Sequence

from whichside.api import Status
from whichside.scoring.evidence import Ranked

SOLVED_ABOVE = 10.5
"""Calibrated on shuffled problems: docs/results.md gives the method."""


def status_of(ranked: Sequence[Ranked], panels: int) -> Status:
    if not ranked:
        return "unsolved"
    best = ranked[0]
    if best.unexpectedness > SOLVED_ABOVE:
        return "solved"
    fits = len(best.evidence.exceptions) <= panels // 10 and best.unexpectedness > 0
    return "tentative" if fits or not len(best.evidence.exceptions) else "unsolved"
