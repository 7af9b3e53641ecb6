"""Parts drawn from one example's bottom clause.

Each literal filters the bindings before the next is joined, so this reaches long chains whose
skeletons have tables too large to build.
"""

import heapq
from collections.abc import Iterator
from functools import partial, reduce
from itertools import count, islice, product
from operator import or_
from typing import NamedTuple

import numpy as np

from whichside.ilp.database import Database, Ints
from whichside.ilp.language import Body, Language, Literal
from whichside.ilp.search.beam import Aim
from whichside.ilp.search.pool import Part, Pool, gain

MOST_LITERALS = 400
MOST_LAYERS = 6
MOST_CALLS = 400
MOST_ROWS = 100_000
BITS_PER_LITERAL = 2


def saturate(language: Language, database: Database, example: Ints) -> Body:
    """The bottom clause: all that the modes can say of `example`, with terms made variables."""
    names = {}
    for variable, term in enumerate(zip(language.head.types, example.tolist(), strict=True)):
        names.setdefault(term, variable)
    fresh = count(language.arity)
    literals: dict[Literal, None] = {}
    for layer in range(min(language.settings.i, MOST_LAYERS) + 1):
        known = list(names)
        for mode in language.modes:
            if mode.negated:
                continue
            either = [
                [role == "?" and place == one for place, role in enumerate(mode.roles)]
                for one in range(len(mode.roles))
            ]
            for given in either if "?" in mode.roles else [[role == "+" for role in mode.roles]]:
                options = [
                    [term for kind, term in known if kind == wanted] if is_given else [-1]
                    for wanted, is_given in zip(mode.types, given, strict=True)
                ]
                calls = np.array(list(islice(product(*options), MOST_CALLS)), np.int64)
                if not len(calls):
                    continue
                inputs = [
                    column if is_given else None
                    for column, is_given in zip(calls.T, given, strict=True)
                ]
                matches = database.match(mode, inputs, len(calls))
                np.minimum(matches.counts, mode.recall or MOST_LITERALS, out=matches.counts)
                rows, answers = matches.expand()
                ground = calls[rows]
                ground[:, ~np.array(given)] = answers
                database.meter.spend(30 + 5 * len(ground))
                for terms in ground.tolist():
                    places = list(zip(mode.roles, zip(mode.types, terms, strict=True), strict=True))
                    new = [term for role, term in places if role != "#" and term not in names]
                    barred = layer == language.settings.i or any(
                        kind in language.single_types for kind, _ in new
                    )
                    if len(literals) < MOST_LITERALS and not (new and barred):
                        names.update(zip(dict.fromkeys(new), fresh, strict=False))
                        arguments = (
                            ~term[1] if role == "#" else names[term] for role, term in places
                        )
                        literals[Literal(mode, tuple(arguments))] = None
    return tuple(literals)


class _Bindings(NamedTuple):
    examples: Ints
    columns: dict[int, Ints]


def _join(database: Database, bindings: _Bindings, literal: Literal) -> _Bindings | None:
    length = len(bindings.examples)
    inputs = [
        np.full(length, ~each) if each < 0 else bindings.columns.get(each)
        for each in literal.arguments
    ]
    matches = database.match(literal.mode, inputs, length)
    if matches.counts.sum() > MOST_ROWS:
        return None
    rows, answers = matches.expand()
    new = [each for each, column in zip(literal.arguments, inputs, strict=True) if column is None]
    if len(set(new)) < len(new):
        return None
    database.meter.spend(90 + 0.01 * len(rows) * (3 + len(bindings.columns)))
    columns = {variable: column[rows] for variable, column in bindings.columns.items()}
    return _Bindings(bindings.examples[rows], columns | dict(zip(new, answers.T, strict=True)))


def reduce_bottom(
    language: Language, database: Database, pool: Pool, arguments: Ints, seed: int, aim: Aim
) -> Iterator[None]:
    """Searches the connected subsets of a bottom clause, and pauses after each that it tries."""
    bottom = saturate(language, database, arguments[seed])
    head = _Bindings(np.arange(len(arguments)), dict(enumerate(arguments.T)))
    prior = aim.wanted.sum() / (aim.wanted.sum() + pool.negatives + 1)
    tickets = count()
    queue: list[tuple[tuple[float, float], int, Body]] = [((0, 0), next(tickets), ())]
    seen: set[frozenset[Literal]] = set()
    while queue:
        body = heapq.heappop(queue)[2]
        bindings: _Bindings | None = head
        for literal in body:
            bindings = bindings and _join(database, bindings, literal)
        assert bindings
        bound = bindings.columns.keys()
        for literal in bottom:
            variables, child = literal.variables(), (*body, literal)
            # Renaming the new variables shows that two literals would make the same child.
            shape = literal.renamed({each: -1 << 40 for each in variables if each not in bound})
            touches = any(
                each in bound and (each >= language.arity or not body) for each in variables
            )
            if not (touches and bound >= set(literal.variables("+"))) or literal in body:
                continue
            if frozenset((*body, shape)) in seen or not language.allows(child):
                continue
            seen.add(frozenset((*body, shape)))
            joined = _join(database, bindings, literal)
            yield
            if not joined or not len(joined.examples):
                continue
            covered = joined.examples[np.r_[True, np.diff(joined.examples) > 0]]
            split = covered.searchsorted(pool.positives)
            positives, negatives = aim.wanted[covered[:split]].sum(), len(covered) - split
            if positives < aim.least_positives:
                continue
            (cover,) = pool.pack(np.ones((1, len(covered)), bool), covered)
            supplied = reduce(or_, map(language.supplied, child))
            added = len(joined.columns) - language.arity
            pool.add(Part(cover, len(child), added, supplied, partial(tuple, child)))
            if negatives and len(child) < aim.most_size:
                cost = BITS_PER_LITERAL * len(child) - float(
                    gain(positives, np.array(negatives), prior)
                )
                depth = {"bf": len(child), "df": -len(child)}.get(language.settings.search, 0)
                heapq.heappush(queue, ((depth, cost), next(tickets), child))
