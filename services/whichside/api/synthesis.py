"""Drawings to programs, programs to drawings, and drawings to a library."""

from pydantic import Field, field_validator

from whichside.api.libraries import Function, LibraryField, LibraryFile
from whichside.api.model import Model, limit_characters
from whichside.images.field import Image
from whichside.logo.syntax import MAX_CHARACTERS

MAX_SIDE = 16_384


class Program(Model):
    source: str
    """In LOGO."""
    redraw: Image
    """What the program draws: a PNG of the panel's size."""
    fidelity: float
    """The F1 of ink between the panel and the redraw, from 0 to 1."""


class SynthesizeRequest(Model):
    panels: list[Image] = Field(min_length=1, max_length=200)
    """The drawings to write programs for."""
    library: LibraryField = Field(default=[])
    """Functions to add to the shipped library, or a learned library to use in its place."""
    invent: bool = True
    """Make a function of each figure that recurs across the panels."""
    rivals: int = Field(default=0, ge=0, le=4)
    """The most other readings to return for a panel whose ink is ambiguous."""


class SynthesizedProgram(Program):
    tokens: int
    """Its names and numbers."""
    bits: float
    """Its cost under the library's prior."""
    rivals: list[str]
    """Programs for other readings of the same ink."""


class SynthesizeReply(Model):
    programs: list[SynthesizedProgram]
    """One for each panel."""
    library: list[Function]
    """The functions that the programs call."""


class RenderRequest(Model):
    source: str
    """A LOGO program."""
    library: LibraryField = Field(default=[])
    """The shipped library's functions need not be listed."""
    width: int = Field(default=400, ge=1, le=MAX_SIDE)
    """In pixels."""
    height: int = Field(default=400, ge=1, le=MAX_SIDE)
    """In pixels."""
    svg: bool = False
    """Return SVG as well."""

    @field_validator("source")
    @classmethod
    def _within_the_limit(cls, source: str) -> str:
        limit_characters("source", [source], MAX_CHARACTERS)
        return source


class RenderReply(Model):
    image: Image
    """A PNG."""
    svg: str | None = None
    """The same drawing as SVG, if asked for."""


class LearnLibraryRequest(Model):
    panels: list[Image] = Field(min_length=2, max_length=3000)
    """The drawings to learn from."""
    invent: bool = True
    """Also make a function of each figure that recurs."""


class LearnLibraryReply(Model):
    library: LibraryFile
    """Save it, and pass it as `library` in later requests."""
    tokens_before: int
    """The size of all the panels' programs, written with the primitives alone."""
    tokens_after: int
    """Their size when written with the library."""
