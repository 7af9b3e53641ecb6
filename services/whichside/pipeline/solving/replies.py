"""What a solve tells its user."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from whichside.images.field import Image
from whichside.logic.theory import Theory
from whichside.pipeline.operation import Model

Side = Literal["left", "right"]
Status = Literal["solved", "tentative", "unsolved"]

STAGES = ("reading", "drawing", "describing", "learning", "ranking", "checking")


class Function(Model):
    """A LOGO function."""

    name: str
    source: str
    picture: Image | None = None
    """What it draws, for a function that a rule speaks of."""


class SavedRule(Model):
    """A rule that runs without its examples. Store it as JSON."""

    format_version: Literal[1] = 1
    text: str = ""
    theory: Theory
    softness: list[Annotated[float, Field(ge=0.001)]] = Field(min_length=1, max_length=8)
    """For each test, how far from its threshold a value must be to count as clear."""
    reliability: float = Field(ge=0.5, le=1)
    """The chance that a clear case is sorted rightly."""
    library: list[Function] = Field(default=[], max_length=200)
    """The invented figures that it speaks of."""

    @model_validator(mode="after")
    def _one_softness_a_test(self) -> Self:
        if len(self.softness) != len(self.theory.tests):
            raise ValueError("softness needs one number for each test")
        return self


class Rule(Model):
    text: str
    left_text: str
    right_text: str
    prolog: str
    """Defines left/1, and runs on the text of /v1/transduce."""
    unexpectedness: float
    """World complexity less description complexity, in bits. It may be negative."""
    world_complexity: float
    """The bits for the dreamed world to produce this split by accident."""
    description_complexity: float
    """The bits to state the rule, with its thresholds and exceptions."""
    vote_share: float
    """Its share of the vote that sorts the queries."""
    exceptions: list[str]
    """The examples that it puts on the wrong side, such as "left[2]"."""
    saved: SavedRule
    """For /v1/apply and /v1/rules/dream."""


class Prediction(Model):
    side: Side
    probability_left: float = Field(ge=0, le=1)


class Program(Model):
    source: str
    redraw: Image
    fidelity: float


class Box(Model):
    """In pixels from the panel's top left corner."""

    x: float
    y: float
    width: float
    height: float


class PanelExplanation(Model):
    name: str
    """Such as "left[0]" or "queries[1]"."""
    given_side: Side | None
    """None for a query."""
    rule_side: Side | None
    """Where the rule puts it. None if there is no rule."""
    image: Image
    """The panel as it was read."""
    highlights: list[Box]
    """The things that make the rule true or false here."""
    reading: str
    """What the rule measured here."""
    diagram: str | None = None
    """The program's state diagram, as SVG."""


class SolveReply(Model):
    status: Status
    """`tentative`: a rule fits, but could be a coincidence."""
    rule: Rule | None
    alternatives: list[Rule]
    """Rivals that fit the examples as well, but mean something else."""
    predictions: list[Prediction]
    checked_by_prolog: bool
    solved_above: float
    """The unexpectedness, in bits, above which a rule counts as solved."""
    seconds: dict[str, float]
    """The time that each stage took."""
    programs: list[Program] | None = None
    """One for each example, left panels first."""
    library: list[Function] | None = None
    panels: list[PanelExplanation] | None = None
    """Left panels, right panels, then queries."""
