"""Finds a complete and consistent theory of base clauses and one or two recursive clauses.

A recursive clause maps each ground call to the next, so each example leads to a set of calls, and
is proved if a base clause holds on one of them. That turns the choice of base clauses and guards
into operations on bitsets. It is made on a few small examples; Prolog checks it on the rest.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import combinations

import numpy as np

from whichside.ilp.database import Database, Ints
from whichside.ilp.language import Language, Theory
from whichside.ilp.recursion.fitting import Fitting
from whichside.ilp.recursion.graphs import MOST_FINITE_CALLS, Graph, Tests, descend
from whichside.ilp.recursion.steps import Step, steps

STAGES = (((0, 1), 2), ((2,), 2), ((3,), 2), ((0, 1), 4), ((), 2), ((2,), 3))
"""The lengths of the steps, where none means pairs of earlier ones, and the size of the parts."""
FIRST_EXAMPLES = 8
MOST_REVISIONS = 10
CHECKED = 8
PAIRED = 12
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
            self._choose(self._labels == label, FIRST_EXAMPLES)
        self._explained: dict[Step, int] = {}

    def _choose(self, among: np.ndarray, most: int) -> bool:
        new = self._by_size[(among & ~self._chosen)[self._by_size]][:most]
        self._chosen[new] = True
        return len(new) > 0

    def better_than(self, size: float, work: float) -> Iterator[Theory]:
        """Ever smaller theories, until one is plainly small or `work` is spent."""
        self._stop = self._database.meter.work + work
        for lengths, part_size in STAGES:
            for _ in range(MOST_REVISIONS):
                theory, revised = self._check(self._candidates(lengths, part_size, size))
                if theory:
                    yield theory
                    size = theory.size
                    if size <= PLAINLY_SMALL or len(theory.clauses) == 2:
                        return
                if not revised:
                    break

    def _candidates(self, lengths: tuple[int, ...], part_size: int, size: float) -> list[Candidate]:
        language, settings = self._language, self._language.settings
        groups: Iterable[tuple[Step, ...]]
        if lengths:
            usable = (n for n in lengths if n < settings.max_body and n + 4 < size)
            groups = ((step,) for length in usable for step in steps(language, length))
        else:
            ranked = sorted(self._explained, key=lambda step: (-self._explained[step], step.size))
            groups = combinations(sorted(ranked[:PAIRED], key=lambda step: step.size), 2)
        found: list[Candidate] = []
        positives = int(self._labels[self._chosen].sum())
        for graphs in self._batches(groups, size):
            tests = Tests(language, self._database, graphs, min(part_size, settings.max_body))
            for graph in graphs if tests.tests else ():
                fitting = Fitting(language, self._database.meter, tests, graph, positives)
                if len(graph.steps) == 1:
                    self._explained[graph.steps[0]] = fitting.explained
                finite = all(step.is_finite for step in graph.steps)
                found += (
                    (
                        replace(theory, tabled=frozenset([language.head.predicate] * finite)),
                        graph.steps,
                    )
                    for theory in fitting.theories()
                    if theory.size < size
                    and len(theory.clauses) <= settings.max_clauses
                    and all(language.allows(clause.body) for clause in theory.clauses)
                )
            if any(len(theory.clauses) <= len(graphs[0].steps) + 1 for theory, _ in found):
                break
        return sorted(dict.fromkeys(found), key=lambda pair: pair[0].size)

    def _batches(self, groups: Iterable[tuple[Step, ...]], size: float) -> Iterator[list[Graph]]:
        examples = self._examples[self._chosen]
        most = 120 + 2 * int(self._sizes[self._chosen].max())
        batch: list[Graph] = []
        seen = set()
        for group in groups:
            if self._database.meter.work > self._stop:
                break
            if 2 + sum(step.size for step in group) >= size:
                continue
            finite = all(step.is_finite for step in group)
            graph = descend(
                self._database, group, examples, MOST_FINITE_CALLS if finite else most, finite
            )
            if graph and (identity := (graph.calls.tobytes(), str(graph.successors))) not in seen:
                seen.add(identity)
                batch.append(graph)
                if sum(len(each.calls) for each in batch) > CALLS_PER_BATCH:
                    yield batch
                    batch = []
        if batch:
            yield batch

    def _check(self, candidates: list[Candidate]) -> tuple[Theory | None, bool]:
        """The first that Prolog confirms, and whether a smaller one's errors are worth a new try."""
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
