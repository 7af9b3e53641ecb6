"""`whichside export`."""

import sys
from pathlib import Path
from typing import Annotated, Literal

import typer

from whichside.cli.support import Url, connect
from whichside.common.errors import InvalidInputError

FORMATS: dict[str, Literal["png", "pdf", "zip"]] = {".png": "png", ".pdf": "pdf", ".zip": "zip"}


def register(app: typer.Typer) -> None:
    app.command()(export)


def export(
    problem: Annotated[Path, typer.Argument(help="A sheet, or a folder or zip with two sides.")],
    out: Annotated[Path, typer.Argument(help="A new .png, .pdf or .zip file.")],
    url: Url = None,
) -> None:
    """Write a problem as a clean sheet to print, or as a zip, without its answer.

    Example: whichside export my-puzzle my-puzzle.pdf
    """
    from whichside.api import ExportReply, ExportRequest
    from whichside.client.pictures import problem_files

    if out.suffix.lower() not in FORMATS:
        raise InvalidInputError(f"{out}: the name must end in .png, .pdf or .zip")
    if out.exists():
        raise InvalidInputError(f"{out} exists: name another file, or delete this one first")
    files = problem_files(problem)
    request = ExportRequest(
        left=files.left,
        right=files.right,
        sheet=files.sheet,
        queries=list(files.queries.values()),
        format=FORMATS[out.suffix.lower()],
    )
    with connect(url) as client:
        reply = client.run(request, ExportReply)
    out.write_bytes(reply.file)
    print(f"Wrote {out}")
    if reply.warning:
        print(reply.warning, file=sys.stderr)
