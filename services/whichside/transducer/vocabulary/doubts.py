"""How nearly a panel's things were cut up or grouped in another way. See Table in facts.proto."""

import math

import numpy as np

from whichside.common.arrays import Floats, Indices
from whichside.rules.facts import THERE
from whichside.transducer.perception.figures import Figure
from whichside.transducer.perception.groups import CLUSTER_JUMP, Group, ladder_of
from whichside.transducer.perception.paths import Corner
from whichside.transducer.perception.things import Things
from whichside.transducer.vocabulary import nearness, sameness, shape
from whichside.transducer.vocabulary.defining import doubt
from whichside.transducer.vocabulary.groups import CLUSTER, FAMILY
from whichside.transducer.vocabulary.kinds import CORNER, FIGURE
from whichside.transducer.vocabulary.whole_shapes import shape_finder

GAP_STEP = 2.5
"""Of the gap between a loose line and another figure, and of the size of a speck."""
FUSED = 1.0
"""The steps by which solids that touch are one figure."""
JUMP_STEP = 0.12


def _least(rows: Indices, size: int, steps: Floats) -> Floats:
    found = np.full(size, np.inf)
    np.minimum.at(found, rows, steps)
    return found


@doubt(CORNER)
def _slight_corners(corners: Things[Corner]) -> dict[str, Floats]:
    return {THERE: corners.each(lambda corner: corner.steps)}


@doubt(FIGURE)
def _other_figures(figures: Things[Figure]) -> dict[str, Floats]:
    """Corners that are slight, lines that all but meet, solids that have fused, and specks."""

    def nearest(figure: Figure) -> list[float]:
        steps = [joint.steps for path in figure.paths for joint in path.joints]
        return [min((abs(s) for s in steps if (s > 0) == on), default=math.inf) for on in (0, 1)]

    missed, slight = figures.each(nearest).T
    pairs, is_closed, sizes = figures.pairs, figures.of(shape.closed), figures.shapes.size
    loose = ~is_closed[pairs.firsts] & ~is_closed[pairs.seconds] & (pairs.firsts != pairs.seconds)
    shapes_in = figures.of(shape_finder)
    solids = figures.each(lambda f: f.is_solid and sum(each.is_solid for each in shapes_in(f)))
    largest = figures.by_panel(lambda rows: sizes[rows].max())
    return {
        "+corners": missed,
        "-corners": slight,
        "+sides": missed,
        "-sides": slight,
        "+figures": np.where(solids > 1, FUSED, np.inf),
        "-figures": _least(
            pairs.firsts[loose], len(figures), figures.of(nearness.gaps)[loose] / GAP_STEP
        ),
        THERE: np.where(largest > 8 * sizes, sizes / GAP_STEP, np.inf),
    }


@doubt(CLUSTER)
def _other_clusters(clusters: Things[Group]) -> dict[str, Floats]:
    """The gap that parts them is barely clear, or another is almost as clear."""
    figures = clusters.batch.things(FIGURE)
    finer, coarser = np.full((2, len(figures.counts)), np.inf)
    for rows in figures.panels():
        jumps = np.append(np.diff(np.log(ladder_of(figures, rows))), math.log(CLUSTER_JUMP))
        best, panel = jumps.argmax(), figures.panel[rows.start]
        finer[panel] = jumps[best] - jumps[:best].max(initial=-np.inf)
        coarser[panel] = jumps[best] - jumps[best + 1 :].max(initial=-np.inf)
    return _regrouped("clusters", *(each[clusters.panel] / JUMP_STEP for each in (finer, coarser)))


@doubt(FAMILY)
def _other_families(families: Things[Group]) -> dict[str, Floats]:
    """A member is barely like any other, or almost like one of another family."""
    figures = families.batch.things(FIGURE)
    family = np.full(len(figures), -1)
    for row, group in enumerate(families.items):
        family[group.rows] = row
    firsts, seconds = figures.pairs.firsts, figures.pairs.seconds
    steps, across = figures.of(sameness.likeness), family[firsts] != family[seconds]
    kin = ~across & (firsts != seconds)
    held = np.abs(_least(firsts[kin], len(figures), -steps[kin]))[family >= 0]
    parted = _least(family[family >= 0], len(families), held)
    joined = _least(family[firsts[across]], len(families), -steps[across])
    return _regrouped("families", parted, joined)


def _regrouped(kind: str, parted: Floats, joined: Floats) -> dict[str, Floats]:
    return {
        f"+{kind}": parted,
        "-member_count": parted,
        f"-{kind}": joined,
        "+member_count": joined,
    }
