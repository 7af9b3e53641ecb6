"""Turns a night's dream into the value of each action at each node."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from whichside.common.arrays import Bools, Floats, Ints
from whichside.common.jit import kernel
from whichside.dreaming.control.experience import Steps, Verdicts

Values = NDArray[np.float32]
"""One row for each node, one column for each action."""

Blend = tuple[Ints, Floats]
"""States as mixtures of nodes: a row of nodes and a row of shares for each."""

MOST_SWEEPS = 400
SETTLED = 1e-4


@dataclass(frozen=True)
class Plan:
    """Where each pair of a node and an action leads. A pair is numbered as in `Values.ravel()`."""

    dreamed: Bools
    rewards: Floats
    endings: Floats
    """The chance that the episode ends."""
    starts: Ints
    targets: NDArray[np.int32]
    shares: Values

    @classmethod
    def of(cls, count: int, pairs: Ints, after: Blend, steps: Steps, verdicts: Verdicts) -> "Plan":
        totals = np.bincount(pairs, steps.weights, count)
        chances = steps.weights / totals[pairs]
        order = np.argsort(pairs, kind="stable")
        targets, shares = after
        return cls(
            totals > 0,
            np.asarray(np.bincount(pairs, chances * verdicts.rewards, count), np.float64),
            np.asarray(np.bincount(pairs, chances * verdicts.ends, count), np.float64),
            np.searchsorted(pairs[order], np.arange(count + 1)) * targets.shape[1],
            targets[order].astype(np.int32).ravel(),
            (shares * (chances * ~verdicts.ends)[:, None])[order].astype(np.float32).ravel(),
        )

    def settle(self, values: Values, rewards: Floats, discount: float) -> None:
        """Value iteration, in place. Pairs that were not dreamed keep their value."""
        best = values.max(axis=1)
        for _ in range(MOST_SWEEPS):
            arrays = self.dreamed, self.starts, self.targets, self.shares
            if _sweep(values, best, rewards, *arrays, discount) <= SETTLED:
                break


@kernel
def _sweep(
    values: Values,
    best: Values,
    rewards: Floats,
    dreamed: Bools,
    starts: Ints,
    targets: NDArray[np.int32],
    shares: Values,
    discount: float,
) -> float:
    change, actions = 0.0, values.shape[1]
    for node in range(len(values)):
        top = -np.inf
        for action in range(actions):
            pair = node * actions + action
            if dreamed[pair]:
                future = 0.0
                for at in range(starts[pair], starts[pair + 1]):
                    future += shares[at] * best[targets[at]]
                values[node, action] = rewards[pair] + discount * future
            top = max(top, values[node, action])
        change = max(change, abs(top - best[node]) / (abs(top) + 1e-9))
        best[node] = top
    return change
