"""The best terms that hold on the left panels and not on the right ones."""

from collections.abc import Iterable, Iterator

import numpy as np

from whichside.common.arrays import Bools
from whichside.common.call import Call
from whichside.ilp.terms import arithmetic, connectives, panels
from whichside.ilp.terms.banks import Bank, joined
from whichside.ilp.terms.connectives import Rule
from whichside.ilp.terms.cuts import FOR_LEFT
from whichside.ilp.terms.disguises import is_count_in_disguise
from whichside.ilp.terms.proposals import proposals
from whichside.ilp.terms.space import Space
from whichside.ilp.terms.tests import Tests, all_of, tests_on
from whichside.rules.cost import exception_bits
from whichside.rules.quantifiers import quantified
from whichside.rules.terms import Term, conjuncts, head_of, negation

BATCH = 100_000
MOST_MENDED = 8
WORDINGS = 4
"""Terms with the same values on the examples may differ on a query, or be easier to say."""
EXCEPTIONS = 0.22
"""The share of the panels that a rule may get wrong."""


def induce(space: Space, is_left: Bools, most: int, call: Call) -> list[Term]:
    """Best first, by a rough measure."""
    allowed = range(int(EXCEPTIONS * len(is_left)) + 1)
    excuses = np.array([exception_bits(count, len(is_left)) for count in allowed])
    wholes: list[Tests] = []
    lefts: list[Tests] = []
    rights: list[Tests] = []
    plain: list[Tests] = []

    def add(bank: Bank) -> None:
        call.check()
        whole, left, right = tests_on(bank, is_left, excuses, space)
        wholes.append(whole.best(2 * most))
        lefts.append(left.best(space.few(500)))
        rights.append(right.best(space.few(500)))
        plain.append(connectives.plain(bank, space))

    for bank in _banks(space, is_left):
        add(bank)
    if not wholes:
        return []
    if space.tries_clauses and (
        clauses := proposals(space, is_left, all_of(wholes), all_of(lefts + rights), call)
    ):
        add(clauses)
    joint = list(connectives.equivalences(all_of(plain), is_left, excuses, space))
    for parts, for_left in ((lefts, True), (rights, False)):
        best = connectives.worth_joining(all_of(parts), space)
        for merit, term in connectives.conjunctions(
            best, is_left == for_left, excuses, most // 8, space
        ):
            rule = _as_one_test(term)
            joint.append(Rule(merit, rule if for_left else negation(rule)))
    joint.sort(key=lambda rule: -rule.merit)
    singles = list(_alone(all_of(wholes).distinct(most - most // 4, copies=WORDINGS)))
    singles = [rule for rule in singles if not is_count_in_disguise(rule.term, space.panels)]
    rules = [*singles, *joint[: most // 4]]
    terms = [rule.term for rule in sorted(rules, key=lambda rule: -rule.merit)]
    return [*_mended(singles[:MOST_MENDED], is_left, space), *terms]


def _mended(rules: list[Rule], is_left: Bools, space: Space) -> Iterator[Term]:
    """An extreme passes over a thing with nothing to measure, where "every … some …" fails."""
    for term in (rule.term for rule in rules):
        if (restated := quantified(term)) != term and head_of(restated) in ("all", "some"):
            wrong = [np.count_nonzero(space.panels.holds(t) != is_left) for t in (term, restated)]
            if wrong[1] < wrong[0]:
                yield restated


def _as_one_test(term: Term) -> Term:
    """That the least is at least some number, and the most at most, says that all have it."""
    match sorted(conjuncts(term), key=head_of):
        case [("<=", ("most", *own), high), (">=", ("least", *other), low)] if (own, high) == (
            other,
            low,
        ):
            return ("all", *own[:-1], ("=", own[-1], low))
    return term


def _banks(space: Space, is_left: Bools) -> Iterator[Bank]:
    operands = []
    for bank in _in_batches(panels.quantities(space)):
        operands.append(arithmetic.comparable(bank, space))
        yield joined([bank, arithmetic.equalities(bank, is_left, space)])
    for bank in _in_batches(arithmetic.arithmetic(joined(operands), space) if operands else ()):
        yield joined([bank, arithmetic.equalities(bank, is_left, space)])


def _in_batches(banks: Iterable[Bank]) -> Iterator[Bank]:
    """Large enough that the kernels do the work, and small enough to stay in the cache."""
    batch: list[Bank] = []
    for bank in banks:
        batch.append(bank)
        if sum(each.values.size for each in batch) > BATCH:
            yield joined(batch)
            batch = []
    if batch:
        yield joined(batch)


def _alone(tests: Tests) -> Iterator[Rule]:
    truths = tests.truths()
    for row, merit in enumerate(tests.merits.tolist()):
        term = truths.spell(row, ())
        yield Rule(merit, term if tests.cuts[row, FOR_LEFT] else negation(term))
