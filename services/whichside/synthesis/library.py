"""A library: the functions that programs may call, and a prior over their names."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache, cached_property
from importlib.resources import files
from typing import NamedTuple

from google.protobuf import json_format

from whichside.common.errors import InvalidInputError
from whichside.logo.checking import Checker, Definition
from whichside.logo.drawing import Drawing
from whichside.logo.figures import figures_in
from whichside.logo.loading import by_name, load
from whichside.logo.syntax import Term, show_lines, tokens
from whichside.synthesis.writing.rewriting import Rewriter, UnmatchableError, inline
from whichside.v1 import synthesis_pb2

FORMAT_VERSION = 1


class Function(NamedTuple):
    name: str
    source: str


@dataclass(frozen=True, eq=False)
class Library:
    """`Library()` has only the primitives."""

    definitions: Mapping[str, Definition] = field(default_factory=dict)
    weights: Mapping[str, float] = field(default_factory=dict)
    """The probability of each name."""
    examples: Mapping[str, str] = field(default_factory=dict)
    """A typical call of each function, for its picture."""

    @cached_property
    def rewriter(self) -> Rewriter:
        return Rewriter(self.definitions, self.weights)

    @cached_property
    def functions(self) -> list[Function]:
        return [Function(each.name, show_lines([each.form])) for each in self.definitions.values()]

    @cached_property
    def figures(self) -> dict[str, Drawing]:
        return figures_in(self.functions)

    def needed_by(self, terms: Iterable[Term]) -> set[str]:
        """The functions that the terms call, directly or not."""
        needed: set[str] = set()
        pending = list(tokens(terms))
        while pending:
            if (name := pending.pop()) in self.definitions and name not in needed:
                needed.add(str(name))
                _, parameters, body = self.definitions[str(name)]
                pending += set(tokens(body)).difference(parameters)
        return needed

    def extended(self, definitions: Iterable[Definition]) -> "Library":
        """With more functions. Where one replaces another, the old one's callers are unchanged."""
        given = by_name(definitions)
        new = {name for name in given if self.definitions.get(name) != given[name]}
        if not new:
            return self
        replaced, kept = new.intersection(self.definitions), {}
        for name, definition in self.definitions.items():
            with suppress(UnmatchableError):
                if replaced and replaced & self.needed_by(definition.body):
                    definition = definition._replace(
                        body=inline(definition.body, {}, self.definitions)
                    )
                kept[name] = definition
        kept |= {name: given[name] for name in given if name in new}
        Checker(kept, {})
        examples = {name: call for name, call in self.examples.items() if name not in new}
        return Library(kept, self.weights, examples)

    @classmethod
    def from_message(cls, message: synthesis_pb2.Library) -> "Library":
        if message.format_version != FORMAT_VERSION:
            raise InvalidInputError(
                f"library: format_version is {message.format_version}, not {FORMAT_VERSION}"
            )
        if not all(0 < weight <= 1 for weight in message.weights.values()):
            raise InvalidInputError("library: each weight must be above 0 and at most 1")
        definitions = load(message.functions).definitions
        return cls(definitions, dict(message.weights), dict(message.examples))

    def to_message(self) -> synthesis_pb2.Library:
        message = synthesis_pb2.Library(
            format_version=FORMAT_VERSION, weights=self.weights, examples=self.examples
        )
        for name, source in self.functions:
            message.functions.add(name=name, source=source)
        return message


@cache
def shipped_library() -> Library:
    text = files(__package__).joinpath("library.json").read_text(encoding="utf-8")
    return Library.from_message(json_format.Parse(text, synthesis_pb2.Library()))
