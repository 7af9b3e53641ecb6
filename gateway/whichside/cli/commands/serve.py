"""`whichside serve` runs the whole server, and `whichside run` one part of it."""

import os
import re
from pathlib import Path
from typing import Annotated

import typer

from whichside.common.errors import InvalidInputError, UnavailableError


def register(app: typer.Typer) -> None:
    app.command()(serve)
    app.command()(run)


def serve(
    port: Annotated[int, typer.Option(min=1, max=65535, help="The port to listen on.")] = 8000,
    host: Annotated[
        str, typer.Option(help="The address to listen on. Beyond loopback, set WHICHSIDE_API_KEY.")
    ] = "127.0.0.1",
    data_dir: Annotated[
        Path | None,
        typer.Option(file_okay=False, help="Where jobs are kept. [default: ~/.whichside/PORT]"),
    ] = None,
    replicas: Annotated[
        list[str] | None,
        typer.Option(metavar="PART=N", help="Run N copies of a service or of the worker."),
    ] = None,
) -> None:
    """Start the API and the web page, with Redis, the services and a worker.

    Each is its own process, and is restarted if it dies. Ctrl-C or SIGTERM stops them all.
    """
    _check_platform()
    from whichside.cli.stack import local

    folder = data_dir or Path.home() / ".whichside" / str(port)
    local.serve(host, port, folder.expanduser(), dict(map(_replica_count, replicas or [])))


def run(
    part: Annotated[
        str,
        typer.Argument(help="gateway, worker, synthesis, transducer, ilp, dreaming or complog."),
    ],
) -> None:
    """Run one part of the server, as a container does. WHICHSIDE_* variables configure it."""
    _check_platform()
    from whichside.cli.stack.parts import run_part

    run_part(part)


def _check_platform() -> None:
    if not hasattr(os, "fork"):
        raise UnavailableError("the server needs Linux or macOS: on Windows, use WSL or Docker")


def _replica_count(text: str) -> tuple[str, int]:
    from whichside.common.procedures import SERVICES

    names = (*SERVICES, "worker")
    if match := re.fullmatch(rf"({'|'.join(names)})=([1-9][0-9]?)", text):
        return match[1], int(match[2])
    raise InvalidInputError(
        f"--replicas {text}: expected PART=N, with N from 1 to 99 and PART among {', '.join(names)}"
    )
