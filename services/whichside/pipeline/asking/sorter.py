"""Sorts panels among several groups, by each group's rules and by its nearest examples."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from whichside.api import Effort, Rule, Status
from whichside.common.arrays import Floats, Indices
from whichside.common.call import Call
from whichside.logo.drawing import Drawing
from whichside.logo.interpreter import run
from whichside.pipeline.asking.advice import Advice
from whichside.pipeline.asking.restating import worded
from whichside.pipeline.asking.study import Study
from whichside.pipeline.solving.perceiving import Percept, sources_of
from whichside.scoring import voting
from whichside.scoring.evidence import Ranked
from whichside.scoring.matching import Matcher
from whichside.scoring.status import status_of


@dataclass(frozen=True)
class Sorter:
    ranked: Sequence[Sequence[Ranked]]
    """For each group, the rules that set it against the rest."""
    matcher: Matcher
    blanks_seen: bool

    @classmethod
    def learned(cls, study: Study, groups: Indices, effort: Effort) -> "Sorter":
        """`groups` has that of each panel, from 0."""
        sizes, ranked = np.bincount(groups), []
        for group, size in enumerate(sizes):
            study.context.progress("learning", group, len(sizes))
            # One example cannot pay for a long rule.
            ranked.append(study.search_among_many(groups == group, effort if size > 1 else "quick"))
        matcher = Matcher.of(_drawings(study.examples), groups, study.context.call)
        return cls(ranked, matcher, bool(voting.are_blank(study.panels).any()))

    def rules(self, study: Study, names: Sequence[str]) -> list[tuple[Rule | None, Status]]:
        found, groups = [], self.matcher.groups
        for group, (name, ranked) in enumerate(zip(names, self.ranked, strict=True)):
            rule = study.present(ranked, groups == group)
            rule = rule and worded(rule, f"{name}: {rule.left_text}.")
            found.append((rule, status_of(ranked)))
        return found

    def probabilities(self, queries: Percept, advice: Advice, call: Call) -> Floats:
        """By query and group."""
        queries = advice.completed(queries, (each.rule for own in self.ranked for each in own))
        matched = []
        for drawing in _drawings(queries):
            call.check()
            matched.append(self.matcher.probabilities(drawing))
        odds, sizes = np.array(matched), np.bincount(self.matcher.groups)
        for group in np.flatnonzero(sizes > 1).tolist():
            votes = voting.vote(self.ranked[group], queries.evaluator, self.blanks_seen)
            chances = np.array([each.probability_left for each in votes]).clip(0.001, 0.999)
            # Two groups have the same rule, turned round, which must not count twice.
            odds[:, group] *= (chances / (1 - chances)) ** (0.5 if len(sizes) == 2 else 1)
        return np.asarray(odds / odds.sum(axis=1, keepdims=True))


def _drawings(seen: Percept) -> list[Drawing]:
    return [run(source, seen.drawn.library).drawing for source in sources_of(seen.drawn)]
