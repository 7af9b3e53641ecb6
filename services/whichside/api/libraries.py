"""A library of LOGO functions: a list of them, or the file that library learning makes."""

from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from whichside.api.model import Model, limit_characters
from whichside.images.field import Image
from whichside.logo.syntax import MAX_CHARACTERS

MAX_FUNCTIONS = 200


class Function(Model):
    """A LOGO function."""

    name: str
    """What programs call it."""
    source: str
    """Its definition, in LOGO."""
    picture: Image | None = None
    """What it draws, for a function that a rule speaks of."""


def _within_the_limit(functions: list[Function]) -> list[Function]:
    limit_characters("library", (function.source for function in functions), MAX_CHARACTERS)
    return functions


Functions = Annotated[
    list[Function], Field(max_length=MAX_FUNCTIONS), AfterValidator(_within_the_limit)
]


class LibraryFile(Model):
    """A learned library. It takes the place of the shipped one."""

    format_version: Literal[1]
    """Of this file."""
    functions: Functions
    """Those that programs may call."""
    weights: dict[str, Annotated[float, Field(gt=0, le=1)]] = Field(default={})
    """The probability of each name."""
    examples: dict[str, str] = Field(default={})
    """A typical call of each function, for its picture."""


LibraryField = Functions | LibraryFile
