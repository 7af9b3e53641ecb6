"""One request to learn: its Prolog worker, its time limit, and the figures that it reports."""

import time
from collections.abc import Generator, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace

import numpy as np

from whichside.common.errors import DeadlineError, InvalidInputError
from whichside.ilp.database import Database, Meter, Program
from whichside.ilp.diagnosis import likely_causes, unhonoured
from whichside.ilp.examples import Examples
from whichside.ilp.learner import Learner
from whichside.ilp.loading import GRACE_SECONDS, Loading
from whichside.ilp.remarks import doubts
from whichside.ilp.reporting import Reporter, counts_of
from whichside.ilp.task import read_task
from whichside.v1 import ilp_pb2 as pb
from whichside.v1.common_pb2 import Progress

REPORT_SECONDS_PER_EXAMPLE = 1e-5
REPORTING_SHARE = 0.05
"""Of the time, for counting the best theory so far."""
_NO_EXAMPLES = (
    "give them in NAME.f or a begin_in_pos section, as asking for them one by one "
    "(Aleph's induce_incremental) is not supported"
)
_NO_MODES = "no modeh fits a positive, and learning modes (Aleph's induce_modes) is not supported"


def folds_of(examples: Examples, count: int) -> Iterator[tuple[Examples, Examples]]:
    """Training and withheld examples, stratified, and the same on every run."""
    shuffled = [np.random.default_rng(0).permutation(each) for each in examples]
    for fold in range(count):
        withheld = Examples(*(np.sort(each[fold::count]) for each in shuffled))
        yield Examples(*map(np.setdiff1d, examples, withheld)), withheld


class Session:
    def __init__(self, request: pb.LearnRequest, loading: Loading) -> None:
        self._request, self._loading = request, loading
        self._call, self._sources = loading.call, loading.sources
        self._open()
        self._train, self._test = map(self._examples, ("train", "test"))
        self._refuse_if_nothing_to_learn()
        if request.test_files and not len(self._test.both):
            raise InvalidInputError("test_files: there are no examples")
        if request.folds > len(self._train.positives):
            raise InvalidInputError(f"folds: there are only {len(self._train.positives)} positives")
        # What is held back must pay for a new worker, should this one hang, and for the counts.
        reserve = 2 * (time.monotonic() - loading.started) + min(1, request.timeout_s / 10)
        self._search_ends = (
            self._call.deadline - GRACE_SECONDS - min(reserve, request.timeout_s / 2)
        )
        self._reported = Program()
        cost = REPORT_SECONDS_PER_EXAMPLE * (len(self._train.both) + len(self._test.both))
        self._next_report = time.monotonic() + cost / REPORTING_SHARE

    def _refuse_if_nothing_to_learn(self) -> None:
        if not len(self._train.positives):
            problem = "files: there are no positive examples"
            popper, aleph = "write each as pos(…) in exs.pl", _NO_EXAMPLES
        elif not self._task.languages:
            problem = "files: declare the predicate to learn"
            popper, aleph = "bias.pl has no head_pred", _NO_MODES
        else:
            return
        advice = popper if self._sources.is_popper else aleph
        raise InvalidInputError("; ".join([f"{problem}: {advice}", *unhonoured(self._task)]))

    def _open(self) -> None:
        prolog = self._loading.finish()
        self._task = read_task(prolog, self._sources, self._request.settings)
        self._database = Database(prolog, Meter(self._call))

    def _examples(self, which: str) -> Examples:
        requests = (f"examples({which},{sign})" for sign in ("pos", "neg"))
        return Examples(*(self._database.table(each, 1).ravel() for each in requests))

    @contextmanager
    def _until(self, deadline: float) -> Iterator[None]:
        """Leaves the block at `deadline`, with a worker that is ready for more."""
        database = self._database
        database.meter.call = database.prolog.call = replace(self._call, deadline=deadline)
        with suppress(DeadlineError):
            yield
        database.meter.call = database.prolog.call = self._call
        if database.prolog.busy:
            self._loading.restart()
            self._open()

    def _learn(
        self, learner: Learner, stage: str, done: int
    ) -> Generator[pb.LearnResponse, None, bool]:
        """Returns whether it finished within its share of the time."""
        runs, now = 1 + self._request.folds, time.monotonic()
        progress = pb.LearnResponse(progress=Progress(stage=stage, done=done, total=runs))
        yield progress
        with self._until(now + (self._search_ends - now) / (runs - done)):
            for _ in learner:
                yield progress
                if not done:
                    yield from self._best_so_far(learner)
            return True
        return False

    def _best_so_far(self, learner: Learner) -> Iterator[pb.LearnResponse]:
        started, meter = time.monotonic(), self._database.meter
        if learner.best.size and learner.best != self._reported and started >= self._next_report:
            work = meter.work
            result = self._reporter().result(learner, pb.STOP_REASON_CANCELLED)
            meter.work = work  # Reports go by the clock, so the search must not notice them.
            self._reported = learner.best
            self._next_report = started + (time.monotonic() - started) / REPORTING_SHARE
            yield pb.LearnResponse(best_so_far=result)

    def _reporter(self) -> Reporter:
        return Reporter(self._task, self._database, self._train, self._test)

    def run(self) -> Iterator[pb.LearnResponse]:
        request = self._request
        learner = Learner(self._task, self._database, self._train, max(1, request.theories))
        finished = yield from self._learn(learner, "learning", 0)
        result = self._result(learner, finished)
        if request.folds:
            so_far = pb.LearnResponse(best_so_far=result)
            so_far.best_so_far.stop_reason = pb.STOP_REASON_CANCELLED
            yield so_far
        for fold, (train, withheld) in enumerate(folds_of(self._train, request.folds), 1):
            learner = Learner(self._task, self._database, train, 1)
            if not (yield from self._learn(learner, f"fold {fold}", fold)):
                result.warnings.append(f"fold {fold} was stopped by its share of the time limit")
            proofs = self._database.run(learner.best, withheld.both)
            result.folds.append(counts_of(proofs, withheld))
        result.background = self._loading.background
        yield pb.LearnResponse(learned=result)

    def _result(self, learner: Learner, finished: bool) -> pb.Learned:
        task, train, reporter = self._task, self._train, self._reporter()
        result = reporter.result(learner, None if finished else pb.STOP_REASON_TIMEOUT)
        uncovered = train.wrong(self._database.run(learner.best, train.both)).positives
        result.theories.extend(map(reporter.scored, learner.rivals))
        if task.missing and not learner.best.size and len(uncovered) and finished:
            raise InvalidInputError(
                f"nothing was learned, and {', '.join(task.missing)} has a mode but is not "
                "defined (declare it dynamic if it has no facts)"
            )
        is_failure = len(uncovered) and not (learner.tolerant and learner.best.size)
        result.likely_causes.extend(unhonoured(task) if is_failure else ())
        if not finished:
            result.likely_causes.extend(["the time ran out: raise timeout_s"] if is_failure else ())
            return result
        with self._until(self._search_ends):
            result.warnings.extend(list(doubts(task, learner, self._database, train)))
            left = Examples(uncovered, train.negatives)
            # One at a time, so that those found before the time runs out are kept.
            for cause in likely_causes(task, learner, left) if is_failure else ():
                result.likely_causes.append(cause)
        return result
