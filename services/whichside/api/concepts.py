"""Clauses that recur in solved rules."""

import math
from typing import Literal

from pydantic import Field

from whichside.api.model import Model
from whichside.logic.theory import Clause

RECALL = 0.25
"""How often a rule is built from a remembered clause, and not afresh."""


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
