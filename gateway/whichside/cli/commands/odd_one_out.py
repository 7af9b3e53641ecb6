"""`whichside odd-one-out`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import typer

from whichside.cli.asking import (
    STATUS_COLOURS,
    About,
    Define,
    Report,
    Without,
    knowledge,
    percent,
    print_misdrawn,
    print_term,
    write_report,
)
from whichside.cli.files import Drawings
from whichside.cli.support import EffortOption, Json, Url, connect, print_json

if TYPE_CHECKING:
    from whichside.api import OddOneOutReply


def register(app: typer.Typer) -> None:
    app.command()(odd_one_out)


def odd_one_out(
    drawings: Drawings,
    effort: EffortOption = "normal",
    define: Define = None,
    without: Without = None,
    about: About = None,
    report: Report = None,
    url: Url = None,
    as_json: Json = False,
) -> None:
    """Say which of 3 to 12 drawings does not belong, and why.

    Example: whichside odd-one-out examples/spirals/left examples/spirals/right/1.png
    """
    from whichside.images.folders import picture_paths

    paths = picture_paths(drawings)
    with connect(url) as client:
        reply = client.odd_one_out(
            paths,
            effort=effort,
            include=["panels"] if report else [],
            **knowledge(define, without, about),
        )
    if as_json:
        print_json(reply)
    else:
        _print(reply, paths)
    write_report(reply, report, drawings[0])


def _print(reply: OddOneOutReply, paths: list[Path]) -> None:
    if reply.rule is None:
        typer.secho("Unsolved: nothing in its vocabulary sets one panel apart.", fg="red")
        return
    typer.secho(f"The odd one is {paths[reply.odd]}.", bold=True)
    print(reply.rule.text)
    print_term(reply.rule)
    typer.secho(f"\n{reply.status.capitalize()}", fg=STATUS_COLOURS[reply.status])
    for number, (path, chance) in enumerate(zip(paths, reply.probabilities, strict=True), 1):
        print(f"{number:2}. {percent(chance)}  {path}")
    if reply.alternatives:
        typer.secho("\nOther answers", bold=True)
    for rival in reply.alternatives:
        print(rival.text)
    print_misdrawn(reply.misdrawn)
