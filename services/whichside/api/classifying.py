"""Several named groups, with a rule for each."""

from typing import Annotated, Literal

from pydantic import Field

from whichside.api.knowledge import Knowledge
from whichside.api.model import Model
from whichside.api.panels import MisdrawnPanel
from whichside.api.rules import Rule
from whichside.api.solving import (
    MAX_QUERIES,
    MAX_SIDE_PANELS,
    Effort,
    PanelExplanation,
    Status,
)
from whichside.images.field import Image

MAX_GROUPS = 50
MAX_EXAMPLES = 400
"""In all the groups together."""

GroupName = Annotated[str, Field(min_length=1, max_length=200)]
Group = Annotated[list[Image], Field(min_length=1, max_length=MAX_SIDE_PANELS)]


class ClassifyRequest(Knowledge):
    groups: dict[GroupName, Group] = Field(default={}, max_length=MAX_GROUPS)
    """The examples of 2 to 50 groups, by name."""
    archive: Image | None = None
    """In place of `groups`: a zip with a folder for each. Its `queries/` are sorted first."""
    queries: list[Image] = Field(default=[], max_length=MAX_QUERIES)
    """Panels to sort. They affect neither the rules nor each other."""
    effort: Effort = "normal"
    """How many terms to try, as for a solve."""
    include: list[Literal["panels"]] = []
    """`panels` adds `examples` and `queries` to the reply."""


class GroupPrediction(Model):
    group: str
    """The likeliest."""
    probabilities: dict[str, float]
    """For each group, that the drawing belongs there."""
    applies: bool = True
    """False if the drawing is blank and no example was, or lacks what every rule speaks of."""


class ClassifyReply(Model):
    rules: dict[str, Rule | None]
    """What sets each group, which is its rule's left, apart from all the others."""
    statuses: dict[str, Status]
    """For each group's rule, as for a solve."""
    predictions: list[GroupPrediction]
    """For the archive's queries, if any, and then for `queries`."""
    misdrawn: list[MisdrawnPanel] = []
    """The examples and queries that their programs redraw badly."""
    examples: dict[str, list[PanelExplanation]] | None = None
    """Each group's panels, as its rule sees them."""
    queries: list[Image] | None = None
    """As they were read."""
