"""Any number of groups of panels: their files in a folder or a zip, and their pictures."""

import io
import zipfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from whichside.common.arrays import Picture
from whichside.common.errors import InvalidInputError
from whichside.images.folders import QUERY_NAMES, loose_pictures, named, panel_names, queries_in
from whichside.images.listing import Folder, in_memory, in_natural_order, in_zip, on_disk
from whichside.images.panels import check_list, read_examples, read_panels

Files = dict[str, bytes]
"""By file name."""


@dataclass(frozen=True)
class GroupFiles:
    groups: dict[str, Files]
    queries: Files


def read_groups(path: Path) -> GroupFiles:
    """A folder or a zip, with a folder for each group."""
    if path.is_dir():
        return _groups_in(on_disk(path))
    return read_groups_zip(path.read_bytes(), str(path))


def read_groups_tree(files: Files, name: str, *, may_be_one: bool = False) -> GroupFiles:
    """A folder's files, by their paths."""
    return _groups_in(in_memory(files, name), may_be_one)


def read_groups_zip(data: bytes, name: str, *, may_be_one: bool = False) -> GroupFiles:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            return _groups_in(in_zip(archive, name), may_be_one)
    except InvalidInputError:
        raise
    except Exception as error:  # Each compression method, and encryption, has errors of its own.
        raise InvalidInputError(f"{name} is not a zip that can be read: {error}") from error


def _groups_in(folder: Folder, may_be_one: bool = False) -> GroupFiles:
    names = in_natural_order(name for name in folder.folders if name.lower() not in QUERY_NAMES)
    if loose := loose_pictures(folder):
        raise InvalidInputError(
            f"{folder.name} has pictures that are in no group: {named(loose)}. Give each group a "
            "folder, and put new drawings in queries/"
        )
    if len(names) == 1 and (inner := folder.folders[names[0]]()).folders_with_pictures():
        files = _groups_in(inner, may_be_one)
        own = {f"{names[0]}/{name}": data for name, data in files.queries.items()}
        return GroupFiles(files.groups, queries_in(folder) | own)
    if len(names) < (1 if may_be_one else 2):
        raise InvalidInputError(
            f"{folder.name} needs a folder for each of two or more groups. It has "
            f"{named(names) or 'none'}"
        )
    groups = [folder.folders[name]() for name in names]
    return GroupFiles(
        {
            name: {f"{name}/{file}": group.read_picture(file) for file in files}
            for name, group, files in zip(names, groups, panel_names(groups), strict=True)
        },
        queries_in(folder),
    )


def read_group_panels(
    groups: Mapping[str, Sequence[bytes]], queries: Sequence[bytes] = ()
) -> tuple[dict[str, list[Picture]], list[Picture]]:
    """By field. Only the groups decide what is paper, and each query is then read as they were."""
    check_list(queries, "queries")
    panels, stationery = read_examples(groups)
    return panels, read_panels(queries, "queries", stationery)
