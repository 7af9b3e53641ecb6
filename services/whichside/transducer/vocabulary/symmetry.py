"""How things resemble themselves when mirrored or turned."""

from collections.abc import Callable

import numpy as np

from whichside.common.arrays import Floats
from whichside.transducer.geometry import point_sets
from whichside.transducer.geometry.shapes import RING
from whichside.transducer.perception import canvas
from whichside.transducer.perception.figures import Figure
from whichside.transducer.perception.scene import Scene
from whichside.transducer.perception.thing import Thing
from whichside.transducer.perception.things import Things
from whichside.transducer.vocabulary.defining import measure
from whichside.transducer.vocabulary.groups import HULL
from whichside.transducer.vocabulary.kinds import FIGURE, PART, WHOLE


@measure(
    FIGURE, also=[PART], cost=4.5, topic="symmetry", step=0.012, knee=0.04, low_under=0.12,
    noun="asymmetry", high="has no axis of symmetry", low="has an axis of symmetry",
)  # fmt: skip
def asymmetry(things: Things[Thing]) -> Floats:
    """How much its outline differs from its own mirror image."""
    rows = np.arange(len(things))
    return things.shapes.mismatch(rows, rows, mirror=True)


@measure(
    FIGURE, stated=[PART, HULL], cost=5.5, topic="symmetry", step=0.015, knee=0.05, low_under=0.14,
    noun="irregularity", high="is irregular", low="is regular, the same all round",
)  # fmt: skip
def irregularity(things: Things[Thing]) -> Floats:
    """How much its outline differs from itself at its best turn of a third or less."""
    power = np.abs(things.shapes.spectra) ** 2
    frequencies = np.fft.fftfreq(RING, 1 / RING)
    strays = [power[:, (frequencies - 1) % order != 0].sum(axis=1) for order in (3, 4, 5, 7)]
    return np.asarray(np.sqrt(np.min(strays, axis=0)))


@measure(
    FIGURE, HULL, cost=5.5, topic="symmetry", step=0.015, knee=0.05, low_under=0.1,
    noun="asymmetry about the centre", high="is not symmetric about its centre",
    low="is symmetric about its centre",
)  # fmt: skip
def point_asymmetry(things: Things[Thing]) -> Floats:
    """How much its outline differs from itself after half a turn."""
    power = np.abs(things.shapes.spectra[:, np.arange(RING) % 2 == 0]) ** 2
    return np.asarray(np.sqrt(power.sum(axis=1)))


def _ink_misfits(wholes: Things[Figure], find: Callable[[Scene, Floats], object]) -> Floats:
    scenes = (wholes.batch.scenes[panel] for panel in wholes.panel)
    found = [find(s, w.ink_centre_pixel) for s, w in zip(scenes, wholes.items, strict=True)]
    return np.asarray(np.array(found, float).T / (canvas.SCALE * wholes.shapes.size))


def _mirror_misfits(wholes: Things[Figure]) -> Floats:
    def find(scene: Scene, centre: Floats) -> Floats:
        return point_sets.mirror_misfits(scene.ink_samples, centre, scene.distance_from_ink)

    return _ink_misfits(wholes, find)


@measure(
    WHOLE, cost=3.5, topic="symmetry", step=0.003, knee=0.01, low_under=0.035,
    noun="asymmetry", high="has no axis of symmetry", low="has an axis of symmetry",
)  # fmt: skip
def mirror_misfit(wholes: Things[Figure]) -> Floats:
    """How far its ink is from its own mirror image, in the best axis, as a share of its size."""
    return np.asarray(wholes.of(_mirror_misfits).min(axis=0))


@measure(
    WHOLE, cost=3.7, topic="symmetry", step=0.003, knee=0.01, low_under=0.035,
    noun="asymmetry", high="has no vertical axis of symmetry",
    low="has a vertical axis of symmetry",
)  # fmt: skip
def vertical_misfit(wholes: Things[Figure]) -> Floats:
    """Its `mirror_misfit` in the vertical axis."""
    return np.asarray(wholes.of(_mirror_misfits)[30])


@measure(
    WHOLE, cost=5, topic="symmetry", step=0.003, knee=0.01, low_under=0.035,
    noun="asymmetry", high="has no horizontal axis of symmetry",
    low="has a horizontal axis of symmetry",
)  # fmt: skip
def horizontal_misfit(wholes: Things[Figure]) -> Floats:
    """Its `mirror_misfit` in the horizontal axis."""
    return np.asarray(wholes.of(_mirror_misfits)[0])


@measure(
    WHOLE, cost=4.5, topic="symmetry", step=0.003, knee=0.01, low_under=0.035,
    noun="asymmetry", high="changes when turned upside down",
    low="looks the same turned upside down",
)  # fmt: skip
def half_turn_misfit(wholes: Things[Figure]) -> Floats:
    """How far its ink is from itself after half a turn, as a share of its size."""

    def find(scene: Scene, centre: Floats) -> float:
        return point_sets.misfit(scene.ink_samples, centre, 180.0, False, scene.distance_from_ink)

    return _ink_misfits(wholes, find)


@measure(
    WHOLE, cost=5, topic="symmetry", step=0.003, knee=0.01, low_under=0.035,
    noun="asymmetry", high="has no radial symmetry", low="has radial symmetry",
)  # fmt: skip
def radial_misfit(wholes: Things[Figure]) -> Floats:
    """How far its ink is from itself after a third, a quarter or a fifth of a turn, at best."""

    def find(scene: Scene, centre: Floats) -> float:
        ink, field = scene.ink_samples, scene.distance_from_ink
        return min(
            point_sets.misfit(ink, centre, turn, False, field) for turn in (120.0, 90.0, 72.0)
        )

    return _ink_misfits(wholes, find)
