"""Lists a folder on disk or in a zip, and tells its pictures from its other files."""

import re
import zipfile
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path, PurePath

from whichside.common.errors import InvalidInputError, LimitExceededError
from whichside.images.decoding import check_header
from whichside.images.svg import is_svg

MAX_ZIP_ENTRIES = 5000
MAX_ZIP_BYTES = 256 * 2**20
MAX_ZIP_DEPTH = 16

_READABLE = re.compile(
    r"\.(a?png|gif|jp(e?g|e)|jfif?|webp|bmp|dib|tiff?|svg|p[bgpn]m|avif|hei[cf]|pdf)$", re.I
)
_UNREADABLE = re.compile(
    r"\.(svgz|jxl|jp2|j2k|psd|xcf|kra|ora|e?ps|ai|cdr|odg|drawio|excalidraw|vsdx?|dxf|djvu|[ew]mf"
    r"|tga|ico|pcx|qoi|exr|x[bp]m|dng|cr[23]|nef|arw)$",
    re.I,
)
_ARCHIVE = re.compile(r"\.(zip|7z|rar|tar|t?gz|bz2|xz)$", re.I)
_HEADER_BYTES = 4 * 2**20

Reader = Callable[[int], bytes]
"""Gives at most so many bytes of a file, or all of it for -1."""


@dataclass(frozen=True)
class Folder:
    """Nothing is read until it is asked for."""

    name: str
    files: dict[str, Reader] = field(default_factory=dict)
    folders: dict[str, Callable[[], "Folder"]] = field(default_factory=dict)

    @cached_property
    def readable_names(self) -> list[str]:
        return in_natural_order(filter(self._is_readable, self.files))

    @cached_property
    def picture_names(self) -> list[str]:
        """With those that cannot be read, for an error to name, unless they have an export."""
        exported = {PurePath(name).stem for name in self.readable_names}
        unreadable = filter(_UNREADABLE.search, self.files)
        lone = (name for name in unreadable if PurePath(name).stem not in exported)
        return in_natural_order({*self.readable_names, *lone})

    @cached_property
    def panel_names(self) -> list[str]:
        """Among panels, an archive may hold more of them, so an error must name that too."""
        return in_natural_order({*self.picture_names, *filter(_ARCHIVE.search, self.files)})

    def _is_readable(self, name: str) -> bool:
        if _READABLE.search(name) or _UNREADABLE.search(name):
            return bool(_READABLE.search(name))
        header = self.files[name](_HEADER_BYTES)
        if is_svg(header):  # Any web page or note with markup could pass for one.
            return not re.search(r"\.[a-z]\w*$", name, re.I)
        try:
            check_header(header, name)
        except InvalidInputError as error:
            return isinstance(error, LimitExceededError)
        return True

    def read_picture(self, name: str) -> bytes:
        data = self.files[name](-1)
        check_header(data, f"{self.name}/{name}")
        return data

    def walk(self, prefix: str = "") -> Iterator[tuple[str, "Folder"]]:
        """This folder and then all those in it, each with its path from here."""
        yield prefix, self
        for name in in_natural_order(self.folders):
            yield from self.folders[name]().walk(f"{prefix}{name}/")

    def folders_with_pictures(self) -> list[str]:
        return [
            name
            for name in in_natural_order(self.folders)
            if any(inner.picture_names for _, inner in self.folders[name]().walk())
        ]


def in_natural_order(names: Iterable[str]) -> list[str]:
    """2.png before 10.png."""
    return sorted(names, key=lambda name: (re.sub(r"\d+", _padded, name.lower()), name))


def _padded(number: re.Match[str]) -> str:
    return number[0].zfill(20)


def is_stray(name: str) -> bool:
    is_backup = name.lower().endswith(("~", ".bak", ".orig"))
    return name.startswith(".") or is_backup or name in ("__MACOSX", "@eaDir")


def on_disk(path: Path, reached_through: tuple[Path, ...] = ()) -> Folder:
    folder, trail = Folder(str(path)), (*reached_through, path.resolve())
    for entry in path.iterdir():
        if is_stray(entry.name):
            continue
        if entry.is_dir():
            is_loop = any(above.is_relative_to(entry.resolve()) for above in trail)
            if not is_loop:
                folder.folders[entry.name] = partial(on_disk, entry, trail)
        elif entry.is_file() or _READABLE.search(entry.name):  # Not a pipe or a broken link.
            folder.files[entry.name] = partial(_read, entry)
    return folder


def _read(path: Path, size: int) -> bytes:
    with path.open("rb") as file:
        return file.read(size)


def in_zip(archive: zipfile.ZipFile, name: str) -> Folder:
    entries = archive.infolist()
    if len(entries) > MAX_ZIP_ENTRIES or sum(e.file_size for e in entries) > MAX_ZIP_BYTES:
        raise LimitExceededError(
            f"{name} is too large a zip: the limits are {MAX_ZIP_ENTRIES} files and "
            f"{MAX_ZIP_BYTES // 2**20} MB unpacked"
        )
    return _tree(((entry.filename, partial(_unpack, archive, entry)) for entry in entries), name)


def _unpack(archive: zipfile.ZipFile, entry: zipfile.ZipInfo, size: int) -> bytes:
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        # The other methods unpack a whole block at once, whatever size the entry claims.
        raise NotImplementedError("use ordinary (deflate) compression")
    with archive.open(entry) as file:
        return file.read(entry.file_size if size < 0 else min(size, entry.file_size))


def in_memory(files: dict[str, bytes], name: str) -> Folder:
    return _tree(((path, partial(_start_of, data)) for path, data in files.items()), name)


def _start_of(data: bytes, size: int) -> bytes:
    return data if size < 0 else data[:size]


def _tree(files: Iterable[tuple[str, Reader]], name: str) -> Folder:
    root = Folder(name)
    for given, read in files:
        path = given.replace("\\", "/")  # Windows PowerShell writes backslashes.
        parts = PurePath(path.lstrip("/")).parts
        if ".." in parts:
            raise InvalidInputError(f"{name} holds {path}, whose path leads out of its folder")
        if not parts or any(map(is_stray, parts)):
            continue
        if len(parts) > MAX_ZIP_DEPTH:
            raise LimitExceededError(f"{name} holds {path}, more than {MAX_ZIP_DEPTH} folders deep")
        folder = root
        for part in parts if path.endswith("/") else parts[:-1]:
            # Each call of this partial gives a view of the same two dicts.
            new = partial(Folder, f"{folder.name}/{part}", {}, {})
            folder = folder.folders.setdefault(part, new)()
        if not path.endswith("/") and folder.files.setdefault(parts[-1], read) is not read:
            raise InvalidInputError(f"{name} holds {path} twice: give each file its own name")
    return root
