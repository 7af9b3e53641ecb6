"""Has SWI-Prolog confirm that a rule's text sorts the examples as the solver says."""

from whichside.common.context import Context
from whichside.common.errors import ServiceDownError, UnavailableError
from whichside.logic import prolog
from whichside.logic.evaluation import Evaluator
from whichside.logic.prolog_rules import theory_text
from whichside.pipeline.solving.ranking import Ranked
from whichside.v1.ilp_pb2 import CheckRequest, CheckResponse


def prolog_agrees(rule: Ranked, examples: Evaluator, context: Context) -> bool:
    """False also where SWI-Prolog is not installed."""
    theory = rule.theory
    expected: list[bool] = examples.says_left(theory).tolist()
    text = prolog.facts_text(examples.facts, prolog.used_by(theory)) + theory_text(
        theory, rule.named
    )
    goals = [f"left({prolog.panel_name(panel)})" for panel in range(len(expected))]
    try:
        response = context.ask(CheckRequest(program=text, goals=goals), CheckResponse)
    except ServiceDownError:
        raise
    except UnavailableError:
        return False
    return list(response.holds) == expected
