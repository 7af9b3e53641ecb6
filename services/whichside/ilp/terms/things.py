"""Terms about one thing: what it is and measures, and how it stands to other things."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from whichside.common.arrays import Bools, Indices
from whichside.ilp.terms import summaries
from whichside.ilp.terms.banks import (
    KNEE,
    LANDMARK,
    NO_UNIT,
    STEP,
    UNIT,
    WHOLE,
    Bank,
    each_pair_once,
    joined,
)
from whichside.ilp.terms.space import Space, scale_rows
from whichside.ilp.terms.summaries import Range
from whichside.rules import scales
from whichside.rules.evaluation import Cases
from whichside.rules.facts import HAS, starts_of
from whichside.rules.terms import TRUE, Compound, Term, negation

SYNONYMS = 3
"""Selections that agree on the examples may differ on a query, so the vote hears a few."""
PRESENCE = 0.7
"""Things are measured only if this share of the panels has some."""
ROLE_BITS = 1.7
"""About what the ranking will credit, for a selection with the same count in nearly every panel."""


class Kind:
    """The terms about a thing of one kind that speak of no other thing by a variable."""

    def __init__(self, name: str, space: Space) -> None:
        self.name, self.space = name, space
        self.table = space.facts.tables[name]
        self.cases = space.panels.every(name, "x")
        self.range = Range(self.table.starts, lambda _: (name,))
        truths, numbers, modes = space.named((name,), self.cases)
        varies = _is_mixed(truths)
        picks = np.array([not mode.predicate.only_counted for mode in modes[: len(truths)]], bool)
        self.truths, self._picking = truths.take(varies), truths.take(varies & picks)
        self._unpicking = np.bitwise_or.reduce(truths.names[~picks], axis=0)
        compared = np.array(
            [bool(mode.predicate.wording.more) for mode in modes[len(truths) :]], bool
        )
        varies = _varies(numbers)
        self.numbers, self.compared = numbers.take(varies), numbers.take(varies & compared)

    @cached_property
    def everything(self) -> Bank:
        place = self.space.prices.place(self.name, self.table.kind.cost)
        return Bank(
            np.ones((1, len(self.table)), np.bool_),
            np.array([self.table.kind.cost]),
            self.space.prices.names([place]),
            scale_rows(scales.COUNTS, 1),
            lambda *_: TRUE,
        )

    def having(self, truths: Bank) -> Bank:
        everything = self.everything
        return replace(
            truths, costs=truths.costs + everything.costs, names=truths.names | everything.names
        )

    def _selections(self, truths: Bank, most: int) -> list[Bank]:
        later = each_pair_once(truths)
        most = self.space.most(most, len(self.table))
        single = self.having(truths)
        return [self.everything, single, summaries.both(self.space, single, truths, most, later)]

    @cached_property
    def counted(self) -> Bank:
        """Selections by up to two properties, of which one may be lacked."""
        plain, space = self._selections(self.truths, 900), self.space
        lacked = self.truths.map(~self.truths.values, space.operators["not"], negation)
        most = space.most(500, len(self.table))
        lacking = [self.having(lacked), summaries.both(space, plain[1], lacked, most)]
        return joined(plain + lacking).cheapest(space.most(1500), copies=SYNONYMS)

    def counts(self) -> Bank:
        """Nobody does sums with the figures that have an obtuse angle: those have no unit."""
        found = summaries.counts(self.space, self.range, self.counted)
        found.scales[(found.names & self._unpicking).any(axis=1), UNIT] = NO_UNIT
        return found

    @cached_property
    def measured(self) -> Bank:
        """Selections that pick out something in most panels. Those with a role cost less."""
        bank = joined(self._selections(self._picking, 300))
        counts = summaries.count(bank.values, self.table.starts)
        usual = np.sort(counts, axis=1)[:, [counts.shape[1] // 2]]
        has_role = ((counts == usual) & (usual > 0)).mean(axis=1) > 0.85
        present = (counts > 0).mean(axis=1) >= PRESENCE
        bank = replace(bank, costs=bank.costs - ROLE_BITS * (has_role & ~bank.values.all(axis=1)))
        return bank.cheapest(self.space.few(48), present)

    @cached_property
    def related(self) -> Bank:
        """Selections for the second thing of a relation, which need not always be there."""
        return joined([self.measured, self.having(self._picking)]).cheapest(self.space.few(20))


def _is_mixed(truths: Bank) -> Bools:
    return np.asarray(truths.values.any(axis=1) & ~truths.values.all(axis=1))


def _varies(numbers: Bank) -> Bools:
    """Whether its values differ noticeably."""
    highest = np.fmax.reduce(numbers.values, axis=1, initial=-np.inf)
    lowest = np.fmin.reduce(numbers.values, axis=1, initial=np.inf)
    return np.asarray(highest - lowest > numbers.scales[:, STEP])


@dataclass(frozen=True)
class Neighbourhood:
    """For each thing of one kind, some things of another, or the others of its own."""

    owner: Kind
    other: Kind
    range: Range
    cases: Cases
    bits: float
    is_belonging: bool

    @property
    def firsts(self) -> Indices:
        return self.cases.bound["x"][1]

    @property
    def seconds(self) -> Indices:
        return self.cases.bound["y"][1]

    def about_second(self, bank: Bank, bits: float = 0.0) -> Bank:
        spell = bank.spell
        return replace(
            bank,
            values=np.ascontiguousarray(bank.values[:, self.seconds]),
            costs=bank.costs + bits,
            spell=lambda row, variables: spell(row, variables[-1:]),
        )


def neighbourhoods(owner: Kind, kinds: dict[str, Kind]) -> Iterator[Neighbourhood]:
    space, name, several = owner.space, owner.name, owner.table.counts.max() > 1
    for other in kinds.values():
        is_belonging = (HAS, (name, other.name)) in space.facts.primitives and several
        is_related = (name, other.name) in space.modes or (other is owner and len(owner.compared))
        if not len(other.measured) or space.is_crowded(name, other.name) > is_belonging:
            continue
        if other is owner and is_related and several:
            yield _neighbourhood(owner, other, ("others", "x"), space.operators["others"])
        elif other is not owner and is_related and several:
            yield _neighbourhood(owner, other, (other.name,), 0)
        if is_belonging:
            yield _neighbourhood(owner, other, (other.name, "x"), space.operators["belonging"])


def _neighbourhood(owner: Kind, other: Kind, source: Compound, bits: float) -> Neighbourhood:
    things, cases = owner.space.panels.range_of(("each", "y", source, TRUE), owner.cases)
    starts = starts_of(np.bincount(things.owners, minlength=len(owner.table)))
    within = Range(
        starts,
        lambda variables: (source[0], *variables[-1:] * (len(source) - 1)),
        owner.space.operators["nested_summary"],
    )
    return Neighbourhood(owner, other, within, cases, bits, source == (other.name, "x"))


def relational(near: Neighbourhood) -> tuple[Bank, Bank]:
    """Counts and other numbers about each owner, that range over its neighbourhood."""
    space, size = near.owner.space, near.cases.size
    spare = near.owner.table.kind.cost * (near.owner is not near.other)
    selections = near.about_second(near.other.related, near.bits)
    if near.is_belonging:
        counted = near.about_second(near.other.counted.cheapest(space.most(30, size)), near.bits)
        numbers = near.about_second(near.other.numbers)
        most = space.most(60, size)
    else:
        truths, numbers, _ = space.named((near.owner.name, near.other.name), near.cases)
        counted = summaries.both(
            space, selections, _relations(truths, space), space.most(700, size)
        )
        numbers = joined([numbers.take(_varies(numbers)), *_comparisons(near)])
        most = space.most(int(500 / (1 + near.owner.table.kind.cost / 1.5) ** 2 * 2), size)
    return (
        summaries.counts(space, near.range, counted),
        summaries.summaries(space, near.range, selections, numbers, most, spare),
    )


def _relations(truths: Bank, space: Space) -> Bank:
    """Each, its lack, and two together."""
    truths = truths.take(_is_mixed(truths))
    either = joined([truths, truths.map(~truths.values, space.operators["unrelated"], negation)])
    later = each_pair_once(either)
    pairs = summaries.both(space, either, either, space.most(120, truths.values.shape[1]), later)
    found = joined([either, pairs])
    return found.cheapest(len(found), _is_mixed(found))


def _comparisons(near: Neighbourhood) -> Iterator[Bank]:
    """By how much the first has more of a measure than the second, and how much they differ."""
    if near.owner is not near.other:
        return
    measures, operators = near.owner.compared, near.owner.space.operators

    def spell(row: int, variables: tuple[Term, ...]) -> Term:
        return ("-", measures.spell(row, variables[-2:-1]), measures.spell(row, variables[-1:]))

    of_difference = measures.scales.copy()
    of_difference[:, KNEE], of_difference[:, LANDMARK] = 2 * of_difference[:, STEP], 0
    of_difference[:, UNIT] = NO_UNIT
    values = np.ascontiguousarray(
        measures.values[:, near.firsts] - measures.values[:, near.seconds]
    )
    differences = Bank(
        values, measures.costs + operators["-"], measures.names, of_difference, spell
    )
    yield differences
    yield magnitudes(differences, near.owner.space)


def magnitudes(signed: Bank, space: Space) -> Bank:
    found = signed.map(np.abs(signed.values), space.operators["abs"], lambda term: ("abs", term))
    unsigned = signed.scales.copy()
    unsigned[:, KNEE], unsigned[:, LANDMARK], unsigned[:, UNIT] = (
        5 * unsigned[:, STEP],
        np.nan,
        NO_UNIT,
    )
    return replace(found, scales=unsigned)


def truths_from(counts: Bank, kind: Kind) -> Bank:
    """That a thing has some such neighbour or none, or has a certain number of something."""
    operators = kind.space.operators

    def exists(name: str) -> Bank:
        values = counts.values > 0 if name == "some" else counts.values == 0
        bits = operators["exists"] - operators["count"] - operators["nested_summary"]
        return counts.map(values, bits, lambda term: (name, *term[1:], TRUE))  # type: ignore[index]

    def equal(number: float) -> Bank:
        bits = operators["equal"] + operators["numeral"]
        return tallies.map(tallies.values == number, bits, lambda term: ("=", term, number))

    tallies = kind.numbers.take(kind.numbers.scales[:, WHOLE] == 1)
    found = joined([exists("some"), exists("no"), *(equal(float(n)) for n in range(9))])
    return found.cheapest(kind.space.few(400), _is_mixed(found))
