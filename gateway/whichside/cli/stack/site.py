"""What a local server needs from its machine: programs, a port, a data folder and sockets."""

import fcntl
import re
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from whichside.common.errors import UnavailableError
from whichside.jobs.health import OLDEST_REDIS

# Each program's package on Debian, and on Homebrew.
PROGRAMS = {"redis-server": ("redis-server", "redis"), "swipl": ("swi-prolog-nox", "swi-prolog")}
LOCK_WAIT_S = 3


def check_programs() -> None:
    if missing := [program for program in PROGRAMS if shutil.which(program) is None]:
        debian, homebrew = zip(*(PROGRAMS[program] for program in missing), strict=True)
        command = (
            f"brew install {' '.join(homebrew)}"
            if sys.platform == "darwin"
            else f"sudo apt-get install {' '.join(debian)}"
        )
        raise UnavailableError(f"cannot find {' or '.join(missing)}; install with `{command}`")
    banner = subprocess.run(["redis-server", "--version"], capture_output=True, text=True).stdout
    if (found := re.search(r"v=(\d+)", banner)) and int(found[1]) < OLDEST_REDIS:
        raise UnavailableError(f"redis-server is version {found[1]}, and {OLDEST_REDIS} is needed")


def check_port(host: str, port: int) -> None:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        socket.create_server((host, port), family=family).close()
    except OSError as error:
        raise UnavailableError(f"cannot listen on port {port}: {error.strerror}") from error


@contextmanager
def locked(data_dir: Path) -> Iterator[int]:
    """Two Redis servers on one append-only file would ruin it. Yields the lock's descriptor."""
    data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
    give_up_at = time.monotonic() + LOCK_WAIT_S  # A server that was just killed needs a moment.
    with (data_dir / "lock").open("a") as lock:
        while True:
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
                break
            except BlockingIOError:
                if time.monotonic() > give_up_at:
                    raise UnavailableError(
                        f"another server is using {data_dir}; stop it, or pass another --data-dir"
                    ) from None
                time.sleep(0.1)
        yield lock.fileno()


@contextmanager
def socket_folder(data_dir: Path) -> Iterator[Path]:
    """Only this user can enter it. A socket's path must be short, so `data_dir` has a link."""
    link = data_dir / "sockets"
    if link.is_symlink():  # The last server was killed.
        with suppress(OSError):
            for stale in link.glob("*.sock"):
                stale.unlink()
            link.readlink().rmdir()
        link.unlink()
    with tempfile.TemporaryDirectory(prefix="whichside-", dir="/tmp") as folder:
        link.symlink_to(folder)
        try:
            yield Path(folder)
        finally:
            link.unlink()
