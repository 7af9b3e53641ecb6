"""How far the best rule can be trusted. docs/results.md says how the levels were chosen."""

import math
from collections.abc import Sequence

from whichside.api import Status
from whichside.scoring.evidence import Ranked
from whichside.scoring.rivals import gists_of, other_idea
from whichside.scoring.voting import NO_RULE_BITS

SOLVED_ABOVE = 12.0
NEARLY_AS_GOOD = 0.8
"""The share of the best rule's bits at which a different rule leaves the idea in doubt."""


def status_of(ranked: Sequence[Ranked]) -> Status:
    if not ranked:
        return "unsolved"
    other = other_idea(gists_of(ranked))
    return status_at(ranked[0].unexpectedness, ranked[other].unexpectedness if other else -math.inf)


def status_at(bits: float, rival_bits: float) -> Status:
    if bits > SOLVED_ABOVE and rival_bits < NEARLY_AS_GOOD * bits:
        return "solved"
    return "tentative" if bits > NO_RULE_BITS else "unsolved"
