"""What a handler knows about its caller."""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass

from whichside.common.errors import CancelledError, DeadlineError


@dataclass(frozen=True)
class Call:
    """A deadline on the `time.monotonic` clock, and a way to see that the caller has gone."""

    deadline: float = math.inf
    is_cancelled: Callable[[], bool] = bool  # Never, and unlike a lambda it can be pickled.

    @property
    def seconds_left(self) -> float:
        return self.deadline - time.monotonic()

    def check(self) -> None:
        """Long loops call this often, so that unwanted work frees the CPU."""
        if self.is_cancelled():
            raise CancelledError("the work was cancelled")
        if self.seconds_left <= 0:
            raise DeadlineError("the work ran past its deadline")
