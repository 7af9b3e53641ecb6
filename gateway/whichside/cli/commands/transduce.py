"""`whichside transduce`."""

from __future__ import annotations

import sys
import zipfile
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from whichside.cli.files import Force, LibraryOption, output_folder, read_library
from whichside.cli.output_folders import OutputFolder, write_files
from whichside.cli.support import Json, Url, connect, print_json
from whichside.common.errors import InvalidInputError
from whichside.common.text import read_text

if TYPE_CHECKING:
    from whichside.api import LibraryField, TransduceRequest
    from whichside.client import Client


def register(app: typer.Typer) -> None:
    app.command()(transduce)


def transduce(
    paths: Annotated[
        list[Path],
        typer.Argument(help="One problem, as for `solve`; or drawings; or .logo programs."),
    ],
    are_drawings: Annotated[
        bool, typer.Option("--drawings", help="Take no picture for a sheet of panels.")
    ] = False,
    paper_facts: Annotated[
        bool,
        typer.Option("--paper-facts-only", help="Only trace/2, has_info/5 and their comparisons."),
    ] = False,
    diagrams: Annotated[
        Path | None, output_folder("Also write each state diagram here, as SVG.")
    ] = None,
    aleph: Annotated[
        Path | None, output_folder("Also write a problem here as an Aleph task.")
    ] = None,
    rule: Annotated[
        Path | None, typer.Option(help="A saved rule, to print as left/1 after the facts.")
    ] = None,
    library: LibraryOption = None,
    force: Force = False,
    url: Url = None,
    as_json: Json = False,
) -> None:
    """Print the Prolog facts of a problem's panels, of drawings, or of LOGO programs.

    The panels are p1, p2, ... with the left ones first. A rule from `solve` runs on this text.

    Example: whichside transduce examples/sheet.png > facts.pl
    """
    from whichside.api import TransduceReply, TransduceRequest
    from whichside.client.saving import extended_library, saved_rule

    are_programs = all(path.suffix.lower() in (".logo", ".txt") for path in paths)
    if not are_programs and any(path.suffix.lower() in (".logo", ".txt") for path in paths):
        raise InvalidInputError("give one problem, or only drawings, or only .logo files")
    rules = [saved_rule(rule)] if rule else []
    figures = [function for each in rules for function in each.library]
    functions = extended_library(read_library(library), figures)
    with connect(url) as client:
        if are_programs:
            request = TransduceRequest(programs=list(map(read_text, paths)), library=functions)
        elif are_drawings or not _is_problem(paths, client):
            drawn = client.synthesize(paths, library=functions)
            sources = [program.source for program in drawn.programs]
            request = TransduceRequest(programs=sources, library=drawn.library)
        else:
            request = _request_for_problem(paths[0], functions, client, has_sides=bool(aleph))
        if aleph and not request.positives:
            raise InvalidInputError("--aleph needs a problem with two sides")
        request.paper_facts_only, request.diagrams = paper_facts, bool(diagrams)
        request.library = extended_library(request.library, figures)
        request.rules = [each.term for each in rules]
        reply = client.run(request, TransduceReply)

    if aleph:
        write_files(OutputFolder(aleph, force), reply.aleph_files or {})
    if diagrams:
        svgs = {f"p{number}.svg": svg for number, svg in enumerate(reply.diagrams or [], 1)}
        write_files(OutputFolder(diagrams, force, inputs=paths, series=r"p\d+\.svg"), svgs)
    if as_json:
        print_json(reply)
    else:
        print(reply.prolog, *reply.rules, sep="", end="")


def _is_problem(paths: list[Path], client: Client) -> bool:
    """A picture in which no panels are found is a drawing."""
    from whichside.images.decoding import check_header
    from whichside.images.folders import picture_paths
    from whichside.images.listing import on_disk

    if len(paths) > 1 or paths[0].is_dir():
        if len(paths) == 1 and on_disk(paths[0]).folders_with_pictures():
            return True
        if len(paths := picture_paths(paths)) > 1:
            return False
    if zipfile.is_zipfile(paths[0]):
        return True
    check_header(paths[0].read_bytes(), str(paths[0]))
    try:
        client.panels(paths[0])
    except InvalidInputError:
        print(f"{paths[0]} has no two sides of panels, so it is one drawing.", file=sys.stderr)
        return False
    return True


def _request_for_problem(
    path: Path, library: LibraryField, client: Client, *, has_sides: bool
) -> TransduceRequest:
    from whichside.api import TransduceRequest

    solved = client.solve(path, include=("programs", "panels"), library=library)
    left_count = sum(panel.given_side == "left" for panel in solved.panels or [])
    return TransduceRequest(
        programs=[program.source for program in solved.programs or []],
        library=solved.library or [],
        positives=left_count if has_sides else 0,
    )
