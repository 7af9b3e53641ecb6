"""`whichside solve`."""

from __future__ import annotations

import re
import sys
from itertools import combinations
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from whichside.cli.asking import (
    STATUS_COLOURS,
    About,
    Define,
    PartingOption,
    Problem,
    Queries,
    Report,
    Without,
    knowledge,
    print_misdrawn,
    write_report,
)
from whichside.cli.files import Force, LibraryOption, output_file, output_folder, read_library
from whichside.cli.output_folders import OutputFolder
from whichside.cli.support import EffortOption, Json, Url, connect, print_json
from whichside.common.errors import InvalidInputError, WhichsideError

if TYPE_CHECKING:
    from whichside.api import Layout, Rule, SolveReply

_RIVAL = r"\d+\.json"


def register(app: typer.Typer) -> None:
    app.command()(solve)


def solve(
    path: Problem,
    queries: Queries = None,
    parting: PartingOption = None,
    effort: EffortOption = "normal",
    define: Define = None,
    without: Without = None,
    about: About = None,
    report: Report = None,
    save_rule: Annotated[
        Path | None, output_file("rule", help="Save the rule for `whichside apply`.")
    ] = None,
    save_rivals: Annotated[
        Path | None, output_folder("Save the rival rules as 1.json, 2.json, ...")
    ] = None,
    save_complog: Annotated[
        Path | None, output_file("mind model", help="Save the evidence for `whichside complog`.")
    ] = None,
    programs: Annotated[
        bool, typer.Option("--programs", help="Also give each panel's LOGO program.")
    ] = False,
    library: LibraryOption = None,
    force: Force = False,
    url: Url = None,
    as_json: Json = False,
) -> None:
    """Say what tells the two sides of a Bongard problem apart.

    Example: whichside solve examples/sheet.png --report why.html
    """
    from whichside import client
    from whichside.client.overwriting import write_result
    from whichside.images.folders import picture_paths, read_problem

    outputs = {"--report": report, "--save-rule": save_rule, "--save-complog": save_complog}
    _check_apart({option: path for option, path in outputs.items() if path}, save_rivals)
    files = read_problem(path)
    query_paths = picture_paths(queries or [])
    functions = read_library(library)
    include = client.EVERYTHING if report else ("programs",) if programs else ()
    with connect(url) as solver:
        reply = solver.solve(
            files,
            queries=query_paths,
            parting=parting,
            effort=effort,
            include=(*include, "complog") if save_complog else include,
            library=functions,
            **knowledge(define, without, about),
        )

    if as_json:
        print_json(reply)
    else:
        _print_rule(reply)
        print_misdrawn(reply.misdrawn, reply.layout)
        _print_layout(reply.layout)
        _print_predictions(reply, [*files.queries, *map(str, query_paths)])
        if programs:
            _print_programs(reply)
    write_report(reply, report, path)
    if save_rule and reply.rule:
        client.save_rule(reply.rule, save_rule)
        print(f"Wrote {save_rule}", file=sys.stderr)
    if save_complog and reply.complog:
        write_result(save_complog, reply.complog.encode(), "mind model")
        print(f"Wrote {save_complog}", file=sys.stderr)
    if save_rivals:
        _save_rivals(reply.alternatives, save_rivals, force)
    if (unwritten := save_rule or save_complog) and not reply.rule:
        raise WhichsideError(f"no rule was found, so {unwritten} was not written")


def _check_apart(files: dict[str, Path], rivals: Path | None) -> None:
    for one, other in combinations(files, 2):
        if files[one].resolve() == files[other].resolve():
            raise InvalidInputError(f"{one} and {other} both name {files[other]}")
    for file in files.values():
        if rivals and file.parent.resolve() == rivals.resolve() and re.fullmatch(_RIVAL, file.name):
            raise InvalidInputError(f"--save-rivals needs the name {file}: choose another")


def _save_rivals(rivals: list[Rule], path: Path, force: bool) -> None:
    from whichside.client.overwriting import is_of_kind
    from whichside.client.saving import rule_file

    def is_rule(file: Path) -> bool:
        return is_of_kind(file.read_bytes(), "rule")

    folder = OutputFolder(path, force, series=_RIVAL, is_earlier_result=is_rule)
    folder.write({f"{number}.json": rule_file(rival) for number, rival in enumerate(rivals, 1)})
    print(f"Wrote {len(rivals)} rules to {path}", file=sys.stderr)


def _print_rule(reply: SolveReply) -> None:
    rule, colour = reply.rule, STATUS_COLOURS[reply.status]
    if rule is None or reply.status == "unsolved":
        typer.secho(reply.verdict, fg=colour)
    if rule is None:
        return
    if reply.status == "unsolved":
        print(f"Best guess: {rule.text}")
    else:
        typer.secho(rule.text, bold=True)
    if figures := [function.name for function in rule.saved.library if function.picture]:
        typer.secho(f"It invented {' and '.join(figures)}: --report shows a picture.", dim=True)
    print()
    if reply.status != "unsolved":
        typer.secho(reply.verdict, fg=colour)
    print(f"{rule.unexpectedness:.1f} bits of unexpectedness; {reply.solved_above:.1f} are needed.")
    if rule.term_as_defined:
        print(f"\n{rule.term_as_defined}")
    print(f"\n{rule.term}\n\n{rule.prolog.strip()}")
    typer.secho(
        f"% {'Checked' if reply.checked_by_prolog else 'Not checked'} by SWI-Prolog.", dim=True
    )
    if reply.alternatives:
        typer.secho("\nRival rules", bold=True)
    for number, rival in enumerate(reply.alternatives, 1):
        misses = f"; misses {_exceptions(rival, reply.layout)}" if rival.exceptions else ""
        print(f"{number}. {rival.text} ({rival.unexpectedness:.1f} bits{misses})")


def _print_layout(layout: Layout) -> None:
    if layout.other_parting:
        choice = f"To choose that, add --parting {layout.other_parting}."
        typer.secho(f"\n{layout.text} {choice}", fg="yellow")
    elif layout.text:
        typer.secho(f"\n{layout.text}", dim=True)


def _exceptions(rule: Rule, layout: Layout) -> str:
    return " and ".join(map(layout.panel_name, rule.exceptions))


def _print_predictions(reply: SolveReply, names: list[str]) -> None:
    from whichside.cli.predictions import print_predictions

    on_sheet = len(reply.predictions) - len(names)
    names = [*(f"query {number + 1} on the sheet" for number in range(on_sheet)), *names]
    if names:
        typer.secho("\nNew drawings", bold=True)
        print_predictions(names, reply.predictions, reply.layout)


def _print_programs(reply: SolveReply) -> None:
    for function in reply.library or []:
        print(f"\n{function.source.strip()}")
    for number, program in enumerate(reply.programs or [], 1):
        typer.secho(f"\np{number}, fidelity {program.fidelity:.2f}", bold=True)
        print(program.source.strip())
