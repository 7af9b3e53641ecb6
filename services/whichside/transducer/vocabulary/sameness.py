"""How things resemble each other in shape."""

import numpy as np

from whichside.common.arrays import Floats
from whichside.transducer.perception.thing import Thing
from whichside.transducer.perception.things import Pairs, Things
from whichside.transducer.vocabulary.defining import relation
from whichside.transducer.vocabulary.kinds import BAY, FIGURE, PART

SHAPE_STEP = 0.025


def _mismatches(things: Things[Thing], mirror: bool) -> Floats:
    firsts, seconds = things.pairs.firsts, things.pairs.seconds
    once = firsts < seconds
    found = np.zeros(len(firsts))
    found[once] = things.shapes.mismatch(firsts[once], seconds[once], mirror=mirror)
    return np.asarray(found + found[np.lexsort((firsts, seconds))])


def _direct_mismatches(things: Things[Thing]) -> Floats:
    return _mismatches(things, mirror=False)


def twin_limits(things: Things[Thing]) -> Floats:
    """How far each pair may differ and be twins. Small things show their shape less exactly."""
    sizes, pairs = things.shapes.size, things.pairs
    smaller = np.minimum(sizes[pairs.firsts], sizes[pairs.seconds])
    return np.asarray(0.07 + 0.6 / smaller)


def likeness(things: Things[Thing]) -> Floats:
    """The steps by which each pair are twins."""
    return np.asarray((twin_limits(things) - things.of(_direct_mismatches)) / SHAPE_STEP)


@relation(
    FIGURE, also=[PART, BAY], cost=3, topic="sameness", step=0.015, knee=0.06,
    noun="difference in shape", high="differs in shape from", low="has the same shape as",
    low_under=0.2,
)  # fmt: skip
def shape_contrast(pairs: Pairs[Thing]) -> Floats:
    """How much their outlines differ, at the best scale and turn: 0 to 1."""
    return pairs.first.of(_direct_mismatches)


@relation(
    FIGURE, cost=6.5, step=0.015, knee=0.06, noun="difference from the mirror image",
    high="is no mirror image of", low="is a mirror image of", low_under=0.2,
)  # fmt: skip
def mirror_contrast(pairs: Pairs[Thing]) -> Floats:
    """Their `shape_contrast`, with one of them mirrored."""
    return _mismatches(pairs.first, mirror=True)


@relation(
    FIGURE, cost=4.5, topic="sameness", step=0.02, knee=0.08, noun="difference in pose",
    high="is turned or shaped differently from", low="has the same shape and direction as",
    low_under=0.25,
)  # fmt: skip
def pose_contrast(pairs: Pairs[Thing]) -> Floats:
    """How much their shapes differ at the best scale, with no turning."""
    return pairs.first.shapes.pose_mismatch(pairs.firsts, pairs.seconds)
