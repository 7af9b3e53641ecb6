"""Turns what the solver found into the parts of its reply."""

from collections.abc import Sequence

from whichside.api import Function, Layout, Program, Rule, SavedRule
from whichside.common.arrays import Bools
from whichside.common.context import Context
from whichside.images.decoding import png_of
from whichside.logo import syntax as logo
from whichside.pipeline.libraries import functions_of
from whichside.pipeline.solving.perceiving import Percept, names_of
from whichside.rules.english.sides import describe
from whichside.rules.evaluation import Evaluator
from whichside.rules.prolog import rule_text
from whichside.rules.quantifiers import plainest
from whichside.rules.syntax import text_of
from whichside.rules.terms import Term, head_of, subterms
from whichside.scoring import voting
from whichside.scoring.evidence import Ranked
from whichside.v1.common_pb2 import LibraryFunction
from whichside.v1.synthesis_pb2 import RenderRequest, RenderResponse, SynthesizeResponse

PICTURE = 200


def rules_of(
    shown: Sequence[Ranked],
    ranked: Sequence[Ranked],
    examples: Percept,
    is_left: Bools,
    layout: Layout,
    context: Context,
) -> list[Rule]:
    shares = dict(zip(ranked, voting.vote_shares(ranked).tolist(), strict=True))
    functions = functions_of(examples.drawn.library, {})
    spoken_of = {name for each in shown for name in _functions_in(each.rule, examples.evaluator)}
    for function in functions:
        if function.name in spoken_of:
            function.picture = _picture(function.name, examples.drawn.library, context)
    rules: dict[str, Rule] = {}
    for each in shown:
        rule = _rule(each, shares[each], examples, is_left, layout, functions)
        rules.setdefault(rule.text, rule)
    return list(rules.values())


def both_sides(left_text: str, right_text: str, layout: Layout) -> str:
    first, second = (layout.name_of(side).capitalize() for side in ("left", "right"))
    return f"{first}: {left_text}. {second}: {right_text}."


def _picture(figure: str, library: Sequence[LibraryFunction], context: Context) -> bytes:
    source = f"({figure} 0 0 0 1)"
    request = RenderRequest(source=source, library=library, width=PICTURE, height=PICTURE)
    return png_of(context.ask(request, RenderResponse).image)


def _rule(
    ranked: Ranked,
    share: float,
    percept: Percept,
    is_left: Bools,
    layout: Layout,
    library: Sequence[Function],
) -> Rule:
    rule, names, examples = ranked.rule, names_of(percept.fields), percept.evaluator
    left_text, right_text = describe(rule, examples, is_left)
    term = plainest(rule, examples)
    text = both_sides(left_text, right_text, layout)
    return Rule(
        text=text,
        left_text=left_text,
        right_text=right_text,
        prolog=rule_text(term, examples.facts),
        unexpectedness=round(ranked.unexpectedness, 2),
        world_complexity=round(ranked.world_complexity, 2),
        description_complexity=round(ranked.description_complexity, 2),
        vote_share=round(share, 4),
        exceptions=[names[panel] for panel in ranked.evidence.exceptions],
        saved=SavedRule(
            text=text,
            term=text_of(term),
            softness=voting.softness_of(ranked.evidence),
            reliability=voting.reliability(ranked),
            library=_with_callees(_functions_in(rule, examples), library),
            stationery=layout.stationery,
        ),
    )


def _functions_in(rule: Term, examples: Evaluator) -> set[str]:
    names = set(map(head_of, subterms(rule)))
    predicates = (predicate for predicate, _ in examples.facts.primitives.values())
    return {each.function for each in predicates if each.name in names} - {""}


def _with_callees(names: set[str], library: Sequence[Function]) -> list[Function]:
    """A function calls only those before it."""
    needed = set(names)
    for function in reversed(library):
        if function.name in needed:
            needed.update(map(str, logo.tokens(logo.parse(function.source))))
    return [function for function in library if function.name in needed]


def programs_of(drawn: SynthesizeResponse) -> list[Program]:
    return [
        Program(source=p.source, redraw=png_of(p.redraw), fidelity=p.fidelity)
        for p in drawn.programs
    ]
