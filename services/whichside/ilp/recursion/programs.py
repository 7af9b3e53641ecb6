"""Finds a complete and consistent theory of base clauses and one or two recursive clauses.

A recursive clause maps each ground call to the next, so each example leads to a set of calls, and
is proved if a base clause holds on one of them. That turns the choice of base clauses and guards
into operations on bitsets. It is made on a few small examples; Prolog checks it on the rest.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, combinations
from typing import NamedTuple

import numpy as np

from whichside.common.arrays import Bools, Ints
from whichside.ilp.database import Database
from whichside.ilp.language import Language, Theory
from whichside.ilp.recursion.fitting import Fitting
from whichside.ilp.recursion.graphs import MOST_FINITE_CALLS, Graph, Tests, descend
from whichside.ilp.recursion.steps import Step, steps


class Stage(NamedTuple):
    lengths: tuple[int, ...]
    """Of the steps to try alone."""
    part_size: int = 2
    pairs: int = 0
    """How many pairs of earlier steps to try instead."""
    guards: bool = True


STAGES = (
    Stage((0, 1)),
    Stage((), part_size=1, pairs=30, guards=False),
    Stage((2,)),
    Stage((3,)),
    Stage((0, 1), part_size=4),
    Stage((), pairs=70),
    Stage((2,), part_size=3),
)
FIRST_EXAMPLES = 8
"""Of each sign. Examples about atoms say less than those about lists, so more are taken."""
MOST_REVISIONS = 10
CHECKED = 8
MOST_RATED = 60
CALLS_PER_BATCH = 4000
PLAINLY_SMALL = 10

Candidate = tuple[Theory, tuple[Step, ...]]


class RecursiveSearch:
    def __init__(
        self, language: Language, database: Database, examples: Ints, positives: int
    ) -> None:
        self._language, self._database = language, database
        self._examples, self._labels = examples, np.arange(len(examples)) < positives
        arguments = database.arguments(language.head, examples)
        sizes = database.table(f"sizes({arguments.ravel().tolist()})", language.arity).sum(1)
        self._by_size = sizes.argsort(kind="stable")
        self._sizes = sizes
        self._chosen = np.zeros(len(examples), bool)
        for label in (True, False):
            self._choose(
                self._labels == label, FIRST_EXAMPLES if sizes.any() else 4 * FIRST_EXAMPLES
            )
        self._promise: dict[Step, int] = {}
        """For each step that leads somewhere; -1 until it is rated."""
        self._stop = 0.0

    def _choose(self, among: Bools, most: int) -> bool:
        new = self._by_size[(among & ~self._chosen)[self._by_size]][:most]
        self._chosen[new] = True
        return len(new) > 0

    def better_than(self, size: float, work: float) -> Iterator[Theory]:
        """Ever smaller theories, until one is plainly small or `work` is spent."""
        self._stop = self._database.meter.work + work
        for stage in STAGES:
            # Beside its longest part, a theory has two heads and a call.
            if stage.part_size + 3 >= size:
                continue
            for _ in range(MOST_REVISIONS):
                theory, revised = self._check(self._candidates(stage, size))
                if theory:
                    yield theory
                    size = theory.size
                    if size <= PLAINLY_SMALL or len(theory.clauses) == 2:
                        return
                if not revised:
                    break

    def _candidates(self, stage: Stage, size: float) -> list[Candidate]:
        language, settings, meter = self._language, self._language.settings, self._database.meter
        groups: Iterable[tuple[Step, ...]]
        if stage.lengths:
            usable = (n for n in stage.lengths if n < settings.max_body and n + 4 < size)
            groups = ((step,) for length in usable for step in steps(language, length, meter))
        else:
            groups = self._pairs(stage.pairs)
        short = (group for group in groups if 2 + sum(step.size for step in group) < size)
        found: list[Candidate] = []
        for fittings in self._fittings(short, self._chosen, stage.part_size):
            for fitting in fittings:
                if meter.work > self._stop:
                    break
                if len(group := fitting.graph.steps) == 1:
                    self._promise.setdefault(group[0], -1)
                found += (
                    (theory, group)
                    for theory in fitting.theories(stage.guards)
                    if theory.size < size
                    and len(theory.clauses) <= settings.max_clauses
                    and all(language.allows(clause.body) for clause in theory.clauses)
                )
            if any(len(theory.clauses) <= 2 * len(group) for theory, group in found):
                break
        return sorted(dict.fromkeys(found), key=lambda pair: pair[0].size)

    def _pairs(self, most: int) -> list[tuple[Step, Step]]:
        """Of the steps that do most on their own, the best pairs first."""
        unrated = [(step,) for step, promise in self._promise.items() if promise < 0][:MOST_RATED]
        everyone = np.ones(len(self._examples), bool)
        for fitting in chain.from_iterable(self._fittings(unrated, everyone, 1)):
            self._promise[fitting.graph.steps[0]] = fitting.promise

        def merit(pair: tuple[Step, Step]) -> int:
            # Two ways to make the same move, as through a mother or a father, are the likeliest.
            alike = pair[0].call == pair[1].call
            return (self._promise[pair[0]] + self._promise[pair[1]]) * (1 + alike)

        rated = [step for step, promise in self._promise.items() if promise >= 0]
        return sorted(combinations(rated, 2), key=merit, reverse=True)[:most]

    def _fittings(
        self, groups: Iterable[tuple[Step, ...]], chosen: Bools, part_size: int
    ) -> Iterator[list[Fitting]]:
        """In batches, which share the search for tests."""
        language, database = self._language, self._database
        positives = int(self._labels[chosen].sum())
        for graphs in self._batches(groups, chosen):
            tests = Tests(language, database, graphs, min(part_size, language.settings.max_body))
            if tests.tests:
                yield [Fitting(language, database.meter, tests, each, positives) for each in graphs]

    def _batches(self, groups: Iterable[tuple[Step, ...]], chosen: Bools) -> Iterator[list[Graph]]:
        examples, most = self._examples[chosen], 120 + 2 * int(self._sizes[chosen].max())
        batch: list[Graph] = []
        seen = set()
        for group in groups:
            if self._database.meter.work > self._stop:
                break
            finite = all(step.is_finite for step in group)
            limit = MOST_FINITE_CALLS if finite else most
            graph = descend(self._database, group, examples, limit, loops=finite)
            if not graph:
                continue
            if (identity := hash((graph.calls.tobytes(), str(graph.successors)))) not in seen:
                seen.add(identity)
                batch.append(graph)
                if sum(len(each.calls) for each in batch) > CALLS_PER_BATCH:
                    yield batch
                    batch = []
        if batch:
            yield batch

    def _check(self, candidates: list[Candidate]) -> tuple[Theory | None, bool]:
        """The first that Prolog confirms, and whether a failure's errors call for a new try."""
        revised = False
        for theory, group in candidates[:CHECKED]:
            proved, unfinished = self._database.run(self._database.write(theory), self._examples)
            wrong = proved != self._labels
            if not wrong.any() and not unfinished:
                return self._without_needless_table(theory, group), revised
            revised |= self._choose(wrong, 2)
        return None, revised

    def _without_needless_table(self, theory: Theory, group: tuple[Step, ...]) -> Theory:
        if not theory.tabled or not descend(self._database, group, self._examples, 1 << 20, False):
            return theory
        plain = replace(theory, tabled=frozenset())
        proofs = self._database.run(self._database.write(plain), self._examples)
        return theory if proofs.unfinished else plain
