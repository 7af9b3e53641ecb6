"""Writes tables as an Aleph task: a fact for each cell, and modes by what each column holds."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from whichside.common.errors import InvalidInputError
from whichside.ilp.spreadsheets.reading import plain_name
from whichside.ilp.spreadsheets.tables import Heading, Table, columns_named, read_tables
from whichside.ilp.spreadsheets.values import atom

MOST_CLASSES = 20
SETTINGS = ":- set(clauselength, 7), set(i, 4), set(nodes, 1000).\n"


class Relation(NamedTuple):
    name: str
    modes: list[str]
    pairs: list[tuple[str, str]]


class Written(NamedTuple):
    files: dict[str, str]
    test_files: dict[str, str]
    background: str


def as_task(
    files: Mapping[str, str], tests: Mapping[str, str], target: str, keys: Sequence[str]
) -> Written:
    if not target:
        raise InvalidInputError("target: name the column that is to be predicted")
    heading, _, value = target.partition("=")
    tables = read_tables(files, tests, Heading(heading), keys)
    (main, column), *others = columns_named(Heading(heading), tables, "target")
    if others:
        raise InvalidInputError(f"target: several tables have it: write {main.name}.{column}")
    if column in main.links:
        raise InvalidInputError(f"target: {column} is also a key")
    _check_links(main, tables)
    head, examples = _examples(main, column, value.strip())
    relations = list(_relations(tables, (main, column)))
    background = "".join(
        f"{name}({row},{term}).\n" for name, _, pairs in relations for row, term in pairs
    )
    modes = "".join(f":- modeb({mode}).\n" for each in relations for mode in each.modes)
    learning = len(main.sheets[0].rows)
    return Written(
        {
            "tables.b": f"{SETTINGS}:- modeh(1, {head}).\n{modes}{background}",
            **_example_files("tables", examples[:learning]),
        },
        _example_files("test", examples[learning:]) if tests else {},
        background,
    )


def _check_links(main: Table, tables: list[Table]) -> None:
    reached = [main]
    for table in reached:
        kinds = set(table.links.values())
        reached += [t for t in tables if t not in reached and kinds & set(t.links.values())]
    for table in tables:
        if table not in reached:
            raise InvalidInputError(
                f"keys: none links {table.sheets[0].file} to {main.sheets[0].file}: name a column "
                "that both have, or write A=B"
            )
    for column in main.links if len(tables) == len(main.links) == 1 and not main.own_key else ():
        seen: set[str] = set()
        for key, place in zip(main.keys(column), main.places, strict=True):
            if not key or key in seen:
                raise InvalidInputError(f"{place}: the key {column} is empty, or used before")
            seen.add(key)


Labelled = tuple[list[str], list[str]]
"""The positives and the negatives that one row gives."""


def _examples(table: Table, column: str, value: str) -> tuple[str, list[Labelled]]:
    """The head's mode, and each row's examples."""
    terms, kind = table.read(column).terms, atom(table.row_type)
    labels = []
    for cell, place in zip(table.cells(column), table.places, strict=True):
        if cell not in terms:
            raise InvalidInputError(f"{place}: the target {column} is missing")
        labels.append(terms[cell])
    classes, rows = sorted(set(labels)), list(zip(table.rows, labels, strict=True))
    if len(classes) < 2:
        raise InvalidInputError(f"target: {column} must have two values or more")
    chosen = classes[1] if classes in (["no", "yes"], ["0", "1"]) else None
    if value:
        spelt = {cell.lower(): term for cell, term in terms.items()} | {c: c for c in classes}
        if not (chosen := spelt.get(value.lower())):
            raise InvalidInputError(f"target: no row has {value} as its {column}")
    if chosen:
        name = atom("_".join(filter(None, ("is", column, plain_name(value)))))
        atoms = (([f"{name}({row})"], label == chosen) for row, label in rows)
        return f"{name}(+{kind})", [(each, []) if holds else ([], each) for each, holds in atoms]
    if len(classes) > MOST_CLASSES:
        raise InvalidInputError(
            f"target: {column} has {len(classes)} values, and {MOST_CLASSES} classes is the limit"
        )
    name = atom(f"is_{column}")
    return f"{name}(+{kind}, #class)", [
        ([f"{name}({row},{label})"], [f"{name}({row},{c})" for c in classes if c != label])
        for row, label in rows
    ]


def _example_files(stem: str, rows: list[Labelled]) -> dict[str, str]:
    return {
        f"{stem}.{ending}": "".join(f"{example}.\n" for row in rows for example in row[sign])
        for sign, ending in enumerate("fn")
    }


def _relations(tables: list[Table], target: tuple[Table, str]) -> Iterator[Relation]:
    described = [
        (table, column)
        for table in tables
        for column in table.columns
        if column != table.own_key and (table, column) != target
    ]
    uses = Counter([*(column for _, column in described), *(table.name for table in tables)])
    taken: set[str] = set()
    for table, column in described:
        is_shared = uses[column] > 1 or column in table.links
        name = f"{table.name}_{column}" if is_shared else column
        while name in taken:
            name += "_"
        taken.add(name)
        if (relation := _relation(table, column, atom(f"has_{name}"))).pairs:
            yield relation


def _relation(table: Table, column: str, name: str) -> Relation:
    row = atom(table.row_type)
    if column in table.links:
        kind, terms = atom(table.links[column]), table.keys(column)
        modes = [f"1, {name}(+{row}, -{kind})", f"*, {name}(-{row}, +{kind})"]
    else:
        read, kind = table.read(column), atom(f"{table.name} {column}")
        terms = [read.terms.get(cell, "") for cell in table.cells(column)]
        values = len(set(read.terms.values()))
        modes = []
        if read.is_ordered and values > 2:
            modes += [f"1, {name}(+{row}, -{kind})"]
            modes += [f"1, (+{kind}) {sign} (#{kind})" for sign in (">=", "=<")]
        if not read.is_ordered or values <= MOST_CLASSES:
            modes += [f"1, {name}(+{row}, #{kind})"]
        if not read.is_ordered and 2 < values <= MOST_CLASSES:
            modes += [f"1, not({name}(+{row}, #{kind}))"]
    return Relation(name, modes, [pair for pair in zip(table.rows, terms, strict=True) if pair[1]])
