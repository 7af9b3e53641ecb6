"""Has SWI-Prolog confirm that a rule's text sorts the examples as the solver says."""

from collections.abc import Callable

from whichside.common.context import Context
from whichside.common.errors import ServiceDownError, UnavailableError
from whichside.rules.evaluation import Evaluator
from whichside.rules.prolog import program_for
from whichside.rules.prolog_facts import panel_name
from whichside.rules.terms import Term
from whichside.v1.ilp_pb2 import CheckRequest, CheckResponse


def start_check(rule: Term, examples: Evaluator, context: Context) -> Callable[[], bool]:
    """Call what it returns for the answer, which is False also without SWI-Prolog."""
    expected: list[bool] = examples.holds(rule).tolist()
    goals = [f"left({panel_name(panel)})" for panel in range(len(expected))]
    request = CheckRequest(program=program_for(rule, examples.facts), goals=goals)
    return context.soon(lambda: _agrees(request, expected, context))


def _agrees(request: CheckRequest, expected: list[bool], context: Context) -> bool:
    try:
        response = context.ask(request, CheckResponse)
    except ServiceDownError:
        raise
    except UnavailableError:
        return False
    return list(response.holds) == expected
