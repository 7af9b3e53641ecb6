"""Given where some steps lead, finds the base clauses and guards that fit the examples."""

from collections.abc import Iterator, Sequence
from itertools import islice, pairwise
from typing import NamedTuple

import numpy as np

from whichside.ilp.database import Meter
from whichside.ilp.language import ANY, Body, Clause, Language, Literal, Theory
from whichside.ilp.recursion.graphs import MOST_TEST_SIZE, Graph, Tests
from whichside.ilp.recursion.steps import Step

MOST_BASE_SIZE = 9
"""Of all the base clauses together."""
MOST_BASES = 30
MOST_FIRST_GUARDS = 40
GUARDS_KEPT = 3
APART = 1000
"""Added to the names of a guard's variables, to tell them from a step's."""


class Fit(NamedTuple):
    theory: Theory
    wrong: int
    """How many of the graph's examples."""


class Fitting:
    def __init__(
        self,
        language: Language,
        meter: Meter,
        tests: Tests,
        graph: Graph,
        positives: int,
        slack: int,
    ) -> None:
        """`slack` is how many of the examples a theory may have wrong."""
        self._slack = slack
        self._language, self._meter, self._tests, self.graph = language, meter, tests, graph
        self._positives = positives
        self._bits = tests.bits(graph)
        self._reached = [graph.reached(root) for root in graph.roots]
        unions = [np.bitwise_or.reduce(self._bits[nodes]) for nodes in self._reached]
        self._proves = self._unpack(np.array(unions))
        """Examples by tests: whether the test, as the only base clause, proves the example."""
        self._sound = tests.bases & ~self._proves[positives:].any(0)
        proved, wrong = self._proves[:positives].sum(0), self._proves[positives:].sum(0)
        simplest = tests.bases & (wrong <= (proved // 2 if slack else 0))
        simplest &= tests.sizes == tests.sizes[tests.bases].min(initial=99)
        self.promise = int(self._proves[:positives, simplest].any(1).sum())
        """How many positives the shortest base clauses prove, which they seldom do by chance."""
        meter.spend(200 + sum(map(len, self._reached)) * (1 + 0.0002 * len(tests.tests)))

    def _unpack(self, bits: np.ndarray) -> np.ndarray:
        return np.unpackbits(bits, axis=1, count=len(self._tests.tests), bitorder="little") > 0

    def theories(self, guards: bool) -> Iterator[Fit]:
        for bases in self._paying_bases() if self._slack else [self._fewest_bases()]:
            proved = self._proves[:, bases].sum(1) > 0
            wrong = int((~proved[: self._positives]).sum() + proved[self._positives :].sum())
            if bases and wrong <= self._slack:
                steps = [self._guarded(step, ()) for step in self.graph.steps]
                yield Fit(self._theory(bases, steps), wrong)
        if guards:
            yield from self._with_guards()

    def _fewest_bases(self) -> list[int]:
        """Greedily, among the shortest tests first. A long list would fit by chance."""
        options = []
        for most_size in range(1, MOST_TEST_SIZE + 1):
            sound = np.flatnonzero(self._sound & (self._tests.sizes <= most_size))
            proves, sizes = self._proves[: self._positives, sound], self._tests.sizes[sound]
            chosen: list[int] = []
            left, size = np.ones(self._positives, bool), 0
            while len(sound) and left.any() and size <= MOST_BASE_SIZE:
                best = int(proves[left].sum(0).argmax())
                chosen.append(int(sound[best]))
                size += 1 + sizes[best]
                left &= ~proves[:, best]
            if not left.any() and size <= MOST_BASE_SIZE:
                options.append((size, chosen))
        return min(options)[1] if options else []

    def _paying_bases(self) -> Iterator[list[int]]:
        """Ever longer lists, while a base clause puts more examples right than half its size."""
        usable = np.flatnonzero(self._tests.bases)
        proves, sizes = self._proves[:, usable], self._tests.sizes[usable]
        signs = np.where(np.arange(len(proves)) < self._positives, 1, -1).astype(np.float32)
        chosen: list[int] = []
        while len(usable) and len(chosen) + self._tests.sizes[chosen].sum() < MOST_BASE_SIZE:
            self._meter.spend(0.002 * proves.size)
            gains = signs @ proves - (1 + sizes) / 2
            if gains[best := gains.argmax()] <= 0:
                return
            chosen = [*chosen, int(usable[best])]
            signs[proves[:, best]] = 0
            yield chosen

    def _with_guards(self) -> Iterator[Fit]:
        """One base clause. All guards of the last step are tried at once, as the bits of an int.

        A guard tests the call before the step or, in the upper bits, the call after it.
        """
        graph, count = self.graph, len(self._tests.tests)
        # No guard can mend a positive that is out of reach, or a negative that is a base itself.
        lost = self._unpack(self._bits[graph.roots[self._positives :]]).sum(0)
        lost += (~self._proves[: self._positives]).sum(0)
        viable = np.flatnonzero(self._tests.bases & ~self._sound & (lost <= self._slack))
        viable = viable[lost[viable].argsort(kind="stable")]
        bases = viable[: MOST_BASES // 3 if self._slack else MOST_BASES].tolist()
        if not bases:
            return
        holds = [int.from_bytes(row, "little") for row in self._bits]
        ends = [
            (base, [[node for node in nodes if holds[node] >> base & 1] for nodes in self._reached])
            for base in bases
        ]
        firsts: list[int | None] = [None]
        if len(graph.steps) > 1:
            simple = (n for n, test in enumerate(self._tests.tests) if len(test.parts) == 1)
            firsts += islice(simple, MOST_FIRST_GUARDS)
        for first in firsts:
            passable = [self._passable(root, holds, first) for root in graph.roots]
            self._meter.spend(sum(map(len, self._reached)) * (2 + 0.3 * len(bases)))
            for base, nodes_by_example in ends:
                guards, wrong = self._best_guards(nodes_by_example, passable)
                for after in (False, True):
                    for guard in islice(
                        _set_bits(guards >> count * after & (1 << count) - 1), GUARDS_KEPT
                    ):
                        earlier = () if first is None else self._body(first)
                        steps = [self._guarded(step, earlier) for step in graph.steps[:-1]]
                        last = self._guarded(graph.steps[-1], self._body(guard), after)
                        yield Fit(self._theory([base], [*steps, last]), wrong)

    def _best_guards(
        self, ends: list[list[int]], passable: list[dict[int, int]]
    ) -> tuple[int, int]:
        """The guards that leave the fewest examples wrong, within the slack, and how many."""
        # The guards with no error so far, then those with one at most, and so on.
        within = [(1 << 2 * len(self._tests.tests)) - 1] * (self._slack + 1)
        for example, nodes in enumerate(ends):
            proving = 0
            for node in nodes:
                proving |= passable[example].get(node, 0)
            right = proving if example < self._positives else ~proving
            within = [each & right | fewer for fewer, each in pairwise([0, *within])]
            if not within[-1]:
                break
        self._meter.spend(self._slack * len(ends) * (0.2 + 0.0002 * len(self._tests.tests)))
        return next(((guards, wrong) for wrong, guards in enumerate(within) if guards), (0, 0))

    def _passable(self, root: int, holds: list[int], first: int | None) -> dict[int, int]:
        """For each node, the guards under which `root` still leads to it."""
        count, last = len(self._tests.tests), len(self.graph.steps) - 1
        passable, waiting = {root: (1 << 2 * count) - 1}, [root]
        for node in waiting:
            for step, following in self.graph.successors[node]:
                guards = passable[node]
                if step == last:
                    guards &= holds[node] | holds[following] << count
                elif first is not None and not holds[node] >> first & 1:
                    continue
                if guards & ~passable.get(following, 0):
                    passable[following] = guards | passable.get(following, 0)
                    waiting.append(following)
        return passable

    def _body(self, test: int) -> Body:
        return self._language.conjoin(part.body for part in self._tests.tests[test].parts)

    def _guarded(self, step: Step, guard: Body, after: bool = False) -> Body:
        """A literal of the guard that repeats one of the step's shares its variables."""
        arity = self._language.arity
        names = dict(enumerate(step.call.arguments if after else range(arity)))
        kept: list[Literal] = []
        for literal in guard:
            for own in step.forwards:
                pairs = list(zip(literal.arguments, own.arguments, strict=False))
                if own.mode is literal.mode and all(
                    names[ours] == theirs if ours in names else theirs >= arity
                    for ours, theirs in pairs
                ):
                    names.update(pair for pair in pairs if pair[0] != ANY)
                    break
            else:
                names = {each: APART + each for each in literal.variables()} | names
                kept.append(literal.renamed(names))
        body = (*step.forwards, *kept, step.call, *reversed(step.backwards))
        return self._language.conjoin([body])

    def _theory(self, bases: Sequence[int], steps: Sequence[Body]) -> Theory:
        self._meter.spend(150)
        bodies = [*map(self._body, bases), *steps]
        head, finite = self._language.head, all(step.is_finite for step in self.graph.steps)
        tabled = frozenset([head.predicate] if finite else [])
        return Theory(tuple(Clause(head, body) for body in bodies), tabled)


def _set_bits(bits: int) -> Iterator[int]:
    while bits:
        yield (bits & -bits).bit_length() - 1
        bits &= bits - 1
