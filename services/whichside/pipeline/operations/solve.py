"""The main job: what tells two sets of drawings apart."""

from collections.abc import Sequence
from typing import Literal

import numpy as np
from pydantic import Field

from whichside.images.field import Image
from whichside.images.problems import read_panels, read_sides
from whichside.logic.evaluation import Evaluator
from whichside.pipeline.context import Context
from whichside.pipeline.libraries import LibraryField
from whichside.pipeline.operation import Model, Operation
from whichside.pipeline.solving import perceiving, presenting, ranking, voting
from whichside.pipeline.solving.checking import prolog_agrees
from whichside.pipeline.solving.dream_bank import dream_bank
from whichside.pipeline.solving.replies import PanelExplanation, SolveReply
from whichside.pipeline.solving.rivals import rivals_of
from whichside.pipeline.solving.status import SOLVED_ABOVE, status_of
from whichside.pipeline.solving.stopwatch import Stopwatch
from whichside.v1.synthesis_pb2 import SynthesizeResponse
from whichside.v1.transducer_pb2 import DrawDiagramsRequest, DrawDiagramsResponse

MAX_SIDE_PANELS = 200
MAX_QUERIES = 1000


class SolveRequest(Model):
    left: list[Image] = Field(default=[], max_length=MAX_SIDE_PANELS)
    right: list[Image] = Field(default=[], max_length=MAX_SIDE_PANELS)
    sheet: Image | None = None
    """A page of framed panels, or a zip, in place of `left` and `right`."""
    queries: list[Image] = Field(default=[], max_length=MAX_QUERIES)
    """Panels to sort. They affect neither the rule nor each other."""
    include: list[Literal["programs", "panels", "diagrams"]] = []
    """More to return. `diagrams` adds each state diagram to `panels`."""
    library: LibraryField = []
    """Functions to add to the shipped library, or a learned library to use in its place."""


def solve(request: SolveRequest, context: Context) -> SolveReply:
    """Finds the rule that tells the left panels from the right ones, and sorts the queries."""
    watch, include = Stopwatch(context), set(request.include)
    with watch.stage("reading"):
        left, right = read_sides(request.left, request.right, request.sheet)
        queries = read_panels(request.queries, "queries")
        is_left = np.arange(len(left) + len(right)) < len(left)
    with watch.stage("drawing"):
        redraw = "programs" in include
        drawn = perceiving.draw(left + right, request.library, context, invent=True, redraw=redraw)
        if queries:
            drawn_queries = perceiving.draw(queries, request.library, context, known=drawn.library)
    with watch.stage("describing"):
        tabulated = perceiving.tabulate(drawn, context)
        examples = perceiving.evaluator_of(tabulated)
        if queries:
            asked = perceiving.evaluator_of(perceiving.tabulate(drawn_queries, context))
    with watch.stage("learning"):
        candidates = ranking.learn(tabulated.tables, is_left, context)
    with watch.stage("ranking"):
        dreams = Evaluator(dream_bank(context))
        ranked = ranking.rank(candidates, is_left, examples, dreams, context)
        status = status_of(ranked, len(is_left))
        shown = [ranked[0], *rivals_of(ranked, dreams)] if ranked else []
        rules = presenting.rules_of(shown, ranked, examples, is_left, drawn.library, context)
        predictions = voting.vote(ranked, examples, asked) if queries else []
    theory = shown[0].theory if shown else None
    with watch.stage("checking"):
        checked = theory is not None and prolog_agrees(theory, examples, context)

    reply = SolveReply(
        status=status,
        rule=rules[0] if rules else None,
        alternatives=rules[1:],
        predictions=predictions,
        checked_by_prolog=checked,
        solved_above=SOLVED_ABOVE,
        seconds=watch.seconds,
    )
    if redraw:
        reply.programs = presenting.programs_of(drawn)
        reply.library = presenting.functions_of(drawn.library, drawn.pictures)
    if include & {"panels", "diagrams"}:
        batches = [(left + right, examples, presenting.example_names(is_left), drawn)]
        if queries:
            batches.append(
                (queries, asked, [f"queries[{i}]" for i in range(len(queries))], drawn_queries)
            )
        reply.panels = []
        for panels, facts, names, programs in batches:
            explained = presenting.explanations(theory, panels, facts, names)
            if "diagrams" in include:
                _add_diagrams(explained, programs, context)
            reply.panels += explained
    return reply


def _add_diagrams(
    explained: Sequence[PanelExplanation], drawn: SynthesizeResponse, context: Context
) -> None:
    request = DrawDiagramsRequest(programs=perceiving.sources_of(drawn), library=drawn.library)
    for panel, svg in zip(explained, context.ask(request, DrawDiagramsResponse).svgs, strict=True):
        panel.diagram = svg


def warm_up(context: Context) -> None:
    dream_bank(context)


OPERATIONS = [Operation("solve", "/v1/solve", SolveRequest, SolveReply, solve)]
