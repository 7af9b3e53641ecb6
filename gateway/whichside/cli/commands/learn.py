"""`whichside learn`: learns a Prolog theory from an Aleph or Popper task."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from whichside.cli.support import Json, Url, print_json, progress_bar, run
from whichside.common.errors import InvalidInputError
from whichside.common.ilp_files import task_files, texts_by_name

if TYPE_CHECKING:
    from whichside.api import Confusion, LearnReply


def learn(
    path: Annotated[
        Path,
        typer.Argument(
            metavar="PATH",
            help="A folder with bk.pl, exs.pl and bias.pl; Aleph's NAME.b, beside NAME.f and "
            "NAME.n; or Aleph's single file.",
        ),
    ],
    timeout: Annotated[float, typer.Option(help="Seconds, for everything.")] = 60,
    test: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE", help="Score on this .f, .n or pos/neg file. May be repeated."),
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
    """Learn a Prolog theory from an Aleph or Popper task.

    What is printed can be consulted: all but the theory is in comments.
    """
    if url is None:
        from whichside.ilp.prolog.worker import start_prolog

        start_prolog()
    from whichside.api import LearnReply, LearnRequest
    from whichside.common.context import Context
    from whichside.pipeline.operations import ilp

    overrides: dict[str, bool | float | str] = {}
    for setting in settings or ():
        name, equals, overrides[name] = setting.partition("=")
        if not equals:
            raise InvalidInputError(f"--set {setting}: write NAME=VALUE")
    request = LearnRequest(
        files=task_files(path),
        test_files=texts_by_name(test or ()),
        settings=overrides,
        timeout_s=timeout,
        folds=folds,
        theories=theories,
    )
    if url is None:
        # Not through the client, whose imports would take longer than most tasks do.
        with progress_bar() as progress:
            reply = ilp.learn(request, Context(progress=progress))
    else:
        reply = run(request, LearnReply, url)
    if as_json:
        print_json(reply)
    else:
        _print(reply)


def _counts(counts: "Confusion") -> str:
    return f"tp {counts.tp}, fn {counts.fn}, tn {counts.tn}, fp {counts.fp} ({counts.accuracy:.1%})"


def _print(reply: "LearnReply") -> None:
    print(reply.theory or "% No theory was found.\n", end="")
    lines = [f"{reply.stop_reason.replace('_', ' ')}: {_counts(reply)}"]
    if reply.test:
        lines.append(f"test set: {_counts(reply.test)}")
    if folds := reply.cross_validation:
        lines.append(f"{len(folds.folds)} folds: {folds.accuracy:.1%} ± {folds.standard_error:.1%}")
    if reply.uncovered:
        lines.append(f"uncovered: {', '.join(reply.uncovered[:10])}{', …' * (reply.fn > 10)}")
    lines += [f"likely cause: {cause}" for cause in reply.likely_causes]
    lines += [f"not honoured: {setting}" for setting in reply.ignored]
    lines += [f"warning: {warning}" for warning in reply.warnings]
    for alternative in reply.alternatives:
        lines += [f"alternative: {_counts(alternative)}", alternative.theory]
    for line in "\n".join(lines).splitlines():
        print(f"% {line}")


def register(app: typer.Typer) -> None:
    app.command()(learn)
