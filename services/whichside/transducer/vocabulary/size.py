"""How big things are."""

import numpy as np

from whichside.common.arrays import Floats
from whichside.transducer.perception.figures import Figure
from whichside.transducer.perception.landmarks import Face
from whichside.transducer.perception.paths import Path
from whichside.transducer.perception.thing import Thing
from whichside.transducer.perception.things import Things
from whichside.transducer.vocabulary.defining import measure
from whichside.transducer.vocabulary.groups import OUTLINED
from whichside.transducer.vocabulary.kinds import (
    BASE,
    BAY,
    CELL,
    FIGURE,
    LOBE,
    NECK,
    PART,
    SIDE,
    STROKE,
    WHOLE,
)


@measure(
    FIGURE, PART, LOBE, also=[WHOLE, BAY], stated=[*OUTLINED, BASE, NECK], cost=1.5, topic="size",
    step=0.5, knee=5, noun="size", high="is large", low="is small", more="is larger than",
)  # fmt: skip
def size(things: Things[Thing]) -> Floats:
    """Its width, averaged over all directions."""
    return things.shapes.size


@measure(
    FIGURE, PART, stated=[*OUTLINED, CELL], cost=5.5, topic="size", step=6, knee=40,
    noun="area", high="has a large area", low="has a small area",
)  # fmt: skip
def area(things: Things[Thing]) -> Floats:
    """The area inside its outline."""
    if things.kind is CELL:
        return things.each(lambda face: isinstance(face, Face) and face.cell.area)
    return things.shapes.area


@measure(stated=[*OUTLINED, CELL], cost=4, topic="size", step=2, knee=20, noun="perimeter")
def perimeter(things: Things[Thing]) -> Floats:
    """The length of its outline."""
    if things.kind is CELL:
        return things.each(lambda f: isinstance(f, Face) and sum(e.length for e in f.cell.edges))
    return things.shapes.perimeter


@measure(
    STROKE, SIDE, stated=[FIGURE, WHOLE], cost=2, topic="size", step=0.6, knee=6,
    noun="length", high="is long", low="is short", more="is longer than",
)  # fmt: skip
def path_length(things: Things[Path | Figure]) -> Floats:
    """Its length along the ink."""
    return things.each(
        lambda t: t.length if isinstance(t, Path) else sum(p.length for p in t.paths)
    )


@measure(
    WHOLE, also=[FIGURE], cost=3, topic="size", step=4, knee=30,
    noun="area of ink", high="has much ink", low="has little ink",
)  # fmt: skip
def ink_area(figures: Things[Figure]) -> Floats:
    """The area of its ink."""
    return figures.each(lambda figure: figure.ink_area)


@measure(
    STROKE, cost=4, step=0.2, knee=1,
    noun="thickness", high="is thick", low="is thin", more="is thicker than",
)  # fmt: skip
def thickness(paths: Things[Path]) -> Floats:
    """The width of its line."""
    return np.asarray(paths.each(lambda path: path.stroke.width))
