"""Reports each stage of a solve as it begins, and times it."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from whichside.api import STAGES
from whichside.common.context import Context


class Stopwatch:
    def __init__(self, context: Context) -> None:
        self.context = context
        self.seconds: dict[str, float] = {}

    @contextmanager
    def stage(self, name: str) -> Iterator[None]:
        self.context.progress(name, STAGES.index(name), len(STAGES))
        started = time.perf_counter()
        yield
        self.seconds[name] = round(self.seconds.get(name, 0) + time.perf_counter() - started, 4)
