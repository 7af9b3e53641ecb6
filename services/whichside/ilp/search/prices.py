"""What a theory costs, in literals, given its size and its errors."""

import math
from dataclasses import dataclass, field, replace

BITS_PER_LITERAL = 3
FEWEST_POSITIVES = 8
"""Fewer are weighed as this many, or no clause could pay for being specific."""


@dataclass(frozen=True)
class Price:
    error: float
    cautions: tuple[float, ...]
    """What a covered negative weighs against a positive, in each greedy start."""
    noise: float
    """The share of the negatives that one clause may cover."""
    constant: float = field(default=0, kw_only=True)
    """Added for each constant, as a free choice of them can fence off a few wrong labels."""

    def of(self, size: int, missed: int, wrong: int) -> float:
        return size + self.error * (missed + wrong)


EXACT = Price(1000, (1,), noise=0)
# One loose clause often scores above the two precise ones that it straddles, hence the caution.
TOLERANT = Price(2, (1, 2, 4), noise=1, constant=1)
DECLARED_NOISE = Price(1, (1, 3), noise=1)
"""Where the task says how many negatives a clause may cover."""

USUAL_NOISE = 0.1
"""The share of wrong labels that `TOLERANT` suits."""


def tolerant_at(error_rate: float) -> Price:
    """An error costs the log of the odds against it, so in heavy noise fewer clauses pay."""
    rate = min(max(error_rate, USUAL_NOISE), 0.4)
    odds, usual_odds = 1 / rate - 1, 1 / USUAL_NOISE - 1
    return replace(TOLERANT, error=TOLERANT.error * math.log(odds, usual_odds))


@dataclass(frozen=True)
class Generality(Price):
    """For learning from positives only, when the negatives are merely unlabelled contrasts.

    Each positive costs the bits that pick it out from all that the theory covers (Muggleton, 1996).
    """

    positives: int
    weight: float
    """How many unlabelled atoms each contrast stands for."""

    @classmethod
    def given(cls, positives: int, weight: float) -> "Generality":
        return cls(EXACT.error, (EXACT.error, weight, weight / 8), 0.8, positives, weight)

    def of(self, size: int, missed: int, wrong: int) -> float:
        bits = max(self.positives, FEWEST_POSITIVES) * math.log2(
            1 + wrong * self.weight / self.positives
        )
        return size + self.error * missed + bits / BITS_PER_LITERAL
