"""The user's own rule, tried on a problem."""

from typing import Literal

from whichside.api.model import Model
from whichside.api.panels import Layout, MisdrawnPanel
from whichside.api.rules import Rule, Side
from whichside.api.solving import PanelExplanation, ProblemRequest, Status
from whichside.api.terms import TermText

Standing = Literal["better", "as good", "worse"]


class CheckRequest(ProblemRequest):
    rule: TermText
    """A term of the rule language that should hold on the left panels alone."""


class CheckReply(Model):
    status: Status
    """What a solve would call this rule."""
    rule: Rule
    """Its English is what the term says, whether or not the panels bear that out."""
    exceptions: list[PanelExplanation]
    """The panels that it puts on the wrong side."""
    unexpectedness: float
    """That of `rule`, in bits."""
    verdicts: list[Side]
    """Where it puts each panel, left ones first."""
    best: Rule | None
    """The rule that a solve finds."""
    standing: Standing
    """Against `best`. Within a bit of unexpectedness is `as good`."""
    same_verdicts: bool
    """Whether it sorts every panel as `best` does."""
    panels: list[PanelExplanation]
    """What the rule makes of each panel, left ones first."""
    layout: Layout = Layout()
    """How the sides lie, and how a sheet was parted."""
    misdrawn: list[MisdrawnPanel] = []
    """The examples that their programs redraw badly."""
    checked_by_prolog: bool
    """SWI-Prolog ran the rule on the panels' facts, and agreed."""
    solved_above: float
    """The unexpectedness, in bits, above which a rule counts as solved."""
