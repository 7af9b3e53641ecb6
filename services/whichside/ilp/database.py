"""The background as indexed relations over numbered terms.

Facts are fetched whole. Rules are run by Prolog, in batches, on the inputs that the search meets.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from whichside.common.arrays import Bools, Floats, Ints
from whichside.common.call import Call
from whichside.ilp.language import Mode, Theory
from whichside.ilp.prolog.worker import Worker, listed

BATCH = 20_000
_MIXER = np.int64(-0x61C8864680B583EB)


class Program(NamedTuple):
    """A theory as text, which any worker can run."""

    clauses: tuple[str, ...] = ()
    tabled: tuple[str, ...] = ()
    size: int = 0


class Proofs(NamedTuple):
    proved: Bools
    unfinished: int
    """How many were given up, and count as not proved."""


class Meter:
    """Counts work in rough microseconds. Unlike a clock, it reads the same on every run."""

    def __init__(self, call: Call) -> None:
        self.call = call
        self.work = 0.0

    def spend(self, work: float) -> None:
        self.work += work
        self.call.check()


def keys_of(columns: Sequence[Ints], length: int) -> Ints:
    """One number a row. A 64-bit collision could mislead the search, but not the final counts."""
    keys = columns[0] if columns else np.zeros(length, np.int64)
    for column in columns[1:]:
        keys = keys * _MIXER + column
    return keys


def locate(known: Ints, keys: Ints) -> tuple[Ints, Bools]:
    """Where each of `keys` is in the sorted `known`, and whether it is there at all."""
    if not len(known):
        return np.zeros(len(keys), np.int64), np.zeros(len(keys), bool)
    places = np.minimum(known.searchsorted(keys), len(known) - 1)
    return places, known[places] == keys


@dataclass
class _Index:
    keys: Ints
    starts: Ints
    counts: Ints
    answers: Ints


@dataclass(frozen=True)
class Matches:
    """The answers to one call a row, counted but not yet listed."""

    counts: Ints
    starts: Ints
    answers: Ints

    def expand(self) -> tuple[Ints, Ints]:
        """For each answer, the row that it belongs to and its values."""
        rows = np.repeat(np.arange(len(self.counts)), self.counts)
        shifts = self.starts - (np.cumsum(self.counts) - self.counts)
        return rows, self.answers[np.arange(len(rows)) + shifts[rows]]


class Database:
    def __init__(self, prolog: Worker, meter: Meter) -> None:
        self.prolog = prolog
        self.meter = meter
        self.troubles: dict[str, str] = {}
        """The first error that each predicate raised."""
        self._facts: dict[int, Ints] = {}
        self._indexes: dict[tuple[int, tuple[bool, ...]], _Index] = {}

    def table(self, request: str, width: int, length: int = -1) -> Ints:
        return np.array(self.prolog.ask(request), np.int64).reshape(length, width)

    def arguments(self, head: Mode, examples: Ints) -> Ints:
        request = f"arguments({head.index},{examples.tolist()})"
        return self.table(request, len(head.roles), len(examples))

    def numbers(self, ids: Ints) -> Floats:
        """NaN for a term that is not a number."""
        values = self.prolog.ask(f"values({ids.tolist()})")
        return np.array([math.nan if value == "" else value for value in values], np.float64)

    def write(self, theory: Theory) -> Program:
        ids = sorted({constant for clause in theory.clauses for constant in clause.constants})
        texts = dict(zip(ids, self.prolog.ask(f"texts({ids})"), strict=True))
        clauses = tuple(clause.write(texts) for clause in theory.clauses)
        return Program(clauses, tuple(sorted(theory.tabled)), theory.size)

    def run(self, program: Program, examples: Ints) -> Proofs:
        clauses, tabled = listed(program.clauses), listed(program.tabled)
        proved, unfinished = self.prolog.ask(f"run({clauses},{tabled},{examples.tolist()})")
        self.meter.work += 300 + 10 * len(examples) + 50_000 * unfinished
        return Proofs(np.isin(examples, proved), unfinished)

    def match(self, mode: Mode, inputs: Sequence[Ints | None], length: int) -> Matches:
        """Calls `mode` on each row of `inputs`. An answer holds the places given as None."""
        given = tuple(column is not None for column in inputs)
        columns = [column for column in inputs if column is not None]
        keys = keys_of(columns, length)
        index = self._index(mode, given)
        places, found = locate(index.keys, keys)
        self.meter.spend(25 + 0.04 * length)
        if mode.definition == "rules" and not found.all():
            self._run(mode, given, [column[~found] for column in columns], keys[~found])
            places, found = locate(index.keys, keys)
        if not len(index.keys):
            return Matches(places, places, index.answers)
        return Matches(index.counts[places] * found, index.starts[places], index.answers)

    def _index(self, mode: Mode, given: tuple[bool, ...]) -> _Index:
        if (mode.index, given) not in self._indexes:
            if mode.index not in self._facts:
                rows = np.zeros((0, len(given)), np.int64)
                if mode.definition == "facts":
                    rows = self.table(f"facts({mode.index})", len(given))
                    _, firsts = np.unique(keys_of(list(rows.T), len(rows)), return_index=True)
                    rows = rows[np.sort(firsts)]
                self._facts[mode.index] = rows
            rows, chosen = self._facts[mode.index], np.array(given)
            keys = keys_of(list(rows[:, chosen].T), len(rows))
            order = keys.argsort(kind="stable")
            distinct, starts, counts = np.unique(keys[order], return_index=True, return_counts=True)
            answers = rows[order][:, ~chosen]
            self._indexes[mode.index, given] = _Index(distinct, starts, counts, answers)
        return self._indexes[mode.index, given]

    def _run(self, mode: Mode, given: tuple[bool, ...], columns: list[Ints], keys: Ints) -> None:
        keys, firsts = np.unique(keys, return_index=True)
        rows = np.array([column[firsts] for column in columns], np.int64)
        rows = rows.reshape(len(columns), len(keys)).T
        tallies: list[int] = []
        flat: list[int] = []
        for start in range(0, len(rows), BATCH):
            batch = rows[start : start + BATCH].tolist()
            request = f"answers({mode.index},{list(map(int, given))},{batch})"
            more_tallies, more_flat, trouble = self.prolog.ask(request)
            tallies += more_tallies
            flat += more_flat
            if trouble:
                self.troubles.setdefault(mode.predicate, trouble)
            self.meter.spend(150 + 5 * len(batch) + len(more_flat))
        index, counts = self._indexes[mode.index, given], np.array(tallies, np.int64)
        starts = len(index.answers) + np.cumsum(counts) - counts
        answers = np.array(flat, np.int64).reshape(sum(tallies), given.count(False))
        places = index.keys.searchsorted(keys)
        index.keys = np.insert(index.keys, places, keys)
        index.starts = np.insert(index.starts, places, starts)
        index.counts = np.insert(index.counts, places, counts)
        index.answers = np.concatenate([index.answers, answers])
