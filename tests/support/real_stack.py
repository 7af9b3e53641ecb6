"""A real `whichside serve` for tests and benchmarks to use, and to break."""

import json
import os
import socket
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

import httpx
import psutil

from whichside.jobs.records import FINAL_STATES

WHICHSIDE = [sys.executable, "-m", "whichside.cli.main"]
START_TIMEOUT_S = 600  # A first start compiles every kernel.

Value = TypeVar("Value")


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def clean_environment(**settings: object) -> dict[str, str]:
    """This process's environment with only these WHICHSIDE_ variables."""
    inherited = {k: v for k, v in os.environ.items() if not k.startswith(("WHICHSIDE_", "OTEL_"))}
    return inherited | {f"WHICHSIDE_{name.upper()}": str(value) for name, value in settings.items()}


def eventually(condition: Callable[[], Value], timeout_s: float = 120) -> Value:
    """The condition's first true value. A server that cannot be reached counts as not yet."""
    give_up_at = time.monotonic() + timeout_s
    while time.monotonic() < give_up_at:
        with suppress(httpx.TransportError):
            if value := condition():
                return value
        time.sleep(0.1)
    raise TimeoutError(f"{condition.__qualname__} was not true within {timeout_s} s")


class Stack:
    """`with Stack(folder, queue_limit=5) as stack:` sets WHICHSIDE_QUEUE_LIMIT and waits for it."""

    def __init__(self, folder: Path, *options: str, **settings: object) -> None:
        port = free_port()
        self.url = f"http://127.0.0.1:{port}"
        self.data_dir = folder / "data"
        self.log_path = folder / "serve.log"
        self._command = [*WHICHSIDE, "serve", f"--port={port}", f"--data-dir={self.data_dir}"]
        self._command += options
        self._environment = clean_environment(**settings)
        key = str(settings.get("api_key", "")).partition(",")[0]
        headers = {"Authorization": f"Bearer {key}"} if key else {}
        self.http = httpx.Client(base_url=self.url, headers=headers, timeout=300, trust_env=False)

    def __enter__(self) -> "Stack":
        try:
            self.start()
        except BaseException:
            self.stop()
            print(self.log_path.read_text()[-5000:], file=sys.stderr)
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()
        self.http.close()

    def start(self) -> None:
        with self.log_path.open("a") as log:
            self.supervisor = subprocess.Popen(
                self._command, env=self._environment, stdout=log, stderr=log
            )
        self.wait_until_ready()

    def stop(self) -> int:
        self.supervisor.terminate()
        return self.supervisor.wait(120)

    def wait_until_ready(self) -> None:
        def is_ready() -> bool:
            assert self.supervisor.poll() is None, "whichside serve has exited"
            return self.http.get("/readyz").is_success

        eventually(is_ready, START_TIMEOUT_S)

    def processes(self) -> list[tuple[str, psutil.Process]]:
        """The living parts by name: "redis", "worker", "gateway" and the services."""
        parts = []
        for child in psutil.Process(self.supervisor.pid).children():
            with suppress(psutil.Error, IndexError):
                parts.append(("redis" if "redis" in child.name() else child.cmdline()[-1], child))
        return parts

    def process(self, part: str) -> psutil.Process:
        return eventually(lambda: next((p for name, p in self.processes() if name == part), None))

    def is_busy(self, part: str) -> bool:
        """Whether the part, or a process that it started, is using the processor."""

        def processor_seconds() -> float:
            family = [self.process(part), *self.process(part).children(recursive=True)]
            return sum(sum(process.cpu_times()[:2]) for process in family)

        with suppress(psutil.NoSuchProcess):
            before = processor_seconds()
            time.sleep(1)
            return abs(processor_seconds() - before) > 0.05
        return True

    def logs(self) -> list[dict[str, Any]]:
        lines = self.log_path.read_text().split("\n")[:-1]
        return [json.loads(line) for line in lines if line.startswith("{")]

    def submit(self, kind: str, request: dict[str, Any], **fields: object) -> str:
        reply = self.http.post("/v1/jobs", json={"kind": kind, "request": request, **fields})
        assert reply.status_code == 202, reply.text
        return reply.json()["id"]

    def job(self, job_id: str, *states: str) -> dict[str, Any]:
        """The job, once it is in one of these states, or by default once it has ended."""

        def reached() -> dict[str, Any] | None:
            job = self.http.get(f"/v1/jobs/{job_id}").json()
            return job if job.get("state") in (states or FINAL_STATES) else None

        return eventually(reached)

    def events(self, job_id: str, headers: dict[str, str] | None = None) -> list[dict[str, Any]]:
        """Waits for the job to end. Each event's data, with its `id` and `event` beside it."""
        blocks = self.http.get(f"/v1/jobs/{job_id}/events", headers=headers).text.split("\n\n")
        events = [
            dict(line.split(": ", 1) for line in block.splitlines())
            for block in blocks
            if block.startswith("id:")
        ]
        return [event | json.loads(event["data"]) for event in events]
