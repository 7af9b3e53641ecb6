"""How much a search may do, and what it returns whether or not it finishes."""

import math
import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from whichside.common.call import Call
from whichside.common.complog_limits import MAX_STATES
from whichside.complog.model import Rule


class ExhaustedError(Exception):
    """A search has used up its time or its states. Solvers answer with bounds instead."""


@dataclass
class Budget:
    """Time and memory for one search. Running out gives bounds; a cancelled call gives nothing."""

    call: Call
    deadline: float = math.inf
    states: int = MAX_STATES

    @property
    def is_spent(self) -> bool:
        return self.states < 0 or time.monotonic() >= self.deadline

    def spend(self, states: int = 0) -> None:
        self.call.check()
        self.states -= states
        if self.is_spent:
            raise ExhaustedError

    def share(self, fraction: float = 1) -> "Budget":
        """A budget with its own memory, and this fraction of the time that is left."""
        now = time.monotonic()
        return Budget(self.call, now + (self.deadline - now) * fraction)


class Solution(NamedTuple):
    """The least cost lies in [lower, upper], and `steps` index the rules that achieve `upper`."""

    lower: float
    upper: float
    steps: tuple[int, ...] = ()
    methods: tuple[str, ...] = ()

    @property
    def exact(self) -> bool:
        return self.lower == self.upper


UNREACHABLE = Solution(math.inf, math.inf)


def optimal(steps: Sequence[int], rules: Sequence[Rule], method: str) -> Solution:
    cost = math.fsum(rules[step].cost for step in steps)
    return Solution(cost, cost, tuple(steps), (method,))


def together(parts: Iterable[Solution]) -> Solution:
    """The solution of a problem whose parts share no rule."""
    lower = upper = 0.0
    steps: tuple[int, ...] = ()
    methods: tuple[str, ...] = ()
    for part in parts:
        if part.lower == math.inf:
            return part
        lower += part.lower
        upper += part.upper
        steps += part.steps
        methods += part.methods
    return Solution(lower, upper, steps if upper < math.inf else (), methods)
