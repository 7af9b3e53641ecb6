"""A term of the rule language, in a request or a stored file."""

from typing import Annotated

from pydantic import AfterValidator

from whichside.common.errors import InvalidInputError
from whichside.rules.syntax import parse


def _parses(text: str) -> str:
    try:
        term = parse(text)
    except InvalidInputError as error:
        raise ValueError(str(error)) from error
    if not isinstance(term, tuple):
        raise ValueError("a number or a variable alone says nothing about a panel")
    return text


TermText = Annotated[str, AfterValidator(_parses)]
