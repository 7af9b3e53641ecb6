"""How well a dream would serve as a panel for a rule."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from whichside.api import SavedRule
from whichside.common.arrays import Bools, Floats, Picture
from whichside.rules.evaluation import Evaluator
from whichside.rules.facts import Facts, concatenate
from whichside.rules.margins import is_graded, margins
from whichside.rules.roles import Role, roles_in
from whichside.rules.syntax import parse
from whichside.rules.terms import TRUE, tests_of
from whichside.scoring.voting import saved_leaning

CLEAR = 0.85
"""A dream is kept when the rule leans this far to one side."""


@dataclass(frozen=True)
class Population:
    """The dreams that were kept, with the facts read back from their pictures."""

    sources: list[str]
    images: list[Picture]
    facts: Facts
    is_left: Bools

    def __add__(self, other: "Population") -> "Population":
        return Population(
            self.sources + other.sources,
            self.images + other.images,
            concatenate([self.facts, other.facts]),
            np.concatenate((self.is_left, other.is_left)),
        )


def singular_roles(rule: SavedRule, examples: Evaluator) -> list[Role]:
    """What every example has just one of, so that the rule speaks of "the" triangle."""
    roles = dict.fromkeys(role for _, role in roles_in(parse(rule.term), examples.facts))
    return [role for role in roles if (examples.number(role.tally) == 1).all()]


def fitness(rules: Sequence[SavedRule], panels: Evaluator, singular: Sequence[Role] = ()) -> Floats:
    """As `_by_rules`, but a panel with two of a `singular` thing, or none, is for neither side."""
    has_one = np.all([panels.number(role.tally) == 1 for role in singular], axis=0)
    return np.asarray(_by_rules(rules, panels) * np.where(has_one, 1, 0.3))


def _by_rules(rules: Sequence[SavedRule], panels: Evaluator) -> Floats:
    """For the left and for the right, how well each panel would serve there: 0 to 1.

    The first rule gives the side, and any other must disagree with it.
    """
    first, *others = (saved_leaning(rule, panels) for rule in rules)
    sides = np.min([[first, 1 - first], *([1 - other, other] for other in others)], axis=0)
    tests = [tests_of(parse(rule.term)) for rule in rules]
    # Far on the wrong side the leaning is flat, and breeding needs a slope to climb.
    distance = sum(np.nan_to_num(np.abs(margins(test, panels))) for test in tests[0])
    nearness = 1 / (1 + distance / 10)
    # Of clear panels, those near the threshold teach most.
    sides = np.where(sides > CLEAR, 0.9 + 0.1 * nearness, np.maximum(0.8 * sides, 0.3 * nearness))
    # A panel that lacks the things to be measured teaches nothing, but some of them is a start.
    measuring = [test for each in tests for test in each if is_graded(test)]
    binders = (pair for test in measuring for pair in roles_in(test, panels.facts))
    roles = [
        role for binder, role in binders if binder[0] == "hull" or binder[4:] not in ((), (TRUE,))
    ]
    if not roles:
        return np.asarray(sides)
    counts = np.array([panels.number(role.tally) for role in roles])
    defined = ~np.isnan([margins(test, panels) for test in measuring]).any(axis=0)
    # Of two clear panels, the plainer one is better. One too crowded to count is the least plain.
    plainness = np.nan_to_num(0.02 / (1 + counts.sum(axis=0)))
    return np.asarray(
        np.where(defined, 0.3 + 0.68 * sides + plainness, 0.3 * (counts > 0).mean(axis=0))
    )
