"""What a user should know of a result, and why positives are likely to be left uncovered."""

import math
from collections.abc import Iterator

from whichside.common.arrays import Ints
from whichside.ilp.database import Database, Proofs
from whichside.ilp.language import Language
from whichside.ilp.learner import LARGEST_SAMPLE, Examples, Learner, sample
from whichside.ilp.search.bottom import saturate
from whichside.ilp.settings import UNLIMITED
from whichside.ilp.task import Task

COMPARED = 5000


def warnings(task: Task, learner: Learner, examples: Examples, proofs: Proofs) -> Iterator[str]:
    yield from task.warnings
    if not len(examples.negatives):
        yield "there are no negative examples, so the theory may be far too general"
    if learner.noisy and task.languages[0].settings.noise is None:
        yield "some labels look wrong, so errors were allowed: set noise to 0 to fit them all"
    if learner.sampled:
        yield f"noise was judged on a sample of about {LARGEST_SAMPLE:,} examples"
    if proofs.unfinished:
        yield f"{proofs.unfinished} proofs did not finish, and count as failures"


def likely_causes(task: Task, database: Database, left: Examples, exhausted: bool) -> Iterator[str]:
    """`left` holds the uncovered positives, and every negative."""
    for language in task.languages:
        own = left.about(language.head, database)
        if len(own.positives):
            yield from _causes(language, database, own, exhausted)
            return
    yield "these examples do not have the shape of any modeh"


def _causes(
    language: Language, database: Database, left: Examples, exhausted: bool
) -> Iterator[str]:
    settings, head = language.settings, language.head
    if not language.modes:
        yield "no body predicate can be used: declare a body_pred, or a modeb that is determined"
        return
    positives, negatives = (database.arguments(head, sample(each, COMPARED)) for each in left)
    if set(map(bytes, positives)) & set(map(bytes, negatives)):
        yield "some examples are both positive and negative: mend them, or raise noise"
    yield from _silence(language, database, positives[:3], negatives[:3])
    for predicate, trouble in database.troubles.items():
        yield f"calls to {predicate} failed, as {trouble}: check its types and directions"
    for predicate, kind in _unreachable(language).items():
        yield f"{predicate} can never be called, as nothing gives it an input of type {kind}"
    if settings.minpos > 1:
        yield f"minpos is {settings.minpos}, and no clause covers that many of the rest"
    if settings.minacc > 0 and settings.noise != 0:
        yield f"minacc is {settings.minacc:g}"
    if settings.minscore > -math.inf:
        yield f"minscore is {settings.minscore:g}"
    if settings.max_clauses != UNLIMITED:
        yield f"max_clauses is {settings.max_clauses}"
    if not exhausted:
        yield f"the search used up its work: raise nodes (now {settings.nodes})"
    limits = f"clauselength ({settings.max_body + 1}) or i ({settings.i})"
    if settings.every_head_variable:
        limits = f"max_vars ({settings.max_vars}) or max_body ({settings.max_body})"
    yield f"a clause may need more than {limits}"
    if settings.noise is not None:
        yield f"if some labels are wrong, raise noise (now {settings.noise})"


def _silence(
    language: Language, database: Database, positives: Ints, negatives: Ints
) -> Iterator[str]:
    """If the positives' bottom clauses are empty, what that suggests."""
    # A bottom clause leaves out negations, and comparisons that need their constant given.
    if any(m.negated or ("#" in m.roles and m.definition == "rules") for m in language.modes):
        return
    if any(saturate(language, database, example) for example in positives):
        return
    if any(saturate(language, database, example) for example in negatives):
        yield "the background speaks of the negatives, not of these: set negation to true"
    yield (
        "the background says nothing of these examples through the declared modes: "
        "check their constants, and that a mode takes one of the head's types "
        f"({', '.join(dict.fromkeys(language.head.types))})"
    )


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
