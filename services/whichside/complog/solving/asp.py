"""Cheapest derivations by clingo. It is handed numbered atoms, and never any text."""

import contextlib
import itertools
import math
from collections import defaultdict
from collections.abc import Mapping, Sequence

import clingo

from whichside.complog.model import MindRule
from whichside.complog.solving.budget import Budget, ExhaustedError, Solution
from whichside.complog.solving.closure import Closure

# Each of these is hundreds of times slower than another on some programs, so they take turns.
# Turns are counted in conflicts, not seconds, so that the witness is the same on any machine.
STRATEGIES = (
    ("--opt-strategy=usc",),
    ("--opt-strategy=bb", "--heuristic=Domain", "--dom-mod=neg,opt"),
    ("--opt-strategy=usc,oll,stratify", "--opt-usc-shrink=min"),
)
FIRST_TURN = 2_000
TURN_GROWTH = 4
# Plain core-guided search splits weights endlessly unless they are few.
MAX_PLAIN_WEIGHTS = 32
# clingo's weights are 32-bit integers, and it may add several of them up.
MAX_WEIGHT = 2**28
POLL_S = 0.05


def cheapest_derivation(
    rules: Mapping[int, MindRule],
    goals: Sequence[str],
    budget: Budget,
    known: Solution,
    rivals: Sequence[Sequence[int]] = (),
) -> Solution:
    """Improves on `known` until it is exact or the budget is spent.

    Of each group of `rivals`, a derivation uses one rule at most.
    """
    search = _Search(rules, goals, known, rivals)
    is_plain = len({rule.cost for rule in rules.values()}) <= MAX_PLAIN_WEIGHTS
    turns = (
        (*strategy, f"--solve-limit={min(FIRST_TURN * TURN_GROWTH**lap, 2**31 - 1)}")
        for lap in itertools.count()
        for strategy in (STRATEGIES if is_plain else STRATEGIES[1:])
    )
    with contextlib.suppress(ExhaustedError):
        while search.lower < search.upper:
            budget.spend()
            search.run(next(turns), budget)
    return Solution(min(search.lower, search.upper), search.upper, search.steps, ("clingo",))


class _Search:
    def __init__(
        self,
        rules: Mapping[int, MindRule],
        goals: Sequence[str],
        known: Solution,
        rivals: Sequence[Sequence[int]],
    ) -> None:
        self._rivals = rivals
        self.lower, self.upper, self.steps = known.lower, known.upper, known.steps
        self._rules = {index: rule for index, rule in rules.items() if rule.cost <= known.upper}
        self._goals = goals
        self._scale = _scale([rule.cost for rule in self._rules.values()])

    def run(self, options: Sequence[str], budget: Budget) -> None:
        control = clingo.Control(["--warn=none", *options])
        choices = self._encode(control)

        def keep(model: clingo.Model) -> None:
            chosen = {i: rule for i, rule in self._rules.items() if model.is_true(choices[i])}
            steps = tuple(Closure(chosen).derivation(self._goals))
            if (cost := math.fsum(chosen[step].cost for step in steps)) < self.upper:
                self.upper, self.steps = cost, steps

        def bound(lower: Sequence[int]) -> None:
            self.lower = max(self.lower, lower[0] / self._scale)

        with control.solve(on_model=keep, on_unsat=bound, async_=True) as handle:
            while not handle.wait(POLL_S):
                budget.spend()
            if handle.get().exhausted:
                self.lower = self.upper

    def _encode(self, control: clingo.Control) -> dict[int, int]:
        """`{use(R)} :- conditions.  conclusion :- use(R).  :- not goal.` Returns each use(R)."""
        with control.backend() as backend:
            atoms: dict[str, int] = defaultdict(backend.add_atom)
            choices = {index: backend.add_atom() for index in self._rules}
            weights = []
            for index, rule in self._rules.items():
                body = [atoms[condition] for condition in rule.conditions]
                backend.add_rule([choices[index]], body, choice=True)
                for conclusion in rule.conclusions:
                    backend.add_rule([atoms[conclusion]], [choices[index]])
                # Rounding down keeps lower bounds true; the nudge absorbs binary fractions.
                weights.append((choices[index], int(rule.cost * self._scale + 1e-6)))
            for goal in self._goals:
                backend.add_rule([], [-atoms[goal]])
            for group in self._rivals:
                backend.add_weight_rule([], 2, [(choices[i], 1) for i in group if i in choices])
            backend.add_minimize(0, weights)
        return choices


def _scale(costs: Sequence[float]) -> float:
    """The least power of ten that makes every cost whole, or else the largest factor that fits."""
    largest = MAX_WEIGHT / max(*costs, 1e-9)
    scale = 1.0
    while scale < largest and any(abs(cost * scale - round(cost * scale)) > 1e-7 for cost in costs):
        scale *= 10
    return min(scale, largest)
