"""Runs a body on all examples at once, a literal at a time."""

from typing import NamedTuple

import numpy as np

from whichside.common.arrays import Ints
from whichside.ilp.database import Database
from whichside.ilp.language import ANY, Body, Literal

MOST_ROWS = 100_000


class Bindings(NamedTuple):
    examples: Ints
    """Ascending."""
    columns: dict[int, Ints]

    @classmethod
    def of_head(cls, arguments: Ints) -> "Bindings":
        return cls(np.arange(len(arguments)), dict(enumerate(arguments.T)))

    @property
    def starts(self) -> Ints:
        """The first row of each example that has any."""
        return np.flatnonzero(np.diff(self.examples, prepend=-1))

    @property
    def covered(self) -> Ints:
        """The examples that have a row, each once."""
        return self.examples[self.starts]


def join(database: Database, bindings: Bindings, body: Body) -> Bindings | None:
    """None if no row is left, or too many."""
    for literal in body:
        if not (joined := _join(database, bindings, literal)):
            return None
        bindings = joined
    return bindings


def _join(database: Database, bindings: Bindings, literal: Literal) -> Bindings | None:
    length = len(bindings.examples)
    inputs = [
        np.full(length, ~each) if each < 0 else bindings.columns.get(each)
        for each in literal.arguments
    ]
    matches = database.match(literal.mode, inputs, length)
    new = [each for each, column in zip(literal.arguments, inputs, strict=True) if column is None]
    columns = {}
    if set(new) <= {ANY}:
        rows = np.flatnonzero((matches.counts > 0) != bool(literal.mode.negated))
    elif matches.counts.sum() > MOST_ROWS or len(set(new) - {ANY}) < len(new) - new.count(ANY):
        return None
    else:
        rows, answers = matches.expand()
        columns = {each: column for each, column in zip(new, answers.T, strict=True) if each != ANY}
    database.meter.spend(60 + 0.01 * len(rows) * (3 + len(bindings.columns)))
    columns |= {variable: column[rows] for variable, column in bindings.columns.items()}
    return Bindings(bindings.examples[rows], columns) if len(rows) else None
