"""M: the most compact linear remapping of percepts that keeps a-discernibility."""

from dataclasses import dataclass

import numpy as np

from whichside.common.arrays import Floats
from whichside.common.errors import LimitExceededError
from whichside.dreaming.control.experience import Steps
from whichside.dreaming.limits import MAX_AXES

VARIANCE_KEPT = 0.999
STEP_KEPT = 0.5
DISCERNIBLE_ENOUGH = 0.95


@dataclass(frozen=True)
class Remapping:
    centre: Floats
    scale: Floats
    axes: Floats
    """Orthonormal rows."""

    @classmethod
    def learn(cls, steps: Steps) -> "Remapping":
        """The fewest principal axes that keep nearly all variance and the effects of actions."""
        seen = np.vstack([steps.states, steps.nexts])
        # A sensor that never varies still has rounding in its spread, which must not be magnified.
        centre, scale = seen.mean(axis=0), np.where(np.ptp(seen, axis=0), seen.std(axis=0), 1)
        scale += 1e-12
        scaled = (seen - centre) / scale
        spread, columns = np.linalg.eigh(scaled.T @ scaled)
        spread, axes = spread[::-1], columns.T[::-1]
        # A saved agent must find the same signs on any machine.
        axes = axes * np.sign(axes @ np.sqrt(np.arange(2, len(axes) + 2)))[:, None]
        for count in range(1, min(len(axes), MAX_AXES) + 1):
            remapping = cls(centre, scale, axes[:count])
            is_faithful = spread[:count].sum() >= VARIANCE_KEPT * spread.sum()
            if is_faithful and remapping.discernibility(steps) >= DISCERNIBLE_ENOUGH:
                return remapping
        raise LimitExceededError(f"remap: these states do not fit in {MAX_AXES} coordinates")

    def encode(self, states: Floats) -> Floats:
        return (states - self.centre) / self.scale @ self.axes.T

    def decode(self, codes: Floats) -> Floats:
        return codes @ self.axes * self.scale + self.centre

    def discernibility(self, steps: Steps) -> float:
        """Of the steps that changed the percept, the share that keep at least half the change."""
        before = np.linalg.norm((steps.nexts - steps.states) / self.scale, axis=1)
        after = np.linalg.norm(self.encode(steps.nexts) - self.encode(steps.states), axis=1)
        moved = before > 0
        return float((after >= STEP_KEPT * before)[moved].mean()) if moved.any() else 1.0
