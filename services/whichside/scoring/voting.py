"""Sorts new panels by a vote of the ranked rules."""

from collections.abc import Iterator, Sequence

import numpy as np

from whichside.api import Prediction, SavedRule
from whichside.common.arrays import Bools, Floats
from whichside.common.errors import InvalidInputError
from whichside.rules.checking import objection_to
from whichside.rules.cost import cost_of
from whichside.rules.evaluation import Evaluator
from whichside.rules.margins import margins
from whichside.rules.pairing import too_crowded
from whichside.rules.syntax import parse
from whichside.rules.terms import CONNECTIVES, Term, head_of, tests_of
from whichside.scoring.evidence import Evidence, Ranked
from whichside.scoring.weights import weights

NO_RULE_BITS = 2.0
"""That the real rule is none of these has a vote too, as if it were this unexpected."""
MISREAD = 0.02
"""The chance that even the real rule gets a clear panel wrong."""
BLANK_TRUST = 0.1
UNDEFINED = 0.42
"""A test fails where there is nothing to measure, but that is weak evidence."""


def softness_of(evidence: Evidence) -> list[float]:
    """For each test, in steps: about how far the real threshold may be from ours."""
    return [round(0.2 + 0.04 * max(s.past.mean - s.short.mean, 0), 3) for s in evidence.splits]


def leaning(rule: Term, softness: Iterator[float], panels: Evaluator) -> Floats:
    """From 0, where the rule clearly says right, to 1 where it clearly says left."""
    assert isinstance(rule, tuple)
    if rule[0] not in CONNECTIVES:
        steps = margins(rule, panels)
        unmeasured = np.where(panels.holds(rule), 1 - UNDEFINED, UNDEFINED)
        return np.where(
            np.isnan(steps), unmeasured, 0.5 + np.tanh(steps / (2 * next(softness))) / 2
        )
    parts = np.array([leaning(part, softness, panels) for part in rule[1:]])
    if rule[0] == "iff":
        return np.asarray(parts.prod(axis=0) + (1 - parts).prod(axis=0))
    return np.asarray(
        {"and": parts.min(axis=0), "or": parts.max(axis=0)}.get(rule[0], 1 - parts[0])
    )


def saved_leaning(rule: SavedRule, panels: Evaluator) -> Floats:
    if objection := objection_to(parse(rule.term), panels.facts):
        raise InvalidInputError(f"rule: {objection}")
    return leaning(parse(rule.term), iter(rule.softness), panels)


def vote_shares(ranked: Sequence[Ranked]) -> Floats:
    """In proportion to 2^U, tempered as the bits are estimates.

    The rest is the share of there being no such rule.
    """
    bits = np.array([*(each.unexpectedness for each in ranked), NO_RULE_BITS])
    odds = 2 ** (weights()["tempering"] * (bits - bits.max()))
    return np.asarray(odds[:-1] / odds.sum())


def reliability(ranked: Ranked) -> float:
    """The chance that it alone sorts a clear case rightly."""
    return round(0.5 + (0.5 - MISREAD) * max(float(vote_shares([ranked])[0]), 0.01), 4)


def vote(
    ranked: Sequence[Ranked], queries: Evaluator, blanks_seen: bool = False
) -> list[Prediction]:
    leanings = np.full(len(queries.facts), 0.5)
    for each, share in zip(ranked, vote_shares(ranked), strict=True):
        leanings += share * (leaning(each.rule, iter(softness_of(each.evidence)), queries) - 0.5)
    return predictions(
        leanings, 1 - MISREAD, ranked[0].rule if ranked else None, queries, blanks_seen
    )


def predictions(
    leanings: Floats, trust: float, rule: Term | None, panels: Evaluator, blanks_seen: bool = False
) -> list[Prediction]:
    """A blank panel fails most tests, but says little for that unless some example was blank."""
    applies, strange = np.zeros(len(leanings), np.bool_), np.zeros(len(leanings), np.bool_)
    if rule:
        names = cost_of(rule, panels.facts).names.keys()
        about_ink = "ground" not in names and not (
            head_of(rule) in ("some", "no") and len(names) == 1
        )
        strange = are_blank(panels) & (about_ink and not blanks_seen)
        applies = (
            ~np.isnan([margins(test, panels) for test in tests_of(rule)]).all(axis=0) & ~strange
        )
        crowded = too_crowded(rule, panels)
        applies, leanings = applies & ~crowded, np.where(crowded, 0.5, leanings)
    belief = (2 * trust - 1) * np.where(strange, BLANK_TRUST, 1)
    chances = (0.5 + (leanings - 0.5) * belief).round(9).tolist()
    return [
        Prediction(side="left" if p > 0.5 else "right", probability_left=p, applies=fits)
        for p, fits in zip(chances, applies.tolist(), strict=True)
    ]


def are_blank(panels: Evaluator) -> Bools:
    return np.asarray(panels.facts.tables["figures"].counts == 0)
