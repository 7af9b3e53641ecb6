"""The main job: what tells two sets of drawings apart."""

import numpy as np

from whichside.api import Layout, SolveReply, SolveRequest
from whichside.common.context import Context
from whichside.images.decoding import png_of
from whichside.images.panels import read_problem_panels
from whichside.pipeline.asking.advice import Advice
from whichside.pipeline.libraries import functions_of
from whichside.pipeline.misdrawn import misdrawn_panels, status_given
from whichside.pipeline.operation import Operation
from whichside.pipeline.solving import explaining, perceiving, presenting, ranking
from whichside.pipeline.solving.checking import prolog_agrees
from whichside.pipeline.solving.stopwatch import Stopwatch
from whichside.pipeline.solving.verdict import verdict_on
from whichside.pipeline.zips import unzipped
from whichside.rules.syntax import parse
from whichside.scoring import voting
from whichside.scoring.program import complog_program
from whichside.scoring.rivals import rivals_of
from whichside.scoring.status import SOLVED_ABOVE, status_of
from whichside.v1.dreaming_pb2 import DreamDrawingsRequest, DreamDrawingsResponse


def solve(request: SolveRequest, context: Context) -> SolveReply:
    """Finds the rule that tells the left panels from the right ones, and sorts the queries."""
    with context.in_parallel() as parallel:
        return _solve(request, parallel)


def _solve(request: SolveRequest, context: Context) -> SolveReply:
    watch, include = Stopwatch(context), set(request.include)
    with watch.stage("reading"):
        request = unzipped(request)
        problem = read_problem_panels(
            request.left, request.right, request.sheet, request.queries, request.parting
        )
        left, right, layout = problem.left, problem.right, Layout.of(problem)
        sides, is_left = {"left": left, "right": right}, np.arange(len(left + right)) < len(left)
        queries = {"queries": problem.queries}
    with watch.stage("drawing"):
        redraw = "programs" in include
        drawn = perceiving.draw(
            sides, request.library, context, invent=True, redraw=redraw, check=True
        )
    with watch.stage("describing"):
        advice = Advice(request, drawn.library, context)
        perceived = context.soon(
            lambda: [advice.perceive(queries, request.library)] if problem.queries else []
        )
        examples = advice.describe(sides, drawn)
        dreams = advice.dreams_of(examples)
    with watch.stage("learning"):
        candidates = advice.allowed(
            ranking.learn(examples.message, is_left, context, request.effort), examples.evaluator
        )
    with watch.stage("ranking"):
        ranked = ranking.rank(
            candidates, is_left, examples.evaluator, dreams, context, request.concepts
        )
        shown = [ranked[0], *rivals_of(ranked)] if ranked else []
        rules = presenting.rules_of(shown, ranked, examples, is_left, layout, context)
        rules = [advice.spelt_out(rule, examples.facts) for rule in rules]
        new = [advice.with_hulls(each, (r.rule for r in ranked)) for each in perceived()]
        percepts = [examples, *new]
        blanks_seen = bool(voting.are_blank(examples.evaluator).any())
        predictions = voting.vote(ranked, new[0].evaluator, blanks_seen) if new else []
    with watch.stage("checking"):
        checked = bool(rules) and prolog_agrees(parse(rules[0].term), examples.evaluator, context)

    misdrawn = misdrawn_panels(examples)
    status = status_given(misdrawn, status_of(ranked))
    reply = SolveReply(
        status=status,
        verdict=verdict_on(status, rules, bool(misdrawn), layout),
        rule=rules[0] if rules else None,
        alternatives=rules[1:],
        predictions=predictions,
        layout=layout,
        misdrawn=misdrawn_panels(*percepts),
        checked_by_prolog=checked,
        solved_above=SOLVED_ABOVE,
        seconds=watch.seconds,
    )
    if "complog" in include and ranked:
        reply.complog = complog_program(ranked[0].evidence, ranking.priors_with(request.concepts))
    if redraw:
        reply.programs = presenting.programs_of(drawn)
        reply.library = functions_of(drawn.library, drawn.pictures)
    if include & {"panels", "diagrams"}:
        reply.panels, best = [], ranked[0].rule if ranked else None
        for percept in percepts:
            explained = explaining.explanations(best, percept, context)
            if "diagrams" in include:
                explaining.add_diagrams(explained, percept, context)
            reply.panels += explained
    return reply


def warm_up(context: Context) -> None:
    """Solves a problem of dreams, which compiles the kernels and loads the bank."""
    request = DreamDrawingsRequest(count=13, render=True)
    dreams = context.ask(request, DreamDrawingsResponse).dreams
    panels = [png_of(dream.raster) for dream in dreams]
    solve(SolveRequest(left=panels[:6], right=panels[6:12], queries=panels[12:]), context)


OPERATIONS = [Operation("solve", "/v1/solve", SolveRequest, SolveReply, solve)]
