"""The main job: what tells two sets of drawings apart."""

from typing import Literal

import numpy as np
from pydantic import Field

from whichside.images.decoding import png_of
from whichside.images.field import Image
from whichside.images.panels import read_panels, read_sides
from whichside.logic.evaluation import Evaluator
from whichside.pipeline.context import Context
from whichside.pipeline.libraries import LibraryField, functions_of
from whichside.pipeline.operation import Model, Operation
from whichside.pipeline.solving import explaining, perceiving, presenting, ranking, voting
from whichside.pipeline.solving.checking import prolog_agrees
from whichside.pipeline.solving.concepts import ConceptFile, shipped_concepts
from whichside.pipeline.solving.dream_bank import dream_bank
from whichside.pipeline.solving.replies import SolveReply
from whichside.pipeline.solving.rivals import rivals_of
from whichside.pipeline.solving.status import SOLVED_ABOVE, status_of
from whichside.pipeline.solving.stopwatch import Stopwatch
from whichside.v1.dreaming_pb2 import DreamDrawingsRequest, DreamDrawingsResponse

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
    concepts: ConceptFile | None = None
    """Named clauses from /v1/concepts/learn, to use in place of the shipped ones."""


def solve(request: SolveRequest, context: Context) -> SolveReply:
    """Finds the rule that tells the left panels from the right ones, and sorts the queries."""
    watch, include = Stopwatch(context), set(request.include)
    with watch.stage("reading"):
        left, right = read_sides(request.left, request.right, request.sheet)
        sides, is_left = {"left": left, "right": right}, np.arange(len(left + right)) < len(left)
        queries = {"queries": read_panels(request.queries, "queries")}
    with watch.stage("drawing"):
        redraw = "programs" in include
        drawn = perceiving.draw(sides, request.library, context, invent=True, redraw=redraw)
    with watch.stage("describing"):
        examples = perceiving.describe(sides, drawn, context)
        percepts = [examples]
        if request.queries:
            percepts.append(perceiving.perceive(queries, request.library, context, drawn.library))
    with watch.stage("learning"):
        candidates = ranking.learn(examples.tables, is_left, context)
    with watch.stage("ranking"):
        dreams, concepts = Evaluator(dream_bank(context)), request.concepts or shipped_concepts()
        ranked = ranking.rank(candidates, is_left, examples.evaluator, dreams, concepts, context)
        shown = [ranked[0], *rivals_of(ranked, examples.facts, dreams)] if ranked else []
        rules = presenting.rules_of(shown, ranked, examples, is_left, context)
        predictions = voting.vote(ranked, percepts[1].evaluator) if request.queries else []
    with watch.stage("checking"):
        checked = bool(ranked) and prolog_agrees(ranked[0], examples.evaluator, context)

    reply = SolveReply(
        status=status_of(ranked, len(is_left)),
        rule=rules[0] if rules else None,
        alternatives=rules[1:],
        predictions=predictions,
        checked_by_prolog=checked,
        solved_above=SOLVED_ABOVE,
        seconds=watch.seconds,
    )
    if redraw:
        reply.programs = presenting.programs_of(drawn)
        reply.library = functions_of(drawn.library, drawn.pictures)
    if include & {"panels", "diagrams"}:
        reply.panels = []
        for percept in percepts:
            explained = explaining.explanations(ranked[0].theory if ranked else None, percept)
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
