"""The cheapest firing sequence for rules of any shape.

The problem is PSPACE-complete and a sequence may be exponentially long, so an ASP encoding, with
its fixed horizon, could not be exact. Where nothing runs short, it is the mind's problem; where
something does, the states themselves are searched.
"""

import contextlib
import math
from collections import defaultdict
from collections.abc import Sequence

from whichside.complog.model import MindRule
from whichside.complog.solving.budget import UNREACHABLE, Budget, ExhaustedError, Solution
from whichside.complog.solving.closure import Closure
from whichside.complog.solving.mind import Mind
from whichside.complog.solving.search import Backwards, Forwards, Search
from whichside.complog.solving.task import State, Task

_TOLERANCE = 1e-9
FEW_OPERATORS = 12
"""Their states are searched sooner than clingo is started."""


def plan(task: Task, budget: Budget) -> Solution:
    relaxed = Mind(task.relaxed(), budget.share(0.5)).solve(task.goal)
    if relaxed.lower == math.inf:
        return UNREACHABLE
    is_large = len(task.operators) > FEW_OPERATORS
    if is_large and not task.achieves(relaxed.steps) and (rivals := _rivals(task)):
        from whichside.complog.solving.asp import cheapest_derivation

        rules, unknown = dict(enumerate(task.relaxed())), Solution(relaxed.lower, math.inf, (), ())
        relaxed = cheapest_derivation(rules, sorted(task.goal), budget.share(0.5), unknown, rivals)
        if relaxed.lower == math.inf:
            return UNREACHABLE
    if not task.achieves(relaxed.steps):
        return search(task, budget, relaxed.lower, None)
    if relaxed.exact:
        return relaxed._replace(steps=task.firings(relaxed.steps))
    return search(task, budget, relaxed.lower, relaxed.steps)


def _rivals(task: Task) -> list[list[int]]:
    """Groups of operators that race for one of the tokens which the start hands out once."""
    recurring = {
        atom for each in task.operators if not each.needs & task.start for atom in each.adds
    }
    users = defaultdict(list)
    for number, operator in enumerate(task.operators):
        for atom in sorted(operator.needs & operator.deletes - recurring):
            users[atom].append(number)
    return [group for group in users.values() if len(group) > 1]


def search(task: Task, budget: Budget, lower: float, best: Sequence[int] | None) -> Solution:
    """Three searches take turns: two that prove, and a greedy one that finds a first sequence."""
    estimates, backwards = _Estimates(task), Backwards(task)
    provers = [Search(task, backwards, estimates.least), Search(task, Forwards(task), lambda _: 0)]
    searches = [*provers, Search(task, backwards, estimates.likely)]
    upper = math.inf if best is None else task.cost(best)
    with contextlib.suppress(ExhaustedError):
        while lower < upper - _TOLERANCE:
            budget.spend()
            turn = min(searches if best is None else provers, key=lambda search: search.work)
            for memory in turn.advance(upper - _TOLERANCE):
                budget.spend(memory)
            if turn.plan is not None and task.cost(turn.plan) < upper:
                best, upper = turn.plan, task.cost(turn.plan)
            if turn in provers or turn.lower == math.inf:
                lower = max(lower, turn.lower if turn.plan is None else upper)
        lower = upper
    return Solution(lower, upper, task.firings(best or ()), ("state search",))


class _Estimates:
    """What it costs to make some atoms true together, starting from nothing."""

    def __init__(self, task: Task) -> None:
        relaxed = dict(enumerate(task.relaxed()))
        free = dict.fromkeys(task.start, 0.0)
        self._dearest = Closure(relaxed).costs | free
        self._unshared = Closure(relaxed, sum).costs | free
        self._worth = _worths(task)

    def least(self, needs: State) -> float:
        if not needs <= self._dearest.keys():
            return math.inf
        dearest = max(map(self._dearest.__getitem__, needs), default=0)
        return max(dearest, math.fsum([self._worth.get(atom, 0) for atom in needs]))

    def likely(self, needs: State) -> float:
        # Far more than the truth, which makes the search greedy.
        return 4 * math.fsum([self._unshared.get(atom, math.inf) for atom in needs])


def _worths(task: Task) -> dict[str, float]:
    """Prices for atoms, such that no firing adds more worth than it costs and uses up.

    The worth of a state is then a lower bound on the cost of reaching it, and unlike the relaxed
    bound, it charges again for an event that is needed twice.
    """
    usable = {atom for operator in task.operators for atom in operator.deletes & operator.needs}
    usable -= task.start
    rules = []
    for cost, needs, adds, deletes, _ in task.operators:
        if made := tuple(sorted((adds - needs) & usable)):
            used = tuple(sorted(deletes & needs & usable)) if len(made) == 1 else ()
            rules.append(MindRule(cost / len(made), used, made))
    return Closure(dict(enumerate(rules)), sum).costs
