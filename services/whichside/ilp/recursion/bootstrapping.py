"""Recursion of any shape, for one head or for several that call each other.

The ordinary clause search runs with the heads among its body predicates. They stand first for some
of the positives, and then for what the clauses chosen so far prove. Either way a clause has to
explain other examples than those that it may call on, so it cannot go round in a circle.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from whichside.common.arrays import Ints
from whichside.ilp.database import Database, Program
from whichside.ilp.examples import Examples, Trial
from whichside.ilp.language import Clause, Language
from whichside.ilp.search.prices import Price
from whichside.ilp.search.rounds import Rounds
from whichside.ilp.selection import Selection, calls_a_head

MOST_EXAMPLES = 200
"""Of each sign."""
MOST_CALLED_ON = 2000
ALLOWANCES = (20_000, 150_000, 1_000_000)
"""For each search of a sweep."""
MOST_STAGES = 8
TWINS = 4


class Bootstrapping:
    def __init__(
        self, languages: Sequence[Language], database: Database, examples: Examples, price: Price
    ) -> None:
        self._languages, self._database, self._price = languages, database, price
        self._all, self._examples = examples, examples.sampled(MOST_EXAMPLES)
        self._own = [self._examples.about(language.head, database) for language in languages]
        finite = all(language.is_finite for language in languages)
        tabled = frozenset(each.head.predicate for each in languages if finite)
        most = sum(language.settings.max_clauses for language in languages)
        self._selection = Selection(database, self._examples, price, most, tabled)
        self._stop = 0.0

    def theories(self, work: float) -> Iterator[Trial]:
        """Ever cheaper ones that call a head, until a sweep ends with one that is exact."""
        database, selection, last = self._database, self._selection, None
        self._stop = database.meter.work + work
        for allowance in ALLOWANCES:
            for _ in self._sweep(allowance):
                theory = selection.best.theory
                if theory != last and any(map(calls_a_head, theory.clauses)):
                    proofs = database.trial(database.write(theory), self._all.both)
                    yield Trial(theory, self._all, proofs)
                last = theory
                if database.meter.work > self._stop:
                    return
            if selection.best.right.all() and any(map(calls_a_head, selection.best.theory.clauses)):
                return

    def _sweep(self, allowance: float) -> Iterator[None]:
        database, selection = self._database, self._selection
        self._search(database, self._examples.positives, allowance, calling=False)
        wanted = self._every_third()
        facts = np.setdiff1d(self._all.positives, wanted)[:MOST_CALLED_ON]
        texts = database.ask(f"example_texts({facts.tolist()})")
        self._search(database.given(Program(tuple(texts))), wanted, allowance)
        yield
        for stage in range(1, MOST_STAGES):
            if stage > len(selection.order):
                break
            trial = selection.trial(selection.order[:stage])
            wanted = self._examples.wrong(trial.proofs).positives
            self._search(database.assuming(trial.theory), wanted, allowance)
            yield

    def _every_third(self) -> Ints:
        """Of each head's positives by size, so that most have smaller ones to call on."""
        chosen = []
        for language, (positives, _) in zip(self._languages, self._own, strict=True):
            ids = self._database.arguments(language.head, positives).ravel()
            sizes = self._database.sizes(ids) + np.nan_to_num(np.abs(self._database.numbers(ids)))
            order = sizes.reshape(-1, language.arity).sum(1).argsort(kind="stable")
            chosen.append(positives[order[2::3]])
        return np.concatenate(chosen)

    def _search(self, view: Database, wanted: Ints, allowance: float, calling: bool = True) -> None:
        meter = view.meter
        candidates: list[Clause] = []
        for language, own in zip(self._languages, self._own, strict=True):
            own = own._replace(positives=np.intersect1d(own.positives, wanted))
            if not len(own.positives) or meter.work > self._stop:
                continue
            calls = tuple(mode for mode in language.calls if calling and not mode.negated)
            language = replace(language, modes=language.modes + calls)
            arguments = view.arguments(language.head, own.both)
            rounds = Rounds(language, view, arguments, len(own.positives), TWINS, self._price)
            stop = min(meter.work + allowance, self._stop)
            for _ in rounds:
                if meter.work > stop:
                    break
            candidates += rounds.candidates()
        self._selection.offer(candidates, self._stop + allowance)
