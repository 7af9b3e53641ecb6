"""A reward declared as two formulas. They are parsed and looked up in tables, never executed.

>>> reward = DeclaredReward(pay="-1", ends="next[0] >= 0.5")
"""

import ast
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import reduce
from typing import Any

import numpy as np

from whichside.common.arrays import Floats
from whichside.common.errors import InvalidInputError
from whichside.dreaming.control.experience import Steps, Task, Verdicts
from whichside.dreaming.limits import MAX_FORMULA_CHARACTERS, MAX_MAGNITUDE, at_most

_OPERATORS: dict[type[ast.AST], Callable[..., Any]] = {
    ast.Add: np.add,
    ast.Sub: np.subtract,
    ast.Mult: np.multiply,
    ast.Div: np.divide,
    ast.Mod: np.mod,
    ast.Pow: np.power,
    ast.USub: np.negative,
    ast.UAdd: np.positive,
    ast.Not: np.logical_not,
    ast.And: lambda first, second: np.where(first, second, first),
    ast.Or: lambda first, second: np.where(first, first, second),
    ast.Lt: np.less,
    ast.LtE: np.less_equal,
    ast.Gt: np.greater,
    ast.GtE: np.greater_equal,
    ast.Eq: np.equal,
    ast.NotEq: np.not_equal,
}
_FUNCTIONS: dict[str, np.ufunc] = {
    "abs": np.abs,
    "sqrt": np.sqrt,
    "exp": np.exp,
    "log": np.log,
    "sin": np.sin,
    "cos": np.cos,
    "atan2": np.arctan2,
    "min": np.minimum,
    "max": np.maximum,
}


@dataclass(frozen=True)
class DeclaredReward:
    pay: str = "signal"
    ends: str = ""
    """By default `ended`, or never if states are continuous."""

    def __call__(self, steps: Steps) -> Verdicts:
        names = _names(steps)
        pay = _checked(_formula(self.pay, names, "reward.pay"), steps, "reward.pay")
        ends = _checked(_formula(self.ends or "ended", names, "reward.ends"), steps, "reward.ends")
        return Verdicts(pay, ends != 0)

    def for_task(self, task: Task) -> "DeclaredReward":
        """With `ends` filled in. Raises now what a formula would raise later."""
        reward = replace(self, ends=self.ends or ("ended" if task.states else "0"))
        names = _names(Steps.none(task.dimensions))
        if not task.states:
            # The model imagines only the next state.
            del names["signal"], names["ended"]
            if reward.pay == "signal":
                raise InvalidInputError(
                    "reward.pay: continuous states need a formula, such as '-abs(next[0])'"
                )
        _formula(reward.pay, names, "reward.pay")
        _formula(reward.ends, names, "reward.ends")
        return reward


def _names(steps: Steps) -> dict[str, Any]:
    return {
        "state": steps.states,
        "action": steps.actions,
        "next": steps.nexts,
        "signal": steps.signals,
        "ended": steps.ended,
    }


def _checked(values: Floats, steps: Steps, field: str) -> Floats:
    """One sound number for each step."""
    values = np.full(len(steps.actions), values)
    if (bad := ~(np.abs(values) <= MAX_MAGNITUDE)).any():
        raise InvalidInputError(
            f"{field}: gives {values[bad][0]:g} on the real or dreamed step from "
            f"{steps.states[bad][0].tolist()} to {steps.nexts[bad][0].tolist()}"
        )
    return values


def _formula(text: str, names: dict[str, Any], field: str) -> Floats:
    at_most(f"{field}: characters", len(text), MAX_FORMULA_CHARACTERS)

    def value(node: ast.expr) -> Floats:
        return np.asarray(raw(node), dtype=np.float64)

    def raw(node: ast.expr) -> Any:
        match node:
            case ast.Constant(int(number) | float(number)):
                return number
            case ast.Name(name) if name in names and names[name].shape[1:] in ((), (1,)):
                return names[name].reshape(-1)
            case ast.Subscript(ast.Name("state" | "next" as name), ast.Constant(int(index))):
                if index >= (size := names[name].shape[1]):
                    raise InvalidInputError(f"{field}: the last of {name} is {name}[{size - 1}]")
                return names[name][:, int(index)]
            case ast.UnaryOp(sign, operand) if type(sign) in _OPERATORS:
                return _OPERATORS[type(sign)](value(operand))
            case ast.BinOp(left, operator, right) if type(operator) in _OPERATORS:
                return _OPERATORS[type(operator)](value(left), value(right))
            case ast.BoolOp(connective, parts):
                return reduce(_OPERATORS[type(connective)], map(value, parts))
            case ast.Compare(first, tests, rest) if all(type(t) in _OPERATORS for t in tests):
                sides = [value(side) for side in (first, *rest)]
                held = (_OPERATORS[type(t)](*sides[at : at + 2]) for at, t in enumerate(tests))
                return reduce(np.logical_and, held)
            case ast.IfExp(test, then, otherwise):
                return np.where(value(test), value(then), value(otherwise))
            case ast.Call(ast.Name(name), arguments, []) if (
                name in _FUNCTIONS and len(arguments) == _FUNCTIONS[name].nin
            ):
                return _FUNCTIONS[name](*map(value, arguments))
        known = ", ".join(f"{name}[i]" if names[name].shape[1:] > (1,) else name for name in names)
        raise InvalidInputError(
            f"{field}: cannot use {ast.unparse(node)!r}. This task's formulas may hold {known}, "
            f"numbers, + - * / % **, comparisons, and, or, not, if-else, {', '.join(_FUNCTIONS)}"
        )

    try:
        with np.errstate(all="ignore"):
            return value(ast.parse(" ".join(text.split()), mode="eval").body)
    except (SyntaxError, ValueError, OverflowError, RecursionError) as error:
        raise InvalidInputError(f"{field}: {text!r} is not a formula") from error
