"""Finds a problem's files in a folder or a zip, whatever its sides are called."""

import io
import re
import zipfile
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path, PurePath

from whichside.common.errors import InvalidInputError, LimitExceededError
from whichside.images.decoding import check_header

SIDE_NAMES = (
    ("left", "right"),
    ("pos", "neg"),
    ("positive", "negative"),
    ("positives", "negatives"),
    ("a", "b"),
    ("1", "0"),
)
QUERY_NAMES = ("queries", "query", "test")

MAX_ZIP_ENTRIES = 5000
MAX_ZIP_BYTES = 256 * 2**20
MAX_ZIP_DEPTH = 16

# Pictures that cannot be read are listed too: leaving a panel out unsaid would change the answer.
_PICTURE = re.compile(
    r"\.(a?png|gif|jp(e?g|e)|jfif?|webp|bmp|dib|tiff?|svgz?|p[bgpn]m|avif"
    r"|hei[cf]|jxl|jp2|psd|xcf|eps|[ew]mf|tga|dng)$",
    re.I,
)


@dataclass(frozen=True)
class ProblemFiles:
    """Either two sides, or a sheet."""

    left: list[bytes] = field(default_factory=list)
    right: list[bytes] = field(default_factory=list)
    sheet: bytes | None = None
    queries: dict[str, bytes] = field(default_factory=dict)
    """By file name."""


@dataclass(frozen=True)
class _Folder:
    """Lists a folder on disk or in a zip. Nothing is read until it is asked for."""

    name: str
    files: dict[str, Callable[[], bytes]] = field(default_factory=dict)
    folders: dict[str, Callable[[], "_Folder"]] = field(default_factory=dict)

    def picture_names(self) -> list[str]:
        return in_natural_order(filter(self._is_picture, self.files))

    def _is_picture(self, name: str) -> bool:
        if re.search(r"\.[a-z]\w*$", name, re.I):
            return bool(_PICTURE.search(name))
        try:
            check_header(self.files[name](), name)
        except InvalidInputError as error:
            return isinstance(error, LimitExceededError)
        return True

    def is_bare(self) -> bool:
        return not (self.folders or self.picture_names())

    def pictures(self) -> dict[str, bytes]:
        pictures = {name: self.files[name]() for name in self.picture_names()}
        for name, data in pictures.items():
            check_header(data, f"{self.name}/{name}")
        return pictures


def read_problem(path: Path) -> ProblemFiles:
    """A folder, a zip or a sheet."""
    if path.is_dir():
        return _problem_in(_on_disk(path))
    return read_problem_file(path.read_bytes(), str(path))


def read_problem_file(data: bytes, name: str) -> ProblemFiles:
    """A zip or a sheet."""
    if not data.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        check_header(data, name)
        return ProblemFiles(sheet=data)
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            return _problem_in(_in_zip(archive, name))
    except InvalidInputError:
        raise
    except Exception as error:  # Each compression method, and encryption, has errors of its own.
        raise InvalidInputError(f"{name} is a zip that cannot be read: {error}") from error


def read_problem_tree(files: Mapping[str, bytes], name: str) -> ProblemFiles:
    """A folder's files, by their paths."""
    return _problem_in(_tree({path: partial(bytes, data) for path, data in files.items()}, name))


def picture_paths(paths: Iterable[Path]) -> list[Path]:
    """The given files, and the pictures in the given folders."""
    found = []
    for path in paths:
        if not path.is_dir():
            found.append(path)
        elif names := _on_disk(path).picture_names():
            found += [path / name for name in names]
        else:
            raise InvalidInputError(f"{path} holds no images")
    return found


def side_pairs(folder_names: Iterable[str]) -> list[tuple[str, str]]:
    """The pairs among the names that mean left and right."""
    spelling = {name.lower(): name for name in folder_names}
    return [
        (spelling[left], spelling[right])
        for left, right in SIDE_NAMES
        if left in spelling and right in spelling
    ]


def in_natural_order(names: Iterable[str]) -> list[str]:
    """2.png before 10.png."""
    return sorted(names, key=lambda name: (re.sub(r"\d+", _padded, name.lower()), name))


