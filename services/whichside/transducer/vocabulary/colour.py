"""The colour of a thing's ink."""

import colorsys
from collections.abc import Callable
from functools import lru_cache

import numpy as np

from whichside.common.arrays import Bools, Floats
from whichside.common.colours import GREYEST_HUE, Colour, chroma_of, difference, lab_of
from whichside.transducer.perception.figures import Figure, Part
from whichside.transducer.perception.paths import Path
from whichside.transducer.perception.things import Pairs, Things
from whichside.transducer.vocabulary.defining import measure, relation, trait
from whichside.transducer.vocabulary.kinds import FIGURE, GROUND, PART, STROKE, Ground

Inked = Things[Figure | Part | Path | Ground]

LOWEST_HUE = -30.0
"""The circle of hues is cut between purple and pink, so that all reds lie together."""
HUES_UP_TO = {
    "red": 17, "orange": 45, "yellow": 70, "green": 165, "cyan": 195, "blue": 258, "purple": 315,
    "pink": 360,
}  # fmt: skip
NAMES = (*HUES_UP_TO, "brown", "grey", "black", "white")


@lru_cache(maxsize=1024)
def _hsv(colour: Colour) -> tuple[float, float, float]:
    """A grey has no hue."""
    turn, purity, value = colorsys.rgb_to_hsv(*(level / 255 for level in colour))
    if chroma_of(colour) < GREYEST_HUE:
        return np.nan, 0.0, value
    return (360 * turn - LOWEST_HUE) % 360 + LOWEST_HUE, purity, value


@lru_cache(maxsize=1024)
def name_of(colour: Colour) -> str:
    (degrees, purity, value), light = _hsv(colour), lab_of(colour)[0]
    if np.isnan(degrees):
        return "black" if light < 20 else "white" if light > 92 else "grey"
    name = next(name for name, limit in HUES_UP_TO.items() if degrees < limit)
    if name == "red" and (light > 66 or (degrees < -15 and light > 50)):
        return "pink"
    if name == "red" and degrees >= 0 and value < 0.7 and purity < 0.6:
        return "brown"
    if name == "orange" and value < 0.7:
        return "brown"
    if name == "yellow" and value < 0.62:
        return "brown" if degrees < 55 else "green"
    return "purple" if name == "pink" and light < 45 else name


def _colours(things: Inked) -> Floats:
    return things.each(lambda thing: thing.colour)


def _names(things: Inked) -> list[str]:
    return [name_of(thing.colour) for thing in things.items]


def _define_name(name: str) -> Callable[[Inked], Bools]:
    def is_named(things: Inked) -> Bools:
        return np.array([each == name for each in things.of(_names)], bool)

    is_named.__name__, is_named.__doc__ = name, "Its ink is of that colour."
    define = trait(FIGURE, GROUND, also=[PART, STROKE], cost=2.2, topic="colour", adjective=name)
    return define(is_named)


NAMED = [_define_name(name) for name in NAMES]


@measure(
    FIGURE, GROUND, also=[PART, STROKE], cost=5, topic="colour", step=12,
    noun="hue", high="has a cool colour", low="has a warm colour", more="has a cooler colour than",
)  # fmt: skip
def hue(things: Inked) -> Floats:
    """In degrees, from -30 to 330: red is 0, green 120 and blue 240. A grey has none."""
    return things.each(lambda thing: _hsv(thing.colour)[0])


@measure(
    FIGURE, GROUND, also=[PART, STROKE], cost=3.5, topic="colour", step=4,
    noun="lightness", high="is light", low="is dark", more="is lighter than",
)  # fmt: skip
def lightness(things: Inked) -> Floats:
    """As the eye sees it: 0 for black and 100 for white."""
    return lab_of(things.of(_colours))[:, 0]


@measure(
    FIGURE, GROUND, also=[PART, STROKE], cost=4.5, topic="colour", step=0.08,
    noun="saturation", high="has a vivid colour", low="is greyish", more="is more vivid than",
)  # fmt: skip
def saturation(things: Inked) -> Floats:
    """0 for a grey, and 1 for a pure colour."""
    return things.each(lambda thing: _hsv(thing.colour)[1])


@relation(
    FIGURE, also=[PART, STROKE], cost=2.8, topic="colour", step=3, knee=12, landmark=10,
    noun="difference in colour", high="differs in colour from", low="has the same colour as",
)  # fmt: skip
def colour_difference(pairs: Pairs[Figure | Part | Path]) -> Floats:
    """How far apart their colours look: under 10 for one colour, and 100 for black and white."""
    colours = pairs.first.of(_colours)
    return difference(colours[pairs.firsts], colours[pairs.seconds])
