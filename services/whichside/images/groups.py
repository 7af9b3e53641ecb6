"""Any number of groups of panels: their files in a folder or a zip, and their pictures."""

import io
import zipfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from whichside.common.arrays import Picture
from whichside.common.errors import InvalidInputError, LimitExceededError
from whichside.images.folders import QUERY_NAMES, named, panel_names, queries_in
from whichside.images.leaves import ruling_in
from whichside.images.listing import Folder, in_natural_order, in_zip, on_disk
from whichside.images.panels import MAX_LIST_PIXELS, leaves_of, panel_of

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


def read_groups_zip(data: bytes, name: str) -> GroupFiles:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            return _groups_in(in_zip(archive, name))
    except InvalidInputError:
        raise
    except Exception as error:  # Each compression method, and encryption, has errors of its own.
        raise InvalidInputError(f"{name} is not a zip that can be read: {error}") from error


def _groups_in(folder: Folder) -> GroupFiles:
    names = in_natural_order(name for name in folder.folders if name.lower() not in QUERY_NAMES)
    loose = [name for name in folder.picture_names if Path(name).stem.lower() != "sheet"]
    if loose:
        raise InvalidInputError(
            f"{folder.name} has pictures that are in no group: {named(loose)}. Give each group a "
            "folder, and put new drawings in queries/"
        )
    if len(names) == 1 and (inner := folder.folders[names[0]]()).folders_with_pictures():
        files = _groups_in(inner)
        own = {f"{names[0]}/{name}": data for name, data in files.queries.items()}
        return GroupFiles(files.groups, queries_in(folder) | own)
    if len(names) < 2:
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
    leaves, pixels = {}, 0
    for field, images in groups.items():
        leaves[field] = leaves_of(images, field)
        pixels += sum(leaf.picture.shape[0] * leaf.picture.shape[1] for leaf in leaves[field])
        if pixels > 2 * MAX_LIST_PIXELS:
            raise LimitExceededError(f"the groups have over {2 * MAX_LIST_PIXELS:,} pixels in all")
    ruling = ruling_in(*leaves.values())
    panels = {field: [panel_of(leaf, ruling) for leaf in own] for field, own in leaves.items()}
    return panels, [panel_of(leaf, ruling) for leaf in leaves_of(queries, "queries")]
