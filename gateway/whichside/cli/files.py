"""The files that commands read and write."""

from __future__ import annotations

import sys
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from whichside.common.errors import InvalidInputError

if TYPE_CHECKING:
    from whichside.api import LibraryField

RuleFile = Annotated[Path, typer.Argument(help="A file from `whichside solve --save-rule`.")]
Drawings = Annotated[list[Path], typer.Argument(help="Images, or folders of them.")]
LikeOption = Annotated[
    list[Path] | None,
    typer.Option(metavar="PATH", help="A drawing, or a folder of them, to imitate. Repeatable."),
]
LibraryOption = Annotated[
    Path | None, typer.Option(metavar="FILE", help="A file from `whichside learn-library`.")
]


def read_library(path: Path | None) -> LibraryField:
    from whichside.api import LibraryFile
    from whichside.common.validation import read_saved

    return read_saved(path, LibraryFile, "library", "whichside learn-library") if path else []


def output_file(*names: str, help: str) -> Any:
    """An option that is checked before the work, whose result would otherwise be lost."""
    return typer.Option(*names, metavar="FILE", help=help, dir_okay=False, callback=_in_a_folder)


def output_folder(help: str) -> Any:
    return typer.Option(metavar="DIR", help=help, file_okay=False)


def _in_a_folder(path: Path | None) -> Path | None:
    if path and not path.parent.is_dir():
        raise InvalidInputError(f"{path}: there is no folder {path.parent} to write it in")
    return path


def check_empty(folder: Path) -> None:
    if folder.exists() and any(folder.iterdir()):
        raise InvalidInputError(f"{folder} is not empty: name a new folder")


def write_files(folder: Path, files: Mapping[str, bytes | str]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        data = content.encode() if isinstance(content, str) else content
        (folder / Path(name).name).write_bytes(data)
    print(f"Wrote {len(files)} files to {folder}", file=sys.stderr)
