"""Runs a renderer as a process of its own, for a small file can ask for any time or memory."""

import subprocess
import sys
from pathlib import Path

from whichside.common.errors import LimitExceededError

MAX_MEMORY = 2**30
REFUSED = 65
"""The exit status of a renderer that has a fault in the file to report."""


def run_renderer(
    script: str, arguments: list[str], data: bytes, name: str, seconds: float
) -> bytes:
    """What a script beside this file writes. Raises ValueError with its words if it refuses."""
    command = [sys.executable, "-P", str(Path(__file__).with_name(script)), *arguments]
    try:
        drawn = subprocess.run(command, input=data, capture_output=True, timeout=seconds)
    except subprocess.TimeoutExpired:
        raise LimitExceededError(f"{name} takes more than {seconds} s to draw") from None
    if drawn.returncode == REFUSED:
        raise ValueError(drawn.stderr.decode().strip())
    if drawn.returncode:
        raise LimitExceededError(f"{name} is too complex to draw")
    return drawn.stdout


def limit_memory() -> None:
    """A renderer calls this before it reads the file."""
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (MAX_MEMORY, MAX_MEMORY))
