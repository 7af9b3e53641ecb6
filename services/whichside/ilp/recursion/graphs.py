"""The calls to which recursive steps lead, and what is true of each call's arguments."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from whichside.common.arrays import Ints
from whichside.ilp.database import Database, keys_of
from whichside.ilp.language import Language
from whichside.ilp.prolog.worker import listed
from whichside.ilp.recursion.steps import Step
from whichside.ilp.search.beam import Aim
from whichside.ilp.search.explorer import explore
from whichside.ilp.search.pool import Part, Pool
from whichside.ilp.search.tables import Tables

MOST_FINITE_CALLS = 3000
MOST_TEST_SIZE = 4
MOST_TESTS = 20_000
MOST_WORK = 1_500_000

Course = Literal["acyclic", "cyclic", "endless"]


@dataclass(frozen=True)
class Graph:
    steps: tuple[Step, ...]
    calls: Ints
    """The arguments of each node."""
    successors: list[list[tuple[int, int]]]
    """For each node, its steps and where they lead."""
    roots: list[int]
    """The node of each example."""

    def reached(self, root: int) -> list[int]:
        nodes, seen = [root], {root}
        for node in nodes:
            for _, following in self.successors[node]:
                if following not in seen:
                    seen.add(following)
                    nodes.append(following)
        return nodes


def descend(
    database: Database, steps: tuple[Step, ...], examples: Ints, most: int, course: Course
) -> Graph | None:
    """None if the steps go nowhere, or leave the `course`: see descent.pl."""
    texts = listed([step.write() for step in steps])
    reply = database.ask(f"descend({texts},{examples.tolist()},{most},{course})")
    database.meter.spend(300 + (10 * len(reply[1]) if reply else 5 * min(most, MOST_FINITE_CALLS)))
    if not reply or not reply[1]:
        return None
    flat, edges, roots = reply
    calls = np.array(flat, np.int64).reshape(-1, len(steps[0].call.arguments))
    successors: list[list[tuple[int, int]]] = [[] for _ in calls]
    for start in range(0, len(edges), 3):
        successors[edges[start]].append((edges[start + 1], edges[start + 2]))
    return Graph(steps, calls, successors, roots)


class Test(NamedTuple):
    """A body that might end the recursion, or guard a step."""

    parts: tuple[Part, ...]
    size: int
    supplied: int


class Tests:
    """Every short body that holds on some of the calls, shortest first."""

    def __init__(self, language: Language, database: Database, calls: Ints, part_size: int) -> None:
        self._keys, firsts = np.unique(keys_of(list(calls.T), len(calls)), return_index=True)
        pool = Pool(len(firsts), 0)
        pool.add_equalities(language, calls[firsts], size=1)
        aim = Aim(np.ones(len(firsts), bool), part_size, width=60, keep_all=True)
        tables = Tables(language, database, calls[firsts])
        breadth_first = language.with_settings(search="bf")
        stop = database.meter.work + MOST_WORK
        for _ in explore(breadth_first, tables, pool, database.meter, aim):
            if database.meter.work > stop:
                break
        found = _conjunctions(pool.parts(), database)
        # Among equals the most specific goes first: a base clause should not end a recursion early.
        found = dict(sorted(found.items(), key=lambda pair: (pair[1].size, pair[0][0].bit_count())))
        self.tests = list(found.values())
        self.bases = np.array([test.supplied == language.required for test in self.tests], bool)
        self.sizes = np.array([test.size for test in self.tests], np.int64)
        covers = b"".join(cover.to_bytes(8 * pool.words, "little") for cover, _ in found)
        by_test = np.frombuffer(covers, np.uint8).reshape(len(found), 8 * pool.words)
        holds = np.unpackbits(by_test, axis=1, count=len(firsts), bitorder="little")
        self._bits = np.ascontiguousarray(np.packbits(holds, axis=0, bitorder="little").T)
        database.meter.spend(0.002 * holds.size)

    def bits(self, graph: Graph) -> np.ndarray:
        """For each node, a bit for each test."""
        return self._bits[self._keys.searchsorted(keys_of(list(graph.calls.T), len(graph.calls)))]


def _conjunctions(parts: list[Part], database: Database) -> dict[tuple[int, int], Test]:
    found: dict[tuple[int, int], Test] = {}
    covers = [(part, int.from_bytes(part.cover, "little")) for part in parts]
    for size in range(1, MOST_TEST_SIZE + 1):
        shorter = list(found.items())
        for part, cover in covers:
            if part.size == size:
                found.setdefault((cover, part.supplied), Test((part,), size, part.supplied))
        for (cover, _), test in shorter:
            database.meter.spend(0.3 * len(covers))
            for part, other in covers if len(found) < MOST_TESTS else ():
                if part.size == size - test.size <= test.size and (both := cover & other):
                    supplied = test.supplied | part.supplied
                    if (both, supplied) not in found:
                        found[both, supplied] = Test((*test.parts, part), size, supplied)
    return found
