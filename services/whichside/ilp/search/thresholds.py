"""Moves each numeric threshold to the middle of the gap that the examples leave for it."""

import numpy as np

from whichside.ilp.database import Bools, Database, Ints
from whichside.ilp.language import Body, Literal
from whichside.ilp.search.bindings import Bindings, join
from whichside.ilp.search.constants import choose


def centred(database: Database, arguments: Ints, labels: Bools, bodies: list[Body]) -> list[Body]:
    """The same theory on these examples, and a safer one on others."""
    head, bodies = Bindings.of_head(arguments), list(bodies)
    if not any(map(_places, bodies)):
        return bodies
    covers = np.zeros((len(bodies), len(arguments)), bool)
    for cover, body in zip(covers, bodies, strict=True):
        if not (bindings := join(database, head, body)):
            return bodies
        cover[bindings.examples] = True
    for number, cover in enumerate(covers):
        needed = labels & cover & (covers.sum(0) == 1)
        barred = ~labels & ~cover
        for place in _places(bodies[number]):
            before, (literal, *after) = bodies[number][:place], bodies[number][place:]
            if not (bindings := join(database, head, (*before, *after))):
                continue
            values, rows = np.unique(bindings.columns[literal.variables()[0]], return_inverse=True)
            inputs = [None if each < 0 else values for each in literal.arguments]
            choices = choose(database, literal.mode, inputs, len(values))
            if not choices.nested:
                continue
            packed = np.packbits(choices.holds, axis=1)[rows]
            union = np.bitwise_or.reduceat(packed, bindings.starts)
            holds = np.unpackbits(union, axis=1, count=len(choices.constants)) > 0
            examples = bindings.examples[bindings.starts]
            fitting = np.flatnonzero(
                holds[needed[examples]].all(0) & ~holds[barred[examples]].any(0)
            )
            if len(fitting):
                middle = fitting[len(fitting) // 2]
                constant = ~int(choices.constants[middle, 0])
                moved = tuple(constant if each < 0 else each for each in literal.arguments)
                bodies[number] = (*before, Literal(literal.mode, moved), *after)
                cover[examples] = holds[:, middle]
    return bodies


def _places(body: Body) -> list[int]:
    """Where the literals that may be comparisons are."""
    return [
        place
        for place, (mode, _) in enumerate(body)
        if mode.roles in ("+#", "#+") and mode.definition == "rules" and not mode.negated
    ]
