"""The main job: what tells two sets of drawings apart."""

import numpy as np

from whichside.api import Effort, Layout, SolveReply, SolveRequest
from whichside.common.context import Context
from whichside.images.decoding import png_of
from whichside.images.panels import read_problem_panels
from whichside.pipeline.asking.advice import Advice
from whichside.pipeline.familiarity import with_strangers_marked
from whichside.pipeline.libraries import functions_of
from whichside.pipeline.misdrawn import misdrawn_panels, status_given
from whichside.pipeline.operation import Operation
from whichside.pipeline.solving import explaining, perceiving, presenting, ranking
from whichside.pipeline.solving.checking import start_check
from whichside.pipeline.solving.efforts import BUDGETS
from whichside.pipeline.solving.stopwatch import Stopwatch
from whichside.pipeline.solving.verdict import verdict_on
from whichside.pipeline.zips import unzipped
from whichside.rules.quantifiers import plainest
from whichside.scoring import voting
from whichside.scoring.evidence import Ranked
from whichside.scoring.program import complog_program
from whichside.scoring.rivals import rivals_of
from whichside.scoring.status import SOLVED_ABOVE, status_of
from whichside.v1.dreaming_pb2 import DreamDrawingsRequest, DreamDrawingsResponse


def solve(request: SolveRequest, context: Context) -> SolveReply:
    """Finds the rule that tells the left panels from the right ones, and sorts the queries."""
    with context.in_parallel() as parallel:
        solving = _Solving(request, parallel)
        if request.effort == "deep":
            context.offer(solving.reply("normal").model_dump_json())
        return solving.reply(request.effort)


class _Solving:
    """The panels are perceived once, for any number of searches."""

    def __init__(self, request: SolveRequest, context: Context) -> None:
        self._context, self._watch = context, Stopwatch(context)
        with self._watch.stage("reading"):
            self._request = request = unzipped(request)
            problem = read_problem_panels(
                request.left, request.right, request.sheet, request.queries, request.parting
            )
            sides, queries = {"left": problem.left, "right": problem.right}, problem.queries
            self._layout = Layout.of(problem)
            self._is_left = np.arange(len(problem.left + problem.right)) < len(problem.left)
        with self._watch.stage("drawing"):
            redraw, twice = "programs" in request.include, BUDGETS[request.effort].looks_twice
            drawn = perceiving.draw(
                sides,
                request.library,
                context,
                invent=True,
                redraw=redraw,
                check=True,
                looks_twice=twice,
            )
        with self._watch.stage("describing"):
            self._advice = advice = Advice(request, drawn.library, context, looks_twice=twice)
            self._queries = context.soon(
                lambda: [advice.perceive({"queries": queries}, request.library)] if queries else []
            )
            self._examples = advice.describe(sides, drawn)
            self._dreams = advice.dreams_of(self._examples)

    def reply(self, effort: Effort) -> SolveReply:
        context, advice, examples = self._context, self._advice, self._examples
        is_left, layout, panels = self._is_left, self._layout, examples.evaluator
        with self._watch.stage("learning"):
            found = advice.allowed(
                ranking.learn(examples.message, is_left, context, effort), panels
            )
        with self._watch.stage("ranking"):
            concepts = self._request.concepts
            ranked = ranking.rank(found, is_left, panels, self._dreams, context, concepts, effort)
            stated = (advice.expanded(plainest(best.rule, panels)) for best in ranked[:1])
            checks = [start_check(term, panels, context) for term in stated]
            shown = [ranked[0], *rivals_of(ranked)] if ranked else []
            rules = presenting.rules_of(shown, ranked, examples, is_left, layout, context)
            rules = [advice.spelt_out(rule, examples.facts) for rule in rules]
            new = [advice.completed(each, (r.rule for r in ranked)) for each in self._queries()]
            blanks_seen = bool(voting.are_blank(panels).any())
            predictions = voting.vote(ranked, new[0].evaluator, blanks_seen) if new else []
            if new and rules:
                predictions = with_strangers_marked(predictions, new[0].evaluator, rules[0].saved)
            misdrawn = misdrawn_panels(examples)
            status = status_given(misdrawn, status_of(ranked))
        with self._watch.stage("checking"):
            checked = any(check() for check in checks)

        reply = SolveReply(
            status=status,
            verdict=verdict_on(status, rules, bool(misdrawn), layout),
            rule=rules[0] if rules else None,
            alternatives=rules[1:],
            predictions=predictions,
            layout=layout,
            misdrawn=misdrawn_panels(examples, *new),
            checked_by_prolog=checked,
            solved_above=SOLVED_ABOVE,
            seconds=self._watch.seconds,
        )
        self._add_included(reply, ranked[0] if ranked else None, [examples, *new])
        return reply

    def _add_included(
        self, reply: SolveReply, best: Ranked | None, percepts: list[perceiving.Percept]
    ) -> None:
        include, drawn = set(self._request.include), self._examples.drawn
        if "complog" in include and best:
            priors = ranking.priors_with(self._request.concepts)
            reply.complog = complog_program(best.evidence, priors)
        if "programs" in include:
            reply.programs = presenting.programs_of(drawn)
            reply.library = functions_of(drawn.library, drawn.pictures)
        if include & {"panels", "diagrams"}:
            reply.panels, rule = [], best.rule if best else None
            for percept in percepts:
                explained = explaining.explanations(rule, percept, self._context)
                if "diagrams" in include:
                    explaining.add_diagrams(explained, percept, self._context)
                reply.panels += explained


def warm_up(context: Context) -> None:
    """Solves a problem of dreams, which compiles the kernels and loads the bank."""
    request = DreamDrawingsRequest(count=13, render=True)
    dreams = context.ask(request, DreamDrawingsResponse).dreams
    panels = [png_of(dream.raster) for dream in dreams]
    solve(SolveRequest(left=panels[:6], right=panels[6:12], queries=panels[12:]), context)


OPERATIONS = [Operation("solve", "/v1/solve", SolveRequest, SolveReply, solve)]
