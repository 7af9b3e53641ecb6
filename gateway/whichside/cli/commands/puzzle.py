"""`whichside puzzle`."""

from pathlib import Path
from typing import Annotated

import typer

from whichside.cli.files import LikeOption, RuleFile
from whichside.cli.output_folders import check_empty
from whichside.cli.support import Json, Url, connect, print_json
from whichside.common.errors import WhichsideError


def register(app: typer.Typer) -> None:
    app.command()(puzzle)


def puzzle(
    rule: RuleFile,
    out: Annotated[Path, typer.Argument(help="A new folder, to hold left/ and right/.")],
    rival: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Dream only panels on which this saved rule disagrees."),
    ] = None,
    like: LikeOption = None,
    count: Annotated[int, typer.Option(help="Panels a side.")] = 6,
    seed: Annotated[int, typer.Option(help="Another seed gives other panels.")] = 0,
    url: Url = None,
    as_json: Json = False,
) -> None:
    """Dream a new puzzle for a saved rule, or panels that settle it against a rival.

    Example: whichside puzzle rule.json new-puzzle
    """
    check_empty(out)
    with connect(url) as client:
        reply = client.dream_for(rule, rival=rival, like=like or [], count=count, seed=seed)
    if not reply.left and not reply.right:
        raise WhichsideError(
            "no dream fits: try --like with the problem's panels, or another --seed"
        )
    for side, dreams in (("left", reply.left), ("right", reply.right)):
        (out / side).mkdir(parents=True)
        for index, dream in enumerate(dreams):
            (out / side / f"{index}.png").write_bytes(dream.image)
    if as_json:
        print_json(reply)
    else:
        print(f"Wrote {len(reply.left)} left and {len(reply.right)} right panels to {out}")
