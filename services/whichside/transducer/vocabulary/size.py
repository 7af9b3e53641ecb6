"""How big things are."""

import numpy as np

from whichside.common.arrays import Bools, Floats, Indices
from whichside.transducer.perception.figures import Figure
from whichside.transducer.perception.paths import Path
from whichside.transducer.perception.thing import Thing
from whichside.transducer.perception.things import Things
from whichside.transducer.vocabulary.defining import measure, relation, trait
from whichside.transducer.vocabulary.kinds import BAY, FIGURE, LOBE, PART, SIDE, STROKE, WHOLE

SMALL = 16


@measure(
    FIGURE, PART, LOBE, also=[WHOLE, BAY], cost=1.5, topic="size", step=0.5, knee=5,
    noun="size", high="is large", low="is small", more="is larger than",
)  # fmt: skip
def size(things: Things[Thing]) -> Floats:
    """Its width, averaged over all directions."""
    return things.shapes.size


@trait(FIGURE, also=[PART], cost=3.5, topic="size", adjective="small")
def small(things: Things[Thing]) -> Bools:
    """Less than a sixth of the panel across."""
    return np.asarray(things.shapes.size < SMALL)


@trait(FIGURE, also=[PART], cost=3.5, topic="size", adjective="large")
def large(things: Things[Thing]) -> Bools:
    """Not small."""
    return ~things.of(small)


@trait(FIGURE, PART, also=[BAY], cost=2.5, topic="size", adjective="largest")
def largest(things: Things[Thing]) -> Bools:
    """The largest of several."""
    return things.is_greatest(np.log(things.shapes.size), by=0.18)


@trait(FIGURE, PART, cost=3, topic="size", adjective="smallest")
def smallest(things: Things[Thing]) -> Bools:
    """The smallest of several."""
    return things.is_greatest(-np.log(things.shapes.size), by=0.18)


@measure(
    STROKE, SIDE, cost=2, topic="size", step=0.6, knee=6,
    noun="length", high="is long", low="is short", more="is longer than",
)  # fmt: skip
def path_length(paths: Things[Path]) -> Floats:
    """Its length along the ink."""
    return paths.each(lambda path: path.length)


@trait(STROKE, SIDE, cost=2.5, adjective="longest")
def longest(paths: Things[Path]) -> Bools:
    """The longest, or the only one."""
    return np.asarray(
        paths.is_greatest(paths.of(path_length), by=0) | (paths.counts[paths.panel] == 1)
    )


@measure(
    WHOLE, also=[FIGURE], cost=3, topic="size", step=2, knee=20,
    noun="length of line", high="has a great length of line", low="has a short length of line",
)  # fmt: skip
def line_length(figures: Things[Figure]) -> Floats:
    """The length of all its strokes."""
    return figures.each(lambda figure: sum(path.length for path in figure.paths))


@measure(
    WHOLE, also=[FIGURE], cost=3, topic="size", step=4, knee=30,
    noun="amount of ink", high="has much black", low="has little black",
)  # fmt: skip
def ink_area(figures: Things[Figure]) -> Floats:
    """The area of its ink."""
    return figures.each(lambda figure: figure.ink_area)


@measure(
    WHOLE, also=[FIGURE], cost=4.5, step=0.03, knee=0.2,
    noun="density", high="is densely inked", low="is sparsely inked",
)  # fmt: skip
def density(figures: Things[Figure]) -> Floats:
    """The share of its hull that is inked."""
    hulls = figures.shapes.hulls
    return np.asarray(figures.of(ink_area) / (hulls.area + hulls.perimeter + 1))


@measure(
    STROKE, cost=4, step=0.2, knee=1,
    noun="thickness", high="is thick", low="is thin", more="is thicker than",
)  # fmt: skip
def thickness(paths: Things[Path]) -> Floats:
    """The width of its line."""
    return paths.each(lambda path: path.stroke.width)


@relation(
    FIGURE, also=[PART, SIDE, BAY, STROKE], cost=2.5, topic="size", step=0.04, knee=0.15,
    noun="difference in size", high="differs in size from", low="is the same size as",
)  # fmt: skip
def size_contrast(things: Things[Thing], firsts: Indices, seconds: Indices) -> Floats:
    """The logarithm of the larger one's size over the smaller one's."""
    return np.asarray(np.abs(np.log(things.shapes.size[firsts] / things.shapes.size[seconds])))


@measure(
    FIGURE, PART, cost=5.5, topic="size", step=6, knee=40,
    noun="area", high="has a large area", low="has a small area",
)  # fmt: skip
def area(things: Things[Thing]) -> Floats:
    """The area inside its outline."""
    return things.shapes.area
