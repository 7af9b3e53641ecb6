"""Learning across problems: clauses that recur in solved rules get a name, and cost less."""

import math
from collections import Counter
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Literal

from pydantic import Field

from whichside.logic.theory import Clause, Theory
from whichside.pipeline.operation import Model

RECALL = 0.25
"""How often a rule is built from a remembered clause, and not afresh."""
WORTH_NAMING = 0.5
"""The fewest bits that a name must save."""


class Concept(Model):
    clause: Clause
    share: float = Field(gt=0, le=1)
    """The share of the rules that used it again, after the first."""

    def cost(self, spelt_out: float) -> float:
        """Its bits, given what its parts cost."""
        return -math.log2(2**-spelt_out + RECALL * self.share)


class ConceptFile(Model):
    format_version: Literal[1]
    concepts: list[Concept] = Field(max_length=500)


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
