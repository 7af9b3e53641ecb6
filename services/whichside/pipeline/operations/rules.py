"""What can be done with a saved rule, without its examples."""

from pydantic import Field

from whichside.images.decoding import encode_png
from whichside.images.field import Image
from whichside.images.problems import read_panels
from whichside.pipeline.context import Context
from whichside.pipeline.libraries import function_messages
from whichside.pipeline.operation import Model, Operation
from whichside.pipeline.solving import perceiving, voting
from whichside.pipeline.solving.replies import Prediction, SavedRule
from whichside.pipeline.solving.steering import steer


class ApplyRequest(Model):
    rule: SavedRule
    panels: list[Image] = Field(min_length=1, max_length=1000)


class ApplyReply(Model):
    predictions: list[Prediction]


def apply(request: ApplyRequest, context: Context) -> ApplyReply:
    """Sorts panels by a saved rule."""
    rule, panels = request.rule, read_panels(request.panels, "panels")
    drawn = perceiving.draw(panels, [], context, known=function_messages(rule.library))
    facts = perceiving.evaluator_of(perceiving.tabulate(drawn, context))
    leanings = voting.saved_leaning(rule, facts)
    return ApplyReply(predictions=voting.predictions(leanings, rule.reliability))


class RuleDreamRequest(Model):
    rule: SavedRule
    rival: SavedRule | None = None
    """If given, every dream is one on which it disagrees with `rule`."""
    like: list[Image] = Field(default=[], max_length=100)
    """Panels in whose style to dream."""
    count: int = Field(default=6, ge=1, le=24)
    """For each side."""
    seed: int = Field(default=0, ge=0, lt=2**32)


class Dream(Model):
    image: Image
    source: str


class RuleDreamReply(Model):
    left: list[Dream]
    """The side that `rule` gives them. A list is short if too few such drawings were found."""
    right: list[Dream]


def dream_for_rule(request: RuleDreamRequest, context: Context) -> RuleDreamReply:
    """Dreams a new puzzle for a rule, or drawings that would settle two rival rules."""
    like = perceiving.draw(read_panels(request.like, "like"), [], context)
    style = perceiving.sources_of(like)
    sides = steer(
        request.rule, request.rival, style, like.library, request.count, request.seed, context
    )
    left, right = ([Dream(image=encode_png(d.image), source=d.source) for d in s] for s in sides)
    return RuleDreamReply(left=left, right=right)


OPERATIONS = [
    Operation("apply", "/v1/apply", ApplyRequest, ApplyReply, apply),
    Operation(
        "rule_dream",
        "/v1/rules/dream",
        RuleDreamRequest,
        RuleDreamReply,
        dream_for_rule,
        lane="long",
    ),
]
