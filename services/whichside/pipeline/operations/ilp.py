"""Inductive logic programming on a user's own task."""

import statistics
from typing import cast

from whichside.api import (
    Confusion,
    CrossValidation,
    LearnedTheory,
    LearnReply,
    LearnRequest,
    StopReason,
)
from whichside.api.ilp import MOST_SECONDS
from whichside.common.context import Context
from whichside.common.errors import Interruption
from whichside.pipeline.operation import Operation
from whichside.v1 import ilp_pb2 as pb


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
    question = pb.LearnRequest(
        files=request.files,
        test_files=request.test_files,
        settings={name: str(value).lower() for name, value in request.settings.items()},
        timeout_s=request.timeout_s,
        folds=request.folds or 0,
        theories=request.theories,
        target=request.target or "",
        keys=request.keys,
    )
    best_so_far = None
    try:
        for event in context.stream(question, pb.LearnResponse):
            if event.HasField("progress"):
                context.progress(event.progress.stage, event.progress.done, event.progress.total)
            elif event.HasField("best_so_far"):
                context.offer(best_so_far := _reply(event.best_so_far).model_dump_json())
    except KeyboardInterrupt as interrupt:
        if best_so_far is None:
            raise
        raise Interruption(best_so_far) from interrupt
    return _reply(event.learned)


def _reply(learned: pb.Learned) -> LearnReply:
    best, *alternatives = map(_theory, learned.theories)
    reason = pb.StopReason.Name(learned.stop_reason).removeprefix("STOP_REASON_").lower()
    folds = [_confusion(counts) for counts in learned.folds]
    return LearnReply(
        **dict(best),
        stop_reason=cast(StopReason, reason),
        uncovered=list(learned.uncovered),
        covered_negatives=list(learned.covered_negatives),
        choice="tolerant" if learned.is_tolerant else "exact",
        choice_reason=learned.choice_reason,
        background=learned.background,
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
