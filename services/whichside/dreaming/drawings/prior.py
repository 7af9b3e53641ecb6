"""What drawings tend to be like, as tallies that start from a prior and grow with experience."""

import json
import math
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import get_args

from whichside.dreaming.drawings.figures import Figure, Kind, host_of

KINDS: tuple[Kind, ...] = get_args(Kind)
COUNTS = (0, 1, 2, 3, 4, 5, 7, 10, 16, 25)
SIZES = (2.5, 4.0, 6.0, 9.0, 13.0, 19.0, 27.0, 36.0, 48.0)
WIDTHS = (0.5, 0.9, 1.3, 1.8, 2.4, 3.5)
"""The edges of the bins. Values beyond them count in the first or last."""

FITTED_PATH = Path(__file__).with_name("prior.json")
FORMAT_VERSION = 1

Tallies = dict[str, list[float]]

BUILT_IN: Tallies = {
    "count": [1, 40, 16, 13, 8, 8, 6, 5, 3],
    "width": [10, 45, 30, 12, 3],
    "patterned": [96, 4],
    "nested": [80, 20],
    "kind alone": [45, 15, 23, 16, 1],
    "kind of few": [52, 20, 15, 7, 6],
    "kind of many": [50, 28, 10, 4, 8],
    "size alone": [1, 3, 6, 8, 12, 24, 30, 16],
    "size of few": [4, 15, 22, 20, 16, 12, 8, 3],
    "size of many": [30, 38, 18, 7, 3, 2, 1, 1],
}


def _company(count: int) -> str:
    return "alone" if count == 1 else "of few" if count < 5 else "of many"


@dataclass(frozen=True)
class Prior:
    tallies: Tallies

    @classmethod
    def fitted(cls) -> "Prior":
        """The shipped prior, from scripts/fit_dream_prior.py."""
        return cls(json.loads(FITTED_PATH.read_bytes())["tallies"])

    def weighing(self, weight: float) -> "Prior":
        """The same prior, worth only `weight` observations."""
        return Prior(
            {name: [weight * n / sum(bins) for n in bins] for name, bins in self.tallies.items()}
        )

    def learn(self, scene: Sequence[Figure]) -> None:
        """Each scene has one vote in each tally, however crowded it is."""
        self.tallies["count"][_bin(COUNTS, len(scene))] += 1
        company = _company(len(scene))
        for figure in scene:
            stroke = figure.strokes[0]
            seen = {
                f"kind {company}": KINDS.index(figure.kind),
                f"size {company}": _bin(SIZES, figure.size),
                "patterned": int(stroke.segments[0].pen.pattern != "plain"),
            }
            if not stroke.filled and figure.kind != "dot":
                seen["width"] = _bin(WIDTHS, stroke.width)
            if len(scene) > 1:
                seen["nested"] = int(host_of(figure, scene) is not None)
            for name, index in seen.items():
                self.tallies[name][index] += 1 / len(scene)

    def count(self, rng: Random) -> int:
        index = self._pick("count", rng)
        return rng.randrange(COUNTS[index], COUNTS[index + 1])

    def kind(self, count: int, rng: Random) -> Kind:
        return KINDS[self._pick(f"kind {_company(count)}", rng)]

    def size(self, count: int, rng: Random) -> float:
        return self._between(SIZES, f"size {_company(count)}", rng)

    def width(self, rng: Random) -> float:
        return round(self._between(WIDTHS, "width", rng), 1)

    def is_patterned(self, rng: Random) -> bool:
        return bool(self._pick("patterned", rng))

    def is_nested(self, rng: Random) -> bool:
        return bool(self._pick("nested", rng))

    def _pick(self, name: str, rng: Random) -> int:
        return rng.choices(range(len(self.tallies[name])), self.tallies[name])[0]

    def _between(self, edges: Sequence[float], name: str, rng: Random) -> float:
        index = self._pick(name, rng)
        return math.exp(rng.uniform(math.log(edges[index]), math.log(edges[index + 1])))


def _bin(edges: Sequence[float], value: float) -> int:
    return bisect_right(edges, value, 1, len(edges) - 1) - 1
