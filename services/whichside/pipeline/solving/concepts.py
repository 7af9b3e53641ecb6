"""Learning across problems: clauses that recur in solved rules get a name, and cost less."""

from collections import Counter
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from whichside.api import Concept, ConceptFile
from whichside.logic.theory import Theory

WORTH_NAMING = 0.5
"""The fewest bits that a name must save."""


def learn_concepts(theories: Sequence[Theory]) -> ConceptFile:
    """`theories` holds the rule of each solved problem."""
    uses = Counter(clause for theory in theories for clause in theory.clauses)
    recurring = [(clause, count) for clause, count in uses.most_common(500) if count > 1]
    concepts = [
        Concept(clause=clause, share=(count - 1) / len(theories)) for clause, count in recurring
    ]
    return ConceptFile(format_version=1, concepts=concepts)


@cache
def shipped_concepts() -> ConceptFile:
    return ConceptFile.model_validate_json(Path(__file__).with_suffix(".json").read_bytes())
