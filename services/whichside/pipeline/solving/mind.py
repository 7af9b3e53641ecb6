"""The mind model: what it costs to state a theory, for CompLog to add up."""

from collections.abc import Iterator, Sequence

import numpy as np

from whichside.api import ConceptFile
from whichside.logic.evaluation import Evaluator
from whichside.logic.facts import panel_count
from whichside.logic.operators import OPERATOR_BITS, exception_bits
from whichside.logic.prolog_rules import name_of
from whichside.logic.scales import scale_of_test
from whichside.logic.theory import Clause, Quantity, Test, Theory
from whichside.pipeline.solving.concepts import WORTH_NAMING
from whichside.pipeline.solving.partings import Parting
from whichside.v1.complog_pb2 import MindRule

RULE_BITS = 8.0
"""Paid by every rule: the vocabulary has far more quantities than its prices alone would allow."""
UNDEFINED_BITS = 1.1
"""For each example that a test sorts only because there is nothing in it to measure."""


class Mind:
    """Each concept is paid for once, however often a theory uses it."""

    def __init__(self, examples: Evaluator, concepts: ConceptFile) -> None:
        self.examples = examples
        self._learned = {concept.clause: concept for concept in concepts.concepts}
        self._rules: dict[tuple[str, str], float] = {}

    def goals(self, theory: Theory) -> list[str]:
        """Its kinds and predicates. Asking adds the ways to derive them to the model."""
        goals: dict[str, float] = {}
        for clause in theory.clauses:
            parts = self._parts(clause)
            goals |= parts
            if (cost := self._named_cost(clause)) is not None:
                self._rules["", name_of(clause)] = cost
                self._rules |= {(name_of(clause), part): 0.0 for part in parts}
        self._rules |= {("", goal): cost for goal, cost in goals.items()}
        return list(goals)

    def model(self) -> list[MindRule]:
        return [
            MindRule(cost=cost, conditions=[condition] * bool(condition), conclusion=conclusion)
            for (condition, conclusion), cost in self._rules.items()
        ]

    def named_in(self, theory: Theory) -> list[Clause]:
        return [clause for clause in theory.clauses if self._named_cost(clause) is not None]

    def extra_bits(self, theory: Theory, partings: Sequence[Parting], exceptions: int) -> float:
        """For putting the concepts together, and for the panels that they do not explain."""
        operators = [name for test in theory.tests for name in _operators(test, self.examples)]
        operators += ["and"] * (len(theory.tests) - 1)
        undefined = sum(parting.undefined for parting in partings) / len(partings)
        excuses = exception_bits(exceptions, panel_count(self.examples.facts))
        return (
            RULE_BITS
            + sum(map(OPERATOR_BITS.__getitem__, operators))
            + excuses
            + UNDEFINED_BITS * undefined
        )

    def _parts(self, clause: Clause) -> dict[str, float]:
        table = self.examples.facts[clause.of.kind]
        named = {
            f"{kind}.{name}": table.predicates[name].cost for kind, name in clause.predicates()
        }
        return {table.kind.name: table.kind.cost, **named}

    def _named_cost(self, clause: Clause) -> float | None:
        if clause not in self._learned:
            return None
        spelt_out = sum(self._parts(clause).values())
        cost = max(self._learned[clause].cost(spelt_out), 0)
        return cost if cost < spelt_out - WORTH_NAMING else None


def _operators(test: Test, examples: Evaluator) -> Iterator[str]:
    quantity, scale = test.quantity, scale_of_test(test, examples.facts)
    for selection in test.selections:
        yield from ["second_property"] * (len(selection.having) > 1)
        yield from ["lacking"] * len(selection.lacking)
    if test.minus:
        yield "minus"
        yield from ["offset"] * (abs(test.threshold) >= 1)
    if len({selection.kind for selection in test.selections}) > 1:
        yield "two_kinds"
    if (quantity.summary, test.minus, test.threshold) == ("count", None, 0.5):
        yield "some"
    elif quantity.counts or (not test.minus and _has_choice(quantity, examples)):
        yield quantity.summary
    if test.comparison == "=":
        yield "equal"
    if test.threshold != scale.landmark and not (scale.whole_numbers and abs(test.threshold) < 1):
        yield "threshold"


def _has_choice(quantity: Quantity, examples: Evaluator) -> bool:
    """With one value in every panel, no quantifier is needed."""
    spread = Quantity("spread", quantity.of, quantity.measure, quantity.to)
    return not np.isnan(examples.quantity(spread)).all()
