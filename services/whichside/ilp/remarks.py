"""What a user should know of a result: how errors were treated, and how far to trust it."""

from collections.abc import Iterator

from whichside.ilp.contrasts import contrasts
from whichside.ilp.database import Database, Proofs
from whichside.ilp.examples import Examples
from whichside.ilp.head import LARGEST_SAMPLE
from whichside.ilp.learner import Learner
from whichside.ilp.task import Task

NEGATIVES_PER_LITERAL = 3
LOOSE = 0.2
"""A theory is loose if it proves this share of the atoms that are nearly positives."""


def choice_reason(task: Task, learner: Learner) -> str:
    """Why the theory is exact or tolerant."""
    if (noise := task.languages[0].settings.noise) is not None:
        return f"noise is set to {noise}"
    chosen = [each for each in learner.results if each.tolerant == learner.tolerant]
    if not (validation := next((each.validation for each in chosen if each.validation), None)):
        return "nothing suggests that a label is wrong"
    scores = (
        f"a tolerant theory had {validation.tolerant.mean():.1%} of held-out examples right, "
        f"and an exact one {validation.exact.mean():.1%}"
    )
    is_close = not learner.tolerant and validation.lead > 0
    return f"{scores}, which is too close to tell" if is_close else scores


def warnings(task: Task, learner: Learner, proofs: Proofs) -> Iterator[str]:
    yield from task.warnings
    for predicate in dict.fromkeys(learner.unopposed):
        yield (
            f"there are no negative examples of {predicate}, so a short and specific theory was "
            "sought: it may still be too general"
        )
    if learner.tolerant and task.languages[0].settings.noise is None:
        yield "some labels look wrong, so errors were allowed: set noise to 0 to fit them all"
    if any(found.sampled for found in learner.results):
        yield f"noise was judged on a sample of about {LARGEST_SAMPLE:,} examples"
    if proofs.unfinished:
        yield f"{proofs.unfinished} proofs did not finish, and count as failures"


def doubts(task: Task, learner: Learner, database: Database, examples: Examples) -> Iterator[str]:
    """The warnings that take more work."""
    if task.guarded and not database.given(learner.best).ask("is_consistent"):
        yield "together, the clauses break an integrity constraint"
    for language, _ in learner.searched:
        positives, negatives = map(len, examples.about(language.head, database))
        if 0 < negatives < min(positives, NEGATIVES_PER_LITERAL * learner.best.size):
            near = contrasts(language, task.languages, database, examples).examples
            proved = database.trial(learner.best, near).proved
            if len(near) and proved.mean() >= LOOSE:
                yield (
                    f"there are too few negative examples ({negatives}) to trust the fit: the "
                    f"theory also proves {proved.mean():.0%} of the unlabelled atoms that differ "
                    "from a positive in one argument"
                )
                return
