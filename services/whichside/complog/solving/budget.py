"""How much a search may do, and what it returns whether or not it finishes."""

import math
import time
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from whichside.common.call import Call

MAX_STATES = 2_000_000


class ExhaustedError(Exception):
    """A search has used up its time or its states. Solvers answer with bounds instead."""


@dataclass
class Budget:
    """Time and memory for one search. Running out gives bounds; a cancelled call gives nothing."""

    call: Call
    deadline: float = math.inf
    states: int = MAX_STATES

    def spend(self, states: int = 0) -> None:
        self.call.check()
        self.states -= states
        if self.states < 0 or time.monotonic() >= self.deadline:
            raise ExhaustedError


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
