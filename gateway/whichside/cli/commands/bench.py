"""`whichside bench`."""

import json
import sys
from pathlib import Path
from typing import Annotated, Literal

import typer

from whichside.cli.files import Force, output_folder
from whichside.cli.output_folders import OutputFolder
from whichside.cli.support import EffortOption, Json, Url, connect, progress_bar


def register(app: typer.Typer) -> None:
    app.command()(bench)


def bench(
    folder: Annotated[
        Path, typer.Argument(help="Problem folders at any depth, sheets, or ShapeBongard_V2.")
    ],
    out: Annotated[
        Path | None, output_folder("Where the results go.  [default: bench-FOLDER]")
    ] = None,
    kind: Annotated[
        Literal["solve", "check", "describe", "odd-one-out", "classify"],
        typer.Option(help="The question to ask of each problem."),
    ] = "solve",
    examples: Annotated[
        int | None,
        typer.Option(
            min=1, metavar="N", help="Panels to show of each side or group.  [default: 6]"
        ),
    ] = None,
    seed: Annotated[int, typer.Option(help="For the panels that are drawn at random.")] = 0,
    splits: Annotated[
        list[str] | None,
        typer.Option(
            "--split",
            metavar="NAME",
            help="A part of the folder's split file. Repeatable.  [default: every test split]",
        ),
    ] = None,
    limit: Annotated[
        int | None, typer.Option(min=1, help="Only the first so many problems of each group.")
    ] = None,
    jobs: Annotated[int, typer.Option(min=1, help="Problems at once. Take timings with 1.")] = 1,
    effort: EffortOption = "normal",
    fresh: Annotated[bool, typer.Option("--fresh", help="Forget the results in --out.")] = False,
    force: Force = False,
    url: Url = None,
    as_json: Json = False,
) -> None:
    """Measure accuracy and speed on a folder of problems. Run it again to resume.

    With seven panels a side, as in Bongard-LOGO, one of each is drawn as the query. With more, the
    first six are the examples. With fewer, each pair of panels is held out in turn.

    Example: whichside bench ShapeBongard_V2
    """
    from dataclasses import asdict

    from whichside.bench.discovery import printable, survey
    from whichside.bench.protocols import Settings
    from whichside.bench.results import RESULT_NAMES, markdown_table, result_files, summarise
    from whichside.bench.running import has_journal, run_all
    from whichside.images.folders import named

    problems, passed_over = survey(folder, splits or [], limit, kind)
    settings = Settings(kind, effort, examples, seed)
    if passed_over:
        names = printable(named([str(path) for path in passed_over]))
        print(f"Passed over, as part of no readable problem: {names}", file=sys.stderr)
    out = out or Path(f"bench-{folder.resolve().name}")
    results = OutputFolder(out, force, is_earlier_result=lambda file: has_journal(file.parent))
    results.check(RESULT_NAMES)
    with connect(url, shows_progress=False) as client, progress_bar() as progress:
        outcomes = run_all(
            problems, client, out, settings=settings, jobs=jobs, fresh=fresh, progress=progress
        )
    summaries = summarise(outcomes)
    results.write(result_files(outcomes, summaries, folder.resolve().name))

    for outcome in outcomes:
        if outcome.error:
            print(f"{outcome.name} failed: {outcome.error}", file=sys.stderr)
    if as_json:
        print(json.dumps([asdict(summary) for summary in summaries], indent=2))
    else:
        print(markdown_table(summaries))
    print(f"Wrote {', '.join(str(out / name) for name in RESULT_NAMES)}", file=sys.stderr)
