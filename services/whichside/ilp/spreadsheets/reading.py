"""CSV as spreadsheets save it."""

import csv
import io
import re
import unicodedata
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from pathlib import PurePosixPath

from whichside.common.errors import InvalidInputError
from whichside.common.text import plain_text

SEPARATORS = ",;\t|"
MOST_TITLE_ROWS = 30

Row = tuple[int, list[str]]
"""Its line in the file, and its cells."""


@dataclass(frozen=True)
class Sheet:
    file: str
    separator: str
    columns: list[str]
    rows: list[Row]

    @property
    def name(self) -> str:
        return plain_name(PurePosixPath(self.file).stem)


def plain_name(text: str) -> str:
    """A heading, whatever its case, spaces and punctuation."""
    signs = unicodedata.normalize("NFC", text).lower().replace("%", " percent ")
    return "_".join(re.findall(r"[^\W_]+", signs))


def read_sheet(file: str, text: str, headings: Collection[str]) -> Sheet:
    """The header is the first row that has one of `headings`. That also tells the separator."""
    text = plain_text(text)
    headers = []
    for separator in SEPARATORS:
        rows = _rows(file, text, separator)
        for _, (_, cells) in zip(range(MOST_TITLE_ROWS), rows, strict=False):
            names = list(map(plain_name, cells))
            if sum(map(bool, names)) > 1 and any(name in headings for name in names):
                headers.append((names, separator, rows))
                break
    if not headers:
        raise InvalidInputError(
            f"{file}: no row of headings has {' or '.join(sorted(headings))} beside another "
            "column: name the target, and a key of each table"
        )
    names, separator, rows = max(headers, key=lambda header: len(header[0]))
    places = [place for place, name in enumerate(names) if name]
    columns = [names[place] for place in places]
    if repeated := [name for name in columns if columns.count(name) > 1]:
        raise InvalidInputError(f"{file}: two columns are called {repeated[0]}: rename one")
    kept = []
    for line, cells in rows:
        if any(cells[len(names) :]):
            raise InvalidInputError(
                f"{file}, line {line}: there are more cells than headings: "
                f"put quotes round a cell that holds {separator!r}"
            )
        cells += [""] * (len(names) - len(cells))
        repeats_header = all(plain_name(c) == name for c, name in zip(cells, names, strict=False))
        if any(cells) and not repeats_header:
            kept.append((line, [cells[place] for place in places]))
    return Sheet(file, separator, columns, kept)


def _rows(file: str, text: str, separator: str) -> Iterator[Row]:
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    try:
        for cells in reader:
            yield reader.line_num, [unicodedata.normalize("NFC", cell).strip() for cell in cells]
    except csv.Error as error:
        raise InvalidInputError(f"{file}, line {reader.line_num}: {error}") from error
