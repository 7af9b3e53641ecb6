"""Given where some steps lead, finds the base clauses and guards that fit the examples."""

from collections.abc import Iterator, Sequence
from itertools import islice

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


class Fitting:
    def __init__(
        self, language: Language, meter: Meter, tests: Tests, graph: Graph, positives: int
    ) -> None:
        self._language, self._meter, self._tests, self.graph = language, meter, tests, graph
        self._positives = positives
        self._bits = tests.bits(graph)
        self._reached = [graph.reached(root) for root in graph.roots]
        unions = [np.bitwise_or.reduce(self._bits[nodes]) for nodes in self._reached]
        self._proves = self._unpack(np.array(unions))
        """Examples by tests: whether the test, as the only base clause, proves the example."""
        self._sound = tests.bases & ~self._proves[positives:].any(0)
        simplest = self._sound & (tests.sizes == tests.sizes[tests.bases].min(initial=99))
        self.promise = int(self._proves[:positives, simplest].any(1).sum())
        """How many positives the shortest base clauses prove, which they seldom do by chance."""
        meter.spend(200 + sum(map(len, self._reached)) * (1 + 0.0002 * len(tests.tests)))

    def _unpack(self, bits: np.ndarray) -> np.ndarray:
        return np.unpackbits(bits, axis=1, count=len(self._tests.tests), bitorder="little") > 0

    def theories(self, guards: bool) -> Iterator[Theory]:
        if bases := self._fewest_bases():
            yield self._theory(bases, [self._guarded(step, ()) for step in self.graph.steps])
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

    def _with_guards(self) -> Iterator[Theory]:
        """One base clause. All guards of the last step are tried at once, as the bits of an int.

        A guard tests the call before the step or, in the upper bits, the call after it.
        """
        graph, count = self.graph, len(self._tests.tests)
        refuted = self._unpack(self._bits[graph.roots[self._positives :]]).any(0)
        viable = (
            self._tests.bases & ~refuted & ~self._sound & self._proves[: self._positives].all(0)
        )
        bases = np.flatnonzero(viable)[:MOST_BASES].tolist()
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
                guards = (1 << 2 * count) - 1
                for example, nodes in enumerate(nodes_by_example):
                    proving = 0
                    for node in nodes:
                        proving |= passable[example].get(node, 0)
                    guards &= proving if example < self._positives else ~proving
                    if not guards:
                        break
                for after in (False, True):
                    for guard in islice(
                        _set_bits(guards >> count * after & (1 << count) - 1), GUARDS_KEPT
                    ):
                        earlier = () if first is None else self._body(first)
                        steps = [self._guarded(step, earlier) for step in graph.steps[:-1]]
                        last = self._guarded(graph.steps[-1], self._body(guard), after)
                        yield self._theory([base], [*steps, last])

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
