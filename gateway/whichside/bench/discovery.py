"""Finds the problems of a benchmark, and the group in which each is reported."""

import os
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from whichside.common.errors import InvalidInputError
from whichside.common.text import read_text
from whichside.images.folders import in_natural_order, is_stray, picture_paths, side_pairs


@dataclass(frozen=True)
class Problem:
    name: str
    group: str
    path: Path


def find_problems(root: Path, splits: Sequence[str], limit: int | None) -> list[Problem]:
    if not root.is_dir():
        raise InvalidInputError(f"{root} is not a folder")
    paths = list(_problem_folders(root)) or _sheets(root)
    split_file = next(iter(sorted([*root.glob("*split.json"), *root.glob("*/*split.json")])), None)
    if split_file:
        groups = _groups_in(split_file, splits, {path.name: path for path in paths})
    elif splits:
        raise InvalidInputError(f"--split needs a split file, and {root} has no *split.json")
    else:
        groups = [(_group_of(path, root), path) for path in paths]

    taken: Counter[str] = Counter()
    problems = []
    for group, path in groups:
        taken[group] += 1
        if limit is None or taken[group] <= limit:
            name = path.relative_to(root).as_posix() if path != root else root.resolve().name
            problems.append(Problem(printable(name), printable(group), path))
    return problems


def printable(text: str) -> str:
    """A file's name may hold bytes that are not UTF-8, which no result file could."""
    return os.fsencode(text).decode(errors="backslashreplace")


def _problem_folders(folder: Path) -> Iterator[Path]:
    with os.scandir(folder) as entries:
        names = [entry.name for entry in entries if entry.is_dir() and not is_stray(entry.name)]
    # Problems numbered 0 and 1 are not a pair of sides: sides hold no folders that are problems.
    pairs = side_pairs(names)
    if pairs and not any(_problem_folders(folder / pairs[0][0])):
        yield folder
        return
    for name in in_natural_order(names):
        if not folder.resolve().is_relative_to((folder / name).resolve()):  # A link that loops.
            yield from _problem_folders(folder / name)


def _sheets(root: Path) -> list[Path]:
    try:
        return picture_paths([root])
    except InvalidInputError:
        raise InvalidInputError(
            f"{root} holds no problems: no folder with two sides in it, and no sheet"
        ) from None


def _group_of(path: Path, root: Path) -> str:
    parts = [part for part in path.relative_to(root).parts[:-1] if part != "images"]
    return "/".join(parts) or root.resolve().name


def _groups_in(file: Path, wanted: Sequence[str], found: dict[str, Path]) -> list[tuple[str, Path]]:
    try:
        splits = TypeAdapter(dict[str, list[str]]).validate_json(read_text(file))
    except ValidationError as error:
        raise InvalidInputError(f"{file} must map each split to a list of problem names") from error
    wanted = wanted or [name for name in splits if name.startswith("test")] or list(splits)
    for split in wanted:
        if split not in splits:
            raise InvalidInputError(f"{file} has no split {split!r}, only {', '.join(splits)}")
    # A problem that is listed but absent is reported as a failure, so that no table hides it.
    groups = [
        (split, found.get(name, file.parent / Path(name).name))
        for split in wanted
        for name in splits[split]
    ]
    if not groups:
        raise InvalidInputError(f"{file} lists no problems under {', '.join(wanted)}")
    return groups
