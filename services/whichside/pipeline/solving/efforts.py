"""What each effort may spend."""

from typing import NamedTuple

from whichside.api import Effort
from whichside.scoring.evidence import MOST_DREAMT_OF


class Budget(NamedTuple):
    work: float
    """Scales how many terms each step of the search may make."""
    candidates: int
    ranked: int
    looks_twice: bool
    """At rival tracings, at the readings of each panel, and at mutants of the examples."""


BUDGETS: dict[Effort, Budget] = {
    "quick": Budget(0.15, 32, 12, looks_twice=False),
    "normal": Budget(1.0, 80, MOST_DREAMT_OF, looks_twice=True),
    "deep": Budget(30.0, 400, MOST_DREAMT_OF, looks_twice=True),
}
