"""Silhouettes as a kind of thing, with their texture as an attribute."""

import numpy as np

from whichside.common.arrays import Bools
from whichside.transducer.perception.things import Batch, Kind, Things
from whichside.transducer.readings.seen import Shape
from whichside.transducer.readings.silhouettes import silhouettes
from whichside.transducer.vocabulary import shape
from whichside.transducer.vocabulary.defining import trait
from whichside.transducer.vocabulary.kinds import FIGURE
from whichside.transducer.vocabulary.whole_shapes import drawn_in, lend_figure


def _find_silhouettes(batch: Batch) -> list[list[Shape]]:
    figures = batch.things(FIGURE)
    if not len(figures):
        return [[] for _ in batch.scenes]
    traits = [figures.of(each) for each in (shape.solid, shape.closed, shape.triangle)]
    return silhouettes(figures, np.array(traits).T @ (1, 2, 4))


SILHOUETTE = Kind(
    "silhouettes",
    "silhouette",
    "silhouette",
    3,
    _find_silhouettes,
    FIGURE.most_related,
    at_a_glance=False,
)
lend_figure(SILHOUETTE)


@trait(SILHOUETTE, cost=2, topic="texture", adjective="dotted")
def dotted(things: Things[Shape]) -> Bools:
    """Its line is a row of dots, dashes or other marks."""
    return drawn_in("dotted", things)


@trait(SILHOUETTE, cost=2, topic="texture", adjective="hatched")
def hatched(things: Things[Shape]) -> Bools:
    """Filled with parallel lines."""
    return drawn_in("hatched", things)


@trait(SILHOUETTE, cost=2.5, topic="texture", adjective="stippled")
def speckled(things: Things[Shape]) -> Bools:
    """Filled with specks, small marks, a mesh or bristles."""
    return drawn_in("speckled", things)


@trait(SILHOUETTE, cost=2, topic="texture", adjective="jagged")
def jagged(things: Things[Shape]) -> Bools:
    """Its line has many small teeth or waves."""
    return drawn_in("jagged", things)
