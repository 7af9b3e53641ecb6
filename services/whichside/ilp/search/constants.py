"""The values that a literal's # places may take, and the rows on which each holds."""

import operator
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from whichside.common.arrays import Bools, Ints
from whichside.ilp.database import Database, keys_of
from whichside.ilp.language import Mode

MOST_CHOICES = 512
MOST_CALLED = 24
"""Choices of a predicate that must be called once for each row and choice."""
MOST_CELLS = 1 << 23
PROBED = 12


@dataclass(frozen=True)
class Choices:
    constants: Ints
    """A row for each choice."""
    holds: Bools
    """Rows by choices."""
    nested: bool = False
    """Whether they are thresholds, from the loosest to the tightest."""


def tally(rows: Ints, constants: Ints, length: int, most: int = MOST_CHOICES) -> Choices:
    """The commonest choices, given that `constants[k]` holds on row `rows[k]`."""
    keys = keys_of(list(constants.T), len(constants))
    _, firsts, which, counts = np.unique(
        keys, return_index=True, return_inverse=True, return_counts=True
    )
    kept = np.sort(np.argsort(-counts, kind="stable")[: min(most, MOST_CELLS // length)])
    columns = np.full(len(counts), len(kept))
    columns[kept] = np.arange(len(kept))
    holds = np.zeros((length, len(kept) + 1), bool)
    holds[rows, columns[which]] = True
    return Choices(constants[firsts[kept]], holds[:, :-1])


def choose(database: Database, mode: Mode, inputs: Sequence[Ints | None], length: int) -> Choices:
    """As in a bottom clause, the choices are what the goal answers with its # places unbound.

    A rule may then hold for more than it answers, as `gteq(X, X)` beside `gteq(X, Y) :- X >= Y`
    does. A few calls tell whether it does, and whether it is a plain comparison of numbers.
    """
    rows, answers = database.match(mode, inputs, length).expand()
    free = [role for role, column in zip(mode.roles, inputs, strict=True) if column is None]
    choices = tally(rows, answers[:, [role == "#" for role in free]], length)
    if mode.definition == "facts":
        return choices

    def call(rows: Ints, constants: Ints) -> Bools:
        chosen = iter(np.tile(constants, (len(rows), 1)).T)
        repeated = np.repeat(rows, len(constants))
        given = [
            next(chosen) if role == "#" else None if column is None else column[repeated]
            for role, column in zip(mode.roles, inputs, strict=True)
        ]
        counts = database.match(mode, given, len(rows) * len(constants)).counts
        return counts.reshape(len(rows), len(constants)) > 0

    if len(mode.roles) == 2 and len(free) == 1:
        (values,) = (column for column in inputs if column is not None)
        numbers = database.numbers(values)
        ranked = numbers.argsort(kind="stable")[: np.count_nonzero(~np.isnan(numbers))]
        probes = ranked[_spread(len(ranked), PROBED)]
        truth = call(probes, values[probes, None])
        for compare in (operator.ge, operator.gt, operator.le, operator.lt):
            if len(probes) > 1 and (truth == compare(numbers[probes, None], numbers[probes])).all():
                cuts = ranked[_spread(len(ranked), min(MOST_CHOICES, MOST_CELLS // length))]
                cuts = cuts if compare(1, 0) else cuts[::-1]
                holds = compare(numbers[:, None], numbers[cuts])
                return Choices(values[cuts, None], holds, nested=True)
        if not len(rows):
            choices = tally(np.arange(length), values[:, None], length)
            choices.holds[:] = False
    some_rows, some = _spread(length, PROBED), _spread(len(choices.constants), PROBED)
    if (call(some_rows, choices.constants[some]) == choices.holds[np.ix_(some_rows, some)]).all():
        return choices
    constants = choices.constants[_spread(len(choices.constants), MOST_CALLED)]
    return Choices(constants, call(np.arange(length), constants))


def _spread(length: int, most: int) -> Ints:
    return np.linspace(0, length - 1, min(length, most)).round().astype(np.int64)
