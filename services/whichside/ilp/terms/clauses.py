"""Clauses: conditions on a few different figures, of which the first may be "every" one."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from whichside.common.arrays import Bools
from whichside.ilp.terms.joins import GUARD, join
from whichside.ilp.terms.literals import KIND, Literal, Literals, Words
from whichside.rules.terms import TRUE, VARIABLES, Term, conjunction, substitute

NO_TALLIES = np.zeros((0, 0, 0), np.int64)


class Use(NamedTuple):
    """A literal on two variables, on one variable twice, or at GUARD."""

    first: int
    second: int
    bit: int

    @property
    def sort(self) -> int:
        return int(self.first < self.second)

    @property
    def variables(self) -> set[int]:
        return {0} if self[:2] == GUARD else {self.first, self.second}


class Clause(NamedTuple):
    uses: frozenset[Use]
    is_universal: bool = False

    @property
    def size(self) -> int:
        """Its variables."""
        return max((max(use.variables) + 1 for use in self.uses), default=int(self.is_universal))

    def masks(self, side: int) -> Words:
        masks = np.zeros((side, side), np.uint64)
        for first, second, bit in self.uses:
            masks[first, second] |= np.uint64(1 << bit)
        return masks

    def verdicts(self, literals: Literals, words: Words) -> Bools:
        every, masks = np.ones(len(literals.counts), np.int64), self.masks(self.size + 1)
        layout = literals.starts, literals.counts
        return join(words, *layout, masks, self.size, self.is_universal, every, NO_TALLIES)

    def only(self, uses: frozenset[Use]) -> "Clause":
        """With just these literals, and no variable that they leave out."""
        used = {variable for use in uses for variable in use.variables}
        kept = sorted(used | {0} if self.is_universal else used)
        moved = (
            use if use[:2] == GUARD else Use(kept.index(use.first), kept.index(use.second), use.bit)
            for use in uses
        )
        return Clause(frozenset(moved), self.is_universal)

    def pieces(self) -> Iterator[frozenset[Use]]:
        """Its literals, in groups that share no variable."""
        groups: list[set[int]] = []
        for use in sorted(self.uses):
            joined = use.variables.union(*(group for group in groups if group & use.variables))
            groups = [*(group for group in groups if not group & joined), joined]
        for group in sorted(groups, key=min):
            yield frozenset(use for use in self.uses if use.variables <= group)

    def term(self, literals: tuple[list[Literal], ...]) -> Term:
        def conditions(uses: Iterator[Use]) -> Term:
            return conjunction(*map(condition, sorted(uses, key=lambda use: (use.sort, use))))

        def condition(use: Use) -> Term:
            names = {"x": VARIABLES[min(use.variables)], "y": VARIABLES[max(use.variables)]}
            return substitute(literals[use.sort][use.bit].term, names)

        term: Term = TRUE
        for variable in reversed(range(self.size)):
            source = ("others", *VARIABLES[:variable]) if variable else (KIND,)
            own = conditions(use for use in self.uses if use.first <= use.second == variable)
            if variable or not self.is_universal:
                term = ("some", VARIABLES[variable], source, own, term)
            else:
                guard = conditions(use for use in self.uses if use[:2] == GUARD)
                term = ("all", VARIABLES[0], source, guard, conjunction(own, term))
        return term
