"""A Bongard problem, and its answer."""

from typing import Literal

from pydantic import Field

from whichside.api.concepts import ConceptFile
from whichside.api.knowledge import Knowledge
from whichside.api.libraries import Function, LibraryField
from whichside.api.model import Model
from whichside.api.panels import Layout, MisdrawnPanel
from whichside.api.rules import Prediction, Rule, Side
from whichside.api.synthesis import Program
from whichside.images.field import Image
from whichside.images.layout import Parting

Status = Literal["solved", "tentative", "unsolved"]

Effort = Literal["quick", "normal", "deep"]

STAGES = ("reading", "drawing", "describing", "learning", "ranking", "checking")

MAX_SIDE_PANELS = 200
MAX_QUERIES = 1000


class ProblemRequest(Knowledge):
    left: list[Image] = Field(default=[], max_length=MAX_SIDE_PANELS)
    """The panels of one side, an image each."""
    right: list[Image] = Field(default=[], max_length=MAX_SIDE_PANELS)
    """The panels of the other side. The sides may differ in size."""
    sheet: Image | None = None
    """A page of panels, or a zip, in place of `left` and `right`.
    Its own queries are sorted first."""
    parting: Parting | None = None
    """How to part a sheet: by default its gaps and lines decide. It also names the sides."""
    effort: Effort = "normal"
    """`quick` reads the panels in fewer ways and tries fewer terms. `deep` tries far more."""
    library: LibraryField = []
    """Functions to add to the shipped library, or a learned library to use in its place."""
    concepts: ConceptFile | None = None
    """From /v1/concepts/learn. Rules that use them cost less."""


class SolveRequest(ProblemRequest):
    queries: list[Image] = Field(default=[], max_length=MAX_QUERIES)
    """Panels to sort. They affect neither the rule nor each other."""
    include: list[Literal["programs", "panels", "diagrams", "complog"]] = []
    """More to return. `diagrams` adds each state diagram to `panels`."""


class Box(Model):
    """In pixels from the panel's top left corner."""

    x: float
    """Of its left edge."""
    y: float
    """Of its top edge."""
    width: float
    """In pixels."""
    height: float
    """In pixels."""


class Marks(Model):
    """The things that one of a rule's variables stands for in a panel, as the rule read them."""

    label: str
    """Such as "solid triangles" or "clusters"."""
    outlines: list[list[tuple[float, float]]]
    """A polygon for each, in pixels from the panel's top left corner."""


class PanelExplanation(Model):
    name: str
    """Such as "left[0]" or "queries[1]"."""
    given_side: Side | None
    """None for a query."""
    rule_side: Side | None
    """Where the rule puts it. None if there is no rule, or the panel is too crowded for it."""
    image: Image
    """The panel as it was read."""
    highlights: list[Box]
    """The things that make the rule true or false here."""
    marks: list[Marks] = []
    """The same things in outline, by variable. One rule has the same labels on every panel."""
    reading: str
    """Each claim that the rule tests, and its answer here: "there is a circle: yes"."""
    diagram: str | None = None
    """The program's state diagram, as SVG."""


class SolveReply(Model):
    status: Status
    """`solved`: this is very likely the idea, and no different rule is nearly as good.
    `tentative`: it fits, but may be a coincidence or a side effect. `unsolved`: none was found."""
    verdict: str = ""
    """The status as a sentence, with its reason and the rule's exceptions."""
    rule: Rule | None
    """The best rule. If the status is `unsolved`, it is only a guess, or null."""
    alternatives: list[Rule]
    """Rivals that fit the examples as well, but mean something else."""
    predictions: list[Prediction]
    """For the queries that come with the sheet, if any, and then for `queries`."""
    layout: Layout = Layout()
    """How the sides lie, and how a sheet was parted."""
    misdrawn: list[MisdrawnPanel] = []
    """The examples and queries that their programs redraw badly. What they show may be missed."""
    checked_by_prolog: bool
    """SWI-Prolog ran the rule on the panels' facts, and agreed."""
    solved_above: float
    """The unexpectedness, in bits, that a rule needs to count as solved."""
    seconds: dict[str, float]
    """The time that each stage took."""
    programs: list[Program] | None = None
    """One for each example, left panels first."""
    library: list[Function] | None = None
    """The functions that `programs` call."""
    panels: list[PanelExplanation] | None = None
    """Left panels, right panels, then queries."""
    complog: str | None = None
    """The rule's mind and world, as a CompLog program that gives its unexpectedness."""
