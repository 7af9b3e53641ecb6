"""A learner's theory as a reply, with the counts that Prolog gives it."""

from dataclasses import dataclass

import numpy as np

from whichside.ilp.database import Database, Program, Proofs
from whichside.ilp.examples import Examples
from whichside.ilp.learner import Learner
from whichside.ilp.prolog.worker import listed
from whichside.ilp.remarks import choice_reason, warnings
from whichside.ilp.task import Task
from whichside.v1 import ilp_pb2 as pb

MOST_LISTED = 100


def counts_of(proofs: Proofs, examples: Examples) -> pb.Counts:
    tp, fp = (int(each.sum()) for each in np.split(proofs.proved, [len(examples.positives)]))
    return pb.Counts(tp=tp, fn=len(examples.positives) - tp, tn=len(examples.negatives) - fp, fp=fp)


@dataclass(frozen=True)
class Reporter:
    task: Task
    database: Database
    train: Examples
    test: Examples

    def scored(self, program: Program) -> pb.ScoredTheory:
        lines = [f":- table {predicate}." for predicate in program.tabled]
        lines += self.database.ask(f"tidy({listed(program.clauses)})")
        train, test = (
            counts_of(self.database.run(program, each.both), each) if len(each.both) else None
            for each in (self.train, self.test)
        )
        text = "".join(f"{line}\n" for line in lines)
        return pb.ScoredTheory(text=text, size=program.size, train=train, test=test)

    def result(self, learner: Learner, interruption: pb.StopReason.ValueType | None) -> pb.Learned:
        best, proofs = self.scored(learner.best), self.database.run(learner.best, self.train.both)
        uncovered, covered = (
            self.database.ask(f"example_texts({each[:MOST_LISTED].tolist()})")
            for each in self.train.wrong(proofs)
        )
        return pb.Learned(
            theories=[best],
            stop_reason=interruption or _stop_reason(learner, best.train),
            uncovered=uncovered,
            covered_negatives=covered,
            is_tolerant=learner.tolerant or bool(self.task.languages[0].settings.noise),
            choice_reason=choice_reason(self.task, learner),
            ignored=self.task.ignored,
            warnings=warnings(self.task, learner, proofs),
        )


def _stop_reason(learner: Learner, counts: pb.Counts) -> pb.StopReason.ValueType:
    if not counts.fn and not counts.fp:
        return pb.STOP_REASON_SOLVED
    if learner.tolerant and learner.best.size:
        return pb.STOP_REASON_NOISE
    return pb.STOP_REASON_EXHAUSTED if learner.exhausted else pb.STOP_REASON_NODE_LIMIT
