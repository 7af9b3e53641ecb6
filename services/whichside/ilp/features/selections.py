"""The distinct sets of things that one or two properties pick out."""

from dataclasses import dataclass

import numpy as np

from whichside.common.arrays import Bools, Floats, Indices
from whichside.logic import evaluation
from whichside.logic.facts import Table
from whichside.logic.operators import OPERATOR_BITS
from whichside.logic.theory import Selection

NO_PROPERTY = -1


@dataclass(frozen=True)
class Selections:
    """Cheapest first. Each row of `literals` has two properties to have, and one to lack."""

    table: Table
    literals: Indices
    costs: Floats
    members: Bools
    counts: Floats
    picks: Bools
    """Whether it may be measured and compared, and not only counted."""

    def __len__(self) -> int:
        return len(self.costs)

    def where(self, kept: Bools, most: int | None = None) -> "Selections":
        rows = np.flatnonzero(kept)[:most]
        return Selections(
            self.table,
            self.literals[rows],
            self.costs[rows],
            self.members[rows],
            self.counts[rows],
            self.picks[rows],
        )

    def selection(self, row: int) -> Selection:
        first, second, lacking = (
            (self.table.properties[column].name,) if column != NO_PROPERTY else ()
            for column in self.literals[row]
        )
        return Selection(self.table.kind.name, first + second, lacking)


def selections_of(table: Table) -> Selections:
    truths = table.truths.T
    useful = np.flatnonzero(truths.any(axis=1) & ~truths.all(axis=1))
    choices = np.concatenate(([NO_PROPERTY], useful))
    first, second = (choices[side] for side in np.triu_indices(len(choices), 1))
    having, lacking = (grid.ravel() for grid in np.meshgrid(choices, useful))
    literals = np.column_stack(
        (
            np.concatenate(([NO_PROPERTY], second, having)),
            np.concatenate(([NO_PROPERTY], first, np.full_like(having, NO_PROPERTY))),
            np.concatenate(([NO_PROPERTY], np.full_like(first, NO_PROPERTY), lacking)),
        )
    )
    # NO_PROPERTY indexes the extra last row.
    prices = np.array([*(p.cost for p in table.properties), 0.0])
    used = literals != NO_PROPERTY
    costs = table.kind.cost + prices[literals].sum(axis=1)
    costs += used[:, 1] * OPERATOR_BITS["second_property"] + used[:, 2] * OPERATOR_BITS["lacking"]
    everything = np.ones((1, truths.shape[1]), np.bool_)
    has, lacks = (np.packbits(np.vstack((t, everything)), axis=1) for t in (truths, ~truths))
    packed = has[literals[:, 0]] & has[literals[:, 1]] & lacks[literals[:, 2]]
    cheapest: dict[bytes, int] = {}
    # A selection that is only counted must not displace its twin that can be measured.
    barred = np.array([*(p.only_counted for p in table.properties), False])
    picks = ~barred[literals].any(axis=1) & ~used[:, 2]
    for row in np.argsort(costs, kind="stable").tolist():
        cheapest.setdefault(packed[row].tobytes() + picks[row].tobytes(), row)
    rows = list(cheapest.values())
    members = np.unpackbits(packed[rows], axis=1, count=truths.shape[1]).view(np.bool_)
    counts = evaluation.count(members, table.starts)
    return Selections(table, literals[rows], costs[rows], members, counts, picks[rows])
