"""Turns what the solver found into the parts of its reply."""

import re
from collections.abc import Iterable, Mapping, Sequence

from whichside.images.decoding import Gray, encode_png, from_raster
from whichside.logic.evaluation import Evaluator
from whichside.logic.facts import Bools
from whichside.logic.prolog import theory_text
from whichside.logic.theory import Theory
from whichside.pipeline.context import Context
from whichside.pipeline.solving import english, voting
from whichside.pipeline.solving.highlights import highlights
from whichside.pipeline.solving.ranking import Ranked
from whichside.pipeline.solving.replies import (
    Function,
    PanelExplanation,
    Program,
    Rule,
    SavedRule,
    Side,
)
from whichside.v1.common_pb2 import LibraryFunction, Raster
from whichside.v1.synthesis_pb2 import RenderRequest, RenderResponse, SynthesizeResponse

PICTURE = 200


def example_names(is_left: Bools) -> list[str]:
    lefts = int(is_left.sum())
    return [f"left[{i}]" if i < lefts else f"right[{i - lefts}]" for i in range(len(is_left))]


def rules_of(
    shown: Sequence[Ranked],
    ranked: Sequence[Ranked],
    examples: Evaluator,
    is_left: Bools,
    library: Sequence[LibraryFunction],
    context: Context,
) -> list[Rule]:
    shares = dict(zip(ranked, voting.vote_shares(ranked).tolist(), strict=True)) if ranked else {}
    functions = functions_of(library, {})
    spoken_of = {name for each in shown for name in _functions_in(each.theory, examples)}
    for function in functions:
        if function.name in spoken_of:
            function.picture = _picture(function.name, library, context)
    return [_rule(each, shares[each], examples, is_left, functions) for each in shown]


def _picture(figure: str, library: Sequence[LibraryFunction], context: Context) -> bytes:
    source = f"({figure} 0 0 0 1)"
    request = RenderRequest(source=source, library=library, width=PICTURE, height=PICTURE)
    return encode_png(from_raster(context.ask(request, RenderResponse).image))


def _rule(
    ranked: Ranked, share: float, examples: Evaluator, is_left: Bools, library: Sequence[Function]
) -> Rule:
    theory, names = ranked.theory, example_names(is_left)
    left_text, right_text = english.describe(theory, examples, is_left)
    text = f"Left: {left_text}. Right: {right_text}."
    return Rule(
        text=text,
        left_text=left_text,
        right_text=right_text,
        prolog=theory_text(theory),
        unexpectedness=round(ranked.unexpectedness, 2),
        world_complexity=round(ranked.world_complexity, 2),
        description_complexity=round(ranked.description_complexity, 2),
        vote_share=round(share, 4),
        exceptions=[names[panel] for panel in ranked.exceptions],
        saved=SavedRule(
            text=text,
            theory=theory,
            softness=voting.softness_of(theory, examples),
            reliability=voting.reliability(ranked.unexpectedness),
            library=_with_callees(_functions_in(theory, examples), library),
        ),
    )


def _functions_in(theory: Theory, examples: Evaluator) -> set[str]:
    used = (pair for test in theory.tests for pair in test.predicates())
    return {examples.facts[kind].predicates[name].function for kind, name in used} - {""}


def _with_callees(names: set[str], library: Sequence[Function]) -> list[Function]:
    """A function calls only those before it."""
    needed = set(names)
    for function in reversed(library):
        if function.name in needed:
            needed.update(re.findall(r"[^\s()]+", function.source))
    return [function for function in library if function.name in needed]


def functions_of(
    library: Iterable[LibraryFunction], pictures: Mapping[str, Raster]
) -> list[Function]:
    return [
        Function(
            name=function.name,
            source=function.source,
            picture=encode_png(from_raster(pictures[function.name]))
            if function.name in pictures
            else None,
        )
        for function in library
    ]


def programs_of(drawn: SynthesizeResponse) -> list[Program]:
    return [
        Program(source=p.source, redraw=encode_png(from_raster(p.redraw)), fidelity=p.fidelity)
        for p in drawn.programs
    ]


def explanations(
    theory: Theory | None, panels: Sequence[Gray], facts: Evaluator, names: Sequence[str]
) -> list[PanelExplanation]:
    given: dict[str, Side] = {"left": "left", "right": "right"}
    explained = [
        PanelExplanation(
            name=name,
            given_side=given.get(name.partition("[")[0]),
            rule_side=None,
            image=encode_png(gray),
            highlights=[],
            reading="",
        )
        for name, gray in zip(names, panels, strict=True)
    ]
    if theory:
        for panel, (each, left) in enumerate(zip(explained, facts.says_left(theory), strict=True)):
            height, width = panels[panel].shape
            each.rule_side = "left" if left else "right"
            each.highlights = highlights(theory, facts, panel, width, height)
            each.reading = "; ".join(english.reading(test, facts, panel) for test in theory.tests)
    return explained
