"""Cheapest derivations by clingo. It is handed numbered atoms, and never any text."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence

import clingo

from whichside.complog.model import MindRule
from whichside.complog.solving.budget import Budget, ExhaustedError, Solution
from whichside.complog.solving.closure import Closure

OPTIONS = ["--opt-strategy=usc,oll,disjoint,stratify", "--warn=none"]
# clingo's weights are 32-bit integers, and it may add several of them up.
MAX_WEIGHT = 2**28
POLL_S = 0.05


def cheapest_derivation(
    rules: Mapping[int, MindRule], goals: Sequence[str], budget: Budget, known: Solution
) -> Solution:
    """Improves on `known`, which has a derivation, until it is exact or the budget is spent."""
    rules = {index: rule for index, rule in rules.items() if rule.cost <= known.upper}
    scale = _scale([rule.cost for rule in rules.values()])
    control = clingo.Control(OPTIONS)
    choices = _encode(control, rules, goals, scale)
    chosen: list[dict[int, MindRule]] = []
    proved = [0]

    def keep(model: clingo.Model) -> None:
        chosen[:] = [{index: rules[index] for index in rules if model.is_true(choices[index])}]

    def bound(lower: Sequence[int]) -> None:
        proved[:] = lower

    finished = True
    try:
        budget.spend()
        with control.solve(on_model=keep, on_unsat=bound, async_=True) as search:
            while not search.wait(POLL_S):
                budget.spend()
    except ExhaustedError:
        finished = False
    upper, steps = known.upper, known.steps
    if chosen:
        found = tuple(Closure(chosen[0]).derivation(goals))
        upper, steps = min((upper, steps), (math.fsum(rules[step].cost for step in found), found))
    lower = upper if finished else min(upper, max(known.lower, proved[0] / scale))
    return Solution(lower, upper, steps, ("clingo",))


def _encode(
    control: clingo.Control, rules: Mapping[int, MindRule], goals: Sequence[str], scale: float
) -> dict[int, int]:
    """`{use(R)} :- conditions.  conclusion :- use(R).  :- not goal.` Returns each use(R)."""
    with control.backend() as backend:
        atoms: dict[str, int] = defaultdict(backend.add_atom)
        choices = {index: backend.add_atom() for index in rules}
        for index, rule in rules.items():
            body = [atoms[condition] for condition in rule.conditions]
            backend.add_rule([choices[index]], body, choice=True)
            for conclusion in rule.conclusions:
                backend.add_rule([atoms[conclusion]], [choices[index]])
        for goal in goals:
            backend.add_rule([], [-atoms[goal]])
        # Rounding down keeps clingo's lower bounds true; the nudge absorbs binary fractions.
        weights = [(choices[index], int(rules[index].cost * scale + 1e-6)) for index in rules]
        backend.add_minimize(0, weights)
    return choices


def _scale(costs: Sequence[float]) -> float:
    """The least power of ten that makes every cost whole, or else the largest factor that fits."""
    largest = MAX_WEIGHT / max(*costs, 1e-9)
    scale = 1.0
    while scale < largest and any(abs(cost * scale - round(cost * scale)) > 1e-7 for cost in costs):
        scale *= 10
    return min(scale, largest)
