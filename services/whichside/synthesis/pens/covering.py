"""Chooses the links that explain the most centre line for what they cost."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from whichside.common.jit import kernel


@dataclass(frozen=True)
class Cover:
    gains: NDArray[np.float32]
    """By link and place. A place counts once, for the link that explains it best."""
    costs: NDArray[np.float64]
    pairs: NDArray[np.intp]
    """The two ends of each link."""
    end_costs: NDArray[np.float64]
    """For each end: when it is unused, when a line stops there, and when lines meet there."""

    def best(self) -> list[int]:
        """Chooses greedily, then tries to do without each link in turn."""
        chosen = self._completed([], -1)
        value = self._value(chosen)
        for link in chosen[::-1]:
            if link in chosen:
                rival = self._completed([other for other in chosen if other != link], link)
                if (rival_value := self._value(rival)) > value:
                    chosen, value = rival, rival_value
        return chosen

    def covered(self, chosen: list[int]) -> NDArray[np.float32]:
        return np.asarray(self.gains[chosen].max(axis=0, initial=0))

    def _degrees(self, chosen: list[int]) -> NDArray[np.intp]:
        return np.bincount(self.pairs[chosen].ravel(), minlength=len(self.end_costs))

    def _value(self, chosen: list[int]) -> float:
        ends = self.end_costs[np.arange(len(self.end_costs)), self._degrees(chosen).clip(max=2)]
        return float(self.covered(chosen).sum() - self.costs[chosen].sum() - ends.sum())

    def _completed(self, chosen: list[int], barred: int) -> list[int]:
        costs = self.costs.copy()
        costs[[*chosen, barred] if barred >= 0 else chosen] = np.inf
        state = (self.covered(chosen), self._degrees(chosen))
        return chosen + _add_greedily(self.gains, costs, self.pairs, self.end_costs, *state)


@kernel
def _add_greedily(
    gains: NDArray[np.float32],
    costs: NDArray[np.float64],
    pairs: NDArray[np.intp],
    end_costs: NDArray[np.float64],
    covered: NDArray[np.float32],
    degrees: NDArray[np.intp],
) -> list[int]:
    added = [0][:0]
    bounds = np.full(len(costs), 1e9)  # What a link can still explain only ever shrinks.
    open_places = np.flatnonzero(covered < 0.3)
    while True:
        best, most = -1, 0.0
        for link in range(len(costs)):
            price = costs[link]
            for end in (pairs[link, 0], pairs[link, 1]):
                if degrees[end] < 2:
                    price += end_costs[end, degrees[end] + 1] - end_costs[end, degrees[end]]
            if bounds[link] - price > most:
                total = 0.0
                for place in open_places:
                    total += max(gains[link, place] - covered[place], 0.0)
                bounds[link] = total
                if total - price > most:
                    best, most = link, total - price
        if best < 0:
            return added
        added.append(best)
        costs[best] = np.inf
        degrees[pairs[best, 0]] += 1
        degrees[pairs[best, 1]] += 1
        for place in open_places:
            covered[place] = max(covered[place], gains[best, place])
