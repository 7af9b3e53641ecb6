"""How things resemble each other."""

import numpy as np

from whichside.common.arrays import Bools, Floats, Indices
from whichside.transducer.perception.figures import Figure
from whichside.transducer.perception.thing import Thing
from whichside.transducer.perception.things import Things
from whichside.transducer.vocabulary import shape
from whichside.transducer.vocabulary.defining import measure, relation, trait
from whichside.transducer.vocabulary.kinds import BAY, FIGURE, PART, WHOLE
from whichside.transducer.vocabulary.size import size_contrast


def _mismatches(things: Things[Thing], mirror: bool) -> Floats:
    firsts, seconds = things.pairs
    once = firsts < seconds
    found = np.zeros(len(firsts))
    found[once] = things.shapes.mismatch(firsts[once], seconds[once], mirror=mirror)
    return np.asarray(found + found[np.lexsort((firsts, seconds))])


def _direct_mismatches(things: Things[Thing]) -> Floats:
    return _mismatches(things, mirror=False)


def same_shape(things: Things[Thing]) -> Bools:
    """For each pair. Small things show their shape less exactly."""
    smaller = np.minimum(*(things.shapes.size[rows] for rows in things.pairs))
    return np.asarray(things.of(_direct_mismatches) < 0.07 + 0.6 / smaller)


@relation(
    FIGURE, also=[PART, BAY], cost=3, topic="sameness", step=0.015, knee=0.06,
    noun="difference in shape", high="differs in shape from", low="has the same shape as",
)  # fmt: skip
def shape_contrast(things: Things[Thing], firsts: Indices, seconds: Indices) -> Floats:
    """How much their outlines differ, at the best scale and turn: 0 to 1."""
    return things.of(_direct_mismatches)


@relation(
    FIGURE, cost=6.5, step=0.015, knee=0.06,
    noun="mirroring", high="is no mirror image of", low="is a mirror image of",
)  # fmt: skip
def mirror_contrast(things: Things[Thing], firsts: Indices, seconds: Indices) -> Floats:
    """The same, with one of them mirrored."""
    return _mismatches(things, mirror=True)


@relation(
    FIGURE, cost=3.5, step=0.3, landmark=0.5,
    noun="colour", high="differs in colour from", low="has the same colour as",
)  # fmt: skip
def colour_contrast(figures: Things[Figure], firsts: Indices, seconds: Indices) -> Floats:
    """1 if just one of them is solid, or else 0."""
    solid = figures.of(shape.solid)
    return np.asarray(solid[firsts] != solid[seconds], float)


@relation(
    FIGURE, cost=2.3, topic="sameness", step=0.025, knee=0.1,
    noun="difference", high="differs from", low="is identical to",
)  # fmt: skip
def contrast(figures: Things[Figure], firsts: Indices, seconds: Indices) -> Floats:
    """Their differences in shape, size and colour, taken together."""
    pair = (figures, firsts, seconds)
    return np.asarray(
        shape_contrast(*pair) + 0.5 * size_contrast(*pair) + 0.4 * colour_contrast(*pair)
    )


@relation(
    FIGURE, cost=4.5, topic="sameness", step=0.02, knee=0.08,
    noun="difference in pose", high="is turned or shaped differently from",
    low="has the same shape and direction as",
)  # fmt: skip
def pose_contrast(things: Things[Thing], firsts: Indices, seconds: Indices) -> Floats:
    """How much their shapes differ at the best scale, with no turning."""
    terms = things.shapes.radial_terms
    return np.asarray(np.minimum(1.5 * np.linalg.norm(terms[firsts] - terms[seconds], axis=1), 1))


@measure(
    FIGURE, cost=4.5, topic="sameness", step=0.015, knee=0.06,
    noun="oddness", high="is shaped like no other figure", low="has a twin of the same shape",
)  # fmt: skip
def oddness(things: Things[Thing]) -> Floats:
    """How much it differs in shape from the figure most like it."""
    return things.least_with_another(things.of(_direct_mismatches))


@trait(FIGURE, cost=4.5, topic="sameness", qualifier="with a twin of the same shape")
def twinned(things: Things[Thing]) -> Bools:
    """Another figure has its shape."""
    return np.asarray(things.least_with_another(np.where(things.of(same_shape), 0.0, 1.0)) == 0)


@trait(FIGURE, cost=4, topic="sameness", adjective="odd")
def odd_one(things: Things[Thing]) -> Bools:
    """No other figure has its shape, in a panel where some are twinned."""
    twins = things.of(twinned)
    return np.asarray(~twins & np.isin(things.panel, things.panel[twins]))


@measure(
    FIGURE, cost=7, step=0.3, landmark=0.5,
    noun="likeness to the whole", high="has other corners than the shape that the figures form",
    low="has as many corners as the shape that the figures form",
)  # fmt: skip
def unlike_whole(figures: Things[Figure]) -> Floats:
    """By how many corners it differs from the shape that three or more figures form."""
    wholes = figures.batch.things(WHOLE)
    around = wholes.shapes.coarse_corners[wholes.starts[figures.panel]]
    return np.where(
        figures.counts[figures.panel] > 2, np.abs(figures.shapes.coarse_corners - around), np.nan
    )
