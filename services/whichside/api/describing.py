"""What one set of panels has in common."""

from typing import Literal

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
)
from whichside.images.field import Image


class DescribeRequest(Knowledge):
    panels: list[Image] = Field(min_length=1, max_length=MAX_SIDE_PANELS)
    """The set to describe. Of one panel, it says what is in it."""
    queries: list[Image] = Field(default=[], max_length=MAX_QUERIES)
    """Panels that may belong with them. They affect neither the rules nor each other."""
    effort: Effort = "normal"
    """How many terms to try, as for a solve."""
    include: list[Literal["panels"]] = []
    """`panels` adds the panels, as they were read, to the reply."""


class Membership(Model):
    probability: float = Field(ge=0, le=1)
    """That it belongs."""
    breaks: list[int] = []
    """The indices of the rules that it fails."""


class DescribeReply(Model):
    rules: list[Rule]
    """What all the panels share, most unexpected first. Each holds on its left."""
    predictions: list[Membership]
    """One for each query."""
    contents: list[str]
    """What is in each panel, such as "a solid triangle and two outline circles"."""
    misdrawn: list[MisdrawnPanel] = []
    """The panels that their programs redraw badly."""
    panels: list[PanelExplanation] | None = None
    """The panels and then the queries, as the first rule sees them."""
