"""The files that commands read and write."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from whichside.common.errors import InvalidInputError

if TYPE_CHECKING:
    from whichside.api import LibraryField
    from whichside.client.overwriting import Kind

RuleFile = Annotated[Path, typer.Argument(help="A file from `whichside solve --save-rule`.")]
Drawings = Annotated[list[Path], typer.Argument(help="Images, or folders of them.")]
LikeOption = Annotated[
    list[Path] | None,
    typer.Option(metavar="PATH", help="A drawing, or a folder of them, to imitate. Repeatable."),
]
Force = Annotated[
    bool, typer.Option("--force", help="In an output folder, replace even files that you edited.")
]
LibraryOption = Annotated[
    Path | None, typer.Option(metavar="FILE", help="A file from `whichside learn-library`.")
]


def read_library(path: Path | None) -> LibraryField:
    from whichside.api import LibraryFile
    from whichside.common.validation import read_saved

    return read_saved(path, LibraryFile, "library", "whichside learn-library") if path else []


def output_file(kind: Kind, *names: str, help: str) -> Any:
    """An option that is checked before the work, whose result would otherwise be lost."""

    def checked(path: Path | None) -> Path | None:
        if path and not path.parent.is_dir():
            raise InvalidInputError(f"{path}: there is no folder {path.parent} to write it in")
        if path and path.exists():
            from whichside.client.overwriting import check_replaceable

            check_replaceable(path, kind)
        return path

    return typer.Option(*names, metavar="FILE", help=help, dir_okay=False, callback=checked)


def output_folder(help: str) -> Any:
    return typer.Option(metavar="DIR", help=help, file_okay=False)
