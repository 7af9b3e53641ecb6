"""What the library returns. The messages of complog.proto have the same fields."""

import math
from dataclasses import dataclass
from typing import Literal


def bits(value: float) -> float:
    """Without the noise of binary fractions, which would decide ties and signs."""
    return round(value, 12) + 0.0


def finite(value: float) -> float | None:
    return bits(value) if math.isfinite(value) else None


@dataclass(frozen=True)
class Step:
    rule: str
    cost: float


@dataclass(frozen=True)
class Witness:
    """How one model reaches the goals: a derivation, or a firing sequence."""

    status: Literal["exact", "unreachable", "bounded"]
    lower_bound: float | None
    upper_bound: float | None
    steps: list[Step]
    methods: list[str]
    missing: list[str]
    reason: str
    picture: str | None


@dataclass(frozen=True)
class Score:
    """A complexity is None if the goals are unreachable or, unless `exact`, if time ran out."""

    goals: list[str]
    exact: bool
    world_complexity: float | None
    description_complexity: float | None
    difference: float | None
    unexpectedness: float | None
    ex_ante: float | None


@dataclass(frozen=True)
class Answer(Score):
    evidence: list[str]
    world: Witness
    mind: Witness
