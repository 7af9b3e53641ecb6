"""Explains the wait on a first run."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from numba.core import event


class _Notice(event.Listener):
    said = False

    def on_start(self, compilation: Any) -> None:
        if not self.said:
            self.said = True
            print("Compiling for this machine. Later runs start at once.", file=sys.stderr)

    def on_end(self, compilation: Any) -> None:
        pass


@contextmanager
def compile_notice() -> Iterator[None]:
    with event.install_listener("numba:compile", _Notice()):
        yield
