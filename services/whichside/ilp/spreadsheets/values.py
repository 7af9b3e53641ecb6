"""Tells what a column holds, and writes its cells as Prolog terms."""

import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from datetime import date
from decimal import Decimal
from typing import NamedTuple

from whichside.common.errors import InvalidInputError

MISSING = {"", "?", "-", "–", "—", "na", "n/a", "#n/a", "nan", "null"}
YES, NO = {"yes", "y", "true", "t"}, {"no", "n", "false", "f"}
MOSTLY = 0.8
"""If this share of a column is numbers, the rest are slips and not categories."""

_UNITS = re.compile(r"[$€£¥%\s'’]")
_SPELLINGS = {
    point: re.compile(
        rf"[-+]?(?:(?:[1-9]\d{{0,2}}(?:\{group}\d{{3}})+|\d{{1,40}})(?:\{point}\d*)?|\{point}\d+)"
        r"(?:[eE][-+]?\d{1,2})?",
        re.ASCII,
    )
    for point, group in (".,", ",.")
}
_DATE = re.compile(r"(\d{1,4})[-/.](\d{1,2})[-/.](\d{1,4})(?:[ T]0?0:00(?::00)?)?", re.ASCII)
_DATE_ORDERS = ("ymd", "dmy", "mdy")


class Column(NamedTuple):
    terms: dict[str, str]
    """For each cell's text that is not missing."""
    is_ordered: bool


def atom(text: str) -> str:
    if re.fullmatch(r"[a-z][a-zA-Z0-9_]*", text):
        return text
    escaped = re.sub(r"[\x00-\x1f\x7f'\\]", lambda match: f"\\x{ord(match[0]):x}\\", text)
    return f"'{escaped}'"


def key_term(text: str) -> str:
    """A spreadsheet may save the key 7 as 7.0 or 007 in one table, and as 7 in another."""
    whole = re.fullmatch(r"(\d{1,40})(?:[.,]0{1,2})?", text, re.ASCII)
    return str(int(whole[1])) if whole else atom(text)


def decimal_points(cells: Sequence[str], separator: str) -> str:
    """Those that a file may be using, going by its plain cases, or else by its separator."""
    shown: Counter[str] = Counter()
    for cell in cells:
        if len(points := [each for each in ".," if _number(cell, each) is not None]) == 1:
            shown[points[0]] += 1
    return next(iter(shown)) if len(shown) == 1 else "." if separator == "," else ".,"


def read_column(places: Mapping[str, str], points: str) -> Column:
    """`places` says where each distinct cell first stands."""
    cells = [cell for cell in places if cell.lower() not in MISSING]
    spoken = {cell.lower() for cell in cells}
    if spoken <= YES | NO and (spoken & YES or not spoken & {"f", "n"}):
        return Column({cell: "yes" if cell.lower() in YES else "no" for cell in cells}, False)
    for read, spellings, advice in (
        (_day, _DATE_ORDERS, "write dates as YYYY-MM-DD"),
        (_number, sorted(".,", key=lambda point: point not in points), "use no thousands mark"),
    ):
        readings = _readings(cells, read, spellings)
        whole = [each for each in readings if len(each) == len(cells)]
        is_settled = read is _number and len(points) == 1
        for cell in cells if len(whole) > 1 and not is_settled else ():
            if len({each[cell] for each in whole}) > 1:
                raise InvalidInputError(f"{places[cell]}: {cell} can be read two ways: {advice}")
        if whole:
            return Column(_written(whole[0]), True)
        if len(best := max(readings, key=len)) >= MOSTLY * len(cells):
            odd = next(cell for cell in cells if cell not in best)
            raise InvalidInputError(
                f"{places[odd]}: {odd} is not written like the column's other values: "
                "mend it, or leave the cell empty"
            )
    return Column({cell: atom(" ".join(cell.lower().split())) for cell in cells}, False)


def _readings(
    cells: list[str], read: Callable[[str, str], Decimal | None], spellings: Sequence[str]
) -> list[dict[str, Decimal]]:
    return [
        {cell: value for cell in cells if (value := read(cell, spelling)) is not None}
        for spelling in spellings
    ]


def _written(values: dict[str, Decimal]) -> dict[str, str]:
    if all(value == int(value) for value in values.values()):
        return {cell: str(int(value)) for cell, value in values.items()}
    return {
        cell: f"{value.normalize():f}" + ".0" * (value == int(value))
        for cell, value in values.items()
    }


def _number(cell: str, point: str) -> Decimal | None:
    text = re.sub(r"^\((.*)\)$", r"-\1", _UNITS.sub("", cell).replace("−", "-"))
    if not _SPELLINGS[point].fullmatch(text):
        return None
    return Decimal(text.replace("," if point == "." else ".", "").replace(",", "."))


def _day(cell: str, order: str) -> Decimal | None:
    """As the number YYYYMMDD."""
    if not (match := _DATE.fullmatch(cell)):
        return None
    parts = dict(zip(order, match.groups(), strict=True))
    try:
        day = date(*(int(parts[each]) for each in "ymd"))
    except ValueError:
        return None
    return Decimal(f"{day:%Y%m%d}") if len(parts["y"]) == 4 else None
