"""`whichside learn`: learns a Prolog theory from an Aleph or Popper task."""

import re
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from whichside.cli.support import Json, Url, print_json, progress_bar, read_text, run
from whichside.common.errors import InvalidInputError

if TYPE_CHECKING:
    from whichside.pipeline.operations.ilp import Confusion, LearnReply

POPPER_FILES = ("bk.pl", "exs.pl", "bias.pl")
_CONSULTS = re.compile(
    r"^[ \t]*:-\s*(?:\[|(?:consult|reconsult|ensure_loaded|include|use_module)\()([^\])]*)",
    re.MULTILINE,
)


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
    from whichside.pipeline.context import Context
    from whichside.pipeline.operations import ilp

    overrides: dict[str, bool | float | str] = {}
    for setting in settings or ():
        name, equals, overrides[name] = setting.partition("=")
        if not equals:
            raise InvalidInputError(f"--set {setting}: write NAME=VALUE")
    request = ilp.LearnRequest(
        files=task_files(path),
        test_files={file.name: read_text(file) for file in test or ()},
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
        reply = run(request, ilp.LearnReply, url)
    if as_json:
        print_json(reply)
    else:
        _print(reply)


def task_files(path: Path) -> dict[str, str]:
    """The task's own files, and those that they consult from the same folder or below it."""
    paths = _own_files(path)
    folder = paths[0].parent
    files = {each.name: read_text(each) for each in paths}
    texts = list(files.values())
    for text in texts:
        for name in ",".join(_CONSULTS.findall(text)).split(","):
            for each in (name.strip("'\"[ \t\n") + ending for ending in ("", ".pl")):
                inside = not Path(each).is_absolute() and ".." not in Path(each).parts
                if each not in files and inside and (folder / each).is_file():
                    files[each] = read_text(folder / each)
                    texts.append(files[each])
    return files


def _own_files(path: Path) -> list[Path]:
    if path.is_dir():
        if any((path / name).exists() for name in POPPER_FILES[1:]):
            return [path / name for name in POPPER_FILES]
        found = sorted(each for each in path.glob("*.b") if not each.name.startswith("."))
        if len(found) != 1:
            names = ", ".join(each.name for each in found)
            problem = f"name one of {names}" if found else "it has neither bias.pl nor a .b file"
            raise InvalidInputError(f"{path}: {problem}")
        path = found[0]
    elif path.name in POPPER_FILES:
        return [path.with_name(name) for name in POPPER_FILES]
    elif not path.exists() and Path(f"{path}.b").exists():
        path = Path(f"{path}.b")
    if path.suffix in (".b", ".f", ".n"):
        return [path.with_suffix(ending) for ending in (".b", ".f", ".n")]
    return [path]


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
