"""Finds a problem's files in a folder or a zip, whatever its sides are called.

Every picture is used or named in an error: leaving one out unsaid could change the answer.
"""

import io
import zipfile
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePath

from whichside.common.errors import InvalidInputError
from whichside.images.decoding import check_header
from whichside.images.listing import Folder, in_memory, in_natural_order, in_zip, on_disk

SIDE_NAMES = (
    ("left", "right"),
    ("pos", "neg"),
    ("positive", "negative"),
    ("positives", "negatives"),
    ("a", "b"),
    ("1", "0"),
)
QUERY_NAMES = ("queries", "query", "test")

_MOST_NAMED = 20


@dataclass(frozen=True)
class ProblemFiles:
    """Either two sides, or a sheet."""

    left: list[bytes] = field(default_factory=list)
    right: list[bytes] = field(default_factory=list)
    sheet: bytes | None = None
    queries: dict[str, bytes] = field(default_factory=dict)
    """By file name."""


def read_problem(path: Path) -> ProblemFiles:
    """A folder, a zip or a sheet."""
    if path.is_dir():
        return _problem_in(on_disk(path))
    return read_problem_file(path.read_bytes(), str(path))


def read_problem_file(data: bytes, name: str) -> ProblemFiles:
    """A zip or a sheet."""
    if not data.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        check_header(data, name)
        return ProblemFiles(sheet=data)
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            return _problem_in(in_zip(archive, name))
    except InvalidInputError:
        raise
    except Exception as error:  # Each compression method, and encryption, has errors of its own.
        raise InvalidInputError(f"{name} is a zip that cannot be read: {error}") from error


def read_problem_tree(files: dict[str, bytes], name: str) -> ProblemFiles:
    """A folder's files, by their paths."""
    return _problem_in(in_memory(files, name))


def picture_paths(paths: Iterable[Path]) -> list[Path]:
    """The given files, and the pictures in the given folders, at any depth."""
    found = []
    for path in paths:
        if not path.is_dir():
            found.append(path)
        elif inside := [name for name, _, _ in _panels_under(on_disk(path))]:
            found += [path / name for name in inside]
        else:
            raise InvalidInputError(f"{path} holds no images")
    return found


def side_paths(path: Path) -> list[Path]:
    """The given file, or the panels of the side that the given folder holds."""
    if not path.is_dir():
        return [path]
    (names,) = panel_names([on_disk(path)])
    return [path / name for name in names]


def side_pairs(folder_names: Iterable[str]) -> list[tuple[str, str]]:
    """The pairs among the names that mean left and right."""
    spelling = {name.lower(): name for name in folder_names}
    return [
        (spelling[left], spelling[right])
        for left, right in SIDE_NAMES
        if left in spelling and right in spelling
    ]


def named(names: Sequence[str]) -> str:
    """A list that is short enough for a message."""
    more = f" and {len(names) - _MOST_NAMED} more" if len(names) > _MOST_NAMED else ""
    return ", ".join(names[:_MOST_NAMED]) + more


def _problem_in(folder: Folder) -> ProblemFiles:
    if side_names := _side_names(folder):
        _check_all_used(folder, side_names)
        sides = [folder.folders[name]() for name in side_names]
        left, right = (
            list(map(side.read_picture, names))
            for side, names in zip(sides, panel_names(sides), strict=True)
        )
        return ProblemFiles(left, right, queries=queries_in(folder))
    pictures, filled = folder.picture_names, folder.folders_with_pictures()
    others = [name for name in filled if name.lower() not in QUERY_NAMES]
    if len(pictures) == 1 and not others:
        return ProblemFiles(sheet=folder.read_picture(pictures[0]), queries=queries_in(folder))
    if len(wrappers := others or filled) == 1:
        inner = folder.folders[wrappers[0]]()
        # Pictures in a folder such as left/ or test/ are panels, and not a wrapped sheet.
        is_reserved = any(wrappers[0].lower() in names for names in (*SIDE_NAMES, QUERY_NAMES))
        if inner.folders_with_pictures() or not (is_reserved or pictures):
            files = _problem_in(inner)
            _check_all_used(folder, wrappers)
            if not others or not (outer := queries_in(folder)):
                return files
            own = {f"{wrappers[0]}/{name}": data for name, data in files.queries.items()}
            return replace(files, queries=outer | own)
    found = named([*(f"{name}/" for name in in_natural_order(folder.folders)), *pictures])
    raise InvalidInputError(
        f"{folder.name} needs a folder for each side (left and right, pos and neg, A and B, or "
        f"1 and 0), or one sheet. It has {found or 'no folders and no images'}"
    )


def _side_names(folder: Folder) -> tuple[str, str] | None:
    if not (pairs := side_pairs(folder.folders)):
        return None
    if len(pairs) > 1:
        choices = " and ".join("/".join(pair) for pair in pairs)
        raise InvalidInputError(f"{folder.name} has both {choices} folders: keep one pair")
    for side in pairs[0]:
        twins = sorted(name for name in folder.folders if name.lower() == side.lower())
        if len(twins) > 1:
            raise InvalidInputError(f"{folder.name} has both {' and '.join(twins)}: keep one")
    return pairs[0]


def _check_all_used(folder: Folder, used: Collection[str]) -> None:
    unused = [
        f"{name}/"
        for name in folder.folders_with_pictures()
        if name not in used and name.lower() not in QUERY_NAMES
    ]
    unused += loose_pictures(folder)
    if unused:
        raise InvalidInputError(
            f"{folder.name} has pictures that would be left out: {named(unused)}. A problem has "
            "two sides: move them into a side, into queries/, or out of the problem"
        )


def loose_pictures(folder: Folder) -> list[str]:
    """All but `sheet.*`: collections keep the whole page beside the panels cut from it."""
    return [name for name in folder.picture_names if PurePath(name).stem.lower() != "sheet"]


def panel_names(sides: Sequence[Folder]) -> list[list[str]]:
    # Such a folder could as well be old/ or test/ as more of the side.
    if inner := [f"{side.name}/{name}/" for side in sides for name in side.folders_with_pictures()]:
        raise InvalidInputError(
            f"pictures in a folder within a side would be left out: {named(inner)}. Move them "
            "up into the side, or out of the problem"
        )
    for side in sides:
        if not side.panel_names:
            raise InvalidInputError(
                f"{side.name} holds no images: each side needs at least one panel"
            )
    return [side.panel_names for side in sides]


def queries_in(folder: Folder) -> dict[str, bytes]:
    return {
        f"{name}/{path}": holder.read_picture(file)
        for name in sorted(folder.folders)
        if name.lower() in QUERY_NAMES
        for path, holder, file in _panels_under(folder.folders[name]())
    }


def _panels_under(folder: Folder) -> list[tuple[str, Folder, str]]:
    """Each picture's path from `folder`, the folder that holds it, and its name there."""
    return [
        (prefix + name, holder, name)
        for prefix, holder in folder.walk()
        for name in holder.panel_names
    ]
