"""Parts drawn from one example's bottom clause.

Each literal filters the bindings before the next is joined, so this reaches long chains whose
skeletons have tables too large to build.
"""

import heapq
from collections.abc import Iterator
from itertools import count, islice, product

import numpy as np

from whichside.common.arrays import Ints
from whichside.ilp.database import Database
from whichside.ilp.language import ANY, Body, Language, Literal, Mode
from whichside.ilp.search.beam import Aim
from whichside.ilp.search.bindings import Bindings, join
from whichside.ilp.search.pool import Pool

MOST_LITERALS = 400
MOST_LAYERS = 6
MOST_CALLS = 400
BITS_PER_LITERAL = 2

TypedTerm = tuple[str, int]


def saturate(language: Language, database: Database, example: Ints) -> Body:
    """The bottom clause: all that the modes can say of `example`, with terms made variables."""
    return _saturate(language, database, example, {})


def terms_near(language: Language, database: Database, example: Ints) -> list[TypedTerm]:
    """Those that its bottom clause speaks of."""
    names: dict[TypedTerm, int] = {}
    _saturate(language, database, example, names)
    return list(names)


def _saturate(
    language: Language, database: Database, example: Ints, names: dict[TypedTerm, int]
) -> Body:
    for variable, term in enumerate(zip(language.head.types, example.tolist(), strict=True)):
        names.setdefault(term, variable)
    fresh = count(language.arity)
    literals: dict[Literal, None] = {}
    for layer in range(min(language.settings.i, MOST_LAYERS) + 1):
        known = list(names)
        for mode in (mode for mode in language.modes if not mode.negated):
            for terms in _true_atoms(database, mode, known):
                places = list(zip(mode.roles, zip(mode.types, terms, strict=True), strict=True))
                new = dict.fromkeys(
                    term for role, term in places if role != "#" and term not in names
                )
                too_deep = layer == language.settings.i
                if any(too_deep or kind in language.single_types for kind, _ in new):
                    continue
                names.update(zip(new, fresh, strict=False))
                arguments = (~term[1] if role == "#" else names[term] for role, term in places)
                literals[Literal(mode, tuple(arguments))] = None
                if len(literals) == MOST_LITERALS:
                    return tuple(literals)
    return tuple(literals)


def _true_atoms(database: Database, mode: Mode, known: list[TypedTerm]) -> Iterator[list[int]]:
    """As many answers as the recall allows, to each call that `known` terms can make."""
    width = len(mode.roles)
    inputs_only = np.array([[role == "+" for role in mode.roles]])
    for given in np.eye(width, dtype=bool) if "?" in mode.roles else inputs_only:
        options = [
            [term for kind, term in known if kind == wanted] if is_given else [-1]
            for wanted, is_given in zip(mode.types, given, strict=True)
        ]
        calls = np.array(list(islice(product(*options), MOST_CALLS)), np.int64).reshape(-1, width)
        if len(calls):
            inputs = [calls[:, place] if given[place] else None for place in range(width)]
            matches = database.match(mode, inputs, len(calls))
            np.minimum(matches.counts, mode.recall or MOST_LITERALS, out=matches.counts)
            rows, answers = matches.expand()
            atoms = calls[rows]
            atoms[:, ~given] = answers
            database.meter.spend(30 + 5 * len(atoms))
            yield from atoms.tolist()


def reduce_bottom(
    language: Language, database: Database, pool: Pool, arguments: Ints, seed: int, aim: Aim
) -> Iterator[None]:
    """Searches the connected subsets of a bottom clause, and pauses after each that it tries."""
    bottom = saturate(language, database, arguments[seed])
    wanted = int(aim.wanted.sum())
    tickets = count()
    queue: list[tuple[tuple[float, float], int, Body]] = [((0, 0), next(tickets), ())]
    seen: set[frozenset[Literal]] = set()
    while queue:
        body = heapq.heappop(queue)[2]
        bindings = join(database, Bindings.of_head(arguments), body)
        assert bindings
        database.meter.spend(2 * len(bottom))
        for literal in _refinements(language, bottom, body, set(bindings.columns), seen):
            joined, child = join(database, bindings, (literal,)), (*body, literal)
            yield
            if not joined:
                continue
            covered = joined.covered
            split = covered.searchsorted(pool.positives)
            positives, negatives = aim.wanted[covered[:split]].sum(), len(covered) - split
            if positives < aim.least_positives:
                continue
            pool.add_body(language, child, covered, len(child))
            if negatives and len(child) < aim.most_size:
                merit = float(pool.gain(positives, np.array(negatives), wanted))
                depth = {"bf": len(child), "df": -len(child)}.get(language.settings.search, 0)
                priority = depth, BITS_PER_LITERAL * len(child) - merit
                heapq.heappush(queue, (priority, next(tickets), child))


def _refinements(
    language: Language, bottom: Body, body: Body, bound: set[int], seen: set[frozenset[Literal]]
) -> Iterator[Literal]:
    """The literals that can follow `body` and connect to it, but for names of new variables."""
    links = {each for each in bound if each >= language.arity or not body}
    for literal in bottom:
        variables = literal.variables()
        if (
            links.isdisjoint(variables)
            or literal in body
            or not bound.issuperset(literal.variables("+"))
        ):
            continue
        nameless = literal.renamed({each: ANY for each in variables if each not in bound})
        if (child := frozenset((*body, nameless))) not in seen:
            seen.add(child)
            if language.allows((*body, literal)):
                yield literal
