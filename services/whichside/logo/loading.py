"""Reads the definitions in a library or a program."""

from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import NamedTuple, Protocol

from whichside.common.errors import InvalidInputError, LimitExceededError
from whichside.logo.checking import Checker, Definition, Type
from whichside.logo.syntax import MAX_CHARACTERS, Term, parse


class HasSource(Protocol):
    @property
    def source(self) -> str: ...


class Functions(NamedTuple):
    """Definitions whose types have been checked."""

    definitions: Mapping[str, Definition]
    types: Mapping[str, Type]


def load(library: Iterable[HasSource]) -> Functions:
    """A library is checked once, however many programs run with it."""
    return _load(tuple(function.source for function in library))


@lru_cache(maxsize=16)
def _load(sources: tuple[str, ...]) -> Functions:
    definitions = by_name(read_library(sources))
    return Functions(definitions, Checker(definitions, {}).types)


def read_library(sources: Iterable[str]) -> list[Definition]:
    definitions: list[Definition] = []
    characters = 0
    for index, source in enumerate(sources):
        if (characters := characters + len(source)) > MAX_CHARACTERS:
            raise LimitExceededError(f"library is longer than {MAX_CHARACTERS:,} characters")
        try:
            definitions += map(Definition.of, parse(source))
        except InvalidInputError as error:
            raise type(error)(f"library[{index}]: {error}") from error
    return definitions


def read_program(source: str) -> tuple[list[Definition], list[Term]]:
    """Its own definitions, and its actions."""
    definitions, actions = [], []
    for term in parse(source):
        if isinstance(term, tuple) and term[0] == "define":
            definitions.append(Definition.of(term))
        else:
            actions.append(term)
    return definitions, actions


def by_name(definitions: Iterable[Definition]) -> dict[str, Definition]:
    named: dict[str, Definition] = {}
    for definition in definitions:
        if named.setdefault(definition.name, definition) != definition:
            raise InvalidInputError(f"{definition.name} is defined twice, in different ways")
    return named
