"""What one set of panels shares: tests that they all pass, and that dreams seldom do."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from whichside.common.arrays import Bools, Floats
from whichside.rules.evaluation import Evaluator
from whichside.rules.quantities import (
    LANDMARK,
    WHOLE,
    Quantities,
    bands,
    between,
    from_steps,
    in_steps,
)
from whichside.rules.terms import Term, tests_of
from whichside.scoring import voting

MOST_CREDITED = 14
LIMIT_BITS = 2.0
"""For each limit that has to be stated, on a measure."""
MOST_PROMISING, MOST_SHARED = 24, 8
LEAST_GAIN = -2.0
TWINS, ALIKE = 0.9, 0.5
"""Of the dreams that pass either of two rules, the share that pass both."""
SOFTNESS = 0.35
EVEN_ODDS = 1.0
"""The gain at which a rule is as likely to be meant as not."""


class Shared(NamedTuple):
    rule: Term
    world_complexity: float
    """The bits for every example to pass by accident."""
    gain: float
    """That, less the bits of the rule's own words."""
    passing: Bools
    """The dreams that pass."""


def accident_bits(passing: Bools, measured: int, examples: int) -> float:
    """That a panel has the things to measure is credited once, as they all share it."""
    share = (passing.sum() + 3) / (measured + 4)
    presence = np.log2((len(passing) + 5) / (measured + 5))
    return float(-min(examples, MOST_CREDITED) * np.log2(share) + presence)


def shared_in(found: Quantities, examples: int) -> Iterator[Shared]:
    """The best test of each quantity. The examples are its first panels, and the rest dreams."""
    is_whole = found.scales[:, WHOLE] == 1
    steps = in_steps(found.values[:, :examples], found.scales)
    limits = from_steps(np.column_stack(bands(steps, is_whole)), found.scales)
    for row, (low, high) in enumerate(limits.tolist()):
        own, dreamt = found.values[row, :examples], found.values[row, examples:]
        price, mark = LIMIT_BITS / (1 + is_whole[row]), float(found.scales[row, LANDMARK])
        is_exact = is_whole[row] and np.ptp(own) == 0
        options = [
            (low, np.inf, price),
            (-np.inf, high, price),
            (low, high, price * (2 - is_exact)),
        ]
        if is_whole[row] and own.min() > 0:
            options.append((0.5, np.inf, 0))
        elif not is_whole[row] and (own.min() > mark or own.max() < mark):
            options.append((mark, np.inf, 0) if own.min() > mark else (-np.inf, mark, 0))
        tests = [(dreamt > least) & (dreamt < most) for least, most, _ in options]
        bits = [accident_bits(each, int(np.isfinite(dreamt).sum()), examples) for each in tests]
        gains = np.array(bits) - [option[2] for option in options] - found.costs[row]
        best = int(gains.argmax())
        rule = between(found.terms[row], *options[best][:2], own, bool(is_whole[row]))
        yield Shared(rule, bits[best], float(gains[best]), tests[best])


def promising(candidates: Sequence[Shared], beside: Sequence[Shared]) -> list[Shared]:
    """Of so many quantities some fit by luck, the long ones most often: their words count more."""
    ordered = sorted(candidates, key=lambda each: each.world_complexity / 3 - each.gain)
    new = [each for each in ordered if all(_overlap(each, other) < TWINS for other in beside)]
    return _distinct(new, MOST_PROMISING, TWINS)


def notable(ordered: Sequence[Shared]) -> list[Shared]:
    """The first is kept, however little it gains."""
    found = _distinct(ordered, MOST_SHARED, ALIKE)
    return found[:1] + [each for each in found[1:] if each.gain > LEAST_GAIN]


def _distinct(ordered: Sequence[Shared], most: int, alike: float) -> list[Shared]:
    chosen: list[Shared] = []
    for each in ordered:
        if len(chosen) < most and all(_overlap(each, other) < alike for other in chosen):
            chosen.append(each)
    return chosen


def _overlap(first: Shared, second: Shared) -> float:
    """Two rules that no dream passes are alike, but no twins."""
    both, either = (first.passing & second.passing).sum(), (first.passing | second.passing).sum()
    return 1.0 if first.rule == second.rule else float((both + 0.5) / (either + 0.6))


def belonging(shared: Sequence[Shared], queries: Evaluator) -> Floats:
    """A panel belongs unless it breaks a rule that is meant. With no rule, it is a toss-up."""
    trusts = np.array([0.95 / (1 + 2 ** (0.5 * (EVEN_ODDS - each.gain))) for each in shared])
    chances = np.full(len(queries.facts), 0.5 + 0.5 * trusts.max(initial=0))
    for rank, (each, trust) in enumerate(zip(shared, trusts, strict=True)):
        softness = iter([SOFTNESS] * len(tests_of(each.rule)))
        breach = 1 - voting.leaning(each.rule, softness, queries)
        # The better rules explain the set, which leaves the later ones less likely to be meant.
        chances *= 1 - breach * trust / (1 + rank)
    return chances
