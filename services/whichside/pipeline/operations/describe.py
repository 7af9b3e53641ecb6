"""What one set of panels has in common, and whether new ones belong."""

from collections.abc import Iterator

import numpy as np

from whichside.api import DescribeReply, DescribeRequest, Membership, Rule
from whichside.common.context import Context
from whichside.images.groups import read_group_panels
from whichside.pipeline.asking.restating import worded
from whichside.pipeline.asking.study import Study
from whichside.pipeline.misdrawn import misdrawn_panels
from whichside.pipeline.operation import Operation
from whichside.pipeline.solving import perceiving
from whichside.rules import inventory
from whichside.rules.cost import cost_of
from whichside.rules.evaluation import Evaluator
from whichside.rules.facts import Facts
from whichside.rules.terms import Term
from whichside.scoring import sharing
from whichside.scoring.sharing import Shared
from whichside.v1.dreaming_pb2 import DreamDrawingsRequest, DreamDrawingsResponse

DREAMS = 24
"""In the panels' own style, so that a mere style is not remarkable, and as many in any style."""
MOST_STYLE_LENGTH = 20_000
"""Characters of program, past which a panel is too slow to dream from."""
LEAST_GAIN = -4.0


def describe(request: DescribeRequest, context: Context) -> DescribeReply:
    """Says what the panels share, most unexpected first, and whether each query belongs."""
    context.progress("reading", 0, 4)
    fields, queries = read_group_panels({"panels": request.panels}, request.queries)
    study = Study.of(fields, request, context)
    count, sorts = len(request.panels), inventory.sorts_in(study.panels)
    among = _among_dreams(study)
    claims = [c for c in inventory.claims(sorts[0], study.panels, 0) if study.advice.allows(c)]
    shared = sorted(_plainly_shared(claims, count, among), key=lambda each: -each.gain)
    if count > 1:
        found = sharing.shared_in(study.quantities(request.effort, among), count)
        shared = sharing.distinct([*shared, *(each for each in found if each.gain > LEAST_GAIN)])
    rules = [_rule(each, study) for each in shared]
    order = sorted(range(len(rules)), key=lambda index: -rules[index].unexpectedness)
    reply = DescribeReply(
        rules=[rules[index] for index in order],
        predictions=[],
        contents=[inventory.contents(each, study.panels) for each in sorts],
        misdrawn=study.misdrawn,
    )
    percepts = [study.examples]
    if queries:
        new = study.advice.perceive({"queries": queries}, [])
        percepts.append(study.advice.with_hulls(new, (each.rule for each in shared)))
        reply.misdrawn = misdrawn_panels(*percepts)
        seen = percepts[1].evaluator
        for query, chance in enumerate(sharing.belonging(shared, seen).round(9).tolist()):
            broken = [n for n, each in enumerate(order) if not seen.holds(shared[each].rule)[query]]
            reply.predictions.append(Membership(probability=chance, breaks=broken))
    if "panels" in request.include:
        first = shared[order[0]].rule if shared else None
        reply.panels = [panel for each in percepts for panel in study.explain(first, each)]
    return reply


def _among_dreams(study: Study) -> Facts:
    """The panels, and then the dreams."""
    drawn, context = study.examples.drawn, study.context
    sources = perceiving.sources_of(drawn)
    style = [source for source in sources if len(source) < MOST_STYLE_LENGTH][:DREAMS]
    for wish in (
        DreamDrawingsRequest(count=DREAMS, style=style, library=drawn.library, temperature=1),
        DreamDrawingsRequest(count=DREAMS, seed=1),
    ):
        sources += (dream.source for dream in context.ask(wish, DreamDrawingsResponse).dreams)
    return study.advice.facts_of(sources)


def _plainly_shared(claims: list[Term], count: int, among: Facts) -> Iterator[Shared]:
    panels = Evaluator(among)
    for claim in claims:
        if panels.holds(claim)[:count].all():
            passing = panels.holds(claim)[count:]
            bits = sharing.accident_bits(passing, len(passing), count)
            yield Shared(claim, bits, bits - cost_of(claim, among).bits, passing)


def _rule(shared: Shared, study: Study) -> Rule:
    everywhere = np.ones(len(study.panels.facts), np.bool_)
    rule = study.as_stated(
        [study.rated(shared.rule, everywhere, shared.world_complexity)], everywhere
    )
    return worded(rule, f"{rule.left_text[0].upper()}{rule.left_text[1:]}.")


OPERATIONS = [Operation("describe", "/v1/describe", DescribeRequest, DescribeReply, describe)]
