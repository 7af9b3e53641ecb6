"""Quantities that recur in solved rules."""

import math
from typing import Any, Literal

from pydantic import Field, model_validator

from whichside.api.model import Model
from whichside.api.terms import TermText
from whichside.rules import version_1

MAX_CONCEPTS = 500
RECALL = 0.25
"""How often a rule is built from a remembered quantity, and not afresh."""


class Concept(Model):
    term: TermText
    """What is measured or counted."""
    share: float = Field(gt=0, le=1)
    """The share of the rules that used it again, after the first."""

    def cost(self, spelt_out: float) -> float:
        """Its bits, given what its parts cost."""
        return -math.log2(2**-spelt_out + RECALL * self.share)


class ConceptFile(Model):
    format_version: Literal[2]
    """A file of format 1 is read too."""
    concepts: list[Concept] = Field(max_length=MAX_CONCEPTS)
    """The quantities that recur."""

    @model_validator(mode="before")
    @classmethod
    def _migrated(cls, stored: Any) -> Any:
        return version_1.migrate_concepts(stored)
