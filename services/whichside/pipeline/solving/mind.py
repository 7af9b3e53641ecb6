"""The mind model: what it costs to state a theory, for CompLog to add up."""

import math
from collections.abc import Iterable, Iterator

import numpy as np

from whichside.logic.evaluation import Evaluator
from whichside.logic.facts import Facts
from whichside.logic.operators import OPERATOR_BITS
from whichside.logic.scales import scale_of_test
from whichside.logic.theory import Quantity, Test, Theory
from whichside.v1.complog_pb2 import MindRule


def concepts_in(theory: Theory) -> list[str]:
    """Kinds and predicates. Each is paid for once, however often it is used."""
    kinds = (s.kind for test in theory.tests for s in test.selections)
    names = (f"{kind}.{name}" for test in theory.tests for kind, name in test.predicates())
    return sorted({*kinds, *names})


def mind_model(concepts: Iterable[str], facts: Facts) -> list[MindRule]:
    def cost(concept: str) -> float:
        kind, _, name = concept.partition(".")
        return (facts[kind].predicates[name] if name else facts[kind].kind).cost

    return [MindRule(cost=cost(concept), conclusion=concept) for concept in sorted(set(concepts))]


def syntax_bits(theory: Theory, examples: Evaluator) -> float:
    """The bits for putting the concepts together."""
    operators = (name for test in theory.tests for name in _operators(test, examples))
    joins = (len(theory.tests) - 1) * OPERATOR_BITS["and"]
    return joins + sum(OPERATOR_BITS[name] for name in operators)


def exception_bits(exceptions: int, panels: int) -> float:
    """Says how many there are, and which."""
    return math.log2(math.comb(panels, exceptions)) + exceptions


def _operators(test: Test, examples: Evaluator) -> Iterator[str]:
    quantity, scale = test.quantity, scale_of_test(test, examples.facts)
    for selection in test.selections:
        yield from ["second_property"] * (len(selection.having) > 1)
        yield from ["lacking"] * len(selection.lacking)
    if len(set(test.selections)) > 1:
        yield "pair"
    if test.minus:
        yield "minus"
        yield from ["offset"] * (abs(test.threshold) >= 1)
    if quantity.counts or (not test.minus and _has_choice(quantity, examples)):
        yield quantity.summary
    if test.comparison == "=":
        yield "equal"
    if test.threshold != scale.landmark and not (scale.whole_numbers and abs(test.threshold) < 1):
        yield "threshold"


def _has_choice(quantity: Quantity, examples: Evaluator) -> bool:
    """With one value in every panel, no quantifier is needed."""
    spread = Quantity("spread", quantity.of, quantity.measure, quantity.to)
    return not np.isnan(examples.quantity(spread)).all()
