"""Drawings to programs, programs to drawings, and drawings to a library."""

from pydantic import Field

from whichside.api.libraries import Function, LibraryField, LibraryFile
from whichside.api.model import Model
from whichside.images.field import Image

MAX_SIDE = 16_384


class Program(Model):
    source: str
    redraw: Image
    fidelity: float


class SynthesizeRequest(Model):
    panels: list[Image] = Field(min_length=1, max_length=200)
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
    library: list[Function]
    """The functions that the programs call."""


class RenderRequest(Model):
    source: str
    library: LibraryField = Field(default=[])
    """The shipped library's functions need not be listed."""
    width: int = Field(default=400, ge=1, le=MAX_SIDE)
    height: int = Field(default=400, ge=1, le=MAX_SIDE)
    svg: bool = False
    """Return SVG as well."""


class RenderReply(Model):
    image: Image
    svg: str | None = None


class LearnLibraryRequest(Model):
    panels: list[Image] = Field(min_length=2, max_length=3000)
    invent: bool = True
    """Also make a function of each figure that recurs."""


class LearnLibraryReply(Model):
    library: LibraryFile
    """Save it, and pass it as `library` in later requests."""
    tokens_before: int
    """The size of all the panels' programs, written with the primitives alone."""
    tokens_after: int
