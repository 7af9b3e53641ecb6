"""The clauses that join the other terms: as whole rules, and as parts of "and" and "or"."""

import math
from collections.abc import Iterator

import numpy as np

from whichside.common.arrays import Bools, Floats
from whichside.common.call import Call
from whichside.ilp.terms.banks import TRUTH, WORDS, Bank
from whichside.ilp.terms.clause_beam import Beam, Gain
from whichside.ilp.terms.clauses import Clause
from whichside.ilp.terms.cuts import MARGIN_BITS
from whichside.ilp.terms.literals import KIND, Literal, Literals
from whichside.ilp.terms.space import Space, scale_rows
from whichside.ilp.terms.tests import Tests, all_of
from whichside.rules import scales
from whichside.rules.cost import cost_of
from whichside.rules.operators import COMPARISONS
from whichside.rules.scales import separation
from whichside.rules.terms import Term, conjunction, head_of, subterms

MOST_CHOICES = (4000, 4000, 4000, 4000, 800, 800)
"""Of figures for one variable, two and so on, in a panel on average. Past it, there are no more."""
CHEAPEST = 13.0
"""The bits of the cheapest clause that the search of terms might have missed."""
DEARER = 1.4
"""How much a clause may cost, against the dearest term."""
WIDTH = 16
MOST_PROPOSED = 6
NEARLY_AS_GOOD = 6.0
"""A clause is proposed if it is within so many bits of the best of its search."""
FINE_RUNGS = 40


def proposals(space: Space, is_left: Bools, wholes: Tests, parts: Tests, call: Call) -> Bank | None:
    """Given the best rules and parts so far. None if no clause could match them."""
    margin = MARGIN_BITS * separation(1 / scales.COUNTS.step, 1 / scales.COUNTS.step, len(is_left))
    to_beat = wholes.merits.max(initial=-np.inf) - NEARLY_AS_GOOD / 2
    variables, ceiling = _variables(space), min(margin - to_beat, space.ceiling * DEARER)
    if variables < 2 or ceiling < CHEAPEST:
        return None
    literals, known, found = Literals(space), all_of([wholes, parts]).truths(), dict[Term, Bools]()

    def search(among: Bools) -> None:
        for own in (is_left, ~is_left):
            gain = Gain(own & among, ~own & among)
            beam = Beam(literals, gain, variables, ceiling, call)
            best = beam.search(space.few(WIDTH), MOST_PROPOSED)
            space.tried += beam.tried
            found.update(_worthwhile(best, literals, gain, known))

    search(np.ones_like(is_left))
    clauses = _bank(found, space)
    tests = np.vstack((known.values, clauses.values == 1))
    for among in _unexplained(tests, np.append(known.costs, clauses.costs), is_left, space.few(1)):
        search(among)
    return _new(_bank(found, space), known)


def _worthwhile(
    clauses: list[tuple[Clause, float]], literals: Literals, gain: Gain, known: Bank
) -> Iterator[tuple[Term, Bools]]:
    finished = [(*_finished(clause, literals, gain), bits) for clause, bits in clauses]
    best = max((gain.of(verdicts) - bits for _, verdicts, bits in finished), default=0)
    best_known = (np.abs(gain.of(known.values)) - known.costs).max(initial=-np.inf)
    for term, verdicts, bits in finished:
        saved = gain.of(verdicts)
        # The ranking takes a threshold in a condition for a clear cut, which flatters it.
        has_threshold = any(head_of(each) in COMPARISONS for each in subterms(term))
        if has_threshold and saved - bits < max(best, best_known) - 1:
            continue
        # Among a few panels no clause pays for itself, but the ranking has more to go on.
        if saved - bits > best - NEARLY_AS_GOOD and saved > min(bits, gain.most / 2):
            yield term, verdicts


def _new(clauses: Bank, known: Bank) -> Bank:
    """Without those that a cheaper test matches on every panel, or contradicts."""
    agreement = (2 * clauses.values - 1) @ np.where(known.values, 1.0, -1.0).T
    is_same = np.abs(agreement) == known.values.shape[1]
    return clauses.take(~(is_same & (known.costs < clauses.costs[:, None])).any(axis=1))


def _variables(space: Space) -> int:
    counts = space.facts.tables[KIND].counts.tolist() if KIND in space.facts.tables else [0]
    for size, most in enumerate(MOST_CHOICES):
        if not 0 < np.mean([math.perm(count, size + 1) for count in counts]) <= most:
            return size
    return len(MOST_CHOICES)


def _unexplained(tests: Bools, costs: Floats, is_left: Bools, most: int) -> Iterator[Bools]:
    """For the best few tests that differ, the panels that each leaves to another test."""
    merits = np.abs(Gain(is_left, ~is_left).of(tests)) - costs
    for _ in range(most):
        if not len(tests) or merits.max() == -np.inf:
            return
        test = tests[merits.argmax()]
        bits = [Gain(is_left & among, ~is_left & among).most for among in (~test, test)]
        if max(bits) < CHEAPEST:
            return
        yield test if bits[1] > bits[0] else ~test
        merits[np.abs((tests == test).mean(axis=1) - 0.5) > 0.35] = -np.inf


def _finished(clause: Clause, literals: Literals, gain: Gain) -> tuple[Term, Bools]:
    """With its thresholds tuned, and as separate tests if nothing needs its figures to differ."""
    words, tuned = literals.words.copy(), tuple(map(list, literals.by_sort))
    for sort, bit in sorted({(use.sort, use.bit) for use in clause.uses}):
        if tuned[sort][bit].numbers is not None:
            options, scores = list(_finer(tuned[sort][bit])), []
            for option in options:
                literals.put(words, sort, bit, option)
                scores.append(gain.of(clause.verdicts(literals, words)))
            best = np.flatnonzero(np.array(scores) == max(scores))
            tuned[sort][bit] = options[best[len(best) // 2]]
            literals.put(words, sort, bit, tuned[sort][bit])
    verdicts = clause.verdicts(literals, words)
    if not clause.is_universal:
        pieces = [clause.only(piece) for piece in clause.pieces()]
        apart = np.all([piece.verdicts(literals, words) for piece in pieces], axis=0)
        if gain.of(apart) >= gain.of(verdicts):
            return conjunction(*(piece.term(tuned) for piece in pieces)), apart
    return clause.term(tuned), verdicts


def _finer(literal: Literal) -> Iterator[Literal]:
    """At thresholds of three digits that let from half to twice as many cases pass."""
    assert literal.numbers is not None
    known = literal.numbers[~np.isnan(literal.numbers)]
    shares = np.minimum(literal.truths.sum() / len(known) * np.geomspace(0.5, 2, FINE_RUNGS), 1)
    rungs = np.unique(np.quantile(known, shares if literal.term[0] == "<" else 1 - shares))
    middles = (rungs[1:] + rungs[:-1]) / 2 if len(rungs) > 1 else [literal.term[2]]
    return (literal.at(threshold) for threshold in sorted({float(f"{m:.3g}") for m in middles}))


def _bank(found: dict[Term, Bools], space: Space) -> Bank:
    terms = list(found)
    costs = [cost_of(term, space.facts) for term in terms]
    places = ([space.prices.place(*name) for name in cost.names.items()] for cost in costs)
    names = [np.bitwise_or.reduce(space.prices.names(each)) for each in places]
    return Bank(
        np.array(list(found.values()), float).reshape(len(terms), len(space.facts)),
        np.array([cost.bits for cost in costs]),
        np.array(names, np.uint64).reshape(len(terms), WORDS),
        scale_rows(scales.COUNTS, len(terms), form=TRUTH),
        lambda row, _: terms[row],
    )
