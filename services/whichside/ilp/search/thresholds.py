"""Moves each numeric threshold to the middle of the gap that the examples leave for it."""

import math

import numpy as np

from whichside.common.arrays import Bools, Ints
from whichside.ilp.database import Database
from whichside.ilp.language import Body, Literal
from whichside.ilp.search.bindings import Bindings, join
from whichside.ilp.search.constants import choose


def centred(database: Database, arguments: Ints, labels: Bools, bodies: list[Body]) -> list[Body]:
    """A theory that is as right on these examples, and safer on others."""
    head, bodies = Bindings.of_head(arguments), list(bodies)
    if not any(map(_places, bodies)):
        return bodies
    covers = np.zeros((len(bodies), len(arguments)), bool)
    for cover, body in zip(covers, bodies, strict=True):
        if not (bindings := join(database, head, body)):
            return bodies
        cover[bindings.examples] = True
    for number, cover in enumerate(covers):
        needed, barred = labels & cover & (covers.sum(0) == 1), ~labels & ~cover
        for place in _places(bodies[number]):
            before, (literal, *after) = bodies[number][:place], bodies[number][place:]
            others = join(database, head, (*before, *after))
            if others and (moved := _in_the_gap(database, others, literal, needed, barred)):
                now = np.zeros_like(cover)
                if bindings := join(database, others, (moved,)):
                    now[bindings.examples] = True
                if now[needed].all() and not now[barred].any():
                    bodies[number], cover[:] = (*before, moved, *after), now
    return bodies


def _places(body: Body) -> list[int]:
    """Where the literals that may be comparisons are."""
    return [
        place
        for place, (mode, _) in enumerate(body)
        if mode.roles in ("+#", "#+") and mode.definition == "rules" and not mode.negated
    ]


def _in_the_gap(
    database: Database, bindings: Bindings, literal: Literal, needed: Bools, barred: Bools
) -> Literal | None:
    values, rows = np.unique(bindings.columns[literal.variables()[0]], return_inverse=True)
    inputs = [None if each < 0 else values for each in literal.arguments]
    choices = choose(database, literal.mode, inputs, len(values))
    if not choices.nested:
        return None
    cuts, examples = choices.constants[:, 0], bindings.covered
    union = np.bitwise_or.reduceat(np.packbits(choices.holds, axis=1)[rows], bindings.starts)
    holds = np.unpackbits(union, axis=1, count=len(cuts)) > 0
    fitting = np.flatnonzero(holds[needed[examples]].all(0) & ~holds[barred[examples]].any(0))
    if not len(fitting):
        return None
    # The gap runs on to the next value: on the loose side for >=, on the tight side for >.
    inclusive = int(choices.holds[values.searchsorted(cuts[0]), 0])
    ends = np.clip([fitting[0] - inclusive, fitting[-1] + 1 - inclusive], 0, len(cuts) - 1)
    loose, tight = database.numbers(cuts[ends]).tolist()
    middle = _round_middle(loose, tight) or 0  # Never -0.0.
    constant = database.number_like(cuts[0], middle)
    return Literal(
        literal.mode, tuple(~constant if each < 0 else each for each in literal.arguments)
    )


def _round_middle(low: float, high: float) -> float:
    """The middle, with no more digits than the width of the gap warrants."""
    if low == high:
        return low
    return round((low + high) / 2, -math.floor(math.log10(abs(high - low) / 4)))
