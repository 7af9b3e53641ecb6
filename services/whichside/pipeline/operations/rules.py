"""What can be done with a saved rule, without its examples."""

from whichside.api import (
    ApplyReply,
    ApplyRequest,
    ConceptFile,
    Dream,
    LearnConceptsRequest,
    RuleDreamReply,
    RuleDreamRequest,
    SavedRule,
)
from whichside.common.context import Context
from whichside.images.bare import bare_png
from whichside.images.panels import read_new_panels
from whichside.pipeline.familiarity import with_strangers_marked
from whichside.pipeline.libraries import function_messages
from whichside.pipeline.misdrawn import misdrawn_panels
from whichside.pipeline.operation import Operation
from whichside.pipeline.solving import perceiving
from whichside.pipeline.solving.breeding import Style, breed, dream_puzzle
from whichside.puzzles.selection import singular_roles
from whichside.rules.evaluation import Evaluator
from whichside.rules.roles import Role
from whichside.rules.syntax import parse
from whichside.scoring import voting
from whichside.scoring.learning import learn


def apply(request: ApplyRequest, context: Context) -> ApplyReply:
    """Sorts panels by a saved rule."""
    rule = request.rule
    panels, stationery = read_new_panels(request.panels, "panels", rule.stationery)
    seen = perceiving.perceive(
        {"panels": panels},
        [],
        context,
        function_messages(rule.library),
        [rule.term, *rule.familiar],
    )
    evaluator = Evaluator(seen.facts, context.call)
    leanings = voting.saved_leaning(rule, evaluator)
    found = voting.predictions(leanings, rule.reliability, parse(rule.term), evaluator)
    found = with_strangers_marked(found, evaluator, rule)
    return ApplyReply(predictions=found, misdrawn=misdrawn_panels(seen), stationery=stationery)


def dream_for_rule(request: RuleDreamRequest, context: Context) -> RuleDreamReply:
    """Dreams a new puzzle for a rule, or drawings that would settle two rival rules."""
    panels, _ = read_new_panels(request.like, "like", request.rule.stationery)
    like = perceiving.draw({"like": panels}, [], context)
    style = Style(perceiving.sources_of(like), like.library)
    if request.rival:
        rules, singular = [request.rule, request.rival], _singular(request.rule, style, context)
        dreams = breed(rules, style, request.count, request.seed, context, singular=singular)
        chosen = list(range(len(dreams.sources)))
    else:
        dreams, chosen = dream_puzzle(request.rule, style, request.count, request.seed, context)
    reply = RuleDreamReply(left=[], right=[])
    for index in chosen:
        side = reply.left if dreams.is_left[index] else reply.right
        side.append(Dream(image=bare_png(dreams.images[index]), source=dreams.sources[index]))
    return reply


def _singular(rule: SavedRule, style: Style, context: Context) -> list[Role]:
    if not style.sources:
        return []
    functions = {f.name: f for f in (*function_messages(rule.library), *style.library)}
    facts = perceiving.facts_of(style.sources, functions.values(), context, [rule.term])
    examples = Evaluator(facts, context.call)
    voting.saved_leaning(rule, examples)  # Refuses a rule that makes no sense.
    return singular_roles(rule, examples)


def learn_from_rules(request: LearnConceptsRequest, context: Context) -> ConceptFile:
    """Learns what your rules have in common. /v1/solve takes the reply as `concepts`."""
    vocabulary = perceiving.facts_of([""], (), context)
    return learn([parse(rule.term) for rule in request.rules], vocabulary)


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
    Operation(
        "learn_concepts", "/v1/concepts/learn", LearnConceptsRequest, ConceptFile, learn_from_rules
    ),
]
