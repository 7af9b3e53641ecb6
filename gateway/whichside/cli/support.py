"""What commands share. Importing this module is cheap, so that `--help` stays quick.

def render(source: Path, url: Url = None, as_json: Json = False) -> None:
    from whichside.pipeline.operations.render import RenderReply, RenderRequest

    reply = run(RenderRequest(source=read_text(source)), RenderReply, url)
"""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, TypeVar

import typer

from whichside.common.errors import InvalidInputError

if TYPE_CHECKING:
    from whichside.pipeline.operation import Model

Reply = TypeVar("Reply", bound="Model")

Json = Annotated[bool, typer.Option("--json", help="Print the reply as JSON.")]
Url = Annotated[
    str | None,
    typer.Option(
        "--url",
        metavar="URL",
        help="Ask this server, with the key in WHICHSIDE_API_KEY, instead of working here.",
    ),
]


def run(request: Model, reply_type: type[Reply], url: str | None = None) -> Reply:
    """Runs the operation that takes `request`, here or on a server, under a progress bar."""
    from whichside.client.backends import backend_for

    with progress_bar() as progress, backend_for(url) as backend:
        return backend.run(request, reply_type, progress if sys.stderr.isatty() else None)


@contextmanager
def progress_bar() -> Iterator[Callable[[str, int, int], None]]:
    """Yields `progress(stage, done, total)`, which draws on stderr if that is a terminal."""
    if not sys.stderr.isatty():
        yield lambda stage, done, total: None
        return

    from rich.console import Console
    from rich.progress import BarColumn, Progress, SpinnerColumn, TextColumn, TimeElapsedColumn

    columns = (
        SpinnerColumn(),
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        TimeElapsedColumn(),
    )
    with Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("starting", total=None)
        yield lambda stage, done, total: bar.update(
            task, description=stage, completed=done, total=total or None
        )


def print_json(reply: Model) -> None:
    print(reply.model_dump_json(indent=2))


def read_text(path: Path) -> str:
    """A UTF-8 file with any line endings, with or without a byte-order mark."""
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        raise InvalidInputError(
            f"{path} is not UTF-8 text (see byte {error.start}): save it as UTF-8"
        ) from error
