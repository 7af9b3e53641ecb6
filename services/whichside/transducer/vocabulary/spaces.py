"""White regions as a kind of thing."""

from whichside.transducer.perception.things import Kind
from whichside.transducer.readings.spaces import spaces_in
from whichside.transducer.vocabulary.whole_shapes import lend_outline

SPACE = Kind(
    "spaces",
    "space",
    "white region",
    5,
    lambda b: list(map(spaces_in, b.scenes)),
    at_a_glance=False,
)
lend_outline(SPACE, is_searched=False)
