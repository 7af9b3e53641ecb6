"""Runs clingo's grounder from standard input to standard output, under limits of the OS.

It is a process of its own because grounding cannot be interrupted, and may never end.
"""

import resource
import signal
import sys

import clingo

if __name__ == "__main__":
    seconds, size = map(int, sys.argv[1:])
    signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    resource.setrlimit(resource.RLIMIT_CPU, (seconds, seconds + 1))
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))
    control = clingo.Control(["--text", "--warn=none"])
    control.add(sys.stdin.read())
    control.ground([("base", [])])
