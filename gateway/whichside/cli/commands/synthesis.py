"""`whichside synthesize`, `render` and `learn-library`."""

from __future__ import annotations

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from whichside.cli.support import Json, Url, print_json, read_text, run
from whichside.common.errors import InvalidInputError

if TYPE_CHECKING:
    from whichside.pipeline.libraries import LibraryField

Drawings = Annotated[list[Path], typer.Argument(help="Images, or folders of them.")]
LibraryOption = Annotated[
    Path | None, typer.Option(metavar="FILE", help="A file from `whichside learn-library`.")
]


def register(app: typer.Typer) -> None:
    for command in (synthesize, render, learn_library):
        app.command()(command)


def read_library(path: Path | None) -> LibraryField:
    from whichside.client.validation import ValidationError, describe
    from whichside.pipeline.libraries import LibraryFile

    try:
        return LibraryFile.model_validate_json(read_text(path)) if path else []
    except ValidationError as error:
        raise InvalidInputError(
            f"{path} is not a library that this version can read, such as "
            f"`whichside learn-library` writes ({describe(error)[:200]})"
        ) from error


def _read_drawings(drawings: list[Path]) -> tuple[list[Path], list[bytes]]:
    from whichside.images.decoding import check_header
    from whichside.images.folders import picture_paths

    paths = picture_paths(drawings)
    images = [path.read_bytes() for path in paths]
    for path, image in zip(paths, images, strict=True):
        check_header(image, str(path))
    return paths, images


def synthesize(
    drawings: Drawings,
    library: LibraryOption = None,
    out: Annotated[
        Path | None,
        typer.Option(
            metavar="DIR", help="Also write each program and its redraw into this folder."
        ),
    ] = None,
    rivals: Annotated[int, typer.Option(help="The most other readings to show for each.")] = 0,
    url: Url = None,
    as_json: Json = False,
) -> None:
    """Write a LOGO program that redraws each drawing.

    Example: whichside synthesize drawing.png > drawing.logo
    """
    from whichside.pipeline.operations.synthesis import SynthesizeReply, SynthesizeRequest

    paths, images = _read_drawings(drawings)
    request = SynthesizeRequest(panels=images, library=read_library(library), rivals=rivals)
    reply = run(request, SynthesizeReply, url)
    definitions = "".join(f"{function.source}\n" for function in reply.library)
    if out:
        out.mkdir(parents=True, exist_ok=True)
        for number, (path, program) in enumerate(zip(paths, reply.programs, strict=True), 1):
            source = f"{definitions}\n{program.source}\n"
            (out / f"{number}-{path.stem}.logo").write_text(source, encoding="utf-8")
            (out / f"{number}-{path.stem}.png").write_bytes(program.redraw)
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
    out: Annotated[Path, typer.Option("--out", "-o", help="The .png or .svg file to write.")],
    library: LibraryOption = None,
    width: Annotated[int, typer.Option(help="In pixels.")] = 400,
    height: Annotated[int | None, typer.Option(help="In pixels; by default, the width.")] = None,
    url: Url = None,
    as_json: Json = False,
) -> None:
    """Run a LOGO program and save its drawing.

    Example: whichside render drawing.logo -o drawing.svg
    """
    from whichside.pipeline.operations.synthesis import RenderReply, RenderRequest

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
    out: Annotated[Path, typer.Option("--out", "-o", help="The library file to write.")],
    url: Url = None,
    as_json: Json = False,
) -> None:
    """Learn LOGO functions from drawings, starting from the bare primitives.

    Example: whichside learn-library drawings/ -o library.json
    """
    from whichside.pipeline.operations.synthesis import LearnLibraryReply, LearnLibraryRequest

    reply = run(LearnLibraryRequest(panels=_read_drawings(drawings)[1]), LearnLibraryReply, url)
    out.write_text(reply.library.model_dump_json(indent=2) + "\n", encoding="utf-8")
    if as_json:
        print_json(reply)
    else:
        print(*(function.source for function in reply.library.functions), sep="\n")
        print(f"; {reply.tokens_before} tokens without the library, {reply.tokens_after} with it")
    print(f"Wrote {out}", file=sys.stderr)
