"""Why positives are left uncovered. A limit is blamed only if lifting it covers some of them."""

import math
import re
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from whichside.common.arrays import Ints
from whichside.ilp.database import Database
from whichside.ilp.examples import Examples, sample
from whichside.ilp.language import Language
from whichside.ilp.learner import Learner
from whichside.ilp.search.bottom import saturate
from whichside.ilp.search.prices import EXACT
from whichside.ilp.search.rounds import Rounds
from whichside.ilp.settings import UNLIMITED, Settings
from whichside.ilp.task import Task

COMPARED = 5000
PROBED = 20
"""Positives that are looked into, beside ten times as many negatives."""

# Of what is not honoured, these change only what Aleph prints or stores.
_COSMETIC = re.compile(
    r"set\((verbos|print|portray|record|good|pretty|store|cach|prooftime|proof_|gsample)"
    r"|:- (use_rendering|set_random|induce)"
)


def unhonoured(task: Task) -> list[str]:
    """The first cause of any failure, if there is such a thing."""
    features = [each for each in task.ignored if not _COSMETIC.match(each)]
    return [f"the task asks for what is not honoured: {'; '.join(features)}"] if features else []


def likely_causes(task: Task, learner: Learner, left: Examples) -> Iterator[str]:
    """`left` holds the uncovered positives, and every negative."""
    if task.missing:
        yield f"these have a mode but are not defined: {', '.join(task.missing)}"
    for language, database in learner.searched:
        own = left.about(language.head, database)
        if len(own.positives):
            yield from _faults(language, database, own)
            yield from _limits(language, database, own, learner)
            return
    if task.abducibles:
        yield f"no clause that was found for {', '.join(sorted(task.abducibles))} proves them"
    else:
        yield "these examples do not have the shape of any modeh"


def _faults(language: Language, database: Database, left: Examples) -> Iterator[str]:
    """What is amiss in the examples, the background or the modes."""
    if not language.modes:
        yield "no body predicate can be used: declare a body_pred, or a modeb that is determined"
        return
    positives, negatives = (database.arguments(language.head, e) for e in left.sampled(COMPARED))
    if set(map(bytes, positives)) & set(map(bytes, negatives)):
        yield "some examples are both positive and negative: mend them, or raise noise"
    if _is_silent(language, database, positives):
        yield (
            "the background says nothing of these examples through the declared modes: "
            "check their constants, and that a mode takes one of the head's types "
            f"({', '.join(dict.fromkeys(language.head.types))})"
        )
    for predicate, trouble in database.troubles.items():
        yield f"calls to {predicate} failed, as {trouble}: check its types and directions"
    for predicate, kind in _unreachable(language).items():
        yield f"{predicate} can never be called, as nothing gives it an input of type {kind}"


def _limits(
    language: Language, database: Database, left: Examples, learner: Learner
) -> Iterator[str]:
    settings = language.settings
    clauses = sum(
        clause.head is language.head for each in learner.results for clause in each.theory.clauses
    )
    if language.arity > settings.max_vars:
        yield f"max_vars ({settings.max_vars}) is less than the head's {language.arity} arguments"
    if not len(left.negatives):
        yield "with no negatives, a clause must tell the positives from atoms like them; none did"
    elif _covers_some(language, database, left):
        if clauses >= settings.max_clauses:
            yield f"max_clauses is {settings.max_clauses}, and another clause would cover more"
            return
    elif lifted := [c for c, wider in _liftings(language) if _covers_some(wider, database, left)]:
        yield from lifted
        return
    found = f"no clause was chosen for them within {_size_limits(settings)}"
    if learner.exhausted:
        yield found
    else:
        yield f"{found}, but not every one was tried: nodes is {settings.nodes}"


def _size_limits(settings: Settings) -> str:
    if settings.max_vars == UNLIMITED:
        return f"clauselength ({settings.max_body + 1}) and i ({settings.i})"
    return f"max_vars ({settings.max_vars}) and max_body ({settings.max_body})"


def _liftings(language: Language) -> Iterator[tuple[str, Language]]:
    """Each cause, with the language that would be rid of it."""
    settings, lifted = language.settings, language.with_settings
    for name, free in (("minpos", 1), ("minacc", 0), ("minscore", -math.inf)):
        if (value := getattr(settings, name)) > free:
            yield f"{name} is {value:g}, which rules out a clause for them", lifted(**{name: free})
    if language.admits:
        cause = "prune/1 or an integrity constraint rules out a clause for them"
        yield cause, replace(language, admits=None)
    if not settings.non_datalog:
        yield (
            "a clause for them leaves a head variable unused: set non_datalog to true",
            lifted(non_datalog=True),
        )
    more = {name: getattr(settings, name) + 2 for name in ("max_body", "max_vars", "i")}
    yield f"a clause for them goes beyond {_size_limits(settings)}", lifted(**more)
    if not settings.negation:
        negated = (replace(mode, negated=True) for mode in language.modes if not mode.negated)
        wider = replace(language, modes=(*language.modes, *negated))
        yield "a clause with a negation would cover some: set negation to true", wider


def _covers_some(language: Language, database: Database, left: Examples) -> bool:
    """Whether one round of search finds a clause for some of them, which Prolog confirms."""
    few = Examples(sample(left.positives, PROBED), sample(left.negatives, 10 * PROBED))
    if language.settings.minpos > 1 or language.settings.minscore > -math.inf:
        few = few._replace(positives=left.positives)
    arguments = database.arguments(language.head, few.both)
    rounds = Rounds(language, database, arguments, len(few.positives), 1, EXACT)
    next(iter(rounds))
    for clause in rounds.theory.clauses[:3]:
        program = database.write(replace(rounds.theory, clauses=(clause,)))
        missed, wrong = left.wrong(database.run(program, left.both))
        if len(missed) < len(left.positives) and not len(wrong):
            return True
    return False


def _is_silent(language: Language, database: Database, positives: Ints) -> bool:
    """Whether every one's bottom clause is empty."""
    # A bottom clause leaves out negations, and comparisons that need their constant given.
    if any(m.negated or ("#" in m.roles and m.definition == "rules") for m in language.modes):
        return False
    language = language.with_settings(i=max(1, language.settings.i))
    return not any(saturate(language, database, each) for each in np.unique(positives, axis=0))


def _unreachable(language: Language) -> dict[str, str]:
    """The predicates that no chain of modes leads to, each with a type that it lacks."""
    types = set(language.head.types)
    waiting = list(language.modes)
    while True:
        lacking = {}
        for mode in waiting:
            places = list(zip(mode.roles, mode.types, strict=True))
            needed = [kind for role, kind in places if role == "+" and kind not in types]
            if "?" in mode.roles and types.isdisjoint(mode.types):
                needed = list(mode.types)
            if needed:
                lacking[mode] = needed[0]
            else:
                types.update(kind for role, kind in places if role != "#")
        if len(lacking) == len(waiting):
            usable = {mode.predicate for mode in language.modes if mode not in lacking}
            return {m.predicate: kind for m, kind in lacking.items() if m.predicate not in usable}
        waiting = list(lacking)
