"""Chooses among clauses whose worth shows only when Prolog runs them together."""

from collections.abc import Iterable

from whichside.ilp.database import Database
from whichside.ilp.examples import Examples, Trial
from whichside.ilp.language import Clause, Theory
from whichside.ilp.search.prices import EXACT, Price

Clauses = tuple[Clause, ...]


class Selection:
    def __init__(
        self,
        database: Database,
        examples: Examples,
        price: Price,
        most_clauses: int,
        tabled: frozenset[str] = frozenset(),
    ) -> None:
        """`tabled` names the predicates to table, in a theory that calls what it defines."""
        self._database, self._examples, self._price = database, examples, price
        self._most_clauses, self._tabled = most_clauses, tabled
        self._candidates: dict[Clause, None] = {}
        self._trials: dict[frozenset[Clause], Trial] = {}
        self.order: Clauses = ()
        """As the best greedy start took them."""
        self.best = self.trial(())

    def trial(self, clauses: Clauses) -> Trial:
        if (key := frozenset(clauses)) not in self._trials:
            tabled = self._tabled if any(map(calls_a_head, clauses)) else frozenset()
            ordered = sorted(clauses, key=lambda each: (each.head.index, calls_a_head(each)))
            defined = {clause.head.predicate for clause in clauses}
            theory = Theory(tuple(ordered), tabled & defined)
            proofs = self._database.trial(self._database.write(theory), self._examples.both)
            self._trials[key] = Trial(theory, self._examples, proofs)
        return self._trials[key]

    def offer(self, clauses: Iterable[Clause], stop: float) -> None:
        """Chooses again with these among the candidates, until the meter reads `stop`."""
        self._candidates.update(dict.fromkeys(clauses))
        cautions = (EXACT.error,) if self._price is EXACT else self._price.cautions
        starts = [
            (order, self._pruned(order)) for order in (self._grown(c, stop) for c in cautions)
        ]
        self.order, trial = min(starts, key=lambda start: start[1].cost(self._price))
        self.best = min(self.best, trial, key=lambda each: each.cost(self._price))

    def _grown(self, caution: float, stop: float) -> Clauses:
        """Adds the clause that proves most for its size, again and again."""
        chosen: Clauses = ()
        # Room for clauses that later ones will make needless.
        while len(chosen) < 2 * self._most_clauses and (before := self.trial(chosen)).mistakes[0]:
            merits = {}
            for clause in self._candidates:
                is_new = frozenset((*chosen, clause)) not in self._trials
                if clause in chosen or (is_new and self._database.meter.work > stop):
                    continue
                after = self.trial((*chosen, clause))
                gained = before.mistakes[0] - after.mistakes[0]
                gain = gained - caution * (after.mistakes[1] - before.mistakes[1])
                if gain > 0:
                    # Of two that prove the same so far, one that calls a head may yet prove more.
                    finishes = not after.proofs.unfinished
                    merits[clause] = gain / clause.size, finishes, calls_a_head(clause)
            if not merits:
                break
            chosen = (*chosen, max(merits, key=merits.__getitem__))
        return chosen

    def _pruned(self, clauses: Clauses) -> Trial:
        """Without the clauses that do not pay, and within the limit on their number."""
        while clauses:
            fewer = (tuple(each for each in clauses if each is not gone) for gone in clauses)
            best = min(fewer, key=lambda each: self.trial(each).cost(self._price))
            pays = self.trial(clauses).cost(self._price) < self.trial(best).cost(self._price)
            if pays and len(clauses) <= self._most_clauses:
                break
            clauses = best
        return self.trial(clauses)


def calls_a_head(clause: Clause) -> bool:
    return any(literal.mode.definition == "head" for literal in clause.body)
