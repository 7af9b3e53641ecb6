"""Programs to Prolog."""

from pydantic import Field, field_validator

from whichside.api.libraries import LibraryField
from whichside.api.model import Model, limit_characters
from whichside.api.terms import TermText
from whichside.logo.syntax import MAX_CHARACTERS

MAX_PROGRAMS = 400


class TransduceRequest(Model):
    programs: list[str] = Field(min_length=1, max_length=MAX_PROGRAMS)
    """The panels are named p1, p2, ... in this order."""
    library: LibraryField = []
    """The functions that the programs call, besides the shipped ones."""
    rules: list[TermText] = Field(default=[], max_length=100)
    """Terms to write as Prolog. The facts then include every hull that they speak of."""
    paper_facts_only: bool = False
    """Only trace/2, has_info/5 and their comparisons."""
    diagrams: bool = False
    """Also draw each program's state diagram."""
    positives: int = Field(default=0, ge=0, le=MAX_PROGRAMS)
    """If above 0, also return an Aleph task in which the first so many panels are positive."""

    @field_validator("programs")
    @classmethod
    def _within_the_limit(cls, programs: list[str]) -> list[str]:
        for index, program in enumerate(programs):
            limit_characters(f"programs[{index}]", [program], MAX_CHARACTERS)
        return programs


class TransduceReply(Model):
    prolog: str
    """The panels' facts, and the clauses of the named ideas, for plain SWI-Prolog."""
    rules: list[str] = []
    """For each of the request's terms, the clauses of left/1. Add one of them to `prolog`."""
    diagrams: list[str] | None = None
    """Each program's decorated state diagram, as SVG."""
    aleph_files: dict[str, str] | None = None
    """By name, if `positives` is above 0."""
