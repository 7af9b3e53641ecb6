"""Loads SWI-Prolog once, then forks a worker for each caller. Run as a script by `worker.py`.

Each message on stdin carries two descriptors: a socket to talk on, and a pipe whose closing ends
the worker. No user's text ever reaches this parent, so nothing passes from one worker to the next.
"""

import os
import resource
import signal
import socket
import sys
import threading

from pyswip import Prolog


def confine(cpu_seconds: int, memory_bytes: int) -> None:
    limits = dict.fromkeys((resource.RLIMIT_FSIZE, resource.RLIMIT_CORE, resource.RLIMIT_NPROC), 0)
    limits[resource.RLIMIT_CPU] = cpu_seconds
    if sys.platform == "linux":  # macOS does not enforce it.
        limits[resource.RLIMIT_AS] = memory_bytes
    for limit, value in limits.items():
        _, inherited = resource.getrlimit(limit)
        allowed = value if inherited == resource.RLIM_INFINITY else min(value, inherited)
        resource.setrlimit(limit, (allowed, allowed))


def exit_when_closed(lifeline: int) -> None:
    os.read(lifeline, 1)
    os._exit(0)


def work(channel: int, lifeline: int, cpu_seconds: int, memory_bytes: int) -> None:
    os.dup2(channel, 0)
    os.dup2(channel, 1)
    threading.Thread(target=exit_when_closed, args=(lifeline,), daemon=True).start()
    confine(cpu_seconds, memory_bytes)
    list(Prolog.query("server:load_program"))
    # The user's code runs only from here on, when no file, socket or pipe can be opened.
    resource.setrlimit(resource.RLIMIT_NOFILE, (0, 0))
    list(Prolog.query("server:answer_requests"))


def main() -> None:
    list(Prolog.query("set_prolog_gc_thread(false), use_module(server, [])"))
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    control = socket.socket(fileno=os.dup(sys.stdin.fileno()))
    while True:
        limits, descriptors, _, _ = socket.recv_fds(control, 32, 2)
        if not limits:
            os._exit(0)
        if os.fork() == 0:
            try:
                control.close()
                work(*descriptors, *map(int, limits.split()))
            finally:
                os._exit(0)
        for descriptor in descriptors:
            os.close(descriptor)


if __name__ == "__main__":
    main()
