"""Sorts new panels by a vote of the ranked theories."""

from collections.abc import Sequence

import numpy as np

from whichside.common.errors import InvalidInputError
from whichside.logic.evaluation import Evaluator
from whichside.logic.facts import Floats, panel_count
from whichside.logic.scales import Scale, scale_of_test
from whichside.logic.theory import Test, Theory
from whichside.pipeline.solving.ranking import Ranked
from whichside.pipeline.solving.replies import Prediction, SavedRule


def _steps_past(test: Test, panels: Evaluator) -> Floats:
    """By how many noticeable differences each panel meets the test's comparison."""
    scale: Scale = scale_of_test(test, panels.facts)
    values = np.append(panels.values(test), test.threshold)
    steps = (scale.knee * np.arcsinh(values / scale.knee) if scale.knee else values) / scale.step
    past = steps[:-1] - steps[-1]
    if test.comparison == "=":
        return np.asarray(0.5 / scale.step - np.abs(values[:-1] - test.threshold) / scale.step)
    return np.asarray(past if test.comparison == ">" else -past)


def softness_of(theory: Theory, examples: Evaluator) -> list[float]:
    return [
        float(0.3 + 0.15 * np.nanmedian(np.abs(_steps_past(test, examples))))
        for test in theory.tests
    ]


def leaning(theory: Theory, softness: Sequence[float], panels: Evaluator) -> Floats:
    """From 0, where the theory clearly says right, to 1 where it clearly says left."""
    described = np.ones(panel_count(panels.facts))
    for test, soft in zip(theory.tests, softness, strict=True):
        met = np.nan_to_num(0.5 + np.tanh(_steps_past(test, panels) / (2 * soft)) / 2, nan=0.1)
        described = np.minimum(described, 1 - met if test.negated else met)
    return 1 - described if theory.describes_right else described


def reliability(unexpectedness: float) -> float:
    """The chance that a theory sorts a clear case rightly."""
    return float(0.5 + 0.48 / (1 + 2 ** (-(unexpectedness - 2) / 2)))


def vote_shares(ranked: Sequence[Ranked]) -> Floats:
    weights = 2 ** np.array([each.unexpectedness - ranked[0].unexpectedness for each in ranked])
    return np.asarray(weights / weights.sum())


def vote(ranked: Sequence[Ranked], examples: Evaluator, queries: Evaluator) -> list[Prediction]:
    if not ranked:
        return predictions(np.full(panel_count(queries.facts), 0.5), 0.5)
    total = sum(
        share * leaning(each.theory, softness_of(each.theory, examples), queries)
        for each, share in zip(ranked, vote_shares(ranked), strict=True)
    )
    return predictions(np.asarray(total), reliability(ranked[0].unexpectedness))


def predictions(leanings: Floats, trust: float) -> list[Prediction]:
    chances = (0.5 + (leanings - 0.5) * (2 * trust - 1)).round(6).tolist()
    return [Prediction(side="left" if p > 0.5 else "right", probability_left=p) for p in chances]


def saved_leaning(rule: SavedRule, panels: Evaluator) -> Floats:
    if problem := panels.objection_to(rule.theory):
        raise InvalidInputError(f"rule: {problem}")
    return leaning(rule.theory, rule.softness, panels)
