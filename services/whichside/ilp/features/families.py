"""Every quantity worth testing, computed in bulk, one family at a time."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import cast

import numpy as np

from whichside.common.arrays import Floats, Indices
from whichside.ilp.features.selections import Selections, selections_of
from whichside.logic import evaluation, scales
from whichside.logic.evaluation import SUMMARIES
from whichside.logic.facts import Facts
from whichside.logic.operators import OPERATOR_BITS
from whichside.logic.scales import Scale
from whichside.logic.theory import Quantity, Summary
from whichside.v1.facts_pb2 import Predicate

PRESENCE = 0.7
"""Things are measured only if this share of the panels has some."""
MOST_MEASURED = 48
MOST_PAIRED = 14
MOST_COUNTS_COMPARED = 36


@dataclass(frozen=True)
class Family:
    values: Floats
    """By quantity and panel."""
    costs: Floats
    scales: Floats
    """A Scale for each quantity."""
    spell: Callable[[int], tuple[Quantity, Quantity | None]]
    """A row's quantity, and what is taken from it."""
    is_difference: bool = False


def families_of(facts: Facts) -> Iterator[Family]:
    counted = [selections_of(table) for table in facts.values() if len(table.truths)]
    for selections in counted:
        yield _counts(selections)
        yield _parities(selections.where(selections.counts.max(axis=1) > 3, MOST_PAIRED))
        present = (selections.counts > 0).mean(axis=1) >= PRESENCE
        measured = selections.where(present & selections.picks, MOST_MEASURED)
        table = selections.table
        if not len(measured):
            continue
        summaries = evaluation.summarise(measured.members, table.starts, table.values)
        yield _measures(measured, summaries)
        firsts, seconds = _disjoint(measured)
        yield _comparisons(measured, summaries, firsts, seconds)
        if len(table.pair_values):
            yield _relations(measured, firsts, seconds)
    if counted:
        yield (compared := _count_comparisons(counted))
        yield replace(compared, costs=compared.costs + OPERATOR_BITS["offset"], is_difference=False)


def _prices(predicates: Sequence[Predicate]) -> Floats:
    return np.array([predicate.cost for predicate in predicates], float)


def _rows(scale_list: Sequence[Scale]) -> Floats:
    return np.array(scale_list, float).reshape(-1, len(Scale._fields))


def _summary(index: int) -> Summary:
    return cast(Summary, SUMMARIES[index])


def _counts(selections: Selections) -> Family:
    return Family(
        selections.counts,
        selections.costs + OPERATOR_BITS["count"],
        _rows([scales.COUNTS]).repeat(len(selections), axis=0),
        lambda row: (Quantity("count", selections.selection(row)), None),
    )


def _parities(selections: Selections) -> Family:
    return Family(
        selections.counts % 2,
        selections.costs + OPERATOR_BITS["parity"],
        _rows([scales.COUNTS]).repeat(len(selections), axis=0),
        lambda row: (Quantity("parity", selections.selection(row)), None),
    )


def _summarised(
    summaries: Floats,
    subject_costs: Floats,
    predicates: Sequence[Predicate],
    spell: Callable[[int, str, Summary], Quantity],
) -> Family:
    """Flattens an array by subject, predicate, summary and panel."""
    operators = np.array([OPERATOR_BITS[summary] for summary in SUMMARIES])
    costs = subject_costs[:, None, None] + _prices(predicates)[:, None] + operators
    # With one value in every panel the least is the most, and no quantifier is needed.
    alone = np.isnan(summaries[:, :, 2]).all(axis=2)
    costs[:, :, 0] -= alone * operators[0]
    costs[:, :, 1:][alone] = np.inf
    each = [
        scales.of_summary(s, name) for s in map(scales.scale_of, predicates) for name in SUMMARIES
    ]
    table = np.tile(_rows(each), (len(summaries), 1))

    def spell_row(row: int) -> tuple[Quantity, None]:
        subject, column, summary = map(int, np.unravel_index(row, costs.shape))
        return spell(subject, predicates[column].name, _summary(summary)), None

    return Family(summaries.reshape(-1, summaries.shape[3]), costs.ravel(), table, spell_row)


