"""Sorts new panels by a vote of the ranked theories."""

from collections.abc import Sequence

import numpy as np

from whichside.api import Prediction, SavedRule
from whichside.common.arrays import Floats
from whichside.common.errors import InvalidInputError
from whichside.logic.evaluation import Evaluator
from whichside.logic.facts import panel_count
from whichside.logic.theory import Theory
from whichside.pipeline.solving.partings import steps_past
from whichside.pipeline.solving.ranking import Ranked

TEMPERING = 0.8
"""The bits are estimates, so the vote trusts their differences a little less than fully."""
NO_RULE_BITS = 2.0
"""That the real rule is none of these has a vote too, as if it were this unexpected."""
MISREAD = 0.02
"""The chance that even the real rule gets a clear panel wrong."""
UNDEFINED = 0.35
"""A test fails where there is nothing to measure, but that is weak evidence."""


def softness_of(ranked: Ranked) -> list[float]:
    """For each test, in steps: about how far the real threshold may be from ours."""
    return [round(0.2 + 0.04 * max(p.past.mean - p.short.mean, 0), 3) for p in ranked.partings]


def leaning(theory: Theory, softness: Sequence[float], panels: Evaluator) -> Floats:
    """From 0, where the theory clearly says right, to 1 where it clearly says left."""
    described = np.ones(panel_count(panels.facts))
    for test, soft in zip(theory.tests, softness, strict=True):
        steps = steps_past(test, panels)
        met = np.where(np.isnan(steps), UNDEFINED, 0.5 + np.tanh(steps / (2 * soft)) / 2)
        described = np.minimum(described, 1 - met if test.negated else met)
    return 1 - described if theory.describes_right else described


def saved_leaning(rule: SavedRule, panels: Evaluator) -> Floats:
    if objection := panels.objection_to(rule.theory):
        raise InvalidInputError(f"rule: {objection}")
    return leaning(rule.theory, rule.softness, panels)


def vote_shares(ranked: Sequence[Ranked]) -> Floats:
    """In proportion to 2^U, tempered. The rest is the share of there being no such rule."""
    bits = np.array([*(each.unexpectedness for each in ranked), NO_RULE_BITS])
    weights = 2 ** (TEMPERING * (bits - bits.max()))
    return np.asarray(weights[:-1] / weights.sum())


def reliability(ranked: Ranked) -> float:
    """The chance that it alone sorts a clear case rightly."""
    return round(0.5 + (0.5 - MISREAD) * max(float(vote_shares([ranked])[0]), 0.01), 4)


def vote(ranked: Sequence[Ranked], queries: Evaluator) -> list[Prediction]:
    leanings = np.full(panel_count(queries.facts), 0.5)
    for each, share in zip(ranked, vote_shares(ranked), strict=True):
        leanings += share * (leaning(each.theory, softness_of(each), queries) - 0.5)
    return predictions(leanings, 1 - MISREAD)


def predictions(leanings: Floats, trust: float) -> list[Prediction]:
    chances = (0.5 + (leanings - 0.5) * (2 * trust - 1)).round(9).tolist()
    return [Prediction(side="left" if p > 0.5 else "right", probability_left=p) for p in chances]
