"""Which panel is odd: the one whose absence leaves the most unexpected common rule.

Each quantity votes for its lowest panel and its highest, by how closely the others agree and by
how likely an author is to have meant it. benchmarks/fit_oddness.py rewrites the weights.
"""

import json
import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from whichside.common.arrays import Floats, Indices
from whichside.logo.figures import MODEL_DRAWING, MODEL_SHAPE
from whichside.rules.quantities import (
    LANDMARK,
    WHOLE,
    Clues,
    Quantities,
    between,
    from_steps,
    in_steps,
    outliers,
)
from whichside.rules.terms import TRUE, Term, is_binder, parts_of

WEIGHTS = Path(__file__).with_suffix(".json")
FAINTEST = 0.25
"""In steps. A panel that stands out by less does not stand out."""
WIDEST = 40
"""Nor does it stand out any more past so many."""
BREVITY = 0.5
"""Among one panel's reasons, the bits of vote that each bit of a shorter term is worth."""

_FUNCTION = re.compile(f"_({MODEL_SHAPE}|{MODEL_DRAWING}).*|(?<=^unlike)_.*")


class Weights(NamedTuple):
    signs: dict[str, float]
    names: dict[str, float]
    """Bits for using a name in this question, beside its usual price."""
    no_rule: float
    """The bits of the vote that each panel has to begin with."""


class Votes(NamedTuple):
    rows: Indices
    panels: Indices
    signs: dict[str, Floats]


class Reason(NamedTuple):
    odd: int
    rule: Term
    world_complexity: float


@cache
def weights() -> Weights:
    return Weights(**json.loads(WEIGHTS.read_bytes()))


def names_in(term: Term, prefix: str = "") -> Iterator[str]:
    """Those that pick things out are told from those that measure them."""
    if isinstance(term, tuple) and term != TRUE:
        yield prefix + _FUNCTION.sub("", term[0])
        for place, part in enumerate(parts_of(term)):
            yield from names_in(part, "if " if is_binder(term) and place == 1 else prefix)


def votes_of(found: Quantities, figures: float) -> Votes:
    """`figures` is how many a panel has, on average."""
    count, steps = found.values.shape[1], in_steps(found.values, found.scales)
    panels, gaps, widths = outliers(steps)
    rows, is_high = np.nonzero(gaps > FAINTEST)
    panel, gap, width = panels[rows, is_high], gaps[rows, is_high], widths[rows, is_high]
    own, is_whole = steps[rows, panel], found.scales[rows, WHOLE]
    others = (steps[rows].sum(axis=1) - own) / (count - 1)
    nearest = own + np.where(is_high, -gap, gap)
    mark = in_steps(found.scales[:, [LANDMARK]], found.scales)[rows, 0]
    # A sum over no things is exactly 0, and a full share exactly 1. That is no close agreement.
    is_zero = np.abs(others) + width < 1e-6
    is_bound = is_zero | ((found.values[rows] == 1).sum(axis=1) == count - 1)
    gap = np.minimum(gap, np.where(is_bound, 3, WIDEST))
    many, is_graded, crowding = np.log2(count - 1), 1 - is_whole, np.log2(max(figures, 1))

    def agreement(noise: float) -> Floats:
        return np.asarray(np.log2(1 + gap / (width + noise)))

    clues, is_same = Clues(*found.clues[rows].T), is_whole * (width < 1e-6)
    is_limited = np.asarray(clues.clarity > 0, float)
    return Votes(
        rows,
        panel,
        {
            "agreement": is_graded * agreement(0.5),
            "agreement_of_many": is_graded * agreement(0.5) * (many - 2),
            "close_agreement": is_graded * agreement(0.1),
            "loose_agreement": is_graded * agreement(2),
            "visible_gap": is_graded * np.log2(np.minimum(gap, 3)),
            "wide_gap": is_graded * np.log2(1 + gap),
            "others_near_zero": is_graded * np.log2(1 + np.abs(own) / (np.abs(others) + 1)),
            "odd_near_zero": is_graded * np.log2(1 + np.abs(others) / (np.abs(own) + 1)),
            "past_landmark": is_graded * ((own - mark) * (nearest - mark) < 0),
            "identical_measures": is_graded * (width < 1e-6),
            "whole": is_whole,
            "same_number": is_same,
            "same_number_of_many": is_same * (many - 2),
            "agreement_in_number": is_whole * agreement(0.5),
            "same_large_number": is_same * np.log2(1 + np.abs(others) / 3),
            "others_have_none": is_zero.astype(float),
            "others_at_a_bound": is_graded * is_bound,
            "odd_has_none": (np.abs(own) < 1e-6).astype(float),
            "cost": found.costs[rows] / 4,
            "log_cost": np.log2(1 + found.costs[rows]),
            "plain_count": is_same * 4 * 2 ** (-found.costs[rows] / 2),
            "count_in_a_crowd": is_whole * crowding,
            "cost_in_a_crowd": found.costs[rows] / 4 * crowding,
            **clues._asdict(),
            "limited": is_limited,
            "limited_count": is_limited * is_whole,
            "clear_count": clues.clarity * is_whole,
            "loose_count": clues.looseness * is_whole,
            "agreement_elsewhere": clues.elsewhere * agreement(0.5),
            "agreement_by_choice": clues.choice * agreement(0.5) / 2,
            "contrast_counted": clues.contrast * is_whole,
            "others_unlike": clues.contrast * is_graded * np.log2(1 + np.abs(others)),
            "odd_unlike": clues.contrast * is_graded * np.log2(1 + np.abs(own)),
            "both_clear": np.minimum(clues.clarity + 2 * clues.named, clues.own_clarity),
            "own_clarity_elsewhere": np.multiply(clues.own_clarity, clues.elsewhere),
            "cost_of_a_count": found.costs[rows] / 4 * is_whole,
        },
    )


def judge(found: Quantities, figures: float) -> tuple[Floats, list[Reason]]:
    """Each panel's probability, and the best reason for each that has one, likeliest first."""
    count, fitted, votes = found.values.shape[1], weights(), votes_of(found, figures)
    prices = np.array([sum(fitted.names.get(n, 0) for n in set(names_in(t))) for t in found.terms])
    bits = prices[votes.rows] + sum(fitted.signs[n] * each for n, each in votes.signs.items())
    totals = np.bincount(votes.panels, 2**bits, count) + 2**fitted.no_rule
    reasons = []
    for odd in np.argsort(-totals, kind="stable").tolist():
        if len(own := np.flatnonzero(votes.panels == odd)):
            best = own[(bits[own] - BREVITY * found.costs[votes.rows[own]]).argmax()]
            reasons.append(_reason(found.take(votes.rows[[best]]), odd))
    return totals / totals.sum(), reasons


def _reason(quantity: Quantities, odd: int) -> Reason:
    """The accident is that all the others fall within so small a share of the whole range."""
    steps = in_steps(quantity.values, quantity.scales)[0]
    share = (np.ptp(np.delete(steps, odd)) + 0.5) / (np.ptp(steps) + 0.5)
    bits = -(len(steps) - 1) * np.log2(share) + len(steps) * Clues(*quantity.clues[0]).reach
    return Reason(odd, _shared(quantity, odd), float(bits))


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
