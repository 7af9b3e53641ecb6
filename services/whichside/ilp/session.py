"""One request to learn: its Prolog worker, its time limit, and the figures that it reports."""

import time
from collections.abc import Generator, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace

import numpy as np

from whichside.common.call import Call
from whichside.common.errors import DeadlineError, InvalidInputError, LimitExceededError
from whichside.ilp.database import Database, Meter, Program, Proofs
from whichside.ilp.diagnosis import likely_causes, warnings
from whichside.ilp.learner import Examples, Learner
from whichside.ilp.prolog.worker import Worker, listed
from whichside.ilp.sources import arrange
from whichside.ilp.task import read_task
from whichside.v1 import ilp_pb2 as pb
from whichside.v1.common_pb2 import Progress

GRACE_SECONDS = 1.0
"""Past the time limit, for files that cannot even be loaded and counted within it."""
MOST_LISTED = 100


def learn(request: pb.LearnRequest, call: Call) -> Iterator[pb.LearnResponse]:
    with ExitStack() as workers:
        try:
            yield from _Session(request, call, workers).run()
        except DeadlineError as error:
            call.check()
            raise LimitExceededError(
                f"timeout_s: {request.timeout_s:g} s is too short to load the files and run a "
                "theory on the examples, or something in the background never finishes"
            ) from error


def folds_of(examples: Examples, count: int) -> Iterator[tuple[Examples, Examples]]:
    """Training and withheld examples, stratified, and the same on every run."""
    shuffled = [np.random.default_rng(0).permutation(each) for each in examples]
    for fold in range(count):
        withheld = Examples(*(np.sort(each[fold::count]) for each in shuffled))
        yield Examples(*map(np.setdiff1d, examples, withheld)), withheld


def counts_of(proofs: Proofs, examples: Examples) -> pb.Counts:
    tp, fp = (int(each.sum()) for each in np.split(proofs.proved, [len(examples.positives)]))
    return pb.Counts(tp=tp, fn=len(examples.positives) - tp, tn=len(examples.negatives) - fp, fp=fp)


class _Session:
    def __init__(self, request: pb.LearnRequest, call: Call, workers: ExitStack) -> None:
        started = time.monotonic()
        self._request, self._workers = request, workers
        last = min(call.deadline, started + request.timeout_s + GRACE_SECONDS)
        self._call = replace(call, deadline=last)
        files, tests = (dict(sorted(each.items())) for each in (request.files, request.test_files))
        self._sources = arrange(files, tests)
        self._open()
        self._train, self._test = map(self._examples, ("train", "test"))
        if not len(self._train.positives):
            advice = ": write each as pos(…) in exs.pl" if self._sources.is_popper else ""
            raise InvalidInputError(f"files: there are no positive examples{advice}")
        if request.test_files and not len(self._test.both):
            raise InvalidInputError("test_files: there are no examples")
        if request.folds > len(self._train.positives):
            raise InvalidInputError(f"folds: there are only {len(self._train.positives)} positives")
        # What is held back must pay for a new worker, should this one hang, and for the counts.
        reserve = 2 * (time.monotonic() - started) + min(1, request.timeout_s / 10)
        self._search_ends = last - GRACE_SECONDS - min(reserve, request.timeout_s / 2)

    def _open(self) -> None:
        self._workers.close()
        prolog = self._workers.enter_context(Worker(self._call))
        prolog.load(self._sources.files, self._sources.roles)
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
            return True
        learner.fall_back(self._database)
        return False

    def run(self) -> Iterator[pb.LearnResponse]:
        request = self._request
        learner = Learner(self._task, self._database, self._train, max(1, request.theories))
        finished = yield from self._learn(learner, "learning", 0)
        result = self._report(learner, finished)
        for fold, (train, withheld) in enumerate(folds_of(self._train, request.folds), 1):
            learner = Learner(self._task, self._database, train, 1)
            if not (yield from self._learn(learner, f"fold {fold}", fold)):
                result.warnings.append(f"fold {fold} was stopped by its share of the time limit")
            proofs = self._database.run(learner.best, withheld.both)
            result.folds.append(counts_of(proofs, withheld))
        yield pb.LearnResponse(learned=result)

    def _scored(self, program: Program, proofs: Proofs) -> pb.ScoredTheory:
        lines = [f":- table {predicate}." for predicate in program.tabled]
        lines += self._database.prolog.ask(f"tidy({listed(program.clauses)})")
        text = "".join(f"{line}\n" for line in lines)
        scored = pb.ScoredTheory(text=text, size=program.size, train=counts_of(proofs, self._train))
        if len(self._test.both):
            proofs = self._database.run(program, self._test.both)
            scored.test.CopyFrom(counts_of(proofs, self._test))
        return scored

    def _report(self, learner: Learner, finished: bool) -> pb.Learned:
        train, database = self._train, self._database
        proofs = learner.proofs.get(learner.best) or database.run(learner.best, train.both)
        best = self._scored(learner.best, proofs)
        if self._task.missing and not best.size and best.train.fn and finished:
            raise InvalidInputError(
                f"nothing was learned, and {', '.join(self._task.missing)} "
                "has a mode but is not defined"
            )
        uncovered = train.positives[~proofs.proved[: len(train.positives)]]
        result = pb.Learned(
            theories=[best],
            stop_reason=_stop_reason(learner, best.train, finished),
            uncovered=database.prolog.ask(f"example_texts({uncovered[:MOST_LISTED].tolist()})"),
            ignored=self._task.ignored,
            warnings=warnings(self._task, learner, train, proofs),
        )
        for rival in learner.rivals:
            result.theories.append(self._scored(rival, database.run(rival, train.both)))
        if len(uncovered) and not finished:
            result.likely_causes.append("the time ran out: raise timeout_s")
        elif len(uncovered) and not (learner.noisy and best.size):
            left = Examples(uncovered, train.negatives)
            with self._until(self._search_ends):
                # One at a time, so that those found before the time runs out are kept.
                for cause in likely_causes(self._task, database, left, learner.exhausted):
                    result.likely_causes.append(cause)
        return result


def _stop_reason(learner: Learner, counts: pb.Counts, finished: bool) -> pb.StopReason.ValueType:
    if not finished:
        return pb.STOP_REASON_TIMEOUT
    if not counts.fn and not counts.fp:
        return pb.STOP_REASON_SOLVED
    if learner.noisy and learner.best.size:
        return pb.STOP_REASON_NOISE
    return pb.STOP_REASON_EXHAUSTED if learner.exhausted else pb.STOP_REASON_NODE_LIMIT
