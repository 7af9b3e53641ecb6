"""The background as indexed relations over numbered terms.

Facts are fetched whole. Rules are run by Prolog, in batches, on the inputs that the search meets.
"""

import copy
import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from whichside.common.arrays import Bools, Floats, Ints
from whichside.common.call import Call
from whichside.ilp.language import SAME, Clause, Mode, Theory
from whichside.ilp.prolog.worker import Worker, listed, quoted

BATCH = 20_000
DIRECT_PLACES = 20_000
PROOF_LIMITS = "1000000,50000"
"""Inferences for a proof, and for each one after three have run past that."""
TRIAL_LIMITS = "30000,1500"
WORK_PER_INFERENCE = 0.06
_MIXER = np.int64(-0x61C8864680B583EB)


class Program(NamedTuple):
    """A theory as text, which any worker can run."""

    clauses: tuple[str, ...] = ()
    tabled: tuple[str, ...] = ()
    size: int = 0

    def after(self, earlier: "Program") -> "Program":
        tabled = tuple(sorted({*earlier.tabled, *self.tabled}))
        return Program(earlier.clauses + self.clauses, tabled, earlier.size + self.size)

    def around(self, request: str) -> str:
        """The request, to be answered while these clauses are added to the background."""
        if not self.clauses:
            return request
        return f"assuming({listed(self.clauses)},{listed(self.tabled)},{request})"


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
    is_direct: bool = False
    """Whether `starts` and `counts` have a place for each key, and a last for all beyond."""

    def made_direct(self) -> "_Index":
        """For facts with one input, whose keys are the numbers of terms, if few would be unused."""
        if not len(self.keys) or self.keys[-1] > DIRECT_PLACES + 8 * len(self.keys):
            return self
        starts, counts = np.zeros((2, self.keys[-1] + 2), np.int64)
        starts[self.keys], counts[self.keys] = self.starts, self.counts
        return _Index(self.keys, starts, counts, self.answers, is_direct=True)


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
        self._proofs: dict[tuple[Program, bytes], Proofs] = {}
        self._assumed = Program()
        self._troubles: dict[str, str] = {}
        self._answered: set[str] = set()
        self._facts: dict[int, Ints] = {}
        self._indexes: dict[tuple[int, tuple[bool, ...]], _Index] = {}

    def assuming(self, theory: Theory) -> "Database":
        """A view in which the background also holds `theory`."""
        return self.given(self.write(theory)) if theory.clauses else self

    def given(self, program: Program) -> "Database":
        view = copy.copy(self)
        view._assumed = program.after(self._assumed)
        view._indexes = {}
        return view

    @property
    def troubles(self) -> dict[str, str]:
        """The predicates that have never answered, each with the first error that it raised."""
        return {name: text for name, text in self._troubles.items() if name not in self._answered}

    def ask(self, request: str) -> Any:
        return self.prolog.ask(self._assumed.around(request))

    def table(self, request: str, width: int, length: int = -1) -> Ints:
        return np.array(self.ask(request), np.int64).reshape(length, width)

    def arguments(self, head: Mode, examples: Ints) -> Ints:
        request = f"arguments({head.index},{examples.tolist()})"
        return self.table(request, len(head.roles), len(examples))

    def supposed(self, head: Mode, arguments: Ints) -> Ints:
        """New examples of `head`, one for each row."""
        return self.table(f"suppose({head.index},{arguments.tolist()})", 1).ravel()

    def sizes(self, ids: Ints) -> Ints:
        """Of each term, in Prolog's cells."""
        return self.table(f"sizes({ids.ravel().tolist()})", 1).reshape(ids.shape)

    def numbers(self, ids: Ints) -> Floats:
        """NaN for a term that is not a number."""
        values = self.prolog.ask(f"values({ids.tolist()})")
        return np.array([math.nan if value == "" else value for value in values], np.float64)

    def number_like(self, model: int, value: float) -> int:
        """The term for `value`, which is whole if the term `model` is."""
        return int(self.prolog.ask(f"number_like({model},{value:.17e})"))

    def admits(self, clause: Clause) -> bool:
        self.meter.spend(500)
        return bool(self.ask(f"admits({quoted(self.write(Theory((clause,))).clauses[0])})"))

    def write(self, theory: Theory) -> Program:
        ids = sorted({constant for clause in theory.clauses for constant in clause.constants})
        texts = dict(zip(ids, self.prolog.ask(f"texts({ids})") if ids else (), strict=True))
        clauses = tuple(clause.write(texts) for clause in theory.clauses)
        return Program(clauses, tuple(sorted(theory.tabled)), theory.size)

    def run(self, program: Program, examples: Ints) -> Proofs:
        key = program.after(self._assumed), examples.tobytes()
        if key not in self._proofs:
            self._proofs[key] = self._prove(program, examples, PROOF_LIMITS)[0]
        self.meter.work += 300 + 10 * len(examples) + 50_000 * min(3, self._proofs[key].unfinished)
        return self._proofs[key]

    def trial(self, program: Program, examples: Ints) -> Proofs:
        """A quick run of a theory that may well loop."""
        proofs, inferences = self._prove(program, examples, TRIAL_LIMITS)
        self.meter.spend(500 + 5 * len(examples) + WORK_PER_INFERENCE * round(inferences, -3))
        return proofs

    def _prove(self, program: Program, examples: Ints, limits: str) -> tuple[Proofs, int]:
        request = program.after(self._assumed).around(f"run({examples.tolist()},{limits})")
        proved, unfinished, inferences = self.prolog.ask(request)
        return Proofs(np.isin(examples, proved), unfinished), inferences

    def match(self, mode: Mode, inputs: Sequence[Ints | None], length: int) -> Matches:
        """Calls `mode` on each row of `inputs`. An answer holds the places given as None."""
        given = tuple(column is not None for column in inputs)
        columns = [column for column in inputs if column is not None]
        if mode is SAME:
            counts = (columns[0] == columns[1]).astype(np.int64)
            return Matches(counts, 0 * counts, np.zeros((1, 0), np.int64))
        keys = keys_of(columns, length)
        index = self._index(mode, given)
        self.meter.spend(25 + 0.04 * length)
        if index.is_direct:
            counts, starts = (each.take(keys, mode="clip") for each in (index.counts, index.starts))
            return Matches(counts, starts, index.answers)
        places, found = locate(index.keys, keys)
        if mode.definition != "facts" and not found.all():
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
            index = _Index(distinct, starts, counts, answers)
            self._indexes[mode.index, given] = index.made_direct() if sum(given) == 1 else index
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
            more_tallies, more_flat, trouble, wasted = self.ask(request)
            tallies += more_tallies
            flat += more_flat
            if trouble:
                self._troubles.setdefault(mode.predicate, trouble)
            if any(more_tallies):
                self._answered.add(mode.predicate)
            self.meter.spend(150 + 5 * len(batch) + len(more_flat) + WORK_PER_INFERENCE * wasted)
        index, counts = self._indexes[mode.index, given], np.array(tallies, np.int64)
        starts = len(index.answers) + np.cumsum(counts) - counts
        answers = np.array(flat, np.int64).reshape(sum(tallies), given.count(False))
        places = index.keys.searchsorted(keys)
        index.keys = np.insert(index.keys, places, keys)
        index.starts = np.insert(index.starts, places, starts)
        index.counts = np.insert(index.counts, places, counts)
        index.answers = np.concatenate([index.answers, answers])
