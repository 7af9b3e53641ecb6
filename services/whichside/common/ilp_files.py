"""Finds the files of an Aleph or Popper task, or tables, for the command line and the client."""

import re
from collections.abc import Iterable
from pathlib import Path

from whichside.common.errors import InvalidInputError
from whichside.common.text import read_text

POPPER_FILES = ("bk.pl", "exs.pl", "bias.pl")
TABLE_ENDINGS = (".csv", ".tsv")
# A line feed is found many times faster than `^`.
_CONSULTS = re.compile(
    r"\n[ \t]*:-\s*(?:\[|(?:consult|reconsult|ensure_loaded|include|use_module)\()([^\])]*)"
)


def task_files(path: Path) -> dict[str, str]:
    """The task's own files, and those that they consult from the same folder or below it."""
    paths = _own_files(path)
    folder = paths[0].parent
    files = texts_by_name(paths)
    texts = list(files.values())
    for text in texts:
        for name in ",".join(_CONSULTS.findall(f"\n{text}")).split(","):
            for each in (name.strip("'\"[ \t\n") + ending for ending in ("", ".pl")):
                inside = not Path(each).is_absolute() and ".." not in Path(each).parts
                if each not in files and inside and (folder / each).is_file():
                    files[each] = read_text(folder / each)
                    texts.append(files[each])
    return files


def texts_by_name(paths: Iterable[Path]) -> dict[str, str]:
    texts: dict[str, str] = {}
    for path in paths:
        text = read_text(path)
        if texts.setdefault(path.name, text) != text:
            raise InvalidInputError(f"{path}: another file is also called {path.name}: rename one")
    return texts


def _own_files(path: Path) -> list[Path]:
    if path.is_dir():
        if any((path / name).exists() for name in POPPER_FILES[1:]):
            return [path / name for name in POPPER_FILES]
        found = sorted(each for each in path.glob("*.b") if not each.name.startswith("."))
        tables = (each for each in path.glob("[!.]*") if each.suffix.lower() in TABLE_ENDINGS)
        if not found and (sheets := sorted(tables)):
            return sheets
        if len(found) != 1:
            names = ", ".join(each.name for each in found)
            problem = f"name one of {names}" if found else "it has no bias.pl, .b or .csv file"
            raise InvalidInputError(f"{path}: {problem}")
        path = found[0]
    elif path.name in POPPER_FILES:
        return [path.with_name(name) for name in POPPER_FILES]
    elif not path.exists() and Path(f"{path}.b").exists():
        path = Path(f"{path}.b")
    if path.suffix in (".b", ".f", ".n"):
        examples = (path.with_suffix(ending) for ending in (".f", ".n"))
        return [path.with_suffix(".b"), *filter(Path.exists, examples)]
    return [path]
