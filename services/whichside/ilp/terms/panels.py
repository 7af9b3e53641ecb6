"""Numbers about a whole panel, one bank after another."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from whichside.common.arrays import Floats
from whichside.ilp.terms import summaries
from whichside.ilp.terms.banks import LANDMARK, NO_UNIT, UNIT, Bank, joined
from whichside.ilp.terms.hulls import Hulls
from whichside.ilp.terms.repeats import repeated_kinds
from whichside.ilp.terms.space import Space, scale_rows
from whichside.ilp.terms.things import Kind, magnitudes, neighbourhoods, relational, truths_from
from whichside.rules import binders, scales
from whichside.rules.facts import HULLS
from whichside.rules.terms import TRUE, Term, substitute


def quantities(space: Space) -> Iterator[Bank]:
    tables = space.facts.tables
    repeated = repeated_kinds(space.facts)
    kinds = {n: Kind(n, space) for n, table in tables.items() if len(table) and n not in repeated}
    hulls = Hulls(kinds.pop(HULLS), kinds["figures"]) if HULLS in kinds else None
    for kind in kinds.values():
        yield kind.counts()
        if not len(kind.measured):
            continue
        found = [relational(near) for near in neighbourhoods(kind, kinds)]
        numbers = [kind.numbers, *(bank for pair in found for bank in pair)]
        if hulls and kind is hulls.members:
            numbers += hulls.of_the_others()
        numbers.append(_magnitudes(joined(numbers), space))
        yield _summaries(kind, joined(numbers))
        trends = _trends(kind)
        yield joined([trends, magnitudes(trends, space)])
        if found:
            yield _counts_by_relations(kind, joined([counts for counts, _ in found]))
    if hulls:
        yield from hulls.quantities()


def _magnitudes(numbers: Bank, space: Space) -> Bank:
    """How far a signed number is from 0: so "central", "level" and "balanced"."""
    signed = numbers.take((numbers.scales[:, LANDMARK] == 0) & (numbers.scales[:, UNIT] != NO_UNIT))
    return magnitudes(signed.cheapest(space.few(40)), space)


def _summaries(kind: Kind, numbers: Bank) -> Bank:
    space, size = kind.space, len(kind.table)
    usual = int(9000 / (1 + kind.table.kind.cost / 1.5) ** 2 * 1.8)
    found = summaries.summaries(space, kind.range, kind.measured, numbers, space.most(usual, size))
    if not kind.table.kind.is_single:
        return found
    return replace(found, spell=lambda row, _: _of_the_one(found.spell(row, ())))


def _of_the_one(binder: Term) -> Term:
    """Where a panel has one thing of a kind, it needs no quantifier."""
    assert isinstance(binder, tuple)
    _, variable, source, condition, body = binder
    return substitute(body, {variable: source}) if condition == TRUE else binder


def _counts_by_relations(kind: Kind, counts: Bank) -> Bank:
    space = kind.space
    usual = int(2500 / (1 + kind.table.kind.cost / 1.5) ** 2 * 1.8)
    truths = truths_from(counts, kind)
    selections = summaries.both(space, kind.related, truths, space.most(usual, len(kind.table)))
    return summaries.counts(space, kind.range, selections)


def _trends(kind: Kind) -> Bank:
    """Whether one measure rises with another, such as size from left to right."""
    space, measures = kind.space, kind.compared
    pairs = space.pair_up(
        measures,
        measures,
        space.operators["trend"],
        space.few(12),
        np.tril(np.ones((len(measures), len(measures)), np.bool_), -1),
    )
    orders = pairs.bank(pairs.firsts, measures.scales[pairs.firsts], lambda *_: 0.0)
    counts = summaries.count(kind.measured.values, kind.table.starts)
    enough = ((counts > 2).mean(axis=1) > 0.85) & (counts.max(axis=1) < 60)
    selections = kind.measured.take(enough)
    found = space.pair_up(selections, orders, 0, space.most(40, len(kind.table)))

    def trend(selection: int, order: int) -> Floats:
        a, b = measures.values[pairs.firsts[order]], measures.values[pairs.seconds[order]]
        kept = selections.values[selection] & ~np.isnan(a + b)
        return binders.trend(kind.table.panels[kept], len(space.facts), a[kept], b[kept])

    def spell(selection: int, order: int, _: tuple[Term, ...]) -> Term:
        bodies = (
            measures.spell(int(each[order]), ("x",)) for each in (pairs.firsts, pairs.seconds)
        )
        return kind.range.bind("trend", (), selections.spell(selection, ("x",)), *bodies)

    values = np.array(list(map(trend, found.firsts, found.seconds))).reshape(-1, len(space.facts))
    return found.bank(values, scale_rows(scales.TRENDS, len(values)), spell)
