"""Inductive logic programming on a user's own task."""

import statistics
from typing import Annotated, Literal, cast

from pydantic import Field

from whichside.common.errors import LimitExceededError
from whichside.pipeline.context import Context
from whichside.pipeline.operation import Model, Operation
from whichside.v1 import ilp_pb2 as pb

MOST_CHARACTERS = 32_000_000
MOST_SECONDS = 3600

Name = Annotated[str, Field(min_length=1, max_length=255)]
Files = Annotated[dict[Name, str], Field(max_length=200)]
StopReason = Literal["solved", "noise", "exhausted", "node_limit", "timeout"]

EXAMPLE = {
    "bk.pl": "parent(ann,bob). parent(bob,cy). parent(cy,di).",
    "exs.pl": "pos(grand(ann,cy)). pos(grand(bob,di)). neg(grand(ann,bob)). neg(grand(ann,di)).",
    "bias.pl": "head_pred(grand,2). body_pred(parent,2).",
}


class LearnRequest(Model):
    files: Files = Field(examples=[EXAMPLE])
    """By name: Popper's bk.pl, exs.pl and bias.pl; Aleph's .b, .f and .n; or Aleph's single file.
    Add any files that those consult."""
    timeout_s: float = Field(default=60, gt=0, le=MOST_SECONDS)
    """For the whole call. When it runs out, the reply holds the best theory so far."""
    test_files: Files = Field(default_factory=dict)
    """Examples to score on, never to learn from: .f and .n files, or files of pos/1 and neg/1."""
    settings: dict[Name, bool | int | float | Name] = Field(default_factory=dict, max_length=100)
    """These override the files' own, as in {"noise": 5, "negation": true}."""
    folds: int | None = Field(default=None, ge=2, le=100)
    """Also cross-validate, with this many stratified folds."""
    theories: int = Field(default=1, ge=1, le=20)
    """How many to find. Those after the best are `alternatives`."""


class Confusion(Model):
    """Counts from running a theory in SWI-Prolog."""

    tp: int
    fn: int
    tn: int
    fp: int
    accuracy: float


class LearnedTheory(Confusion):
    theory: str
    """Prolog, a clause a line. Empty if none was found."""
    size: int
    """Literals, with the heads."""
    test: Confusion | None


class CrossValidation(Model):
    accuracy: float
    """The mean over the folds."""
    standard_error: float
    folds: list[Confusion]


class LearnReply(LearnedTheory):
    stop_reason: StopReason
    uncovered: list[str]
    """The first hundred positives that the theory does not prove."""
    likely_causes: list[str]
    """The limits or declarations that probably leave them uncovered."""
    ignored: list[str]
    """Settings, constraints and directives that are not honoured."""
    warnings: list[str]
    alternatives: list[LearnedTheory]
    cross_validation: CrossValidation | None


def _confusion(counts: pb.Counts) -> Confusion:
    accuracy = (counts.tp + counts.tn) / (counts.tp + counts.fn + counts.tn + counts.fp)
    return Confusion(tp=counts.tp, fn=counts.fn, tn=counts.tn, fp=counts.fp, accuracy=accuracy)


def _theory(scored: pb.ScoredTheory) -> LearnedTheory:
    test = _confusion(scored.test) if scored.HasField("test") else None
    train = dict(_confusion(scored.train))
    return LearnedTheory(**train, theory=scored.text, size=scored.size, test=test)


def _cross_validation(folds: list[Confusion]) -> CrossValidation:
    accuracies = [fold.accuracy for fold in folds]
    error = statistics.stdev(accuracies) / len(folds) ** 0.5
    return CrossValidation(accuracy=statistics.mean(accuracies), standard_error=error, folds=folds)


def learn(request: LearnRequest, context: Context) -> LearnReply:
    """Learns a Prolog theory from examples, background knowledge and mode declarations."""
    if sum(map(len, [*request.files.values(), *request.test_files.values()])) > MOST_CHARACTERS:
        raise LimitExceededError(f"files: there are more than {MOST_CHARACTERS:,} characters")
    question = pb.LearnRequest(
        files=request.files,
        test_files=request.test_files,
        settings={name: str(value).lower() for name, value in request.settings.items()},
        timeout_s=request.timeout_s,
        folds=request.folds or 0,
        theories=request.theories,
    )
    for event in context.stream(question, pb.LearnResponse):
        if event.HasField("progress"):
            context.progress(event.progress.stage, event.progress.done, event.progress.total)
    learned = event.learned
    best, *alternatives = map(_theory, learned.theories)
    reason = pb.StopReason.Name(learned.stop_reason).removeprefix("STOP_REASON_").lower()
    folds = [_confusion(counts) for counts in learned.folds]
    return LearnReply(
        **dict(best),
        stop_reason=cast(StopReason, reason),
        uncovered=list(learned.uncovered),
        likely_causes=list(learned.likely_causes),
        ignored=list(learned.ignored),
        warnings=list(learned.warnings),
        alternatives=alternatives,
        cross_validation=_cross_validation(folds) if folds else None,
    )


OPERATIONS = [
    Operation(
        "ilp_learn",
        "/v1/ilp/learn",
        LearnRequest,
        LearnReply,
        learn,
        deadline_s=MOST_SECONDS + 10,
        lane="long",
    )
]
