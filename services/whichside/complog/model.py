"""Programs. A concept is its canonical text, and an event is `+`, `-` or `#` before a concept."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

SIGNS = "+-#"

Augmentation = Literal["race", "catalyst"]
Goals = tuple[str, ...]


class Comparison(NamedTuple):
    left: str
    operator: str
    right: str


class MindRule(NamedTuple):
    """`cost :: conditions -> conclusions`. A fact has no conditions."""

    cost: float
    conditions: tuple[str, ...]
    conclusions: tuple[str, ...]
    comparisons: tuple[Comparison, ...] = ()

    @property
    def premises(self) -> tuple[str, ...]:
        return self.conditions

    @property
    def results(self) -> tuple[str, ...]:
        return self.conclusions


class WorldRule(NamedTuple):
    """`cost :: triggers : conditions => effects`. An event fact has effects only."""

    cost: float
    triggers: tuple[str, ...]
    conditions: tuple[str, ...]
    effects: tuple[str, ...]
    comparisons: tuple[Comparison, ...] = ()
    is_start: bool = False
    """A bare `=> effects` takes the one start token, whereas a fact may recur."""

    @property
    def premises(self) -> tuple[str, ...]:
        return self.triggers + self.conditions

    @property
    def results(self) -> tuple[str, ...]:
        return self.effects


Rule = MindRule | WorldRule


@dataclass(frozen=True)
class Program:
    mind: Sequence[MindRule] = ()
    world: Sequence[WorldRule] = ()
    queries: Sequence[Goals] = ()
    evidence: Goals = ()
    needs_grounding: bool = False
    """Whether any rule has a variable or a comparison."""


def concept_of(goal: str) -> str:
    return goal.lstrip(SIGNS)


def events_for(goal: str) -> tuple[str, ...]:
    """The events that can meet a goal: a bare `x` is met by `+x`, if it lasts, or by `#x`."""
    return (goal,) if goal[0] in SIGNS else ("+" + goal, "#" + goal)
