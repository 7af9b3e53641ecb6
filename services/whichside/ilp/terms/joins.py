"""Tries a clause on every choice of different figures, with each further literal at once.

A clause's literals are a square of words: [i, j] has those on variables i and j, for i <= j. In
a universal clause, the first variable ranges over the figures that meet the word at GUARD.
"""

import numpy as np
from numpy.typing import NDArray

from whichside.common.arrays import Bools, Indices
from whichside.common.jit import kernel
from whichside.ilp.terms.literals import WORD, Words

GUARD = (1, 0)
NO_BIT, EVERY_BIT = np.uint64(0), np.uint64(2**WORD - 1)


@kernel
def _witnessed(
    cells: Words, first: int, masks: Words, size: int, deepest: int, chosen: Indices, seen: Words
) -> bool:
    """Whether the clause holds with this first figure.

    Adds to `seen` the literals that could join it: on its own variables, on one more, and between
    two more, up to `deepest` variables.
    """
    if cells[first, first] & masks[0, 0] != masks[0, 0]:
        return False
    holds, depth = False, 0
    chosen[0] = first
    while True:
        figure, fits = chosen[depth], True
        for earlier in range(depth + 1):
            mask = masks[earlier, depth]
            is_taken = earlier < depth and chosen[earlier] == figure
            if is_taken or cells[chosen[earlier], figure] & mask != mask:
                fits = False
                break
        if fits:
            if depth == size - 1:
                holds = True
                for j in range(size):
                    for i in range(j + 1):
                        seen[i, j] |= cells[chosen[i], chosen[j]]
            elif depth >= size:
                for i in range(size + 1) if depth == size else range(size, size + 1):
                    seen[i, depth] |= cells[chosen[i], figure]
            if depth + 1 < deepest:
                depth += 1
                chosen[depth] = -1
        while depth and chosen[depth] == len(cells) - 1:
            depth -= 1
        if not depth:
            return holds
        chosen[depth] += 1


@kernel
def _holds(
    cells: Words,
    masks: Words,
    size: int,
    deepest: int,
    is_universal: bool,
    seen: Words,
    scratch: Words,
    chosen: Indices,
) -> bool:
    """In one panel. Leaves in `seen` the literals with which it would hold there."""
    seen[:] = EVERY_BIT if is_universal else NO_BIT
    holds = is_universal
    for first in range(len(cells)):
        if not is_universal:
            holds |= _witnessed(cells, first, masks, size, deepest, chosen, seen)
        elif cells[first, first] & masks[GUARD] == masks[GUARD]:
            scratch[:] = 0
            is_met = _witnessed(cells, first, masks, size, deepest, chosen, scratch)
            scratch[GUARD] = EVERY_BIT if is_met else ~cells[first, first]
            seen &= scratch
            holds &= is_met
    return holds


@kernel
def join(
    words: Words,
    starts: Indices,
    counts: Indices,
    masks: Words,
    size: int,
    is_universal: bool,
    weights: NDArray[np.int64],
    tallies: NDArray[np.int64],
) -> Bools:
    """Where it holds, of the panels that have a weight.

    Unless `tallies` is empty, each further literal gets there the weights of its panels.
    """
    verdicts = np.zeros(len(counts), np.bool_)
    seen, scratch, chosen = (
        np.empty_like(masks),
        np.empty_like(masks),
        np.empty(len(masks), np.intp),
    )
    deepest = min(size + 2, len(masks)) if len(tallies) else max(size, 1)
    for panel in np.flatnonzero(weights):
        count, weight = counts[panel], weights[panel]
        cells = words[starts[panel] : starts[panel + 1]].reshape(count, count)
        verdicts[panel] = _holds(cells, masks, size, deepest, is_universal, seen, scratch, chosen)
        for i in range(len(tallies)):
            for j in range(len(tallies)):
                word, tally = np.int64(seen[i, j]), tallies[i, j]
                if word != 0 and (i <= j or (i, j) == GUARD):
                    for bit in range(WORD):
                        tally[bit] += weight & -(word >> bit & 1)
    return verdicts
