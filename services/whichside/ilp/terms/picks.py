"""Conditions that pick out some things, or pairs of things, in every panel."""

import math
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from whichside.common.arrays import Bools, Floats
from whichside.ilp.terms.space import Space, scale_rows
from whichside.rules import scales
from whichside.rules.checking import objection_to
from whichside.rules.cost import cost_of
from whichside.rules.facts import starts_of
from whichside.rules.quantities import Clues, from_steps, in_steps, short
from whichside.rules.terms import TRUE, Term, conjunction

LIMIT_BITS = 1.0
WIDEST_GAP = 12
"""In steps. A wider one is no clearer."""
LEAST_CLARITY = 0.8


class Measure(NamedTuple):
    term: Term
    values: Floats
    """In each case."""
    steps: Floats
    scale: Floats
    bits: float
    is_contrast: bool
    """It is 0 for things that are alike, and only its ends mean anything."""


class Pick(NamedTuple):
    condition: Term
    chosen: Bools
    bits: float
    clues: Clues[float]
    by: Measure | None = None


class Candidates:
    """Each thing of a kind, or each ordered pair. Every panel must have one."""

    def __init__(self, space: Space, kind: str, of_pairs: bool) -> None:
        self.space, self.kind, self.of_pairs = space, kind, of_pairs
        self.cases = space.panels.every(kind, "x")
        if of_pairs:
            self.cases = space.panels.range_of(("each", "y", ("others", "x"), TRUE), self.cases)[1]
        self.counts = np.bincount(self.cases.panels, minlength=len(space.facts))
        self.starts = starts_of(self.counts)[:-1]

    def over(self, summary: str, condition: Term, body: Term) -> Term:
        if self.of_pairs:
            body, condition = (summary, "y", ("others", "x"), condition, body), TRUE
        return (summary, "x", (self.kind,), condition, body)

    def by_panel(self, chosen: Bools) -> Floats:
        """How many are chosen, in each row."""
        return np.add.reduceat(chosen.astype(float), self.starts, axis=-1)

    def measures(self, terms: Iterable[Term], are_contrasts: bool) -> Iterator[Measure]:
        """Those that every case has, and in which they differ."""
        facts, kinds = self.space.facts, dict.fromkeys("xy", self.kind)
        for term in terms:
            whole = self.over("least", TRUE, term)
            if objection_to(("defined", whole), facts):
                continue
            values = self.space.panels.number(term, self.cases)
            scale = scale_rows(scales.scale_of_term(term, kinds, facts) or scales.COUNTS, 1)
            steps = in_steps(values[None], scale)[0]
            if np.isfinite(steps).all() and np.ptp(steps) > 1:
                bits = cost_of(whole, facts).bits
                yield Measure(term, values, steps, scale[0], bits, are_contrasts)

    def named(self, conditions: Iterable[Term]) -> Iterator[Pick]:
        facts = self.space.facts
        for condition in conditions:
            whole = self.over("some", condition, TRUE)
            if not objection_to(whole, facts):
                chosen = self.space.panels.holds(condition, self.cases)
                if self.by_panel(chosen).all() and not chosen.all():
                    bits = cost_of(whole, facts).bits / 2
                    yield Pick(condition, chosen, bits, Clues(named=1, reach=self._reach(chosen)))

    def in_ranges(self, measure: Measure) -> Iterator[Pick]:
        """Its lowest values, its highest and some between, where a gap sets them apart."""
        rising, starts, ends, clarity = self._ranges(measure)
        spans = (measure.steps >= rising[starts, None]) & (measure.steps <= rising[ends, None])
        clarity = clarity * self.by_panel(spans).all(axis=1)
        is_low, is_high = starts == 0, ends == len(rising) - 1
        is_between = ~is_low & ~is_high & (not measure.is_contrast)
        sorts = [is_low, is_high & (not self.of_pairs), is_between]
        for scores in (clarity * sort for sort in sorts):
            if scores.max(initial=0) >= LEAST_CLARITY:
                best = scores.argmax()
                yield self._pick(measure, rising, starts[best], ends[best], scores[best])

    def lowest(self, measure: Measure) -> Pick | None:
        """Its lowest values, up to the clearest gap. A panel may have none."""
        rising, starts, ends, clarity = self._ranges(measure)
        clarity = clarity * (starts == 0)
        if clarity.max(initial=0) < LEAST_CLARITY:
            return None
        return self._pick(measure, rising, 0, ends[clarity.argmax()], clarity.max())

    def _ranges(self, measure: Measure) -> tuple[Floats, np.ndarray, np.ndarray, Floats]:
        """Its values; the first and last of each range between wide gaps; and its clarity."""
        rising = np.unique(measure.steps)
        gaps = np.concatenate(([np.inf], np.diff(rising), [np.inf]))
        cuts = np.sort(np.argsort(-gaps, kind="stable")[:12])
        firsts, seconds = np.triu_indices(len(cuts), 1)
        starts, ends = cuts[firsts], cuts[seconds] - 1
        gap = np.minimum(gaps[starts], gaps[ends + 1])
        ordered = np.sort(measure.steps)
        held = ordered.searchsorted(rising[ends], "right") - ordered.searchsorted(rising[starts])
        held = held / (1 + self.of_pairs)
        usual = 0.5 + (rising[ends] - rising[starts]) / np.sqrt(held)
        # A gap beside one or two stray values is no surprise.
        trust = np.minimum(held / len(self.counts), 1) * np.isfinite(gap)
        return rising, starts, ends, trust * np.log2(1 + np.minimum(gap, WIDEST_GAP) / usual)

    def _pick(self, measure: Measure, rising: Floats, start: int, end: int, clarity: float) -> Pick:
        chosen = (measure.steps >= rising[start]) & (measure.steps <= rising[end])
        gaps = ((">", rising[max(start - 1, 0) : start + 1]), ("<", rising[end : end + 2]))
        tests = [_beyond(name, gap.mean(), measure) for name, gap in gaps if len(gap) == 2]
        looseness = math.log2(1 + rising[end] - rising[start])
        clues = Clues(reach=self._reach(chosen), clarity=clarity, looseness=looseness)
        bits = measure.bits / 2 + LIMIT_BITS * len(tests)
        return Pick(conjunction(*tests), chosen, bits, clues, measure)

    def _reach(self, chosen: Bools) -> float:
        counts = np.maximum(self.counts / (1 + self.of_pairs), 1)
        return float(-np.log2(1 - (1 - chosen.mean()) ** counts).mean())


def _beyond(name: str, steps: float, measure: Measure) -> Term:
    limit = float(from_steps(np.array([[steps]]), measure.scale[None])[0, 0])
    return (name, measure.term, short(limit, measure.values))
