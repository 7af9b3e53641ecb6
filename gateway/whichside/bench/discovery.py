"""Finds the problems of a benchmark, and the group in which each is reported."""

import os
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from whichside.bench.protocols import Kind
from whichside.common.errors import InvalidInputError
from whichside.common.text import read_text
from whichside.images.folders import side_pairs
from whichside.images.listing import Folder, in_natural_order, on_disk

ODD_FOLDERS = ("others", "odd")


@dataclass(frozen=True)
class Problem:
    name: str
    group: str
    path: Path


def find_problems(root: Path, splits: Sequence[str], limit: int | None) -> list[Problem]:
    return survey(root, splits, limit)[0]


def survey(
    root: Path, splits: Sequence[str], limit: int | None, kind: Kind = "solve"
) -> tuple[list[Problem], list[Path]]:
    """The problems, and the pictures and folders that were passed over as being none."""
    if not root.is_dir():
        raise InvalidInputError(f"{root} is not a folder")
    paths, passed_over = _problem_paths(root, kind)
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
    return problems, passed_over


def printable(text: str) -> str:
    """A file's name may hold bytes that are not UTF-8, which no result file could."""
    return os.fsencode(text).decode(errors="backslashreplace")


def _problem_paths(root: Path, kind: Kind) -> tuple[list[Path], list[Path]]:
    loose: list[Path] = []
    found = list(_problem_folders(on_disk(root), loose, kind))
    if not found:
        if not (sheets := [path for path in loose if path.parent == root]):
            raise InvalidInputError(
                f"{root} holds no problems: no folder with two sides or groups in it, and no sheet"
            )
        return sheets, [path for path in loose if path.parent != root]
    paths, twins = [Path(folder.name) for folder in found], _unreadable_twins(found)
    return [path for path in paths if path not in twins], loose + sorted(twins)


def has_own_groups(folder: Folder, kind: Kind) -> bool:
    """Whether it is a problem of that kind, and not just two sides that can be made into one."""
    if kind == "odd-one-out":
        return all(name in folder.folders for name in ODD_FOLDERS)
    if kind != "classify":
        return False
    inner = [folder.folders[name]() for name in folder.folders_with_pictures()]
    return len(inner) > 1 and not any(each.folders_with_pictures() for each in inner)


def _problem_folders(folder: Folder, loose: list[Path], kind: Kind) -> Iterator[Folder]:
    """Adds the pictures that are in none of them to `loose`."""
    # Problems numbered 0 and 1 are not a pair of sides: sides hold no folders that are problems.
    pairs = side_pairs(folder.folders)
    has_sides = pairs and not any(
        side_pairs(inner.folders) for _, inner in folder.folders[pairs[0][0]]().walk()
    )
    if has_sides or has_own_groups(folder, kind):
        yield folder
        return
    loose += (Path(folder.name, name) for name in folder.picture_names)
    for name in in_natural_order(folder.folders):
        yield from _problem_folders(folder.folders[name](), loose, kind)


def _unreadable_twins(problems: Sequence[Folder]) -> set[Path]:
    """Bongard-LOGO's generator writes each problem twice, under png/ and under ps/."""
    readable = {problem.name for problem in problems if _is_readable(problem)}
    if len(readable) == len(problems):
        return set()
    known = {key for each in problems if each.name in readable for key in _twin_keys(each)}
    unreadable = (each for each in problems if each.name not in readable)
    return {Path(each.name) for each in unreadable if known & _twin_keys(each)}


def _is_readable(problem: Folder) -> bool:
    return any(folder.readable_names for _, folder in problem.walk())


def _twin_keys(problem: Folder) -> set[object]:
    """Twins share a key: their panels have the same names, and their paths differ in one part."""
    stems = frozenset(
        prefix + Path(name).stem
        for prefix, folder in problem.walk()
        for name in folder.files
        if prefix
    )
    parts = Path(problem.name).parts
    return {(parts[:index], parts[index + 1 :], stems) for index in range(len(parts))}


def _group_of(path: Path, root: Path) -> str:
    parts = [part for part in path.relative_to(root).parts if part not in ("images", "png")]
    return "/".join(parts[:-1]) or root.resolve().name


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
