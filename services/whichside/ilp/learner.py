"""Learns a theory for every head of a task, and always holds the best so far.

The searches that few tasks need are imported when one does, to keep the command quick.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache

import numpy as np

from whichside.ilp.contrasts import contrasts
from whichside.ilp.database import Database, Program
from whichside.ilp.examples import Examples
from whichside.ilp.found import Found
from whichside.ilp.head import learn_head
from whichside.ilp.language import Language, Theory
from whichside.ilp.recursion.bootstrapping import Bootstrapping
from whichside.ilp.recursion.search import WORK_PER_NODE
from whichside.ilp.search.prices import EXACT, Generality
from whichside.ilp.task import Task


class Learner:
    def __init__(self, task: Task, database: Database, examples: Examples, theories: int) -> None:
        self._task, self._database, self._examples = task, database, examples
        self._theories = theories if len(task.languages) == 1 else 1
        self._settled = Theory()
        self.best = Program()
        self.rivals: list[Program] = []
        self.results: list[Found] = []
        """One for each search. The last may be under way."""
        self.searched: list[tuple[Language, Database]] = []
        """Each head as it was learned, with the earlier ones in its background."""
        self.unopposed: list[str] = []
        """The predicates that were learned from positives only."""

    @property
    def tolerant(self) -> bool:
        return any(found.tolerant for found in self.results)

    @property
    def exhausted(self) -> bool:
        return all(found.exhausted for found in self.results)

    def __iter__(self) -> Iterator[None]:
        """Pauses whenever `best` may have improved."""
        task = self._task
        abducible = [each for each in task.languages if each.head.predicate in task.abducibles]
        if abducible:
            from whichside.ilp.abduction import abduce

            languages = [self._prepared(each) for each in abducible]
            yield from self._follow(abduce(languages, self._database, self._examples))
        for group in _callees_first(task.languages):
            if len(group) > 1:
                yield from self._follow(self._together(group))
            for language in group:
                yield from self._follow(self._alone(language))
        if self._theories > 1 and self.results:
            others = dict.fromkeys(map(self._database.write, self.results[-1].rivals))
            self.rivals = [each for each in others if each.size and each != self.best]
            del self.rivals[self._theories - 1 :]

    def _follow(self, search: Iterator[Found]) -> Iterator[None]:
        earlier, found = self.results, Found()
        for found in search:
            self.best = self._database.write(self._settled + found.theory)
            self.results = [*earlier, found]
            yield
        self._settled += found.theory

    def _prepared(self, language: Language) -> Language:
        """Able to call the other heads that have been learned, and subject to the task's guards."""
        defined = {clause.head.predicate for clause in self._settled.clauses}
        helpers = tuple(
            replace(mode, definition="rules")
            for mode in language.calls
            if mode.predicate in defined | self._task.predefined
            and mode.predicate != language.head.predicate
        )
        view = self._database.assuming(self._settled)
        admits = cache(view.admits) if self._task.guarded else None
        return replace(language, modes=language.modes + helpers, admits=admits)

    def _left(self, language: Language) -> Examples:
        """The head's examples, less the positives that are proved already."""
        own = self._examples.about(language.head, self._database)
        if not self._settled.clauses:
            return own
        proofs = self._database.run(self.best, self._examples.both)
        unproved = self._examples.wrong(proofs).positives
        return own._replace(positives=np.intersect1d(own.positives, unproved))

    def _alone(self, language: Language) -> Iterator[Found]:
        own, price = self._left(language), None
        if not len(own.positives):
            return
        language, view = self._prepared(language), self._database.assuming(self._settled)
        self.searched.append((language, view))
        if not len(own.negatives):
            self.unopposed.append(language.head.predicate)
            drawn = contrasts(language, self._task.languages, view, self._examples)
            own = own._replace(negatives=drawn.examples)
            price = Generality.given(len(own.positives), drawn.weight)
            if not len(drawn.examples):  # Nothing else would rule out a clause with no body.
                language = language.with_settings(non_datalog=False)
        learn = learn_head
        if language.settings.invention:
            from whichside.ilp.invention.search import learn_with_invention as learn
        yield from learn(language, view, own, price, self._theories)

    def _together(self, group: Sequence[Language]) -> Iterator[Found]:
        """An exact theory in which these heads call each other, if there is one."""
        languages = [self._prepared(language) for language in group]
        view, parts = self._database.assuming(self._settled), []
        for language in languages:
            own = self._left(language)
            if len(own.positives) and not len(own.negatives):
                drawn = contrasts(language, self._task.languages, view, self._examples)
                own = own._replace(negatives=drawn.examples)
                self.unopposed.append(language.head.predicate)
            parts.append(own)
        examples = Examples(*(np.unique(np.concatenate(each)) for each in zip(*parts, strict=True)))
        work = group[0].settings.nodes * WORK_PER_NODE
        for trial in Bootstrapping(languages, view, examples, EXACT).theories(work):
            if trial.right.all():
                yield Found(trial.theory)


def _callees_first(languages: Sequence[Language]) -> list[list[Language]]:
    """The heads in groups that call each other, each group after those that it calls."""
    called: dict[str, set[str]] = {language.head.predicate: set() for language in languages}
    for language in languages:
        called[language.head.predicate].update(mode.predicate for mode in language.calls)
    for via in called:
        for callees in called.values():
            if via in callees:
                callees |= called[via]
    groups: dict[object, list[Language]] = {}
    for language in sorted(
        languages, key=lambda e: len({e.head.predicate} | called[e.head.predicate])
    ):
        reached = frozenset(called[language.head.predicate])
        key = reached if language.head.predicate in reached else language.head
        groups.setdefault(key, []).append(language)
    return list(groups.values())
