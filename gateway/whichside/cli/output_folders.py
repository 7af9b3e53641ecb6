"""Writes a command's files into a folder that may also hold the user's own.

A hidden record in the folder has the digest of each file that was written there. A file that still
matches it may be replaced. Any other is the user's, by origin or by edit.
"""

import hashlib
import json
import re
import sys
from collections.abc import Callable, Collection, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from whichside.common.errors import InvalidInputError

RECORD = ".whichside-written"


@dataclass(frozen=True)
class OutputFolder:
    path: Path
    force: bool
    """Replace the user's files too, except for `inputs`."""
    inputs: Collection[Path] = ()
    series: str | None = None
    """Matches the names of files that are read as one set. An earlier set's leftovers go."""
    is_earlier_result: Callable[[Path], bool] = lambda file: False
    """Whether to replace a file in a folder from version 0.1.0, which kept no record."""

    def check(self, names: Iterable[str]) -> None:
        """Raises unless these files may be replaced."""
        self._check([self.path / name for name in names], [])

    def write(self, files: Mapping[str, bytes | str]) -> None:
        """Writes all the files or, if any is in the way, none."""
        contents = {
            self.path / Path(name).name: data.encode() if isinstance(data, str) else data
            for name, data in files.items()
        }
        changed = [file for file, data in contents.items() if _digest_of(file) != _digest(data)]
        leftovers = [file for file in self._series() if file not in contents]
        self._check(changed, leftovers)

        record = dict(self._record or {})
        self.path.mkdir(parents=True, exist_ok=True)
        for file in leftovers:
            file.unlink()
            record.pop(file.name, None)
        for file in changed:
            file.unlink(missing_ok=True)  # Writing through a link would change a file elsewhere.
            file.write_bytes(contents[file])
        record |= {file.name: _digest(data) for file, data in contents.items()}
        (self.path / RECORD).write_text(json.dumps(record, indent=0) + "\n", encoding="utf-8")

    def _check(self, replaced: list[Path], removed: list[Path]) -> None:
        inputs = {path.resolve() for path in self.inputs}
        present = [file for file in (*replaced, *removed) if file.exists()]
        for file in present:
            if file.resolve() in inputs:
                raise InvalidInputError(f"{file} is an input of this command: name another folder")
        foreign = [file.name for file in present if not self._is_ours(file, file in replaced)]
        if foreign and not self.force:
            more = f" and {len(foreign) - 5} more" if len(foreign) > 5 else ""
            raise InvalidInputError(
                f"{self.path} holds {', '.join(foreign[:5])}{more}, edited or not written by this "
                "command: name another folder, or add --force to lose them"
            )

    def _is_ours(self, file: Path, is_replaced: bool) -> bool:
        if self._record is None:
            return is_replaced and file.is_file() and self.is_earlier_result(file)
        return self._record.get(file.name, "") == _digest_of(file)

    def _series(self) -> list[Path]:
        files = self.path.iterdir() if self.path.is_dir() else ()
        return sorted(
            file for file in files if self.series and re.fullmatch(self.series, file.name)
        )

    @cached_property
    def _record(self) -> dict[str, str] | None:
        with suppress(FileNotFoundError, ValueError, TypeError):
            return dict(json.loads((self.path / RECORD).read_bytes()))
        return None


def write_files(folder: OutputFolder, files: Mapping[str, bytes | str]) -> None:
    folder.write(files)
    print(f"Wrote {len(files)} files to {folder.path}", file=sys.stderr)


def check_empty(folder: Path) -> None:
    if folder.exists() and any(folder.iterdir()):
        raise InvalidInputError(f"{folder} is not empty: name a new folder")


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _digest_of(file: Path) -> str | None:
    return _digest(file.read_bytes()) if file.is_file() else None