def _measures(selections: Selections, summaries: Floats) -> Family:
    def spell(row: int, name: str, summary: Summary) -> Quantity:
        return Quantity(summary, selections.selection(row), name)

    return _summarised(summaries, selections.costs, selections.table.measures, spell)


def _disjoint(selections: Selections) -> tuple[Indices, Indices]:
    """The ordered pairs, among the cheapest selections, that share next to no member."""
    members = selections.members[:MOST_PAIRED].astype(float)
    firsts, seconds = np.nonzero(members @ members.T <= 0.1 * members.sum(axis=1).min())
    return firsts, seconds


def _pair_costs(selections: Selections, firsts: Indices, seconds: Indices) -> Floats:
    second_costs = selections.costs[seconds] - selections.table.kind.cost
    return np.asarray(selections.costs[firsts] + second_costs * (firsts != seconds))


def _relations(selections: Selections, firsts: Indices, seconds: Indices) -> Family:
    table, members = selections.table, selections.members
    several = np.flatnonzero((selections.counts > 1).mean(axis=1) >= PRESENCE)[:MOST_PAIRED]
    firsts, seconds = np.concatenate((several, firsts)), np.concatenate((several, seconds))
    summaries = evaluation.summarise_pairs(
        members[firsts], members[seconds], table.starts, table.pair_starts, table.pair_values
    )

    def spell(pair: int, name: str, summary: Summary) -> Quantity:
        first, second = selections.selection(firsts[pair]), selections.selection(seconds[pair])
        return Quantity(summary, first, name, second)

    return _summarised(summaries, _pair_costs(selections, firsts, seconds), table.relations, spell)


def _comparisons(
    selections: Selections, summaries: Floats, firsts: Indices, seconds: Indices
) -> Family:
    """Whether every thing of one selection has more of a measure than every thing of another."""
    measures = selections.table.measures
    columns = [column for column, measure in enumerate(measures) if measure.wording.more]
    compared = [measures[column] for column in columns]
    values = summaries[:, columns, 0][firsts] - summaries[:, columns, 1][seconds]
    costs = _pair_costs(selections, firsts, seconds)[:, None] + _prices(compared)

    def spell(row: int) -> tuple[Quantity, Quantity]:
        pair, column = divmod(row, len(columns))
        return (
            Quantity("least", selections.selection(firsts[pair]), compared[column].name),
            Quantity("most", selections.selection(seconds[pair]), compared[column].name),
        )

    each = _rows([scales.of_difference(scales.scale_of(measure)) for measure in compared])
    values = values.reshape(-1, summaries.shape[3])
    costs = costs.ravel() + OPERATOR_BITS["minus"]
    return Family(values, costs, np.tile(each, (len(firsts), 1)), spell, is_difference=True)


def _count_comparisons(counted: Sequence[Selections]) -> Family:
    """Whether there are more of some things than of others, of any kinds."""
    options = [
        (cost, kind, row)
        for kind, selections in enumerate(counted)
        for row, cost in enumerate(selections.costs.tolist())
        if cost < 8 and selections.picks[row]
    ]
    varied = (o for o in sorted(options) if np.ptp(counted[o[1]].counts[o[2]]) > 0)
    chosen = list(varied)[:MOST_COUNTS_COMPARED]
    counts = np.array([counted[kind].counts[row] for _, kind, row in chosen])
    prices = np.array([cost for cost, _, _ in chosen])
    firsts, seconds = np.triu_indices(len(chosen), 1)
    # Where two counts always add up to the same, their difference says no more than either.
    totals = (counts[firsts] + counts[seconds]).reshape(len(firsts), counted[0].counts.shape[1])
    firsts, seconds = (rows[np.ptp(totals, axis=1) > 0] for rows in (firsts, seconds))
    operators = OPERATOR_BITS["count"] + OPERATOR_BITS["minus"]

    def spell(pair: int) -> tuple[Quantity, Quantity]:
        first, second = (
            Quantity("count", counted[kind].selection(row))
            for _, kind, row in (chosen[firsts[pair]], chosen[seconds[pair]])
        )
        return first, second

    return Family(
        (counts[firsts] - counts[seconds]).reshape(len(firsts), counted[0].counts.shape[1]),
        prices[firsts] + prices[seconds] + operators,
        _rows([scales.of_difference(scales.COUNTS)]).repeat(len(firsts), axis=0),
        spell,
        is_difference=True,
    )
