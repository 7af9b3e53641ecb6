"""A rule, and what can be done with one once it is saved."""

from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from whichside.api.libraries import Functions
from whichside.api.model import Model
from whichside.api.panels import MisdrawnPanel
from whichside.api.terms import TermText
from whichside.images.field import Image
from whichside.images.stationery import PLAIN, Stationery
from whichside.rules import version_1
from whichside.rules.syntax import parse
from whichside.rules.terms import tests_of

Side = Literal["left", "right"]

USUAL_SOFTNESS = 0.35


class SavedRule(Model):
    """A rule that runs without its examples. Store it as JSON."""

    format_version: Literal[2] = 2
    """A rule of format 1 is read too."""
    text: str = ""
    """The rule in English, for people to read."""
    term: TermText
    """Holds on the left."""
    softness: list[Annotated[float, Field(ge=0.001)]] = []
    """For each test, how far from its threshold a value must be to count as clear."""
    reliability: float = Field(default=0.98, ge=0.5, le=1)
    """The chance that a clear case is sorted rightly."""
    library: Functions = []
    """The invented figures that it speaks of."""
    familiar: list[TermText] = Field(default=[], max_length=100, exclude_if=lambda given: not given)
    """What its examples had. It does not apply to a drawing with none of these, and nothing else
    that `term` names."""
    stationery: Stationery = Field(default=PLAIN, exclude_if=lambda given: given == PLAIN)
    """The ruling and the labels that its examples had. New drawings are read by it."""

    @model_validator(mode="before")
    @classmethod
    def _migrated(cls, stored: Any) -> Any:
        return version_1.migrate_rule(stored)

    @model_validator(mode="after")
    def _one_softness_a_test(self) -> Self:
        tests = len(tests_of(parse(self.term)))
        self.softness = self.softness or [USUAL_SOFTNESS] * tests
        if len(self.softness) != tests:
            raise ValueError(f"softness needs one number for each test ({tests}), or leave it out")
        return self


class Rule(Model):
    text: str
    """The whole rule, in English."""
    left_text: str
    """What the left panels show."""
    right_text: str
    """What the right panels show."""
    term: str = ""
    """In the rule language. It holds on the left."""
    term_as_defined: str | None = None
    """With the names from the request's `define`, if it uses any. `term` spells them out."""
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

    @model_validator(mode="after")
    def _term_as_saved(self) -> Self:
        self.term = self.saved.term
        return self


class Prediction(Model):
    side: Side
    """Left if `probability_left` is above a half."""
    probability_left: float = Field(ge=0, le=1)
    """The chance that the drawing belongs on the left."""
    applies: bool = True
    """False if the drawing is blank or lacks what the rule speaks of, or if there is no rule."""


class ApplyRequest(Model):
    rule: SavedRule
    """The `saved` of a solve's rule, or just a `term`."""
    panels: list[Image] = Field(min_length=1, max_length=1000)
    """The drawings to sort."""


class ApplyReply(Model):
    predictions: list[Prediction]
    """One for each panel."""
    misdrawn: list[MisdrawnPanel] = []
    """The panels that their programs redraw badly. What they show may be missed."""
    stationery: Stationery = PLAIN
    """The rule's own. If that has no labels, with any that these panels have."""


class RuleDreamRequest(Model):
    rule: SavedRule
    """The rule that gives each dream its side."""
    rival: SavedRule | None = None
    """If given, every dream is one on which it disagrees with `rule`."""
    like: list[Image] = Field(default=[], max_length=100)
    """Panels in whose style to dream."""
    count: int = Field(default=6, ge=1, le=24)
    """For each side."""
    seed: int = Field(default=0, ge=0, lt=2**32)
    """Another seed gives other panels."""


class Dream(Model):
    image: Image
    """A PNG panel."""
    source: str
    """The LOGO program behind it."""


class RuleDreamReply(Model):
    left: list[Dream]
    """The side that `rule` gives them. A list is short if too few such drawings were found."""
    right: list[Dream]
    """Those that `rule` puts on the right."""


class LearnConceptsRequest(Model):
    rules: list[SavedRule] = Field(min_length=2, max_length=5000)
    """The rule of each solved problem."""
