"""Inductive logic programming on a user's own task."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from whichside.api.model import Model, limit_characters

MOST_SECONDS = 3600
MOST_CHARACTERS = 32_000_000

Name = Annotated[str, Field(min_length=1, max_length=255)]
Files = Annotated[dict[Name, str], Field(max_length=200)]
StopReason = Literal["solved", "noise", "exhausted", "node_limit", "timeout", "cancelled"]

EXAMPLE = {
    "bk.pl": "parent(ann,bob). parent(bob,cy). parent(cy,di).",
    "exs.pl": "pos(grand(ann,cy)). pos(grand(bob,di)). neg(grand(ann,bob)). neg(grand(ann,di)).",
    "bias.pl": "head_pred(grand,2). body_pred(parent,2).",
}


class LearnRequest(Model):
    files: Files = Field(examples=[EXAMPLE])
    """By name: Popper's bk.pl, exs.pl and bias.pl; Aleph's .b, .f and .n; or Aleph's single file.
    Add any files that those consult. Or one or more .csv tables, with a `target`."""
    target: Name | None = None
    """For tables: the column to predict, as COLUMN, or as COLUMN=VALUE for one of its values."""
    keys: list[Name] = Field(default_factory=list, max_length=100)
    """For tables: the columns that name or link rows. A=B links two that differ in name."""
    timeout_s: float = Field(default=60, gt=0, le=MOST_SECONDS)
    """For the whole call. When it runs out, the reply holds the best theory so far."""
    test_files: Files = Field(default_factory=dict)
    """Examples to score on, never to learn from: .f and .n files, files of pos/1 and neg/1,
    or more rows of the tables."""
    settings: dict[Name, bool | int | float | Name] = Field(default_factory=dict, max_length=100)
    """These override the files' own, as in {"noise": 5, "negation": true}."""
    folds: int | None = Field(default=None, ge=2, le=100)
    """Also cross-validate, with this many stratified folds."""
    theories: int = Field(default=1, ge=1, le=20)
    """How many to find. Those after the best are `alternatives`."""

    @model_validator(mode="after")
    def _within_the_limit(self) -> Self:
        texts = [*self.files.values(), *self.test_files.values()]
        limit_characters("files", texts, MOST_CHARACTERS)
        return self


class Confusion(Model):
    """Counts from running a theory in SWI-Prolog."""

    tp: int
    """Positives that it proves."""
    fn: int
    """Positives that it does not prove."""
    tn: int
    """Negatives that it does not prove."""
    fp: int
    """Negatives that it proves."""
    accuracy: float
    """The share of the examples that it has right."""


class LearnedTheory(Confusion):
    theory: str
    """Prolog, a clause a line. Empty if none was found."""
    size: int
    """Literals, with the heads."""
    test: Confusion | None
    """Its counts on `test_files`, if any were sent."""


class CrossValidation(Model):
    accuracy: float
    """The mean over the folds."""
    standard_error: float
    """Of that mean."""
    folds: list[Confusion]
    """The counts on each held-out fold."""


class LearnReply(LearnedTheory):
    stop_reason: StopReason
    """Why the search ended. `solved`: every example is right. `noise`: errors were allowed."""
    uncovered: list[str]
    """The first hundred positives that the theory does not prove."""
    covered_negatives: list[str] = Field(default_factory=list)
    """The first hundred negatives that it proves."""
    choice: Literal["exact", "tolerant"] | None = None
    """Whether the search trusted every label, or allowed for wrong ones."""
    choice_reason: str = ""
    """Why that choice was made."""
    background: str = ""
    """For tables: their rows as the Prolog facts that the theory calls."""
    likely_causes: list[str]
    """The limits or declarations that probably leave positives uncovered."""
    ignored: list[str]
    """Settings, constraints and directives that are not honoured."""
    warnings: list[str]
    """Lines that were skipped, and reasons to doubt the theory."""
    alternatives: list[LearnedTheory]
    """The next best theories, if `theories` is above 1."""
    cross_validation: CrossValidation | None
    """Null unless `folds` was given."""
