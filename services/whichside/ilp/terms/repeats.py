"""A reading that sees nothing new in any panel is not worth a search."""

import numpy as np

from whichside.rules.facts import HULLS, Facts, Table


def repeated_kinds(facts: Facts) -> set[str]:
    tables = [table for name, table in facts.tables.items() if name != HULLS]
    return {
        table.kind.name
        for table in tables
        if any(other.kind.cost < table.kind.cost and _repeats(table, other) for other in tables)
    }


def _repeats(table: Table, other: Table) -> bool:
    """It has the other's things, and nothing more to tell them apart by."""
    if not (
        np.array_equal(table.counts, other.counts) and np.array_equal(table.boxes, other.boxes)
    ):
        return False
    theirs = {p.name: column for p, column in zip(other.predicates, other.values, strict=True)}
    return all(
        np.array_equal(column, theirs.get(p.name, np.zeros_like(column)), equal_nan=True)
        for p, column in zip(table.predicates, table.values, strict=True)
    )
