"""Runs clingo's grounder from standard input to standard output, under limits of the OS.

It is a process of its own because grounding cannot be interrupted, and may never end.
"""

import sys
from collections.abc import Sequence
from contextlib import suppress

import clingo


class Grounder(clingo.Application):
    def main(self, control: clingo.Control, files: Sequence[str]) -> None:
        control.add(sys.stdin.read())
        control.ground([("base", [])])


if __name__ == "__main__":
    seconds, size = map(int, sys.argv[1:])
    with suppress(ImportError):  # On Windows, the caller's deadline is the limit.
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        # A hard limit, which ends in SIGKILL: clingo would catch the signal of a soft one.
        resource.setrlimit(resource.RLIMIT_CPU, (seconds, seconds))
        resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))
    sys.exit(clingo.clingo_main(Grounder(), ["--text", "--warn=none"]))
