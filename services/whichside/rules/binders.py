"""Binders, which range over things. Each is one definition: type, value, Prolog and English.

`reduce(owners, size, *bodies)` is given one entry for each thing ranged over, sorted by the case
that it belongs to, and gives one value for each of `size` cases. Things for which a body is
undefined have been left out. One that gives a thing gives its entry, or -1.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from whichside.common.arrays import Bools, Floats, Indices
from whichside.common.jit import kernel
from whichside.rules.operators import EPSILON
from whichside.rules.types import Sort

QUANTIFIERS = ("some", "no", "all")
EXTREMES = ("least", "most")


@dataclass(frozen=True)
class Binder:
    bodies: tuple[Sort, ...]
    gives: Sort
    reduce: Callable[..., Any] | None
    """None for those that make things, which the evaluator does."""
    prolog: str
    """{range} finds each {x} and the values {0} and {1} of the bodies. {result} is to be bound."""
    english: str
    helper: str = ""


def _count(owners: Indices, size: int) -> Floats:
    return np.bincount(owners, minlength=size).astype(float)


def _sum(owners: Indices, size: int, values: Floats) -> Floats:
    return np.asarray(np.bincount(owners, values, size), float)


def _some(owners: Indices, size: int, holds: Bools) -> Bools:
    return _count(owners[holds], size) > 0


@kernel
def greatest(owners: Indices, size: int, values: Floats) -> Floats:
    found = np.full(size, np.nan)
    for entry in range(len(owners)):
        if not (np.isnan(values[entry]) or found[owners[entry]] >= values[entry]):
            found[owners[entry]] = values[entry]
    return found


def least(owners: Indices, size: int, values: Floats) -> Floats:
    return -greatest(owners, size, -values)


def _spread(owners: Indices, size: int, values: Floats) -> Floats:
    spread = greatest(owners, size, values) - least(owners, size, values)
    return np.where(_count(owners, size) > 1, spread, np.nan)


def _steps(owners: Indices, values: Floats) -> tuple[Indices, Bools]:
    """The entries in order, and whether each one's value is above the one before."""
    order = np.lexsort((values, owners))
    rises = np.ones(len(order), np.bool_)
    rises[1:] = (np.diff(values[order]) > EPSILON) | (np.diff(owners) > 0)
    return order, rises


def _distinct(owners: Indices, size: int, values: Floats) -> Floats:
    return _count(owners[_steps(owners, values)[1]], size)


def _nth(owners: Indices, size: int, values: Floats, places: Floats | float) -> Indices:
    order, rises = _steps(owners, values)
    ranks = np.arange(len(order)) - owners.searchsorted(owners) + 1
    wanted = np.broadcast_to(places, len(order))[order]
    chosen = rises & np.append(rises[1:], True)[: len(rises)] & (ranks == wanted)
    return _only(owners[chosen], size, order[chosen])


def _only(owners: Indices, size: int, entries: Indices | None = None) -> Indices:
    found = np.full(size, -1)
    found[owners] = np.arange(len(owners)) if entries is None else entries
    return np.where(_count(owners, size) == 1, found, -1)


@kernel
def trend(owners: Indices, size: int, firsts: Floats, seconds: Floats) -> Floats:
    """Kendall's tau, of three things or more."""
    agreement, pairs = np.zeros(size), np.zeros(size)
    for one in range(len(owners)):
        for other in range(one + 1, len(owners)):
            if owners[other] != owners[one]:
                break
            a, b = firsts[one] - firsts[other], seconds[one] - seconds[other]
            if abs(a) > EPSILON and abs(b) > EPSILON:
                agreement[owners[one]] += 1 if (a > 0) == (b > 0) else -1
            pairs[owners[one]] += 1
    return np.where(pairs > 2, agreement / pairs, np.nan)


def _of_values(helper: str) -> str:
    return (
        "findall({value}, ({range}, {value} is float({0})), {list}), "
        + helper
        + "({list}, {result})"
    )


def _ranked(value: str, place: str) -> str:
    each = (
        "findall({value}-({x}-" + place + "), ({range}, {value} is float(" + value + ")), {list})"
    )
    return each + ", placed({list}, {result})"


_PLACED = (
    "placed(Entries, X) :- findall(Y, (member(V-(Y-Place), Entries), "
    "aggregate_all(count, (member(W-_, Entries), equal(V, W)), 1), "
    "aggregate_all(count, (member(W-_, Entries), less(W, V)), Before), "
    "Place =:= Before + 1), [X])."
)

