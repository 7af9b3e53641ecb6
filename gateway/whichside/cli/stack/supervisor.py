"""Keeps processes running, and stops them in order."""

import ctypes
import logging
import os
import signal
import subprocess
import sys
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

PR_SET_PDEATHSIG = 1
HEALTHY_LIFE_S = 5
LONGEST_PAUSE_S = 10

log = logging.getLogger(__name__)


@dataclass
class Child:
    name: str
    command: Sequence[str]
    environment: Mapping[str, str]
    keep_open: tuple[int, ...] = ()
    failures: int = field(default=0, init=False)
    """How often it has exited with an error of its own, as opposed to being killed."""
    _process: subprocess.Popen[bytes] | None = field(default=None, init=False)
    _started_at: float = field(default=0, init=False)
    _start_at: float = field(default=0, init=False)
    _pause_s: float = field(default=0, init=False)

    def keep_running(self) -> None:
        """Starts the process if it is not running, waiting longer each time it dies young."""
        now = time.monotonic()
        if self._process is not None and (status := self._process.poll()) is not None:
            log.warning("restarting", extra={"part": self.name, "exit_status": status})
            self.failures += status > 0
            self._kill()
            died_young = now - self._started_at < HEALTHY_LIFE_S
            self._pause_s = min(2 * self._pause_s + 0.1, LONGEST_PAUSE_S) if died_young else 0
            self._start_at = now + self._pause_s
        if self._process is None and now >= self._start_at:
            self._started_at = now
            self._process = subprocess.Popen(
                self.command,
                env=self.environment,
                stdin=subprocess.DEVNULL,
                pass_fds=self.keep_open,
                process_group=0,  # Ctrl-C reaches only the supervisor, which stops parts in order.
                preexec_fn=_die_with_parent if sys.platform == "linux" else None,
            )

    def ask_to_stop(self) -> None:
        if self._process is not None:
            self._process.terminate()

    def wait_or_kill(self, give_up_at: float) -> None:
        if self._process is not None:
            with suppress(subprocess.TimeoutExpired):
                self._process.wait(give_up_at - time.monotonic())
            self._kill()

    def _kill(self) -> None:
        """Ends the process and any that it left behind."""
        assert self._process is not None
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self._process.pid, signal.SIGKILL)
        self._process.wait()
        self._process = None


def stop(tiers: Sequence[Sequence[Child]], grace_s: float) -> None:
    """Stops the last tier first, so that each can finish its work with those that it uses."""
    for tier in reversed(tiers):
        give_up_at = time.monotonic() + grace_s
        for child in tier:
            child.ask_to_stop()
        for child in tier:
            child.wait_or_kill(give_up_at)


def _die_with_parent() -> None:
    """Orphans would hold the port and the data folder against the next start."""
    ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, signal.SIGKILL)
