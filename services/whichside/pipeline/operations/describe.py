"""What one set of panels has in common, and whether new ones belong."""

from collections.abc import Iterator

import numpy as np

from whichside.api import DescribeReply, DescribeRequest, Effort, Membership, Rule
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
from whichside.rules.terms import Term, head_of, subterms
from whichside.scoring import sharing
from whichside.scoring.evidence import Ranked
from whichside.scoring.sharing import Shared
from whichside.v1.dreaming_pb2 import DreamDrawingsRequest, DreamDrawingsResponse

STYLED_DREAMS, GENERAL_DREAMS = 24, 72
"""Some are in the panels' own style, so that a mere style is less remarkable."""
MOST_STYLE_LENGTH = 20_000
"""Characters of program, past which a panel is too slow to dream from."""
PROGRAM_KINDS = frozenset(("steps", "loops"))
"""Dreams are not written as synthesis would write them, so they give these no base rate."""


def describe(request: DescribeRequest, context: Context) -> DescribeReply:
    """Says what the panels share, most unexpected first, and whether each query belongs."""
    context.progress("reading", 0, 4)
    fields, queries = read_group_panels({"panels": request.panels}, request.queries)
    study = Study.of(fields, request, context)
    count, sorts = len(request.panels), inventory.sorts_in(study.panels)
    among = _among_dreams(study)
    claims = [c for c in inventory.claims(sorts[0], study.panels, 0) if study.advice.allows(c)]
    plain = list(_plainly_shared(claims, count, among))
    found = _searched(study, request.effort, among) if count > 1 else []
    shared, ranked = _rated(plain + sharing.promising(found, beside=plain), study)
    kept = {each.rule for each in plain + sharing.notable(shared)}
    shared = [each for each in shared if each.rule in kept]
    reply = DescribeReply(
        rules=[_rule(ranked[each.rule], study) for each in shared],
        predictions=[],
        contents=[inventory.contents(each, study.panels) for each in sorts],
        misdrawn=study.misdrawn,
    )
    percepts = [study.examples]
    if queries:
        new = study.advice.perceive({"queries": queries}, [])
        percepts.append(study.advice.completed(new, (each.rule for each in shared)))
        reply.misdrawn = misdrawn_panels(*percepts)
        seen = percepts[1].evaluator
        for query, chance in enumerate(sharing.belonging(shared, seen).round(9).tolist()):
            broken = [n for n, each in enumerate(shared) if not seen.holds(each.rule)[query]]
            reply.predictions.append(Membership(probability=chance, breaks=broken))
    if "panels" in request.include:
        first = shared[0].rule if shared else None
        reply.panels = [panel for each in percepts for panel in study.explain(first, each)]
    return reply


def _among_dreams(study: Study) -> Facts:
    """The panels, and then the dreams."""
    drawn, context = study.examples.drawn, study.context
    sources = perceiving.sources_of(drawn)
    style = [source for source in sources if len(source) < MOST_STYLE_LENGTH][:STYLED_DREAMS]
    for wish in (
        DreamDrawingsRequest(
            count=STYLED_DREAMS, style=style, library=drawn.library, temperature=1
        ),
        DreamDrawingsRequest(count=GENERAL_DREAMS, seed=1),
    ):
        sources += (dream.source for dream in context.ask(wish, DreamDrawingsResponse).dreams)
    return study.advice.facts_of(sources)


def _searched(study: Study, effort: Effort, among: Facts) -> list[Shared]:
    found = sharing.shared_in(study.quantities(effort, among), len(study.panels.facts))
    return [s for s in found if PROGRAM_KINDS.isdisjoint(map(head_of, subterms(s.rule)))]


def _plainly_shared(claims: list[Term], count: int, among: Facts) -> Iterator[Shared]:
    panels = Evaluator(among)
    for claim in claims:
        if panels.holds(claim)[:count].all():
            passing = panels.holds(claim)[count:]
            bits = sharing.accident_bits(passing, len(passing), count)
            yield Shared(claim, bits, bits - cost_of(claim, among).bits, passing)


def _rated(shared: list[Shared], study: Study) -> tuple[list[Shared], dict[Term, Ranked]]:
    """With each gain as the mind of a solve prices it, greatest first."""
    everywhere = np.ones(len(study.panels.facts), np.bool_)
    ranked = study.rated({each.rule: each.world_complexity for each in shared}, everywhere)
    kept = (s._replace(gain=ranked[s.rule].unexpectedness) for s in shared if s.rule in ranked)
    return sorted(kept, key=lambda each: -each.gain), ranked


def _rule(ranked: Ranked, study: Study) -> Rule:
    rule = study.as_stated([ranked], np.ones(len(study.panels.facts), np.bool_))
    return worded(rule, f"{rule.left_text[0].upper()}{rule.left_text[1:]}.")


OPERATIONS = [Operation("describe", "/v1/describe", DescribeRequest, DescribeReply, describe)]
