"""Sorts drawings by the example whose strokes they match best."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from whichside.common.arrays import Floats, Indices
from whichside.common.call import Call
from whichside.logo import warping
from whichside.logo.drawing import Drawing
from whichside.logo.geometry import length_of

MOST_BENT = 24
"""Only so many examples, the roughly nearest, are bent onto a drawing."""
MOST_TRIALS = 60
UNLIKE = 1.0
NOISE = 0.01
"""The distance between two readings of one drawing."""
SHARPNESS = 9.0
"""A group at twice the distance is 2 to this power less likely."""
TRUSTS = np.linspace(0.025, 0.975, 20)
COLOUR, FILL, SIZE = 0.15, 0.1, 0.02
"""The weights of the differences that bending does not see."""


class Look:
    def __init__(self, drawing: Drawing) -> None:
        self.outline = warping.outline_of(drawing)
        self.traits = np.zeros(5)
        if self.outline and (inked := [stroke for stroke in drawing if not stroke.erases]):
            lengths = [length_of(stroke) + 1 for stroke in inked]
            # A blot in a line of handwriting is no choice of the writer's.
            solid = [s.filled and length_of(s) > 2 * self.outline.radius for s in inked]
            colour = np.average([stroke.colour for stroke in inked], axis=0, weights=lengths) / 255
            traits = (*colour, np.average(solid, weights=lengths), np.log(self.outline.radius))
            self.traits = np.sqrt([COLOUR] * 3 + [FILL, SIZE]) * traits

    def distance(self, other: "Look", roughly: bool = False) -> float:
        if not (self.outline and other.outline):
            return NOISE if self.outline is other.outline else UNLIKE
        measure = warping.rough_distance if roughly else warping.distance
        plainly = float(((self.traits - other.traits) ** 2).sum())
        return NOISE + plainly + measure(self.outline, other.outline)


@dataclass(frozen=True)
class Matcher:
    examples: Sequence[Look]
    groups: Indices
    """Of each example, from 0."""
    trust: float = TRUSTS[-1]
    """How often the best match decides the group."""

    @classmethod
    def of(cls, drawings: Sequence[Drawing], groups: Indices, call: Call) -> "Matcher":
        """Its trust comes from sorting examples by the others, in the groups that have others."""
        untried = cls(list(map(Look, drawings)), groups)
        trials = np.flatnonzero(np.bincount(groups)[groups] > 1)
        chances = []
        for index in trials[:: len(trials) // MOST_TRIALS + 1]:
            call.check()
            chances.append(untried._shares(untried.examples[index], index)[groups[index]])
        if not chances:
            return untried
        mixed = np.outer(TRUSTS, chances) + (1 - TRUSTS[:, None]) / (groups.max() + 1)
        return cls(untried.examples, groups, float(np.average(TRUSTS, weights=mixed.prod(axis=1))))

    def probabilities(self, drawing: Drawing) -> Floats:
        shares = self._shares(Look(drawing))
        return self.trust * shares + (1 - self.trust) / len(shares)

    def _shares(self, look: Look, left_out: int = -1) -> Floats:
        others = [index for index in range(len(self.examples)) if index != left_out]
        if len(others) > MOST_BENT:
            others.sort(key=lambda index: look.distance(self.examples[index], roughly=True))
        weights = np.zeros(self.groups.max() + 1)
        for index in others[:MOST_BENT]:
            weights[self.groups[index]] += look.distance(self.examples[index]) ** -SHARPNESS
        weights /= np.bincount(self.groups)
        return np.asarray(weights / weights.sum())
