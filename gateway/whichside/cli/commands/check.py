"""`whichside check`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from whichside.cli.asking import (
    STATUS_COLOURS,
    About,
    Define,
    PartingOption,
    Problem,
    Report,
    Without,
    knowledge,
    print_misdrawn,
    print_term,
    text_or_file,
    write_report,
)
from whichside.cli.files import LibraryOption, read_library
from whichside.cli.support import EffortOption, Json, Url, connect, print_json
from whichside.common.text import read_text

if TYPE_CHECKING:
    from whichside.api import CheckReply, SavedRule


def register(app: typer.Typer) -> None:
    app.command()(check)


def check(
    rule: Annotated[str, typer.Argument(help="A term, or a file with a term or a saved rule.")],
    path: Problem,
    parting: PartingOption = None,
    effort: EffortOption = "normal",
    define: Define = None,
    without: Without = None,
    about: About = None,
    report: Report = None,
    library: LibraryOption = None,
    url: Url = None,
    as_json: Json = False,
) -> None:
    """Try your own rule on a problem.

    Example: whichside check 'some(x in figures: triangle(x))' examples/sheet.png
    """
    with connect(url) as client:
        reply = client.check(
            _rule(rule),
            path,
            parting=parting,
            effort=effort,
            library=read_library(library),
            **knowledge(define, without, about),
        )
    if as_json:
        print_json(reply)
    else:
        _print(reply)
    write_report(reply, report, path)


def _rule(given: str) -> str | SavedRule:
    from whichside.client.saving import saved_rule

    looks_like_file = "(" not in given and Path(given).suffix[1:].isalpha()
    source = text_or_file(given, is_text=not looks_like_file)
    if isinstance(source, str):
        return source
    text = read_text(source)
    return saved_rule(source) if text.lstrip().startswith("{") else text


def _print(reply: CheckReply) -> None:
    typer.secho(reply.rule.text, bold=True)
    print()
    typer.secho(reply.status.capitalize(), fg=STATUS_COLOURS[reply.status], nl=False)
    print(
        f" ({reply.unexpectedness:.1f} bits of unexpectedness; {reply.solved_above:.1f} are needed)"
    )
    wrong, count = len(reply.exceptions), len(reply.panels)
    print(
        f"It puts {wrong} of {count} panels on the wrong side:" if wrong else "It fits every panel."
    )
    for panel in reply.exceptions:
        print(f"  {reply.layout.panel_name(panel.name)}: {panel.reading}")
    if wrong == count:
        print("A rule should hold on the left: put `not` before this one.")
    if reply.best:
        standing = f"{reply.standing} {'as' if reply.standing == 'as good' else 'than'}"
        print(f"\nIt is {standing} the best rule found ({reply.best.unexpectedness:.1f} bits):")
        print(reply.best.text)
        print_term(reply.best)
    else:
        print("\nA solve finds no rule here.")
    print_misdrawn(reply.misdrawn, reply.layout)
