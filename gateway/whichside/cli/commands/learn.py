"""`whichside learn`: learns a Prolog theory from an Aleph or Popper task, or from tables."""

import json
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from whichside.cli.support import Json, Url, print_json, progress_bar, run
from whichside.common.errors import Interruption, InvalidInputError
from whichside.common.ilp_files import task_files, texts_by_name

if TYPE_CHECKING:
    from whichside.api import Confusion, LearnReply
    from whichside.common.context import Context

INTERRUPTED = 130


def begin(arguments: Sequence[str]) -> None:
    """Prolog starts while Python imports."""
    if not any(each.partition("=")[0] in ("--url", "--help", "-h") for each in arguments):
        from whichside.ilp.prolog.worker import start_prolog

        start_prolog()


def learn(
    paths: Annotated[
        list[Path],
        typer.Argument(
            metavar="PATH",
            help="A folder with bk.pl, exs.pl and bias.pl; Aleph's NAME.b, beside NAME.f and "
            "NAME.n; Aleph's single file; or CSV tables.",
        ),
    ],
    target: Annotated[
        str | None,
        typer.Option(metavar="COLUMN[=VALUE]", help="Tables: the column to predict."),
    ] = None,
    keys: Annotated[
        list[str] | None,
        typer.Option(
            "--key",
            metavar="COLUMN[=COLUMN]",
            help="Tables: a column that names or links rows. May be repeated.",
        ),
    ] = None,
    facts: Annotated[
        bool, typer.Option("--facts", help="Tables: also print their rows as Prolog facts.")
    ] = False,
    timeout: Annotated[float, typer.Option(help="Seconds, for everything.")] = 60,
    test: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE", help="Score on this file of examples. May be repeated."),
    ] = None,
    settings: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="NAME=VALUE", help="Such as noise=5. May be repeated."),
    ] = None,
    folds: Annotated[int | None, typer.Option(help="Also cross-validate.")] = None,
    theories: Annotated[int, typer.Option(help="How many theories to find.")] = 1,
    url: Url = None,
    as_json: Json = False,
) -> None:
    """Learn a Prolog theory from an Aleph or Popper task, or from CSV tables.

    What is printed can be consulted: all but the theory is in comments. Ctrl-C prints the best
    theory so far.
    """
    from whichside.api import LearnReply, LearnRequest
    from whichside.pipeline.operations import ilp

    overrides: dict[str, bool | float | str] = {}
    for setting in settings or ():
        name, equals, overrides[name] = setting.partition("=")
        if not equals:
            raise InvalidInputError(f"--set {setting}: write NAME=VALUE")
    request = LearnRequest(
        files=task_files(paths[0]) if len(paths) == 1 else texts_by_name(paths),
        target=target,
        keys=keys or [],
        test_files=texts_by_name(test or ()),
        settings=overrides,
        timeout_s=timeout,
        folds=folds,
        theories=theories,
    )
    try:
        if url is None:
            # Not through the client, whose imports would take longer than most tasks do.
            with progress_bar() as progress:
                reply = ilp.learn(request, _showing_the_best(progress))
        else:
            reply = run(request, LearnReply, url)
    except Interruption as interruption:
        reply = LearnReply.model_validate_json(interruption.best_so_far)
    if as_json:
        print_json(reply)
    else:
        _print(reply)
        print(reply.background if facts else "", end="")
    if reply.stop_reason == "cancelled":
        raise typer.Exit(INTERRUPTED)


def _showing_the_best(progress: Callable[[str, int, int], None]) -> "Context":
    from whichside.common.context import Context

    best = ""

    def offer(text: str) -> None:
        nonlocal best
        reply = json.loads(text)
        best = f", best so far {reply['accuracy']:.1%} with {reply['size']} literals"
        progress(f"learning{best}", 0, 0)

    return Context(progress=lambda stage, *counts: progress(stage + best, *counts), offer=offer)


def _counts(counts: "Confusion") -> str:
    return f"tp {counts.tp}, fn {counts.fn}, tn {counts.tn}, fp {counts.fp} ({counts.accuracy:.1%})"


def _print(reply: "LearnReply") -> None:
    print(reply.theory or "% No theory was found.\n", end="")
    lines = [f"{reply.stop_reason.replace('_', ' ')}: {_counts(reply)}"]
    if reply.test:
        lines.append(f"test set: {_counts(reply.test)}")
    if folds := reply.cross_validation:
        lines.append(f"{len(folds.folds)} folds: {folds.accuracy:.1%} ± {folds.standard_error:.1%}")
    if reply.choice:
        lines.append(f"{reply.choice} theory chosen: {reply.choice_reason}")
    for name, atoms in (
        ("uncovered", reply.uncovered),
        ("wrongly covered", reply.covered_negatives),
    ):
        if atoms:
            lines.append(f"{name}: {', '.join(atoms[:10])}{', …' * (len(atoms) > 10)}")
    lines += [f"likely cause: {cause}" for cause in reply.likely_causes]
    lines += [f"not honoured: {setting}" for setting in reply.ignored]
    lines += [f"warning: {warning}" for warning in reply.warnings]
    for alternative in reply.alternatives:
        lines += [f"alternative: {_counts(alternative)}", alternative.theory]
    for line in "\n".join(lines).splitlines():
        print(f"% {line}")


def register(app: typer.Typer) -> None:
    app.command()(learn)
