"""The mind model: the ways to bring each name to mind, from which CompLog takes the cheapest."""

from collections.abc import Iterable

from whichside.api import ConceptFile
from whichside.rules.checking import objection_to
from whichside.rules.cost import Cost, cost_of
from whichside.rules.facts import Facts
from whichside.rules.syntax import parse
from whichside.v1.complog_pb2 import MindRule

WORTH_NAMING = 0.5
"""The fewest bits that a concept must save."""


def mind_model(costs: Iterable[Cost], concepts: ConceptFile | None, facts: Facts) -> list[MindRule]:
    """A name is paid for once, however often a rule uses it. A concept brings all of its own."""
    names = {name: bits for cost in costs for name, bits in cost.names.items()}
    rules = [MindRule(cost=bits, conclusion=name) for name, bits in names.items()]
    for index, concept in enumerate(concepts.concepts if concepts else ()):
        term, title = parse(concept.term), f"concept {index}"
        if objection_to(("defined", term), facts):
            continue
        parts = cost_of(term, facts).names
        bits = max(concept.cost(sum(parts.values())), 0)
        if parts.keys() <= names.keys() and bits < sum(parts.values()) - WORTH_NAMING:
            rules.append(MindRule(cost=bits, conclusion=title))
            rules += (MindRule(conditions=[title], conclusion=part) for part in parts)
    return rules
