"""Relational pathfinding: the shortest chains of literals between two terms of one example.

It searches terms and not clauses, so it reaches chains far longer than the skeletons do.
"""

from collections.abc import Iterator
from itertools import permutations

import numpy as np

from whichside.common.arrays import Ints
from whichside.ilp.database import Database
from whichside.ilp.language import Body, Language, Literal, Mode
from whichside.ilp.search.bindings import Bindings, join
from whichside.ilp.search.bottom import TypedTerm
from whichside.ilp.search.pool import Pool

MOST_TERMS = 3000
MOST_CHAINS = 4
"""To each term."""

Hop = tuple[Mode, int]
"""A mode of two places, and the place by which it is entered."""
Chain = tuple[Hop, ...]


def find_paths(
    language: Language, database: Database, pool: Pool, arguments: Ints, seed: int
) -> Iterator[None]:
    """Adds a part for each chain, and pauses after each step of the search."""
    head = language.head
    terms = list(zip(head.types, arguments[seed].tolist(), strict=True))
    for start, end in permutations(range(language.arity), 2):
        if head.roles[start] == "-" or (head.roles[end] == "?" and end < start):
            continue
        for layer in _layers(language, database, terms[start]):
            for chain in layer.get(terms[end], ()):
                body = _body(chain, start, end, language.arity)
                if bindings := join(database, Bindings.of_head(arguments), body):
                    pool.add_body(language, body, bindings.covered, len(body))
            yield
            if terms[end] in layer:
                break


def _layers(
    language: Language, database: Database, start: TypedTerm
) -> Iterator[dict[TypedTerm, list[Chain]]]:
    """The terms that each further hop is the first to reach."""
    settings = language.settings
    hops = [
        (mode, entry)
        for mode in language.modes
        for entry in {"+-": (0,), "-+": (1,), "??": (0, 1)}.get(mode.roles, ())
        if not mode.negated
    ]
    layer: dict[TypedTerm, list[Chain]] = {start: [()]}
    seen = {start}
    for _ in range(min(settings.max_body, settings.max_vars - language.arity + 1, settings.i + 1)):
        following: dict[TypedTerm, list[Chain]] = {}
        for mode, entry in hops:
            if not (sources := [term for term in layer if term[0] == mode.types[entry]]):
                continue
            column = np.array([term for _, term in sources])
            inputs = [None, column] if entry else [column, None]
            rows, answers = database.match(mode, inputs, len(column)).expand()
            database.meter.spend(2 * min(len(rows), MOST_TERMS))
            for row, (answer,) in zip(rows[:MOST_TERMS], answers.tolist(), strict=False):
                if (term := (mode.types[1 - entry], answer)) not in seen:
                    chains = following.setdefault(term, [])
                    chains += ((*chain, (mode, entry)) for chain in layer[sources[row]])
                    # Those that repeat one hop are the simplest.
                    chains[:] = sorted(chains, key=lambda chain: len(set(chain)))[:MOST_CHAINS]
        yield following
        seen.update(following)
        if len(seen) > MOST_TERMS:
            return
        layer = following


def _body(chain: Chain, start: int, end: int, first_new: int) -> Body:
    names = [start, *range(first_new, first_new + len(chain) - 1), end]
    return tuple(
        Literal(mode, (names[step + entry], names[step + 1 - entry]))
        for step, (mode, entry) in enumerate(chain)
    )
