"""Numbers about whole panels, in bulk, and the tests that say some panels agree in one."""

import math
from collections.abc import Sequence
from typing import Generic, NamedTuple, TypeVar

import numpy as np

from whichside.common.arrays import Bools, Floats, Indices
from whichside.rules.quantifiers import quantified
from whichside.rules.terms import Term, conjunction, head_of

STEP, KNEE, LANDMARK, WHOLE = range(4)
"""The columns of a scale."""

T = TypeVar("T")


class Clues(NamedTuple, Generic[T]):
    """Whether the things that a quantity picks out play a part in every panel. 0 if it has none."""

    named: T | float = 0.0
    """1 if a name picks them, and not a limit."""
    reach: T | float = 0.0
    """The bits for a panel to have one by accident."""
    clarity: T | float = 0.0
    """Of the gap that sets them apart."""
    looseness: T | float = 0.0
    """The logarithm of their range, in what picks them."""
    rarity: T | float = 0.0
    """The bits for a panel to agree with the rest, had any of its things been picked."""
    elsewhere: T | float = 0.0
    """1 if the outlying panel has the usual value too, on another thing."""
    choice: T | float = 0.0
    """The bits of choice that a panel has, if the thing nearest to some value is picked."""
    contrast: T | float = 0.0
    """1 if what it measures is 0 for things that are alike."""
    own_clarity: T | float = 0.0
    """Of the clearest gap in what it measures: that may pick out a part as well."""


class Quantities(NamedTuple):
    terms: Sequence[Term]
    costs: Floats
    clues: Floats
    """By term and field of `Clues`."""
    scales: Floats
    values: Floats
    """By term and panel."""

    def take(self, rows: Indices) -> "Quantities":
        terms = [self.terms[row] for row in rows]
        return Quantities(terms, *(column[rows] for column in self[1:]))


def to_rows(found: Quantities) -> bytes:
    return np.column_stack(found[1:]).astype(float).tobytes()


def from_rows(terms: list[Term], rows: bytes, panels: int) -> Quantities:
    ends = np.cumsum([1, len(Clues._fields), WHOLE + 1, panels])
    costs, *rest = np.hsplit(np.frombuffer(rows).reshape(len(terms), ends[-1]), ends[:-1])
    return Quantities(terms, costs[:, 0], *rest)


def in_steps(values: Floats, scales: Floats) -> Floats:
    """As `scales.perceived`, with a scale for each row."""
    step, knee = scales[:, [STEP]], scales[:, [KNEE]]
    bent = knee * np.arcsinh(values / np.where(knee > 0, knee, 1))
    return np.asarray(np.where(knee > 0, bent, values) / step)


def from_steps(steps: Floats, scales: Floats) -> Floats:
    values, knee = steps * scales[:, [STEP]], scales[:, [KNEE]]
    bent = knee * np.sinh(np.clip(values / np.where(knee > 0, knee, 1), -40, 40))
    return np.asarray(np.where(knee > 0, bent, values))


class Outliers(NamedTuple):
    """For each quantity, by its lowest panel and its highest. Distances are in steps."""

    panels: Indices
    gaps: Floats
    """To the nearest of the other panels."""
    widths: Floats
    """Of the range of the others."""


def outliers(steps: Floats) -> Outliers:
    """Every value must be defined."""
    order = steps.argsort(axis=1, kind="stable")
    rising = np.take_along_axis(steps, order, axis=1)
    gaps = rising[:, [1, -1]] - rising[:, [0, -2]]
    return Outliers(order[:, [0, -1]], gaps, rising[:, [-1, -2]] - rising[:, [1, 0]])


def bands(steps: Floats, is_whole: Bools) -> tuple[Floats, Floats]:
    """The range of each row, widened to where one more panel like these would probably fall."""
    low, high, count = steps.min(axis=1), steps.max(axis=1), steps.shape[1]
    slack = 2 * (high - low) / max(count - 1, 1) + np.where(is_whole, 0.01, 1 + 2 / count)
    return low - slack, high + slack


def between(quantity: Term, low: float, high: float, values: Floats, is_whole: bool) -> Term:
    """That it is within limits, either of which may be infinite. `values` keep their verdicts."""
    if not is_whole:
        limits = ((">", low), ("<", high))
        tests = (_compared(c, quantity, short(n, values)) for c, n in limits if math.isfinite(n))
        return conjunction(*tests)
    least, most = float(np.ceil(low)) + 0.0, float(np.floor(high)) + 0.0
    if head_of(quantity) == "count" and (most == 0 or (least, most) == (1, math.inf)):
        return quantified((">" if most else "=", quantity, 0.0))
    if least == most:
        return _compared("=", quantity, least)
    limits = ((">=", least), ("<=", most))
    return conjunction(*(_compared(c, quantity, n) for c, n in limits if math.isfinite(n)))


def _compared(name: str, quantity: Term, limit: float) -> Term:
    if isinstance(quantity, tuple) and quantity[0] == "-" and limit == 0:
        return (name, *quantity[1:])
    return (name, quantity, limit)


def short(limit: float, values: Floats) -> float:
    """In as few digits as leave each value on its side."""
    room = float(np.abs(values - limit).min())
    return round(limit, math.ceil(-math.log10(room / 2))) + 0.0 if room else limit
