"""`whichside describe`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import typer

from whichside.cli.asking import (
    About,
    Define,
    Queries,
    Report,
    Without,
    knowledge,
    print_misdrawn,
    print_term,
    write_report,
)
from whichside.cli.files import Drawings
from whichside.cli.support import EffortOption, Json, Url, connect, print_json

if TYPE_CHECKING:
    from whichside.api import DescribeReply


def register(app: typer.Typer) -> None:
    app.command()(describe)


def describe(
    drawings: Drawings,
    queries: Queries = None,
    effort: EffortOption = "normal",
    define: Define = None,
    without: Without = None,
    about: About = None,
    report: Report = None,
    url: Url = None,
    as_json: Json = False,
) -> None:
    """Say what some drawings have in common, or what is in a single one.

    Example: whichside describe examples/three-in-a-line/left -q examples/three-in-a-line/right
    """
    from whichside.images.folders import picture_paths

    query_paths = picture_paths(queries or [])
    with connect(url) as client:
        reply = client.describe(
            drawings,
            queries=query_paths,
            effort=effort,
            include=["panels"] if report else [],
            **knowledge(define, without, about),
        )
    if as_json:
        print_json(reply)
    else:
        _print(reply, query_paths)
    write_report(reply, report, drawings[0])


def _print(reply: DescribeReply, queries: list[Path]) -> None:
    if len(reply.contents) == 1:
        typer.secho(f"It shows {reply.contents[0]}.", bold=True)
    elif reply.rules:
        typer.secho(f"True of all {len(reply.contents)} panels", bold=True)
    else:
        print("It finds nothing remarkable that these panels share.")
    for number, rule in enumerate(reply.rules, 1):
        print(f"{number}. {rule.text} ({rule.unexpectedness:.1f} bits)")
        print_term(rule, indent="   ")
    print_misdrawn(reply.misdrawn)
    if queries:
        typer.secho("\nThe chance that each new drawing belongs", bold=True)
    for path, each in zip(queries, reply.predictions, strict=True):
        broken = ", ".join(str(index + 1) for index in each.breaks)
        print(f"{each.probability:4.0%}  {path}" + f"  (breaks {broken})" * bool(broken))
