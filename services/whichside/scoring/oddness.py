"""Which panel is odd: the one whose absence leaves the most unexpected common rule."""

import json
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from whichside.common.arrays import Floats, Indices
from whichside.rules.quantities import (
    LANDMARK,
    WHOLE,
    Quantities,
    between,
    from_steps,
    in_steps,
    outliers,
)
from whichside.rules.terms import Term

WEIGHTS = Path(__file__).with_suffix(".json")


class Reason(NamedTuple):
    odd: int
    rule: Term
    world_complexity: float


@cache
def weights() -> dict[str, float]:
    found: dict[str, float] = json.loads(WEIGHTS.read_bytes())
    return found


def signs(found: Quantities) -> tuple[Indices, dict[str, Floats]]:
    """The lowest and highest panel in each quantity, and what speaks for their being odd."""
    count = found.values.shape[1]
    panels, gaps, widths = outliers(in_steps(found.values, found.scales))
    return panels, {
        "agreement": (count - 2) * np.log2(1 + gaps / (widths + 0.5)),
        "cost": np.tile(found.costs[:, None], 2),
    }


def judge(found: Quantities) -> tuple[Floats, list[Reason]]:
    """Each panel's probability, and the best reason for each that has one, likeliest first."""
    count = found.values.shape[1]
    panels, amounts = signs(found)
    bits = sum(weights()[name] * amount for name, amount in amounts.items())
    bits = np.where(amounts["agreement"] > 1e-6, bits, -np.inf)
    votes = np.bincount(panels.ravel(), 2 ** bits.ravel(), count) + 2 ** weights()["no_rule"]
    reasons = []
    for odd in np.argsort(-votes, kind="stable").tolist():
        own = np.where(panels == odd, bits, -np.inf)
        if own.max(initial=-np.inf) > -np.inf:
            row, end = np.unravel_index(own.argmax(), own.shape)
            world = float(amounts["agreement"][row, end]) + np.log2(count) + 8
            reasons.append(Reason(odd, _shared(found.take(np.array([row])), odd), world))
    return votes / votes.sum(), reasons


def _shared(quantity: Quantities, odd: int) -> Term:
    """The test that all the others pass."""
    values, scale = quantity.values[0], quantity.scales[0]
    others = np.delete(values, odd)
    is_high, is_whole = values[odd] > others[0], bool(scale[WHOLE])
    if is_whole and np.ptp(others) == 0:
        return between(quantity.terms[0], others[0], others[0], values, True)
    gap = np.sort([values[odd], others.max() if is_high else others.min()])
    middle = in_steps(gap[None], quantity.scales).mean(keepdims=True)
    limit = float(from_steps(middle, quantity.scales)[0, 0])
    if is_whole:
        limit = float(np.floor(limit)) + 0.5
    elif 0.25 < (scale[LANDMARK] - gap[0]) / np.ptp(gap) < 0.75:
        limit = float(scale[LANDMARK])
    low, high = (-np.inf, limit) if is_high else (limit, np.inf)
    return between(quantity.terms[0], low, high, values, is_whole)
