"""A world and its goals as a planning task: operators that need, add and delete atoms.

The atom `+x` is a pending event, `x` a holding condition, and `?g` a goal that is met.
"""

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from whichside.complog.model import Goals, MindRule, WorldRule
from whichside.complog.solving.walks import START

State = frozenset[str]


class Operator(NamedTuple):
    cost: float
    needs: State
    adds: State
    deletes: State
    rule: int | None
    """None for bookkeeping, which is no part of the firing sequence."""


class Task:
    def __init__(self, rules: Mapping[int, WorldRule], goals: Goals) -> None:
        self.start = State([START])
        self.goal = State("?" + goal for goal in goals)
        effects = {effect for rule in rules.values() for effect in rule.effects}
        # `-x` undoes a bare goal that `+x` met, but not one that `#x` met.
        bookkeeping = [
            Operator(0, State(["?#" + goal]), State(["?" + goal]), State(), None)
            for goal in goals
            if "#" + goal in effects
        ]
        operators = [_operator(rule, index) for index, rule in rules.items()] + bookkeeping
        wanted = self.goal.union(*(operator.needs for operator in operators))
        self.operators = [
            Operator(cost, needs, adds & wanted, deletes & wanted, rule)
            for cost, needs, adds, deletes, rule in operators
            if (adds - needs) & wanted
        ]

    def relaxed(self) -> list[MindRule]:
        """The operators with nothing ever used up. No firing sequence is cheaper than these."""
        return [
            MindRule(cost, tuple(sorted(needs - self.start)), tuple(sorted(adds)))
            for cost, needs, adds, _, _ in self.operators
        ]

    def achieves(self, steps: Iterable[int]) -> bool:
        state = set(self.start)
        for step in steps:
            operator = self.operators[step]
            if not operator.needs <= state:
                return False
            state -= operator.deletes
            state |= operator.adds
        return self.goal <= state

    def cost(self, steps: Iterable[int]) -> float:
        return math.fsum(self.operators[step].cost for step in steps)

    def firings(self, steps: Sequence[int]) -> tuple[int, ...]:
        return tuple(rule for step in steps if (rule := self.operators[step].rule) is not None)


def _operator(rule: WorldRule, index: int) -> Operator:
    consumed = State([START] if rule.is_start else rule.triggers)
    adds = {*rule.effects, *("?" + effect for effect in rule.effects)}
    deletes = set(consumed)
    # Of `+x` and `-x` in one rule, the later wins.
    for concept, sign in {e[1:]: e[0] for e in rule.effects if e[0] != "#"}.items():
        (adds if sign == "+" else deletes).update((concept, "?" + concept))
    return Operator(
        rule.cost, consumed.union(rule.conditions), State(adds), State(deletes - adds), index
    )
