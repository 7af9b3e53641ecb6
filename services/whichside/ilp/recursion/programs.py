"""Finds a theory of base clauses and recursive clauses that each make one call.

A recursive clause maps each ground call to the next, so each example leads to a set of calls, and
is proved if a base clause holds on one of them. That turns the choice of base clauses and guards
into operations on bitsets. It is made on a few small examples; Prolog checks it on the rest.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, combinations
from typing import NamedTuple

import numpy as np

from whichside.common.arrays import Bools
from whichside.ilp.database import Database
from whichside.ilp.examples import Examples, Trial
from whichside.ilp.language import Language
from whichside.ilp.recursion.fitting import Fit, Fitting
from whichside.ilp.recursion.graphs import MOST_FINITE_CALLS, Course, Graph, Tests, descend
from whichside.ilp.recursion.steps import Step, steps
from whichside.ilp.search.prices import EXACT, Price


class Stage(NamedTuple):
    lengths: tuple[int, ...]
    """Of the steps to try alone."""
    part_size: int = 2
    groups: int = 0
    """How many groups of earlier steps to try instead."""
    together: int = 2
    guards: bool = True
    endless: bool = False
    """Whether to follow steps that never stop, as far as the examples could need."""


STAGES = (
    Stage((0, 1)),
    Stage((), part_size=1, groups=30, guards=False),
    Stage((2,)),
    Stage((3,)),
    Stage((0, 1), part_size=4),
    Stage((), groups=70),
    Stage((), part_size=1, groups=20, together=3, guards=False),
    Stage((), part_size=1, groups=10, together=4, guards=False),
    Stage((2,), part_size=3),
)
ENDLESS_STAGES = (Stage((1,), endless=True), Stage((2,), endless=True))
FIRST_EXAMPLES = 8
"""Of each sign. Examples about atoms say less than those about lists, so more are taken."""
MOST_REVISIONS = 10
CHECKED = 8
MOST_RATED = 60
CALLS_PER_BATCH = 4000
PLAINLY_SMALL = 10
MOST_GROUPED = 10
"""Groups of more than two are drawn from this many steps."""
SLACK = 0.3
"""The share of the chosen examples that a tolerant theory may have wrong."""

Candidate = tuple[Fit, tuple[Step, ...]]


class RecursiveSearch:
    def __init__(
        self, language: Language, database: Database, examples: Examples, price: Price
    ) -> None:
        self._language, self._database, self._price = language, database, price
        self._given, self._examples, self._labels = examples, examples.both, examples.labels
        arguments = database.arguments(language.head, self._examples)
        sizes = database.sizes(arguments).sum(1)
        self._by_size = sizes.argsort(kind="stable")
        self._sizes = sizes
        self._chosen = np.zeros(len(sizes), bool)
        first = FIRST_EXAMPLES * (4 if not sizes.any() else 1 if price is EXACT else 3)
        for label in (True, False):
            self._choose(self._labels == label, first)
        self._promise: dict[Step, int] = {}
        """For each step that leads somewhere; -1 until it is rated."""
        self._stop = 0.0
        self.trials: list[Trial] = []
        """Every theory that was run."""

    @property
    def is_spent(self) -> bool:
        return self._database.meter.work > self._stop

    def _choose(self, among: Bools, most: int) -> bool:
        new = self._by_size[(among & ~self._chosen)[self._by_size]][:most]
        self._chosen[new] = True
        return len(new) > 0

    def better_than(
        self, cost: float, work: float, stages: tuple[Stage, ...] = STAGES
    ) -> Iterator[Trial]:
        """Ever cheaper theories, until one is exact and plainly small, or `work` is spent."""
        self._stop = self._database.meter.work + work
        for stage in stages:
            # Beside its longest part, a theory has two heads and a call.
            if stage.part_size + 3 >= cost:
                continue
            for _ in range(MOST_REVISIONS):
                trial, revised = self._check(self._candidates(stage, cost), cost, stage)
                if trial:
                    yield trial
                    cost = min(cost, trial.cost(self._price))
                    is_small = cost <= PLAINLY_SMALL or len(trial.theory.clauses) == 2
                    if is_small and trial.right.all():
                        return
                    if len(trial.theory.clauses) == 2 and trial.right.mean() >= 1 - SLACK:
                        self._stop = min(self._stop, self._database.meter.work + work / 10)
                if not revised:
                    break

    def _candidates(self, stage: Stage, size: float) -> list[Candidate]:
        language, settings, meter = self._language, self._language.settings, self._database.meter
        groups: Iterable[tuple[Step, ...]]
        if stage.lengths:
            usable = (n for n in stage.lengths if n < settings.max_body and n + 4 < size)
            groups = ((step,) for length in usable for step in steps(language, length, meter))
        else:
            groups = self._groups(stage) if stage.together < settings.max_clauses else ()
        short = (group for group in groups if 2 + sum(step.size for step in group) < size)
        found: list[Candidate] = []
        for fittings in self._fittings(short, self._chosen, stage):
            for fitting in fittings:
                if self.is_spent:
                    break
                if len(group := fitting.graph.steps) == 1 and not stage.endless:
                    self._promise.setdefault(group[0], -1)
                found += (
                    (fit, group)
                    for fit in fitting.theories(stage.guards)
                    if fit.theory.size < size
                    and len(fit.theory.clauses) <= settings.max_clauses
                    and all(language.accepts(clause.body) for clause in fit.theory.clauses)
                )
            if any(len(fit.theory.clauses) <= 2 * len(g) and not fit.wrong for fit, g in found):
                break
        return sorted(dict.fromkeys(found), key=lambda pair: pair[0].theory.size + pair[0].wrong)

    def _groups(self, stage: Stage) -> list[tuple[Step, ...]]:
        """Of the steps that do most on their own, the best groups first."""
        unrated = [(step,) for step, promise in self._promise.items() if promise < 0][:MOST_RATED]
        everyone = np.ones(len(self._examples), bool)
        for fitting in chain.from_iterable(self._fittings(unrated, everyone, Stage((), 1))):
            self._promise[fitting.graph.steps[0]] = fitting.promise

        def merit(group: tuple[Step, ...]) -> int:
            # Ways to make the same move, as through a mother or a father, are the likeliest.
            alike = len({step.call for step in group}) == 1
            return sum(self._promise[step] for step in group) * (1 + alike)

        rated = [step for step, promise in self._promise.items() if promise >= 0]
        if stage.together > 2:
            rated = sorted(rated, key=lambda step: (step.size, -self._promise[step]))[:MOST_GROUPED]
        return sorted(combinations(rated, stage.together), key=merit, reverse=True)[: stage.groups]

    def _fittings(
        self, groups: Iterable[tuple[Step, ...]], chosen: Bools, stage: Stage
    ) -> Iterator[list[Fitting]]:
        """In batches, which share the search for tests."""
        language, database = self._language, self._database
        positives = int(self._labels[chosen].sum())
        slack = 0 if self._price is EXACT else int(SLACK * chosen.sum())
        part_size = min(stage.part_size, language.settings.max_body)
        for graphs in self._batches(groups, chosen, stage.endless):
            calls = np.concatenate([graph.calls for graph in graphs])
            if (tests := Tests(language, database, calls, part_size)).tests:
                yield [
                    Fitting(language, database.meter, tests, each, positives, slack)
                    for each in graphs
                ]

    def _batches(
        self, groups: Iterable[tuple[Step, ...]], chosen: Bools, endless: bool
    ) -> Iterator[list[Graph]]:
        examples, most = self._examples[chosen], 120 + 2 * int(self._sizes[chosen].max())
        batch: list[Graph] = []
        seen = set()
        for group in groups:
            if self.is_spent:
                break
            if not all(step.is_finite for step in group):
                course: Course = "endless" if endless else "acyclic"
                graph = descend(self._database, group, examples, most, course)
            elif not endless:
                graph = descend(self._database, group, examples, MOST_FINITE_CALLS, "cyclic")
            else:
                continue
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

    def _check(
        self, candidates: list[Candidate], cost: float, stage: Stage
    ) -> tuple[Trial | None, bool]:
        """The cheapest that Prolog confirms, and whether a failure's errors call for a new try."""
        database, revised, best = self._database, False, None
        for (theory, _), group in candidates[:CHECKED]:
            run = database.trial if stage.endless else database.run
            proofs = run(database.write(theory), self._examples)
            trial = Trial(theory, self._given, proofs)
            if self._price is EXACT and not trial.right.all():
                revised |= self._choose(~trial.right, 2)
            elif stage.endless or not proofs.unfinished:
                self.trials.append(trial)
                if trial.cost(self._price) < cost:
                    best, cost = self._without_needless_table(trial, group), trial.cost(self._price)
                if trial.right.all():
                    break
        return best, revised

    def _without_needless_table(self, trial: Trial, group: tuple[Step, ...]) -> Trial:
        database = self._database
        if not trial.theory.tabled or not descend(
            database, group, self._examples, 1 << 20, "acyclic"
        ):
            return trial
        plain = replace(trial.theory, tabled=frozenset())
        proofs = database.run(database.write(plain), self._examples)
        return trial if proofs.unfinished else trial._replace(theory=plain)
