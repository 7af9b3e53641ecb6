"""Which panel does not belong."""

from typing import Literal

from pydantic import Field

from whichside.api.knowledge import Knowledge
from whichside.api.model import Model
from whichside.api.panels import MisdrawnPanel
from whichside.api.rules import Rule
from whichside.api.solving import Effort, PanelExplanation, Status
from whichside.images.field import Image


class OddOneOutRequest(Knowledge):
    panels: list[Image] = Field(min_length=3, max_length=12)
    """From 3 to 12, of which one does not belong."""
    effort: Effort = "normal"
    """How many terms to try, as for a solve."""
    include: list[Literal["panels"]] = []
    """`panels` adds the panels, as they were read, to the reply."""


class OddOneOutReply(Model):
    odd: int
    """The index of the likeliest panel, from 0."""
    probabilities: list[float]
    """For each panel, that it is the odd one."""
    status: Status
    """How far to trust the choice, as for a solve."""
    rule: Rule | None
    """What the others share. They are its left, and the odd one is its right."""
    alternatives: list[Rule] = []
    """The best reasons to choose other panels. Each says which in its `text`."""
    misdrawn: list[MisdrawnPanel] = []
    """The panels that their programs redraw badly."""
    panels: list[PanelExplanation] | None = None
    """What the rule makes of each panel."""
