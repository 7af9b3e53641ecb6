"""The conditions that a clause may put on one figure or on two, as a word of bits for each."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from whichside.common.arrays import Bools, Floats
from whichside.ilp.terms.space import Space
from whichside.rules.cost import name_of
from whichside.rules.evaluation import Cases, Thing
from whichside.rules.facts import rows_of_runs, starts_of
from whichside.rules.terms import Compound, negation, substitute

Words = NDArray[np.uint64]

KIND = "figures"
WORD = 64
RUNGS = (
    ("<", 0.08, 3.0), ("<", 0.2, 3.0), ("<", 0.45, 3.0), (">", 0.6, 3.0),
    ("<", 0.03, 4.0), ("<", 0.13, 4.0), ("<", 0.31, 4.0), (">", 0.85, 4.0),
)  # fmt: skip
"""The quantiles at which a number is first tried, and their bits."""
FEWEST_FOR_THRESHOLDS = 20
"""Among fewer panels some threshold always fits, and in a condition its margin goes unjudged."""


class Literal(NamedTuple):
    term: Compound
    """On x, or on x and y."""
    name: str
    name_bits: float
    other_bits: float
    truths: Bools
    numbers: Floats | None = None
    """What it sets against a threshold, if it does."""

    def at(self, threshold: float) -> "Literal":
        assert self.numbers is not None
        sign, quantity, _ = self.term
        truths = self.numbers < threshold if sign == "<" else self.numbers > threshold
        return self._replace(term=(sign, quantity, threshold), truths=truths)


class Literals:
    """A panel of n figures has n × n cells. Those on the diagonal are about one figure."""

    def __init__(self, space: Space) -> None:
        table = space.facts.tables[KIND]
        self.counts, self.starts = table.counts, starts_of(table.counts**2)
        firsts, seconds = rows_of_runs(table.starts, table.panels)
        self._cells = (firsts == seconds, firsts != seconds)
        bound = {"x": Thing(KIND, firsts), "y": Thing(KIND, seconds)}
        pairs = Cases(table.panels[firsts], bound).take(firsts != seconds)
        converses = np.lexsort((firsts[firsts != seconds], seconds[firsts != seconds]))
        relations = _named(space, pairs)
        relations += [
            each._replace(
                term=substitute(each.term, {"x": "y", "y": "x"}),  # type: ignore[arg-type]
                truths=each.truths[converses],
            )
            for each in relations
            if each.numbers is None
        ]
        properties = _named(space, space.panels.every(KIND, "x"))
        self.by_sort = (_cheapest(properties), _cheapest(relations))
        """Properties, then relations. A literal's place in its list is its bit."""
        self.words = np.zeros(len(firsts), np.uint64)
        for sort, literals in enumerate(self.by_sort):
            for bit, literal in enumerate(literals):
                self.put(self.words, sort, bit, literal)

    def put(self, words: Words, sort: int, bit: int, literal: Literal) -> None:
        cells, place = self._cells[sort], np.uint64(bit)
        others = words[cells] & ~(np.uint64(1) << place)
        words[cells] = others | literal.truths.astype(np.uint64) << place


def _named(space: Space, cases: Cases) -> list[Literal]:
    truths, numbers, modes = space.named((KIND,) * len(cases.bound), cases)
    found, has_thresholds = [], len(space.facts) >= FEWEST_FOR_THRESHOLDS
    for mode, values in zip(modes, [*truths.values, *numbers.values], strict=True):
        term, name, bits = (
            mode.call(*cases.bound),
            name_of(mode.call(), (KIND,)),
            mode.predicate.cost,
        )
        if not mode.predicate.step:
            found.append(Literal(term, name, bits, 0.0, values))
            found.append(Literal(negation(term), name, bits, space.operators["not"], ~values))  # type: ignore[arg-type]
        elif has_thresholds and len(known := np.sort(values[~np.isnan(values)])):
            for sign, share, rung_bits in RUNGS:
                literal = Literal((sign, term, 0.0), name, bits, rung_bits, values, values)
                found.append(literal.at(_rung(known, sign, share, mode.predicate.step)))
    return found


def _rung(known: Floats, sign: str, share: float, step: float) -> float:
    """A step beyond the quantile, so as not to part values that look the same."""
    return float(known[int(share * len(known))] + (step if sign == "<" else -step))


def _cheapest(literals: list[Literal]) -> list[Literal]:
    """One for each way of telling the cases apart, as many as a word holds."""
    distinct: dict[bytes, Literal] = {}
    for literal in sorted(literals, key=lambda each: each.name_bits + each.other_bits):
        if literal.truths.any() and not literal.truths.all():
            distinct.setdefault(literal.truths.tobytes(), literal)
    return list(distinct.values())[:WORD]
