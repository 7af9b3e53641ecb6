"""The world model: what had to happen for a theory to fit the examples by accident."""

import math

import numpy as np

from whichside.logic.evaluation import Evaluator
from whichside.logic.facts import Bools
from whichside.logic.scales import margin_bits, perceived, scale_of_test
from whichside.logic.theory import Theory


def accidents(
    theory: Theory, is_left: Bools, examples: Evaluator, dreams: Evaluator
) -> list[float]:
    """The bits of independent events."""
    events = [max(math.log2(math.comb(len(is_left), int(is_left.sum()))) - 1, 0)]
    fitting = examples.says_left(theory) == is_left
    for test in theory.tests:
        scale, values = scale_of_test(test, examples.facts), examples.values(test)[fitting]
        steps = np.array([perceived(v, scale.step, scale.knee) for v in values[~np.isnan(values)]])
        cut = perceived(test.threshold, scale.step, scale.knee)
        lows, highs = steps[steps <= cut], steps[steps > cut]
        if len(lows) and len(highs) and test.comparison != "=":
            bits = margin_bits(highs.min() - lows.max(), highs.max() - lows.min(), len(steps))
            events.append(0.6 * bits / len(theory.tests))
    return events
