"""Typed tables, and the keys that link them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from whichside.common.errors import InvalidInputError
from whichside.ilp.spreadsheets.reading import Sheet, plain_name, read_sheet
from whichside.ilp.spreadsheets.values import Column, decimal_points, key_term, read_column


@dataclass(frozen=True)
class Heading:
    """A column as a user names it: COLUMN, or TABLE.COLUMN."""

    text: str

    @property
    def spellings(self) -> set[str]:
        return {plain_name(self.text), plain_name(self.text.rpartition(".")[2])}

    def names(self, table: "Table", column: str) -> bool:
        qualified = "." in self.text and plain_name(self.text) == f"{table.name}_{column}"
        return qualified or plain_name(self.text) == column


@dataclass(eq=False)
class Table:
    sheets: list[Sheet]
    """The first is for learning, and any others for testing."""
    links: dict[str, str] = field(default_factory=dict)
    """For each key column, the type that it shares with those that it is linked to."""
    _keys: dict[str, list[str]] = field(default_factory=dict, init=False)

    @property
    def name(self) -> str:
        return self.sheets[0].name

    @property
    def columns(self) -> list[str]:
        return self.sheets[0].columns

    @cached_property
    def places(self) -> list[str]:
        return [f"{sheet.file}, line {line}" for sheet in self.sheets for line, _ in sheet.rows]

    def cells(self, column: str) -> list[str]:
        return [row[each.columns.index(column)] for each in self.sheets for _, row in each.rows]

    def keys(self, column: str) -> list[str]:
        if column not in self._keys:
            self._keys[column] = [cell and key_term(cell) for cell in self.cells(column)]
        return self._keys[column]

    @cached_property
    def own_key(self) -> str | None:
        """A key column that names each row. One of several that do may be a link by chance."""
        distinct = (c for c in self.links if len(set(self.keys(c)) - {""}) == len(self.places))
        return next(distinct, None)

    @property
    def row_type(self) -> str:
        return self.links[self.own_key] if self.own_key else f"row of {self.name}"

    @cached_property
    def rows(self) -> list[str]:
        """A term for each. Prolog would not index on a compound one such as row(7)."""
        if self.own_key:
            return self.keys(self.own_key)
        return [f"row_{number}" for number in range(1, len(self.places) + 1)]

    def read(self, column: str) -> Column:
        places = dict(zip(reversed(self.cells(column)), reversed(self.places), strict=True))
        ordered = {cell: places[cell] for cell in self.cells(column)}
        return read_column(ordered, self._points)

    @cached_property
    def _points(self) -> str:
        cells = {c for name in self.columns if name not in self.links for c in self.cells(name)}
        return decimal_points(sorted(cells), self.sheets[0].separator)


def read_tables(
    files: Mapping[str, str], tests: Mapping[str, str], target: Heading, keys: Sequence[str]
) -> list[Table]:
    groups = [[Heading(each) for each in key.split("=")] for key in keys]
    headings = target.spellings.union(*(each.spellings for group in groups for each in group))
    tables = [Table([read_sheet(name, text, headings)]) for name, text in files.items()]
    if len({table.name for table in tables}) < len(tables):
        raise InvalidInputError("files: two tables have the same name: rename one")
    for name, text in tests.items():
        sheet = read_sheet(name, text, headings)
        alike = (table for table in tables if set(table.columns) == set(sheet.columns))
        if not (table := next(alike, None)):
            raise InvalidInputError(f"test_files: no table has just the columns of {name}")
        table.sheets.append(sheet)
    types: dict[tuple[Table, str], str] = {}
    for number, group in enumerate(groups):
        linked = [pair for heading in group for pair in columns_named(heading, tables, "keys")]
        joined = {types[pair] for pair in linked if pair in types}
        linked += [pair for pair, kind in types.items() if kind in joined]
        types |= dict.fromkeys(linked, f"key {number}")
    for table in tables:
        table.links = {each: types[table, each] for each in table.columns if (table, each) in types}
    return tables


def columns_named(heading: Heading, tables: list[Table], field: str) -> list[tuple[Table, str]]:
    found = [(each, name) for each in tables for name in each.columns if heading.names(each, name)]
    if not found:
        known = ", ".join(dict.fromkeys(name for table in tables for name in table.columns))
        raise InvalidInputError(f"{field}: no table has a column {heading.text}, only {known}")
    return found
