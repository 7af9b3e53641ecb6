"""How commands run their work. Importing this module is cheap, so that `--help` stays quick."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING, Annotated, Literal, TypeVar, cast

import typer

if TYPE_CHECKING:
    from whichside.api import Model
    from whichside.client import Client

Reply = TypeVar("Reply", bound="Model")

EffortOption = Annotated[
    Literal["quick", "normal", "deep"],
    typer.Option(help="quick reads panels in fewer ways and tries fewer rules; deep tries more."),
]
Json = Annotated[bool, typer.Option("--json", help="Print the reply as JSON.")]
Url = Annotated[
    str | None,
    typer.Option(
        "--url",
        metavar="URL",
        help="Ask this server, with the key in WHICHSIDE_API_KEY, instead of working here.",
    ),
]


def run(request: Model, reply_type: type[Reply], url: str | None) -> Reply:
    """Runs the operation that takes `request`, here or on a server, under a progress bar."""
    with connect(url) as client:
        return client.run(request, reply_type)


def run_without_pictures(request: Model, reply_type: type[Reply], url: str | None) -> Reply:
    """Like `run`, but work done here is spared the client's imports, which may take longer."""
    if url is not None:
        return run(request, reply_type, url)
    from whichside.common.context import Context
    from whichside.pipeline.operations import operation_for

    with progress_bar() as progress:
        return cast(Reply, operation_for(request).run(request, Context(progress=progress)))


@contextmanager
def connect(url: str | None, *, shows_progress: bool = True) -> Iterator[Client]:
    from whichside.client import Client

    with ExitStack() as stack:
        if url is None:
            from whichside.cli.compiling import compile_notice

            stack.enter_context(compile_notice())
        is_watched = shows_progress and sys.stderr.isatty()
        progress = stack.enter_context(progress_bar()) if is_watched else None
        yield stack.enter_context(Client(url, progress=progress))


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
