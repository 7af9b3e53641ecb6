"""What quantities, tests and theories come to on each panel."""

import numpy as np

from whichside.common.arrays import Bools, Floats, Indices
from whichside.common.jit import kernel
from whichside.logic.facts import Facts, Table
from whichside.logic.theory import Comparison, Quantity, Selection, Test, Theory

SUMMARIES = ("least", "most", "spread", "mean")
"""The order in which the kernels give them. A spread needs two values."""


@kernel
def count(members: Bools, starts: Indices) -> Floats:
    """By selection and panel."""
    counts = np.zeros((len(members), len(starts) - 1))
    for selection in range(len(members)):
        for panel in range(len(starts) - 1):
            for row in range(starts[panel], starts[panel + 1]):
                counts[selection, panel] += members[selection, row]
    return counts


@kernel
def _absorb(running: Floats, values: Floats) -> None:
    for column in range(len(values)):
        value = values[column]
        if not np.isnan(value):
            running[column, 0] = min(running[column, 0], value)
            running[column, 1] = max(running[column, 1], value)
            running[column, 2] += 1
            running[column, 3] += value


@kernel
def _flush(running: Floats, summaries: Floats, panel: int) -> None:
    for column in range(len(running)):
        least, most, seen = running[column, 0], running[column, 1], running[column, 2]
        summaries[column, 0, panel] = least if seen > 0 else np.nan
        summaries[column, 1, panel] = most if seen > 0 else np.nan
        summaries[column, 2, panel] = most - least if seen > 1 else np.nan
        summaries[column, 3, panel] = running[column, 3] / seen if seen > 0 else np.nan
        running[column, 0], running[column, 1] = np.inf, -np.inf
        running[column, 2] = running[column, 3] = 0.0


@kernel
def _nothing_seen(columns: int) -> Floats:
    """For each column: the least, the most, the number and the sum of its values so far."""
    running = np.zeros((columns, 4))
    running[:, 0] = np.inf
    running[:, 1] = -np.inf
    return running


@kernel
def summarise(members: Bools, starts: Indices, values: Floats) -> Floats:
    """By selection, measure, summary and panel."""
    summaries = np.empty((len(members), values.shape[1], 4, len(starts) - 1))
    running = _nothing_seen(values.shape[1])
    for selection in range(len(members)):
        for panel in range(len(starts) - 1):
            for row in range(starts[panel], starts[panel + 1]):
                if members[selection, row]:
                    _absorb(running, values[row])
            _flush(running, summaries[selection], panel)
    return summaries


@kernel
def summarise_pairs(
    firsts: Bools, seconds: Bools, starts: Indices, pair_starts: Indices, values: Floats
) -> Floats:
    """By pair of selections, relation, summary and panel."""
    summaries = np.empty((len(firsts), values.shape[1], 4, len(starts) - 1))
    running = _nothing_seen(values.shape[1])
    for pair in range(len(firsts)):
        for panel in range(len(starts) - 1):
            related = pair_starts[panel + 1] > pair_starts[panel]
            start, size = starts[panel], (starts[panel + 1] - starts[panel]) * related
            for first in range(size):
                if firsts[pair, start + first]:
                    for second in range(size):
                        if seconds[pair, start + second]:
                            _absorb(running, values[pair_starts[panel] + first * size + second])
            _flush(running, summaries[pair], panel)
    return summaries


def members_of(selection: Selection, table: Table) -> Bools:
    members = np.ones(len(table.truths), np.bool_)
    for name in selection.having:
        members &= table.truths[:, table.columns[name]]
    for name in selection.lacking:
        members &= ~table.truths[:, table.columns[name]]
    return members


def compare(values: Floats, comparison: Comparison, threshold: float) -> Bools:
    """False wherever a value is undefined."""
    return np.asarray({">": np.greater, "<": np.less, "=": np.equal}[comparison](values, threshold))


class Evaluator:
    """Evaluates rules on some panels, and remembers the quantities that they share."""

    def __init__(self, facts: Facts) -> None:
        self.facts = facts
        self._known: dict[Quantity, Floats] = {}

    def objection_to(self, theory: Theory) -> str | None:
        """Why the theory cannot be evaluated on these facts, if it cannot."""
        for quantity in (quantity for test in theory.tests for quantity in test.quantities):
            kind = quantity.of.kind
            if kind not in self.facts or any(s.kind != kind for s in quantity.selections):
                return f"{kind!r} is not a kind of thing, or is related to another kind"
            table = self.facts[kind]
            for name in (n for s in quantity.selections for n in s.having + s.lacking):
                if table.roles.get(name) != "property":
                    return f"{name!r} is not a property of a {kind}"
            role = "relation" if quantity.to else "measure"
            if not quantity.counts and table.roles.get(quantity.measure) != role:
                return f"{quantity.measure!r} is not a {role} of a {kind}"
        return None

    def quantity(self, quantity: Quantity) -> Floats:
        if quantity not in self._known:
            self._known[quantity] = self._compute(quantity)
        return self._known[quantity]

    def values(self, test: Test) -> Floats:
        """The number that the test compares with its threshold."""
        values = self.quantity(test.quantity)
        return values - self.quantity(test.minus) if test.minus else values

    def passes(self, test: Test) -> Bools:
        return np.asarray(
            compare(self.values(test), test.comparison, test.threshold) != test.negated
        )

    def says_left(self, theory: Theory) -> Bools:
        described = np.all([self.passes(test) for test in theory.tests], axis=0)
        return np.asarray(described != theory.describes_right)

    def _compute(self, quantity: Quantity) -> Floats:
        table = self.facts[quantity.of.kind]
        members = members_of(quantity.of, table)[None]
        if quantity.counts:
            counts = np.asarray(count(members, table.starts)[0])
            return counts % 2 if quantity.summary == "parity" else counts
        column = table.columns[quantity.measure]
        if quantity.to is None:
            summaries = summarise(members, table.starts, table.values[:, column, None].copy())
        else:
            others = members_of(quantity.to, table)[None]
            values = table.pair_values[:, column, None].copy()
            summaries = summarise_pairs(members, others, table.starts, table.pair_starts, values)
        return np.asarray(summaries[0, 0, SUMMARIES.index(quantity.summary)])
