"""Terms about constructions: the hull of a class of figures, or of all but one."""

from collections.abc import Iterator
from dataclasses import replace
from typing import cast

import numpy as np

from whichside.common.arrays import Floats, Indices
from whichside.ilp.terms.banks import Bank
from whichside.ilp.terms.things import Kind
from whichside.rules.evaluation import NOTHING, Cases, Evaluator, Thing
from whichside.rules.facts import HULLS
from whichside.rules.modes import classes_of
from whichside.rules.terms import TRUE, Compound, Term

MOST_RELATED = 7


class Hulls:
    def __init__(self, hulls: Kind, members: Kind) -> None:
        self.members, self._hulls, self._space = members, hulls, hulls.space

    def _measured(self, rows: Indices) -> Floats:
        """By measure, and then as `rows` is laid out."""
        numbers = self._hulls.numbers.values
        return np.hstack((numbers, np.full((len(numbers), 1), np.nan)))[:, rows]

    def of_the_others(self) -> list[Bank]:
        """Measures of each figure: what the rest would form without it."""
        panels, numbers = Evaluator(self._space.facts), self._hulls.numbers
        rows = panels.value(("hull", "y", ("others", "x"), TRUE), self.members.cases).rows
        if panels.missing_hulls or (rows == NOTHING).any():
            return []
        bits = self._space.operators["hull"] + self._space.operators["others"]
        return [
            replace(
                numbers,
                values=np.ascontiguousarray(self._measured(rows)),
                costs=numbers.costs + bits,
                spell=lambda row, x: numbers.spell(row, (("hull", "y", ("others", *x), TRUE),)),
            )
        ]

    def quantities(self) -> Iterator[Bank]:
        space, numbers = self._space, self._hulls.numbers
        classes = self._classes()
        pairs = space.pair_up(classes, numbers, 0, space.most(400))
        yield pairs.bank(
            self._measured(classes.values)[pairs.seconds, pairs.firsts],
            numbers.scales[pairs.seconds],
            lambda hull, number, _: numbers.spell(number, (classes.spell(hull, ()),)),
        )
        yield self._relations(classes.take(np.arange(min(len(classes), MOST_RELATED))))

    def _classes(self) -> Bank:
        """The values are the row of each class's hull, in each panel."""
        space, selections = self._space, self.members.measured
        known = classes_of(self.members.name, space.facts)
        conditions = [selections.spell(row, ("x",)) for row in range(len(selections))]
        selections = selections.take(np.array([each in known for each in conditions], bool))
        terms: list[Term] = [
            ("hull", "x", (self.members.name,), c) for c in conditions if c in known
        ]
        rows = np.array([space.panels.value(term).rows for term in terms], np.intp)
        return replace(
            selections,
            values=rows.reshape(len(terms), len(space.facts)),
            costs=selections.costs + space.operators["hull"],
            spell=lambda row, _: terms[row],
        )

    def _relations(self, classes: Bank) -> Bank:
        space, members = self._space, self.members
        hulls = (cast(Compound, classes.spell(row, ())) for row in range(len(classes)))
        each = [space.panels.holds(hull[3], members.cases) for hull in hulls]
        chosen = np.array(each, np.float64).reshape(len(classes), len(members.table))
        apart = np.triu(chosen @ chosen.T <= 0.1 * chosen.sum(axis=1).min(initial=np.inf), 1)
        pairs = space.pair_up(classes, classes, 0, MOST_RELATED**2, apart, spare=-4)
        cases = Cases(
            np.tile(np.arange(len(space.facts)), len(pairs.costs)),
            {
                "x": Thing(HULLS, classes.values[pairs.firsts].ravel()),
                "y": Thing(HULLS, classes.values[pairs.seconds].ravel()),
            },
        )
        relations = space.named((HULLS, HULLS), cases)[1]
        two = pairs.bank(pairs.firsts, classes.scales[pairs.firsts], lambda *_: 0.0)
        found = space.pair_up(two, relations, 0, space.most(100))
        values = relations.values.reshape(len(relations), len(two), len(space.facts))

        def spell(pair: int, relation: int, _: tuple[Term, ...]) -> Term:
            both = (classes.spell(int(rows[pair]), ()) for rows in (pairs.firsts, pairs.seconds))
            return relations.spell(relation, tuple(both))

        return found.bank(
            values[found.seconds, found.firsts], relations.scales[found.seconds], spell
        )
