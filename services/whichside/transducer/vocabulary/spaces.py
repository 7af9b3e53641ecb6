"""White regions as a kind of thing."""

import numpy as np

from whichside.common.arrays import Indices
from whichside.transducer.perception.things import Kind, Things
from whichside.transducer.readings.spaces import Space, spaces_in
from whichside.transducer.vocabulary.kinds import FIGURE
from whichside.transducer.vocabulary.whole_shapes import lend_outline

SPACE = Kind("spaces", "space", "white region", 5, lambda b: list(map(spaces_in, b.scenes)))
lend_outline(SPACE, is_searched=False)


def figures_within(spaces: Things[Space]) -> list[Indices]:
    starts = spaces.batch.things(FIGURE).starts[spaces.panel]
    return [
        np.array(space.contents, np.intp) + start
        for space, start in zip(spaces.items, starts, strict=True)
    ]
