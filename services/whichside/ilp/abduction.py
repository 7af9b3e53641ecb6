"""Learns predicates that have no examples of their own, from examples of what rests on them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from whichside.common.arrays import Ints
from whichside.ilp.database import Database
from whichside.ilp.examples import Examples
from whichside.ilp.found import Found
from whichside.ilp.head import learn_head
from whichside.ilp.language import Clause, Language
from whichside.ilp.recursion.graphs import Tests
from whichside.ilp.search.prices import EXACT, TOLERANT
from whichside.ilp.selection import Selection

MOST_EXAMPLES = 200
"""Of each sign."""
MOST_SHORT_CLAUSES = 60
WORK_PER_NODE = 1000

Atom = tuple[int, ...]
"""A head's index, and the terms in its places."""


def abduce(
    languages: Sequence[Language], database: Database, examples: Examples
) -> Iterator[Found]:
    """Generalises the atoms that would prove the positives, and keeps the clauses that do."""
    examples, settings = examples.sampled(MOST_EXAMPLES), languages[0].settings
    heads = [language.head.index for language in languages]
    wanted, unwanted = (
        [[set(map(tuple, atoms)) for atoms in ways] for ways in explanations]
        for explanations in (database.ask(f"abduce({heads},{each.tolist()})") for each in examples)
    )
    needed = {atom for ways in wanted if ways for atom in set.intersection(*ways)}
    # An atom is false if it would complete the proof of a negative.
    rests = (atoms - needed for ways in unwanted for atoms in ways)
    false = {atom for rest in rests if len(rest) == 1 for atom in rest}
    possible = {atom for ways in wanted for atoms in ways for atom in atoms} - false
    price = TOLERANT if settings.noise else EXACT
    selection = Selection(database, examples, price, settings.max_clauses * len(languages))
    stop = database.meter.work + settings.nodes * WORK_PER_NODE
    candidates = [clause for each in languages for clause in _short(each, database, possible)]
    selection.offer(candidates, stop)
    yield Found(selection.best.theory, selection.best.mistakes)
    if not selection.best.right.all():
        for language in languages:
            selection.offer(_learned(language, database, needed or possible, false), stop)
        tolerant = price is TOLERANT
        yield Found(selection.best.theory, selection.best.mistakes, tolerant, exhausted=False)


def _rows(language: Language, atoms: set[Atom]) -> Ints:
    rows = [atom[1:] for atom in sorted(atoms) if atom[0] == language.head.index]
    return np.array(rows, np.int64).reshape(-1, language.arity)


def _short(language: Language, database: Database, atoms: set[Atom]) -> list[Clause]:
    """The shortest clauses that cover any of `atoms`, most of which may well be false."""
    if not len(rows := _rows(language, atoms)):
        return []
    language = language.with_settings(non_datalog=False)
    tests = Tests(language, database, rows, min(2, language.settings.max_body))
    whole = (test for test, is_whole in zip(tests.tests, tests.bases, strict=True) if is_whole)
    bodies = (language.conjoin(part.body for part in test.parts) for test in whole)
    return [Clause(language.head, body) for body in bodies if language.accepts(body)][
        :MOST_SHORT_CLAUSES
    ]


def _learned(
    language: Language, database: Database, true: set[Atom], false: set[Atom]
) -> tuple[Clause, ...]:
    rows = (_rows(language, atoms) for atoms in (true, false))
    examples = Examples(*(database.supposed(language.head, each) for each in rows))
    if not len(examples.positives):
        return ()
    language = replace(language, calls=()).with_settings(non_datalog=False)
    *_, found = learn_head(language, database, examples, None, 1)
    return found.theory.clauses
