"""How things resemble each other, and themselves when mirrored or turned."""

from collections.abc import Callable

import numpy as np

from whichside.logic.facts import Bools, Floats, Indices
from whichside.transducer.geometry import point_sets
from whichside.transducer.geometry.shapes import RING
from whichside.transducer.perception import canvas
from whichside.transducer.perception.figures import Figure
from whichside.transducer.perception.scene import Scene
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
    FIGURE, also=[PART, BAY], cost=3, topic="sameness", step=0.015, knee=0.06, symmetric=True,
    noun="difference in shape", high="differs in shape from", low="has the same shape as",
)  # fmt: skip
def shape_contrast(things: Things[Thing], firsts: Indices, seconds: Indices) -> Floats:
    """How much their outlines differ, at the best scale and turn: 0 to 1."""
    return things.of(_direct_mismatches)


@relation(
    FIGURE, cost=6.5, step=0.015, knee=0.06, symmetric=True, noun="mirroring",
    high="is no mirror image of", low="is a mirror image of",
)  # fmt: skip
def mirror_contrast(things: Things[Thing], firsts: Indices, seconds: Indices) -> Floats:
    """The same, with one of them mirrored."""
    return _mismatches(things, mirror=True)


@relation(
    FIGURE, cost=3.5, step=0.3, landmark=0.5, symmetric=True, noun="colour",
    high="differs in colour from", low="has the same colour as",
)  # fmt: skip
def colour_contrast(figures: Things[Figure], firsts: Indices, seconds: Indices) -> Floats:
    """1 if just one of them is solid, or else 0."""
    solid = figures.of(shape.solid)
    return np.asarray(solid[firsts] != solid[seconds], float)


@relation(
    FIGURE, cost=3, topic="sameness", step=0.025, knee=0.1, symmetric=True, noun="difference",
    high="differs from", low="is identical to",
)  # fmt: skip
def contrast(figures: Things[Figure], firsts: Indices, seconds: Indices) -> Floats:
    """Their differences in shape, size and colour, taken together."""
    pair = (figures, firsts, seconds)
    return np.asarray(
        shape_contrast(*pair) + 0.5 * size_contrast(*pair) + 0.4 * colour_contrast(*pair)
    )


@measure(
    FIGURE, also=[PART], cost=4.5, topic="symmetry", step=0.012, knee=0.04, noun="symmetry",
    high="has no axis of symmetry", low="has an axis of symmetry",
)  # fmt: skip
def asymmetry(things: Things[Thing]) -> Floats:
    """How much its outline differs from its own mirror image."""
    rows = np.arange(len(things))
    return things.shapes.mismatch(rows, rows, mirror=True)


@measure(
    FIGURE, cost=5.5, topic="symmetry", step=0.015, knee=0.05, noun="regularity",
    high="is irregular", low="is regular, the same all round",
)  # fmt: skip
def irregularity(things: Things[Thing]) -> Floats:
    """How much its outline differs from itself at its best turn of a third or less."""
    power = np.abs(things.shapes.spectra) ** 2
    frequencies = np.fft.fftfreq(RING, 1 / RING)
    strays = [power[:, (frequencies - 1) % order != 0].sum(axis=1) for order in (3, 4, 5, 7)]
    return np.asarray(np.sqrt(np.min(strays, axis=0)))


def _ink_misfits(wholes: Things[Figure], find: Callable[[Scene, Floats], object]) -> Floats:
    scenes = (wholes.batch.scenes[panel] for panel in wholes.panel)
    found = [find(s, w.ink_centre_pixel) for s, w in zip(scenes, wholes.items, strict=True)]
    return np.asarray(np.array(found, float).T / (canvas.SCALE * wholes.shapes.size))


def _mirror_misfits(wholes: Things[Figure]) -> Floats:
    def find(scene: Scene, centre: Floats) -> Floats:
        return point_sets.mirror_misfits(scene.ink_samples, centre, scene.distance_from_ink)

    return _ink_misfits(wholes, find) if len(wholes) else np.zeros((60, 0))


@measure(
    WHOLE, cost=3.5, topic="symmetry", step=0.003, knee=0.01, noun="symmetry",
    high="has no axis of symmetry", low="has an axis of symmetry",
)  # fmt: skip
def mirror_misfit(wholes: Things[Figure]) -> Floats:
    """How far its ink is from its own mirror image, in the best axis, as a share of its size."""
    return np.asarray(wholes.of(_mirror_misfits).min(axis=0))


@measure(
    WHOLE, cost=3.7, topic="symmetry", step=0.003, knee=0.01, noun="symmetry",
    high="has no vertical axis of symmetry", low="has a vertical axis of symmetry",
)  # fmt: skip
def vertical_misfit(wholes: Things[Figure]) -> Floats:
    """The same, in the vertical axis."""
    return np.asarray(wholes.of(_mirror_misfits)[30])


@measure(
    WHOLE, cost=5, topic="symmetry", step=0.003, knee=0.01, noun="symmetry",
    high="has no horizontal axis of symmetry", low="has a horizontal axis of symmetry",
)  # fmt: skip
def horizontal_misfit(wholes: Things[Figure]) -> Floats:
    """The same, in the horizontal axis."""
    return np.asarray(wholes.of(_mirror_misfits)[0])


@measure(
    WHOLE, cost=4.5, topic="symmetry", step=0.003, knee=0.01, noun="symmetry",
    high="changes when turned upside down", low="looks the same turned upside down",
)  # fmt: skip
def half_turn_misfit(wholes: Things[Figure]) -> Floats:
    """How far its ink is from itself after half a turn, as a share of its size."""

    def find(scene: Scene, centre: Floats) -> float:
        return point_sets.misfit(scene.ink_samples, centre, 180.0, False, scene.distance_from_ink)

    return _ink_misfits(wholes, find)


@relation(
    FIGURE,
    cost=4.5,
    topic="sameness",
    step=0.02,
    knee=0.08,
    symmetric=True,
    noun="difference in pose",
    high="is turned or shaped differently from",
    low="has the same shape and direction as",
)
def pose_contrast(things: Things[Thing], firsts: Indices, seconds: Indices) -> Floats:
    """How much their shapes differ at the best scale, with no turning."""
    terms = things.shapes.radial_terms
    return np.asarray(np.minimum(1.5 * np.linalg.norm(terms[firsts] - terms[seconds], axis=1), 1))


@measure(
    FIGURE,
    cost=4.5,
    topic="sameness",
    step=0.015,
    knee=0.06,
    noun="oddness",
    high="is shaped like no other figure",
    low="has a twin of the same shape",
)
def oddness(things: Things[Thing]) -> Floats:
    """How much it differs in shape from the figure most like it."""
    return things.least_with_another(things.of(_direct_mismatches))


@trait(FIGURE, cost=4.5, topic="sameness", adjective="twinned")
def twinned(things: Things[Thing]) -> Bools:
    """Another figure has its shape."""
    return np.asarray(things.least_with_another(1.0 - things.of(same_shape)) == 0)


@trait(FIGURE, cost=4, topic="sameness", adjective="odd")
def odd_one(things: Things[Thing]) -> Bools:
    """No other figure has its shape, in a panel where some are twinned."""
    twins = things.of(twinned)
    return np.asarray(~twins & np.isin(things.panel, things.panel[twins]))