BINDERS = {
    "some": Binder(("truth",), "truth", _some, "once(({range}, {0}))", "some"),
    "no": Binder(("truth",), "truth", lambda *a: ~_some(*a), "\\+ ({range}, {0})", "no"),
    "all": Binder(
        ("truth",),
        "truth",
        lambda owners, size, holds: ~_some(owners, size, ~holds),
        "forall(({range}), {0})",
        "every",
    ),
    "count": Binder(
        (), "number", _count, "aggregate_all(count, ({range}), {result})", "the number of {things}"
    ),
    "sum": Binder(
        ("number",),
        "number",
        _sum,
        _of_values("sum_list"),
        "the total {0} of the {things}",
    ),
    "least": Binder(
        ("number",),
        "number",
        least,
        _of_values("min_list"),
        "the least {0} of the {things}",
    ),
    "most": Binder(
        ("number",),
        "number",
        lambda *arguments: greatest(*arguments),
        _of_values("max_list"),
        "the greatest {0} of the {things}",
    ),
    "mean": Binder(
        ("number",),
        "number",
        lambda owners, size, values: _sum(owners, size, values) / _count(owners, size),
        _of_values("mean_of"),
        "the mean {0} of the {things}",
        "mean_of(Values, Mean) :- length(Values, N), N > 0, sum_list(Values, S), Mean is S / N.",
    ),
    "spread": Binder(
        ("number",),
        "number",
        _spread,
        _of_values("spread_of"),
        "the range in {0} of the {things}",
        "spread_of(Values, Spread) :- Values = [_, _|_], max_list(Values, Most), "
        "min_list(Values, Least), Spread is Most - Least.",
    ),
    "distinct": Binder(
        ("number",),
        "number",
        _distinct,
        _of_values("distinct_count"),
        "the number of different values of {0} among the {things}",
        "distinct_count(Values, N) :- msort(Values, Sorted), aggregate_all(count, "
        "(append(_, [A|Rest], Sorted), \\+ (Rest = [B|_], equal(A, B))), N).",
    ),
    "trend": Binder(
        ("number", "number"),
        "number",
        lambda *arguments: trend(*arguments),
        "findall(({0})-({1}), ({range}), {list}), trend_of({list}, {result})",
        "the trend of {1} with {0} among the {things}",
        "trend_of(Points, Trend) :- Points = [_, _, _|_], findall(S, (append(_, [A-B|Rest], "
        "Points), member(C-D, Rest), ( unequal(A, C), unequal(B, D) -> "
        "S is sign(A - C) * sign(B - D) ; S = 0 )), Signs), mean_of(Signs, Trend).",
    ),
    "the": Binder((), "thing", _only, "findall({x}, ({range}), [{result}])", "the {thing}"),
    "first": Binder(
        ("number",),
        "thing",
        lambda owners, size, values: _nth(owners, size, values, 1),
        _ranked("{0}", "1"),
        "the {thing} with the least {0}",
        _PLACED,
    ),
    "last": Binder(
        ("number",),
        "thing",
        lambda owners, size, values: _nth(owners, size, -values, 1),
        _ranked("- {0}", "1"),
        "the {thing} with the greatest {0}",
        _PLACED,
    ),
    "nth": Binder(
        ("number", "number"),
        "thing",
        _nth,
        _ranked("{0}", "({1})"),
        "the {thing} in place {1} by {0}",
        _PLACED,
    ),
    "hull": Binder(
        (),
        "thing",
        None,
        "findall({x}, ({range}), {list}), hull_of({list}, {result})",
        "the group of {things}",
        "hull_of(Things, Hull) :- msort(Things, [First|Rest]), has(Hull, First), hull(_, Hull), "
        "findall(X, has(Hull, X), Members), msort(Members, [First|Rest]).",
    ),
    "each": Binder((), "things", None, "{range}, {result} = {x}", "{things}"),
    "reach": Binder(
        ("things",),
        "things",
        None,
        "findall({x}, ({range}), {list}), {list} = [{value}|_], "
        "findall({x}-{0}, (peer({value}, {x}), {steps}), {list}s), "
        "reached({list}, {list}s, {result})",
        "things reached from the {things} by steps to {0}",
        "reached(Known, Steps, X) :- ( member(A-B, Steps), memberchk(A, Known), "
        "\\+ memberchk(B, Known) -> reached([B|Known], Steps, X) ; member(X, Known) ).",
    ),
}
