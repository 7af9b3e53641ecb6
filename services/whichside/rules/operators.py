"""Operators on numbers and truths. Each is one definition: type, value, Prolog and English.

An undefined number is NaN, and a test of one is false. In Prolog, its goal fails.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from whichside.common.arrays import Bools, Floats
from whichside.rules.types import Sort

EPSILON = 1e-9
"""Numbers this close are equal, so that the order of a sum never decides a comparison."""
LARGEST_PRIME_TESTED = 10**6


@dataclass(frozen=True)
class Operator:
    takes: tuple[Sort, ...]
    gives: Sort
    compute: Callable[..., Any]
    prolog: str
    """An expression if it gives a number, and a goal if it gives a truth."""
    english: str
    guard: str = ""
    """A Prolog goal that holds where it is defined."""
    helper: str = ""
    """The clauses that its Prolog calls."""


def _number(compute: Callable[..., Any], prolog: str, english: str, guard: str = "") -> Operator:
    def finite(*arguments: Floats) -> Floats:
        values = compute(*arguments)
        return np.where(np.isinf(values), np.nan, values)

    takes: tuple[Sort, ...] = ("number", "number") if "{1}" in english else ("number",)
    return Operator(takes, "number", finite, prolog, english, guard)


def _comparison(compute: Callable[[Floats], Any], name: str, body: str, english: str) -> Operator:
    return Operator(
        ("number", "number"),
        "truth",
        lambda a, b: compute(a - b),
        name + "({0}, {1})",
        "{0} " + english + " {1}",
        helper=f"{name}(A, B) :- {body}.",
    )


def _apart(values: Floats) -> Floats:
    return np.where(np.abs(values) <= EPSILON, np.nan, values)


def _is_prime(values: Floats) -> Bools:
    def test(value: float) -> bool:
        whole = 2 <= value <= LARGEST_PRIME_TESTED and value.is_integer()
        return whole and all(value % factor for factor in range(2, math.isqrt(int(value)) + 1))

    distinct, places = np.unique(values, return_inverse=True)
    return np.array([test(value) for value in distinct.tolist()], np.bool_)[places].reshape(
        np.shape(values)
    )


_E = f"{EPSILON:.1e}"
OPERATORS = {
    "+": _number(np.add, "({0} + {1})", "{0} plus {1}"),
    "-": _number(np.subtract, "({0} - {1})", "{0} minus {1}"),
    "*": _number(np.multiply, "({0} * {1})", "{0} times {1}"),
    "/": _number(lambda a, b: a / _apart(b), "({0} / {1})", "{0} over {1}", f"abs({{1}}) > {_E}"),
    "neg": _number(np.negative, "(- {0})", "minus {0}"),
    "abs": _number(np.abs, "abs({0})", "the magnitude of {0}"),
    "sign": _number(
        lambda a: np.sign(a) * (np.abs(a) > EPSILON),
        f"(sign({{0}}) * max(0, sign(abs({{0}}) - {_E})))",
        "the sign of {0}",
    ),
    "floor": _number(
        lambda a: np.floor(a + EPSILON), f"floor({{0}} + {_E})", "the whole part of {0}"
    ),
    "mod": _number(
        lambda a, b: a - b * np.floor(a / _apart(b) + EPSILON),
        f"({{0}} - {{1}} * floor({{0}} / {{1}} + {_E}))",
        "the remainder of {0} on division by {1}",
        f"abs({{1}}) > {_E}",
    ),
    "min": _number(np.minimum, "min({0}, {1})", "the lesser of {0} and {1}"),
    "max": _number(np.maximum, "max({0}, {1})", "the greater of {0} and {1}"),
    "sqrt": _number(np.sqrt, "sqrt({0})", "the square root of {0}", "{0} >= 0"),
    "log": _number(
        lambda a: np.log(_apart(a)), "log({0})", "the logarithm of {0}", f"{{0}} > {_E}"
    ),
    "tanh": _number(np.tanh, "tanh({0})", "the hyperbolic tangent of {0}"),
    "sin": _number(lambda a: np.sin(a * np.pi / 180), "sin({0} * pi / 180)", "the sine of {0}"),
    "cos": _number(lambda a: np.cos(a * np.pi / 180), "cos({0} * pi / 180)", "the cosine of {0}"),
    "hypot": _number(
        lambda a, b: np.sqrt(a * a + b * b),
        "sqrt({0} ** 2 + {1} ** 2)",
        "the length of a step of {0} across and {1} up",
    ),
    "heading": _number(
        lambda a, b: np.arctan2(b, a) * 180 / np.pi + 0 * _apart(np.abs(a) + np.abs(b)),
        "(atan2({1}, {0}) * 180 / pi)",
        "the direction of a step of {0} across and {1} up",
        f"abs({{0}}) + abs({{1}}) > {_E}",
    ),
    ">": _comparison(lambda d: d > EPSILON, "greater", f"A - B > {_E}", "is more than"),
    "<": _comparison(lambda d: d < -EPSILON, "less", f"B - A > {_E}", "is less than"),
    ">=": _comparison(lambda d: d >= -EPSILON, "at_least", f"B - A =< {_E}", "is at least"),
    "<=": _comparison(lambda d: d <= EPSILON, "at_most", f"A - B =< {_E}", "is at most"),
    "=": _comparison(lambda d: np.abs(d) <= EPSILON, "equal", f"abs(A - B) =< {_E}", "equals"),
    "!=": _comparison(
        lambda d: np.abs(d) > EPSILON, "unequal", f"abs(A - B) > {_E}", "differs from"
    ),
    "prime": Operator(
        ("number",),
        "truth",
        _is_prime,
        "prime({0})",
        "{0} is prime",
        helper=(
            f"prime(A) :- A >= 2, A =< {LARGEST_PRIME_TESTED}, N is floor(A), N =:= A, "
            "Root is floor(sqrt(N)), \\+ (between(2, Root, Factor), N mod Factor =:= 0)."
        ),
    ),
    "defined": Operator(("number",), "truth", lambda a: ~np.isnan(a), "_ is {0}", "{0} is defined"),
    "true": Operator((), "truth", lambda: np.True_, "true", "anything goes"),
    "not": Operator(("truth",), "truth", np.logical_not, "\\+ {0}", "it is not so that {0}"),
    "iff": Operator(
        ("truth", "truth"),
        "truth",
        np.equal,
        "( {0} -> {truth} = yes ; {truth} = no ), ( {1} -> {truth} == yes ; {truth} == no )",
        "{0} if and only if {1}",
    ),
}

COMPARISONS = {">": "<=", "<": ">=", ">=": "<", "<=": ">", "=": "!=", "!=": "="}
"""Each with its opposite, which holds instead wherever both numbers are defined."""

FORMS = ("and", "or", "when", "either", "same", "others", "union")
"""What is not strict in its arguments, or works on things. Each fold over terms has its case."""