def _padded(number: re.Match[str]) -> str:
    return number[0].zfill(20)


def _problem_in(folder: _Folder) -> ProblemFiles:
    if sides := _side_names(folder):
        left, right = (_side_in(folder.folders[name]()) for name in sides)
        return ProblemFiles(left, right, queries=_queries_in(folder))
    picture_count = len(folder.picture_names())
    others = [name for name in folder.folders if name.lower() not in QUERY_NAMES]
    if picture_count == 1 and all(folder.folders[name]().is_bare() for name in others):
        (sheet,) = folder.pictures().values()
        return ProblemFiles(sheet=sheet, queries=_queries_in(folder))
    if len(wrappers := others or list(folder.folders)) == 1:
        inner = folder.folders[wrappers[0]]()
        # Pictures in a folder such as left/ or test/ are panels, and not a wrapped sheet.
        is_reserved = any(wrappers[0].lower() in names for names in (*SIDE_NAMES, QUERY_NAMES))
        if inner.folders or not (is_reserved or picture_count):
            files = _problem_in(inner)
            return replace(files, queries=_queries_in(folder) | files.queries) if others else files
    found = ", ".join(f"{name}/" for name in in_natural_order(folder.folders)[:6]) or "no folders"
    raise InvalidInputError(
        f"{folder.name} needs a folder for each side (left and right, pos and neg, A and B, or "
        f"1 and 0), or one sheet. It has {found} and {picture_count} image(s)"
    )


def _side_names(folder: _Folder) -> tuple[str, str] | None:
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


def _queries_in(folder: _Folder) -> dict[str, bytes]:
    return {
        f"{name}/{file}": data
        for name in sorted(folder.folders)
        if name.lower() in QUERY_NAMES
        for file, data in folder.folders[name]().pictures().items()
    }


def _side_in(folder: _Folder) -> list[bytes]:
    if pictures := folder.pictures():
        return list(pictures.values())
    raise InvalidInputError(f"{folder.name} holds no images: each side needs at least one panel")


def is_stray(name: str) -> bool:
    return name.startswith(".") or name.endswith("~") or name in ("__MACOSX", "@eaDir")


def _on_disk(path: Path) -> _Folder:
    folder = _Folder(str(path))
    for entry in path.iterdir():
        if is_stray(entry.name):
            continue
        if entry.is_dir():
            folder.folders[entry.name] = partial(_on_disk, entry)
        else:
            folder.files[entry.name] = entry.read_bytes
    return folder


def _in_zip(archive: zipfile.ZipFile, name: str) -> _Folder:
    entries = archive.infolist()
    if len(entries) > MAX_ZIP_ENTRIES or sum(e.file_size for e in entries) > MAX_ZIP_BYTES:
        raise LimitExceededError(
            f"{name} is too large a zip: the limits are {MAX_ZIP_ENTRIES} files and "
            f"{MAX_ZIP_BYTES // 2**20} MB unpacked"
        )
    return _tree({entry.filename: partial(_unpack, archive, entry) for entry in entries}, name)


def _tree(files: Mapping[str, Callable[[], bytes]], name: str) -> _Folder:
    root = _Folder(name)
    for given, read in files.items():
        path = given.replace("\\", "/")  # Windows PowerShell writes backslashes.
        parts = PurePath(path.lstrip("/")).parts
        if not parts or len(parts) > MAX_ZIP_DEPTH or any(map(is_stray, parts)):
            continue
        folder = root
        for part in parts if path.endswith("/") else parts[:-1]:
            # Each call of this partial gives a view of the same two dicts.
            new = partial(_Folder, f"{folder.name}/{part}", {}, {})
            folder = folder.folders.setdefault(part, new)()
        if not path.endswith("/"):
            folder.files[parts[-1]] = read
    return root


def _unpack(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> bytes:
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        # The other methods unpack a whole block at once, whatever size the entry claims.
        raise NotImplementedError("use ordinary (deflate) compression")
    with archive.open(entry) as file:
        return file.read(entry.file_size)
