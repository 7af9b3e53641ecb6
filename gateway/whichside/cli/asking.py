"""The options and output that `solve`, `check`, `odd-one-out`, `describe` and `classify` share."""

from __future__ import annotations

import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from whichside.cli.files import output_file

if TYPE_CHECKING:
    from whichside.api import Layout, MisdrawnPanel, Rule
    from whichside.client.knowledge import Knowledge
    from whichside.report.views import Explained

STATUS_COLOURS = {"solved": "green", "tentative": "yellow", "unsolved": "red"}

Problem = Annotated[
    Path, typer.Argument(help="A sheet, or a folder or zip with left/ and right/ in it.")
]
Queries = Annotated[
    list[Path] | None,
    typer.Option(
        "--query", "-q", metavar="PATH", help="A new drawing, or a folder of them. Repeatable."
    ),
]
PartingOption = Annotated[
    Literal["left-right", "top-bottom"] | None,
    typer.Option(help="How to part a sheet. By default its gaps and lines decide."),
]
Report = Annotated[
    Path | None, output_file("report", help="Write the whole explanation as one HTML file.")
]
Define = Annotated[
    list[str] | None,
    typer.Option(
        metavar="TEXT|FILE",
        help="A term of your own, as 'big(x) = size(x) > 30', or a file of them. Repeatable.",
    ),
]
Without = Annotated[
    list[str] | None, typer.Option(metavar="NAMES", help="Names that no rule may use. Repeatable.")
]
About = Annotated[
    list[str] | None, typer.Option(metavar="NAMES", help="Names to favour. Repeatable.")
]


def knowledge(
    define: list[str] | None, without: list[str] | None, about: list[str] | None
) -> Knowledge:
    definitions = [text_or_file(each, is_text="=" in each) for each in define or ()]
    return {"define": definitions, "without": without or [], "about": about or []}


def text_or_file(given: str, *, is_text: bool) -> str | Path:
    """A file that exists wins, whatever its name looks like."""
    return given if is_text and not os.path.isfile(given) else Path(given)  # noqa: PTH113


def write_report(reply: Explained, report: Path | None, source: Path) -> None:
    from whichside.client import save_report

    if report:
        save_report(reply, report, title=source.resolve().name)
        print(f"Wrote {report}", file=sys.stderr)


def percent(chance: float) -> str:
    """It never claims to be certain."""
    return f"{min(chance, 0.99):4.0%}"


def print_term(rule: Rule, indent: str = "") -> None:
    typer.secho(f"{indent}{rule.term_as_defined or rule.term}", dim=True)


def print_misdrawn(misdrawn: Sequence[MisdrawnPanel], layout: Layout | None = None) -> None:
    from whichside.api import Layout

    if names := (layout or Layout()).panel_names(panel.name for panel in misdrawn):
        advice = "and may have missed what matters there: `whichside synthesize` shows the redraws."
        typer.secho(f"\nIt redraws {names} badly, {advice}", fg="yellow")
