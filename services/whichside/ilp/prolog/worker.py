"""A handle on one disposable Prolog process.

    with Worker(call) as prolog:
        prolog.load({"family.pl": "parent(ann, bob)."})
        prolog.ask('holds(["parent(ann, _)"])')  # [1]

Requests are `holds/1` and the terms that `queries.pl` lists. Leaving the block ends the process,
whatever it is doing. A handle belongs to one thread; any number may be open at once.
"""

import atexit
import json
import math
import os
import shutil
import socket
import subprocess
import sys
import threading
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, Self

from whichside.common.call import Call
from whichside.common.errors import InvalidInputError, LimitExceededError, UnavailableError

MEMORY_BYTES = 2 << 30
MOST_CPU_SECONDS = 3700
POLL_SECONDS = 0.02
_ESCAPES = {code: f"\\x{code:x}\\" for code in (*range(32), ord('"'), ord("\\"))}


def quoted(text: str) -> str:
    """`text` as a Prolog string."""
    return f'"{text.translate(_ESCAPES)}"'


def listed(texts: Sequence[str]) -> str:
    return f"[{','.join(map(quoted, texts))}]"


class _ForkServer:
    """Started on first use, and again if it dies. It exits when this process does."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._running: tuple[subprocess.Popen[bytes], socket.socket] | None = None

    def start(self) -> socket.socket:
        with self._lock:
            if self._running and self._running[0].poll() is None:
                return self._running[1]
            if not hasattr(os, "fork"):
                raise UnavailableError("Prolog's sandbox needs Linux or macOS: on Windows, use WSL")
            if not shutil.which("swipl"):
                raise UnavailableError("SWI-Prolog is not installed: `swipl` is not on the PATH")
            ours, theirs = socket.socketpair()
            kept = ("PATH", "LD_LIBRARY_PATH", "LIBSWIPL_PATH", "SWI_HOME_DIR", "PYTHONPATH")
            with theirs:
                process = subprocess.Popen(
                    [sys.executable, "-P", "forkserver.py"],
                    cwd=Path(__file__).parent,
                    stdin=theirs.fileno(),
                    stdout=subprocess.DEVNULL,
                    stderr=subprocess.DEVNULL,
                    env={name: os.environ[name] for name in kept if name in os.environ}
                    | {"LC_ALL": "C.UTF-8"},
                    start_new_session=True,
                )
            self._running = process, ours
            return ours

    def stop(self) -> None:
        if self._running:
            process, control = self._running
            control.close()
            process.kill()
            process.wait()


_FORK_SERVER = _ForkServer()
atexit.register(_FORK_SERVER.stop)


def start_prolog() -> None:
    """Starts SWI-Prolog in the background, so that the first worker need not wait for it."""
    with suppress(UnavailableError):
        _FORK_SERVER.start()


class Worker:
    def __init__(self, call: Call) -> None:
        self.call = call
        """Every wait ends with its deadline."""
        self.busy = False
        """Whether a request was cut short, after which the worker is of no more use."""
        self._unread = bytearray()
        control = _FORK_SERVER.start()
        self._channel, theirs = socket.socketpair()
        watched, self._lifeline = os.pipe()
        cpu_seconds = math.ceil(max(0, min(call.seconds_left, MOST_CPU_SECONDS))) + 1
        limits = f"{cpu_seconds} {MEMORY_BYTES}".ljust(32).encode()
        with theirs, suppress(ConnectionError):  # The missing greeting reports it.
            socket.send_fds(control, [limits], [theirs.fileno(), watched])
        os.close(watched)
        self._channel.settimeout(POLL_SECONDS)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        os.close(self._lifeline)
        self._channel.close()

    def load(self, files: Mapping[str, str]) -> None:
        """Reads them all as background."""
        self.start_loading(files, dict.fromkeys(files, "background"))
        self.finish_loading()

    def start_loading(self, files: Mapping[str, str], roles: Mapping[str, str]) -> None:
        """The first request, made once. `roles` says which files to read, and as what.

        The others are read only if one of those consults them.
        """
        sizes = ",".join(f"{quoted(name)}-{len(text)}" for name, text in files.items())
        reading = ",".join(f"{quoted(name)}-{role}" for name, role in roles.items())
        self._send(f"load([{sizes}],[{reading}]).\n" + "".join(files.values()))

    def finish_loading(self) -> None:
        try:
            self._receive()
        except LimitExceededError as error:
            raise UnavailableError("SWI-Prolog did not start: pyswip cannot load it") from error
        self._receive()

    def ask(self, request: str) -> Any:
        self.call.check()
        self.busy = True
        self._send(f"{request}.\n")
        reply = self._receive()
        self.busy = False
        return reply

    def _send(self, text: str) -> None:
        unsent = memoryview(text.encode())
        with suppress(ConnectionError):  # The missing reply reports it.
            while unsent:
                self.call.check()
                with suppress(TimeoutError):
                    unsent = unsent[self._channel.send(unsent) :]

    def _receive(self) -> Any:
        while b"\n" not in self._unread:
            self.call.check()
            try:
                chunk = self._channel.recv(1 << 18)
            except TimeoutError:
                continue
            except ConnectionError:
                chunk = b""
            if not chunk:
                raise LimitExceededError(
                    f"the Prolog program stopped its process, which may use {MEMORY_BYTES >> 30} GB"
                )
            self._unread += chunk
        line, _, self._unread = self._unread.partition(b"\n")
        outcome, content = json.loads(line.decode(errors="replace"))
        if outcome == "error":
            raise InvalidInputError(content)
        return content
