"""Which panel does not belong, and what the others share."""

import numpy as np

from whichside.api import OddOneOutReply, OddOneOutRequest, Rule, Status
from whichside.common.context import Context
from whichside.images.groups import read_group_panels
from whichside.pipeline.asking.restating import worded
from whichside.pipeline.asking.study import Study
from whichside.pipeline.misdrawn import status_given
from whichside.pipeline.operation import Operation
from whichside.scoring import oddness

SOLVED_FROM, TENTATIVE_FROM = 0.9, 0.5
"""The probability of the likeliest panel."""
RIVAL_FROM = 0.15


def odd_one_out(request: OddOneOutRequest, context: Context) -> OddOneOutReply:
    """Finds the panel whose absence leaves the most unexpected common rule."""
    context.progress("reading", 0, 4)
    fields, _ = read_group_panels({"panels": request.panels})
    study = Study.of(fields, request, context, models=True)
    probabilities, reasons = oddness.judge(study.quantities(request.effort), study.figures)
    odd = reasons[0].odd if reasons else 0
    shown = reasons[:1] + [each for each in reasons[1:] if probabilities[each.odd] >= RIVAL_FROM]
    rules = [_rule(reason, float(probabilities[reason.odd]), study) for reason in shown]
    reply = OddOneOutReply(
        odd=odd,
        probabilities=probabilities.round(9).tolist(),
        status=status_given(study.misdrawn, _status(probabilities[odd]) if rules else "unsolved"),
        rule=rules[0] if rules else None,
        alternatives=rules[1:],
        misdrawn=study.misdrawn,
    )
    if "panels" in request.include:
        reply.panels = study.explain(reasons[0].rule if reasons else None)
    return reply


def _status(probability: float) -> Status:
    if probability >= SOLVED_FROM:
        return "solved"
    return "tentative" if probability >= TENTATIVE_FROM else "unsolved"


def _rule(reason: oddness.Reason, share: float, study: Study) -> Rule:
    is_other = np.arange(len(study.panels.facts)) != reason.odd
    rated = study.rated({reason.rule: reason.world_complexity}, is_other)
    rule = study.present([rated[reason.rule]], is_other)
    assert rule
    rule.vote_share = round(share, 4)
    return worded(rule, f"The others: {rule.left_text}. Panel {reason.odd + 1}: {rule.right_text}.")


OPERATIONS = [
    Operation("odd_one_out", "/v1/odd-one-out", OddOneOutRequest, OddOneOutReply, odd_one_out)
]
