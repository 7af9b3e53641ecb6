"""`whichside synthesize`, `render` and `learn-library`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from whichside.cli.files import (
    Drawings,
    Force,
    LibraryOption,
    output_file,
    output_folder,
    read_library,
)
from whichside.cli.output_folders import OutputFolder, write_files
from whichside.cli.support import Json, Url, connect, print_json, run
from whichside.common.errors import InvalidInputError
from whichside.common.text import read_text


def register(app: typer.Typer) -> None:
    for command in (synthesize, render, learn_library):
        app.command()(command)


def synthesize(
    drawings: Drawings,
    library: LibraryOption = None,
    out: Annotated[
        Path | None, output_folder("Also write each program and its redraw into this folder.")
    ] = None,
    rivals: Annotated[int, typer.Option(help="The most other readings to show for each.")] = 0,
    force: Force = False,
    url: Url = None,
    as_json: Json = False,
) -> None:
    """Write a LOGO program that redraws each drawing.

    Example: whichside synthesize drawing.png > drawing.logo
    """
    from whichside.images.folders import picture_paths

    paths = picture_paths(drawings)
    with connect(url) as client:
        reply = client.synthesize(paths, library=read_library(library), rivals=rivals)
    definitions = "".join(f"{function.source}\n" for function in reply.library)
    if out:
        files: dict[str, bytes | str] = {}
        for number, (path, program) in enumerate(zip(paths, reply.programs, strict=True), 1):
            files[f"{number}-{path.stem}.logo"] = f"{definitions}\n{program.source}\n"
            files[f"{number}-{path.stem}.png"] = program.redraw
        write_files(OutputFolder(out, force, inputs=paths), files)
    if as_json:
        print_json(reply)
        return
    print(definitions, end="")
    for path, program in zip(paths, reply.programs, strict=True):
        print(f"\n; {str(path)!r}: {program.tokens} tokens, fidelity {program.fidelity:.2f}")
        print(program.source)
        for rival in program.rivals:
            print(*(f"; {line}" for line in ["or:", *rival.splitlines()]), sep="\n")


def render(
    source: Annotated[Path, typer.Argument(help="A LOGO program.")],
    out: Annotated[
        Path, output_file("drawing", "--out", "-o", help="The .png or .svg file to write.")
    ],
    library: LibraryOption = None,
    width: Annotated[int, typer.Option(help="In pixels.")] = 400,
    height: Annotated[int | None, typer.Option(help="In pixels; by default, the width.")] = None,
    url: Url = None,
    as_json: Json = False,
) -> None:
    """Run a LOGO program and save its drawing.

    Example: whichside render drawing.logo -o drawing.svg
    """
    from whichside.api import RenderReply, RenderRequest

    if out.suffix.lower() not in (".png", ".svg"):
        raise InvalidInputError(f"{out}: the name must end in .png or .svg")
    request = RenderRequest(
        source=read_text(source),
        library=read_library(library),
        width=width,
        height=width if height is None else height,
        svg=out.suffix.lower() == ".svg",
    )
    reply = run(request, RenderReply, url)
    out.write_bytes(reply.svg.encode() if reply.svg else reply.image)
    if as_json:
        print_json(reply)
    print(f"Wrote {out}", file=sys.stderr)


def learn_library(
    drawings: Drawings,
    out: Annotated[Path, output_file("library", "--out", "-o", help="The library file to write.")],
    url: Url = None,
    as_json: Json = False,
) -> None:
    """Learn LOGO functions from drawings, starting from the bare primitives.

    Example: whichside learn-library drawings/ -o library.json
    """
    with connect(url) as client:
        reply = client.learn_library(drawings)
    out.write_text(reply.library.model_dump_json(indent=2) + "\n", encoding="utf-8")
    if as_json:
        print_json(reply)
    else:
        print(*(function.source for function in reply.library.functions), sep="\n")
        print(f"; {reply.tokens_before} tokens without the library, {reply.tokens_after} with it")
    print(f"Wrote {out}", file=sys.stderr)
