"""Aleph's lazy evaluation: a literal's constants are computed from the examples that reach it."""

from collections.abc import Iterator
from itertools import islice, product

import numpy as np

from whichside.common.arrays import Bools, Ints
from whichside.ilp.database import Database
from whichside.ilp.language import OPEN, Body, Language, Literal
from whichside.ilp.search.bindings import Bindings, join
from whichside.ilp.search.pool import Pool
from whichside.ilp.search.skeletons import Skeleton

MOST_SKELETONS = 60
MOST_CONDITIONS = 20


def evaluate_lazily(
    language: Language, database: Database, pool: Pool, arguments: Ints, wanted: Bools
) -> Iterator[None]:
    """Adds parts that end in a lazy literal, and pauses after each that it tries."""
    modes = [mode for mode in language.modes if mode.lazy and "#" in mode.roles]
    if not modes or not wanted.any():
        return
    skeletons = list(islice(_skeletons(language, database), MOST_SKELETONS))
    conditions = [(), *_conditions(pool, wanted)]
    # The simplest of both come first.
    for i, j in sorted(product(range(len(skeletons)), range(len(conditions))), key=sum):
        skeleton = skeletons[i]
        context = (*skeleton.literals, *_apart(language, conditions[j], len(skeleton.types)))
        if len(context) >= language.settings.max_body:
            continue
        if not (bindings := join(database, Bindings.of_head(arguments), context)):
            continue
        for mode in modes:
            for filling in language.fillings(mode, skeleton.types, len(mode.roles)):
                if not all(_uses(filling, end) for end in skeleton.loose_ends):
                    continue
                literal = _settled(database, bindings, Literal(mode, filling), wanted)
                if literal and (joined := join(database, bindings, (literal,))):
                    pool.add_body(language, (*context, literal), joined.covered, len(context) + 1)
                yield


def _skeletons(language: Language, database: Database) -> Iterator[Skeleton]:
    waiting = [Skeleton.of_head(language.head)]
    for skeleton in waiting:
        yield skeleton
        if len(skeleton.literals) + 1 < language.settings.max_body:
            children = skeleton.extensions(language, database.meter)
            waiting += (each for each in children if OPEN not in each.literals[-1].arguments)


def _conditions(pool: Pool, wanted: Bools) -> list[Body]:
    """Short parts that each single out many of the wanted positives, but not all."""
    bits = int.from_bytes(np.packbits(wanted, bitorder="little"), "little")
    counts = {
        part: (int.from_bytes(part.cover, "little") & bits).bit_count() for part in pool.parts()
    }
    partial = (part for part, count in counts.items() if 0 < count < bits.bit_count())
    ranked = sorted(partial, key=lambda part: (part.size, -counts[part]))
    plain = (part.body for part in ranked if not any(each.mode.lazy for each in part.body))
    return list(islice(plain, MOST_CONDITIONS))


def _apart(language: Language, body: Body, first: int) -> Body:
    """With its own variables numbered from `first`."""
    own = {v for literal in body for v in literal.variables() if v >= language.arity}
    names = {variable: first + number for number, variable in enumerate(sorted(own))}
    return tuple(literal.renamed(names) for literal in body)


def _uses(filling: tuple[int, ...], variables: int) -> bool:
    return any(each < variables.bit_length() and variables >> each & 1 for each in filling)


def _settled(
    database: Database, bindings: Bindings, literal: Literal, wanted: Bools
) -> Literal | None:
    """The literal with the constants that its predicate computes from these bindings."""
    positive = np.isin(bindings.examples, np.flatnonzero(wanted))
    negative = (bindings.examples >= len(wanted)) & (literal.mode.lazy == "both")
    columns = [
        str([bindings.columns[each][rows].tolist() for rows in (positive, negative)])
        if role == "+"
        else "constant" if role == "#" else "output"
        for each, role in zip(literal.arguments, literal.mode.roles, strict=True)
    ]  # fmt: skip
    database.meter.spend(500 + 10 * len(positive))
    constants = database.ask(f"lazy({literal.mode.index},[{','.join(columns)}])")
    return literal.with_constants(constants) if constants else None
