"""`whichside classify`."""

from __future__ import annotations

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from whichside.cli.asking import (
    STATUS_COLOURS,
    About,
    Define,
    Queries,
    Report,
    Without,
    knowledge,
    percent,
    print_misdrawn,
    print_term,
    write_report,
)
from whichside.cli.support import EffortOption, Json, Url, connect, print_json
from whichside.common.errors import InvalidInputError

if TYPE_CHECKING:
    from whichside.api import ClassifyReply


def register(app: typer.Typer) -> None:
    app.command()(classify)


def classify(
    paths: Annotated[
        list[Path],
        typer.Argument(
            help="A folder or zip with a folder for each group; or each group's folder or picture."
        ),
    ],
    queries: Queries = None,
    effort: EffortOption = "normal",
    define: Define = None,
    without: Without = None,
    about: About = None,
    report: Report = None,
    as_csv: Annotated[bool, typer.Option("--csv", help="Print a CSV row for each query.")] = False,
    url: Url = None,
    as_json: Json = False,
) -> None:
    """Find a rule for each of 2 to 50 groups, and sort new drawings among them.

    Example: whichside classify letters/ -q unsorted/ --csv
    """
    from whichside.client.spreadsheet import write_csv
    from whichside.images.folders import picture_paths
    from whichside.images.groups import GroupFiles, read_groups

    groups = read_groups(paths[0]) if len(paths) == 1 else _by_name(paths)
    query_paths = picture_paths(queries or [])
    with connect(url) as client:
        reply = client.classify(
            groups,
            queries=query_paths,
            effort=effort,
            include=["panels"] if report else [],
            **knowledge(define, without, about),
        )
    names = [*(groups.queries if isinstance(groups, GroupFiles) else ()), *map(str, query_paths)]
    rows = [
        (name, each.group, round(each.probabilities[each.group], 4))
        for name, each in zip(names, reply.predictions, strict=True)
    ]
    if as_json:
        print_json(reply)
    elif as_csv:
        write_csv(sys.stdout, ("file", "group", "probability"), rows)
    else:
        _print(reply, rows)
    write_report(reply, report, paths[0])


def _by_name(paths: list[Path]) -> dict[str, Path]:
    groups: dict[str, Path] = {}
    for path in paths:
        name = path.resolve().name if path.is_dir() else path.stem
        if name in groups:
            raise InvalidInputError(f'{groups[name]} and {path} would both be the group "{name}"')
        groups[name] = path
    return groups


def _print(reply: ClassifyReply, rows: list[tuple[str, str, float]]) -> None:
    for name, rule in reply.rules.items():
        typer.secho(rule.text if rule else f"{name}: no rule sets it apart.", bold=True, nl=False)
        typer.secho(f" ({reply.statuses[name]})", fg=STATUS_COLOURS[reply.statuses[name]])
        if rule:
            print_term(rule, indent="  ")
    print_misdrawn(reply.misdrawn)
    if rows:
        typer.secho("\nNew drawings", bold=True)
    width = max(map(len, reply.rules))
    for name, group, chance in rows:
        print(f"{group:<{width}} {percent(chance)}  {name}")
