"""`whichside apply`."""

import sys
from typing import Annotated

import typer

from whichside.cli.files import Drawings, RuleFile
from whichside.cli.support import Json, Url, connect, print_json


def register(app: typer.Typer) -> None:
    app.command()(apply)


def apply(
    rule: RuleFile,
    drawings: Drawings,
    as_csv: Annotated[
        bool, typer.Option("--csv", help="Print a CSV row for each drawing.")
    ] = False,
    url: Url = None,
    as_json: Json = False,
) -> None:
    """Sort drawings with a saved rule, without its examples.

    Example: whichside apply rule.json drawings/ --csv
    """
    from whichside.cli.predictions import print_predictions
    from whichside.client.spreadsheet import write_csv
    from whichside.images.folders import picture_paths

    paths = picture_paths(drawings)
    with connect(url) as client:
        reply = client.apply(rule, paths)
    names = [str(path) for path in paths]
    if as_json:
        print_json(reply)
    elif as_csv:
        pairs = zip(names, reply.predictions, strict=True)
        rows = ((name, each.side, round(each.probability_left, 4)) for name, each in pairs)
        write_csv(sys.stdout, ("file", "side", "probability_left"), rows)
    else:
        print_predictions(names, reply.predictions)
    if reply.stationery.labels:
        print("A small mark at the edge of a drawing was taken for its label.", file=sys.stderr)
    for panel in reply.misdrawn:
        name = names[panel.index]
        print(f"It redraws {name} badly, and may have missed what matters there.", file=sys.stderr)
