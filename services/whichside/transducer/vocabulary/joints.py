"""Corners, junctions and branches."""

import itertools
import math

import numpy as np

from whichside.common.arrays import Bools, Floats
from whichside.logo.geometry import signed_angle
from whichside.transducer.perception.nodes import Node
from whichside.transducer.perception.paths import Corner, Path
from whichside.transducer.perception.things import Things
from whichside.transducer.vocabulary.defining import measure, tally, trait
from whichside.transducer.vocabulary.kinds import CORNER, JUNCTION, STROKE


@measure(
    CORNER, cost=1.5, step=6,
    noun="angle", high="is blunt", low="is sharp",
)  # fmt: skip
def corner_angle(corners: Things[Corner]) -> Floats:
    """The angle between its two sides: 0 to 180."""
    return corners.each(lambda corner: abs(180 - abs(corner.turn)))


@trait(CORNER, cost=2, adjective="acute")
def acute(corners: Things[Corner]) -> Bools:
    """Under 75°."""
    return np.asarray(corners.of(corner_angle) < 75)


@trait(CORNER, cost=2.5, adjective="right-angled")
def right_angled(corners: Things[Corner]) -> Bools:
    """Within 10° of a right angle."""
    return np.asarray(np.abs(corners.of(corner_angle) - 90) < 10)


@trait(CORNER, cost=3, adjective="obtuse")
def obtuse(corners: Things[Corner]) -> Bools:
    """Over 105°."""
    return np.asarray(corners.of(corner_angle) > 105)


@trait(CORNER, cost=2, adjective="inward-pointing")
def reflex(corners: Things[Corner]) -> Bools:
    """Points into the outline that it is on."""
    return corners.each(lambda corner: corner.turn * corner.handedness < 0, bool)


@trait(CORNER, cost=2, adjective="outward-pointing")
def salient(corners: Things[Corner]) -> Bools:
    """Points out of the outline that it is on."""
    return corners.each(lambda corner: corner.turn * corner.handedness > 0, bool)


@tally(JUNCTION, cost=2, unit="arm")
def arm_count(junctions: Things[Node]) -> Floats:
    """How many lines leave it."""
    return junctions.each(lambda junction: len(junction.arms))


@trait(JUNCTION, cost=1, noun="crossing")
def crossing(junctions: Things[Node]) -> Bools:
    """Has four arms or more."""
    return np.asarray(junctions.of(arm_count) > 3)


def _sectors(junctions: Things[Node]) -> list[list[float]]:
    """The angles between neighbouring arms, smallest first."""
    turns = (sorted(junction.arms) for junction in junctions.items)
    return [sorted(b - a for a, b in itertools.pairwise([*t, t[0] + 360])) for t in turns]


@measure(
    JUNCTION, cost=3, step=4, knee=12,
    noun="shape", high="is shaped like a Y", low="has a line running straight through it",
)  # fmt: skip
def forking(junctions: Things[Node]) -> Floats:
    """How far the two most nearly opposite arms are from one straight line."""

    def kink(node: Node) -> float:
        return min(abs(signed_angle(a - b + 180)) for a, b in itertools.combinations(node.arms, 2))

    return junctions.each(kink)


@measure(
    JUNCTION, cost=4.5, step=0.08, knee=0.25,
    noun="evenness", high="has unequal angles", low="has two equal angles",
)  # fmt: skip
def unevenness(junctions: Things[Node]) -> Floats:
    """The logarithm of the ratio of its two smallest angles."""
    return np.array([math.log((s[1] + 1) / (s[0] + 1)) for s in junctions.of(_sectors)])


@trait(STROKE, cost=2.5, noun="branch")
def branch(paths: Things[Path]) -> Bools:
    """Grows out of another stroke."""
    return paths.each(lambda path: path.parent is not None, bool)


def _branching_side(paths: Things[Path]) -> Floats:
    def side(path: Path) -> float:
        if path.parent is None:
            return 0
        middle, trunk = path.points[len(path.points) // 2], path.parent.points
        return float(middle[0] - trunk[np.abs((trunk - middle) @ (1, 1j)).argmin(), 0])

    return paths.each(side)


@trait(STROKE, cost=3, noun="left branch")
def left_branch(paths: Things[Path]) -> Bools:
    """A branch that lies to the left of its trunk."""
    return np.asarray(paths.of(_branching_side) < 0)


@trait(STROKE, cost=3, noun="right branch")
def right_branch(paths: Things[Path]) -> Bools:
    """A branch that lies to the right of its trunk."""
    return np.asarray(paths.of(_branching_side) > 0)


@trait(STROKE, cost=3, qualifier="with branches of its own")
def branching(paths: Things[Path]) -> Bools:
    """Other strokes grow out of it."""
    return paths.each(lambda path: bool(path.branches), bool)


@trait(STROKE, cost=3.5, qualifier="that ends in a solid")
def tipped(paths: Things[Path]) -> Bools:
    """Ends on a solid part."""
    junctions = paths.batch.things(JUNCTION).items
    on_solids = (node for node in junctions if any(p.stroke.filled for p in node.passing))
    found = {path for node in on_solids for path in node.ending}
    return paths.each(lambda path: path in found, bool)
