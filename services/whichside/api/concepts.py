"""What is learned from rules: the terms that recur, and the names usual in each context."""

from typing import Annotated, Any, Literal

from pydantic import Field, model_validator

from whichside.api.model import Model
from whichside.api.terms import TermText
from whichside.rules import version_1

MAX_CONCEPTS = 500

PriceChanges = Annotated[dict[str, Annotated[float, Field(ge=-20, le=20)]], Field(max_length=2000)]


class Concept(Model):
    term: TermText
    """`any` stands for any part. Its numbers and the direction of its tests do not matter."""
    share: float = Field(gt=0, le=1)
    """The share of the rules that used it again, after the first."""


class ConceptFile(Model):
    format_version: Literal[2]
    """A file of format 1 is read too."""
    concepts: list[Concept] = Field(max_length=MAX_CONCEPTS)
    """The terms that recur."""
    prices: dict[str, PriceChanges] = Field(default={}, max_length=200)
    """By context, or "anywhere", and by name: the bits to add to its price."""

    @model_validator(mode="before")
    @classmethod
    def _migrated(cls, stored: Any) -> Any:
        return version_1.migrate_concepts(stored)
