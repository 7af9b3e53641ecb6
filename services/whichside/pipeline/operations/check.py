"""Tries the user's own rule on a problem."""

import numpy as np

from whichside.api import CheckReply, CheckRequest, Layout, Rule, Standing
from whichside.common.context import Context
from whichside.images.panels import read_problem_panels
from whichside.pipeline.asking.study import Study
from whichside.pipeline.misdrawn import status_given
from whichside.pipeline.operation import Operation
from whichside.pipeline.solving.checking import start_check
from whichside.pipeline.zips import unzipped
from whichside.rules.checking import objection_to
from whichside.rules.syntax import parse
from whichside.rules.terms import Term
from whichside.scoring.status import SOLVED_ABOVE, status_of

AS_GOOD_BITS = 1.0


def check(request: CheckRequest, context: Context) -> CheckReply:
    """Tries your own rule on a problem, and compares it with the best that a solve finds."""
    context.progress("reading", 0, 4)
    request = unzipped(request)
    problem = read_problem_panels(request.left, request.right, request.sheet, (), request.parting)
    sides, layout = {"left": problem.left, "right": problem.right}, Layout.of(problem)
    is_left = np.arange(len(problem.left + problem.right)) < len(problem.left)
    study = Study.of(sides, request, context, request.library, request.rule, effort=request.effort)
    term = _as_typed(request.rule, study)
    ranked = study.rank([term], is_left, request.concepts)
    rule = study.as_stated(ranked, is_left, layout)
    found = study.search(is_left, request.effort, request.concepts)
    best = study.present(found, is_left, layout)
    # A solve restates its rule, which must not lose bits by coming back in the new words.
    if best and study.advice.rule == parse(best.term):
        ranked, rule = found[:1], best
    panels, holds = study.explain(term), study.panels.holds(term)
    return CheckReply(
        status=status_given(study.misdrawn, status_of([*ranked, *found])),
        rule=rule,
        exceptions=[panel for panel in panels if panel.rule_side != panel.given_side],
        unexpectedness=rule.unexpectedness,
        verdicts=["left" if each else "right" for each in holds],
        best=best,
        standing=_standing(rule, best),
        same_verdicts=bool(found) and bool((study.panels.holds(found[0].rule) == holds).all()),
        panels=panels,
        layout=layout,
        misdrawn=study.misdrawn,
        checked_by_prolog=start_check(study.advice.rule, study.panels, context)(),
        solved_above=SOLVED_ABOVE,
    )


def _as_typed(text: str, study: Study) -> Term:
    """With the user's own names, and their prices, if the facts have them as they are used."""
    typed, spelt_out = parse(text), study.advice.rule
    if objection_to(typed, study.panels.facts):
        return spelt_out
    return (
        typed if (study.panels.holds(typed) == study.panels.holds(spelt_out)).all() else spelt_out
    )


def _standing(rule: Rule, best: Rule | None) -> Standing:
    lead = rule.unexpectedness - best.unexpectedness if best else np.inf
    return "better" if lead > AS_GOOD_BITS else "worse" if lead < -AS_GOOD_BITS else "as good"


OPERATIONS = [Operation("check", "/v1/check", CheckRequest, CheckReply, check)]
