"""The text of terms: `parse(text_of(term)) == term`."""

import difflib
import re
from collections.abc import Iterable
from functools import lru_cache

import numpy as np

from whichside.common.errors import InvalidInputError
from whichside.rules.binders import BINDERS
from whichside.rules.operators import COMPARISONS
from whichside.rules.terms import TRUE, Compound, Term

MAX_LENGTH = 20_000
MAX_DEPTH = 60
MAX_NUMBER = 1e9

Places = dict[Term, int]

_BINDING = {"iff": 1, "or": 2, "and": 3, **dict.fromkeys(COMPARISONS, 5)}
_BINDING |= {"+": 6, "-": 6, "*": 7, "/": 7}
_NOT, _NEGATIVE = 4, 8
_TOKEN = re.compile(r"[0-9]+\.?[0-9]*|\.[0-9]+|[A-Za-z_][A-Za-z0-9_]*|[<>!=]=|\S")
_VARIABLE = re.compile(r"[a-z][0-9]*")
_NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_]*")
_NUMBER = re.compile(r"\.?[0-9]")
_KEYWORDS = {"in", "if", "not", *_BINDING}
_AS_TYPED = str.maketrans({"−": "-", "–": "-", "×": "*", "\ufeff": " "})
_SYNONYMS = {"==": "=", "≥": ">=", "≤": "<=", "≠": "!=", "every": "all"}


@lru_cache(maxsize=2000)
def parse(text: str) -> Term:
    return parse_with_places(text)[0]


def parse_with_places(text: str, start: int = 0, stop: int | None = None) -> tuple[Term, Places]:
    """The term in `text[start:stop]`, and where in the text each part of it first begins."""
    if len(text) > MAX_LENGTH:
        raise InvalidInputError(f"a term has at most {MAX_LENGTH:,} characters")
    parser = _Parser(text, start, len(text) if stop is None else stop)
    term = parser.term(0, 0)
    parser.expect("")
    return term, parser.places


def place_in(text: str, offset: int) -> str:
    """Such as "column 7", with the line if the text has several."""
    line, column = text.count("\n", 0, offset) + 1, offset - text.rfind("\n", 0, offset)
    return f"line {line}, " * ("\n" in text.rstrip()) + f"column {column}"


def nearest_name(name: str, known: Iterable[str]) -> str:
    """A sentence that suggests one, if any is near."""
    nearest = difflib.get_close_matches(name[:60].lower(), sorted(known), 1)
    return f' Did you mean "{nearest[0]}"?' if nearest and nearest[0] != name else ""


class _Parser:
    def __init__(self, text: str, start: int, stop: int) -> None:
        found = list(_TOKEN.finditer(text.translate(_AS_TYPED), start, stop))
        self._tokens = [*(_SYNONYMS.get(token[0], token[0]) for token in found), ""]
        self._offsets = [*(token.start() for token in found), len(text[:stop].rstrip())]
        self._text, self._at = text, 0
        self.places: Places = {}

    def term(self, binding: int, depth: int) -> Term:
        start = self._offsets[self._at]
        term, chained = self._operand(self._deeper(depth)), ""
        self.places.setdefault(term, start)
        while _BINDING.get(name := self._tokens[self._at], 0) > binding:
            if name in COMPARISONS and chained in COMPARISONS:
                raise self._error('"and" between two comparisons')
            self._at += 1
            operand = self.term(_BINDING[name], depth + 1)
            if name == chained and name in ("and", "or") and isinstance(term, tuple):
                term = (*term, operand)
            else:
                term, depth = (name, term, operand), self._deeper(depth)
            chained = name
        self.places.setdefault(term, start)
        return term

    def expect(self, token: str) -> None:
        if not self._take(token):
            raise self._error(f'"{token}"' if token else "the end of the term")

    def _deeper(self, depth: int) -> int:
        if depth > MAX_DEPTH:
            raise self._error(f"a term that is nested at most {MAX_DEPTH} deep")
        return depth + 1

    def _take(self, token: str) -> bool:
        taken = self._tokens[self._at] == token
        self._at += taken
        return taken

    def _error(self, wanted: str, hint: str = "") -> InvalidInputError:
        token = self._tokens[self._at]
        found = f'"{token[:30]}"' if token else "the end"
        place = place_in(self._text, self._offsets[self._at])
        return InvalidInputError(
            f"{place}: expected {wanted}, but found {found}{hint and '.'}{hint}"
        )

    def _operand(self, depth: int) -> Term:
        if self._take("not"):
            return ("not", self.term(_NOT, depth))
        if self._take("-"):
            if _NUMBER.match(self._tokens[self._at]):
                return 0.0 - self._number()
            return ("neg", self.term(_NEGATIVE, depth))
        if self._take("("):
            term = self.term(0, depth)
            self.expect(")")
            return term
        name = self._tokens[self._at]
        if _NUMBER.match(name):
            return self._number()
        if not _NAME.fullmatch(name) or name in _KEYWORDS:
            raise self._error("a number, a name or a variable")
        start, self._at = self._at, self._at + 1
        if _VARIABLE.fullmatch(name):
            return name
        if name in BINDERS:
            return self._binder(name, depth)
        if not self._take("("):
            return (name,)
        arguments = [self.term(0, depth)]
        if self._tokens[self._at] == "in":
            self._at = start
            raise self._error(f"a binder ({', '.join(BINDERS)})", nearest_name(name, BINDERS))
        while self._take(","):
            arguments.append(self.term(0, depth))
        self.expect(")")
        return (name, *arguments)

    def _number(self) -> float:
        number = float(self._tokens[self._at])
        if number > MAX_NUMBER:
            raise self._error(f"a number up to {MAX_NUMBER:,.0f}")
        self._at += 1
        return number

    def _binder(self, name: str, depth: int) -> Compound:
        self.expect("(")
        variable = self._tokens[self._at]
        if not _VARIABLE.fullmatch(variable):
            raise self._error("a variable, which is one small letter")
        self._at += 1
        self.expect("in")
        source = self.term(0, depth)
        condition = self.term(0, depth) if self._take("if") else TRUE
        bodies: list[Term] = []
        if name in ("some", "no") and self._tokens[self._at] == ")":
            bodies.append(TRUE)
        while len(bodies) < len(BINDERS[name].bodies):
            self.expect("," if bodies else ":")
            bodies.append(self.term(0, depth))
        self.expect(")")
        return (name, variable, source, condition, *bodies)


def number_text(value: float) -> str:
    return np.format_float_positional(value + 0.0, trim="-")


def text_of(term: Term, binding: int = 0) -> str:
    """In brackets if it binds no more tightly than `binding`."""
    if not isinstance(term, tuple):
        return term if isinstance(term, str) else number_text(term)
    name, *parts = term
    if name in BINDERS:
        variable, source, condition, *bodies = parts
        text = f"{variable} in {text_of(source)}"
        text += f" if {text_of(condition)}" * (condition != TRUE)
        if bodies and not (name in ("some", "no") and bodies == [TRUE]):
            text += ": " + ", ".join(map(text_of, bodies))
        return f"{name}({text})"
    if name in _BINDING:
        own = _BINDING[name]
        first = text_of(parts[0], own - (name in ("+", "-", "*", "/")))
        text = f" {name} ".join([first, *(text_of(part, own) for part in parts[1:])])
    elif name == "not" and len(parts) == 1:
        own, text = _NOT, f"not {text_of(parts[0], _NOT)}"
    elif name == "neg" and len(parts) == 1:
        inner = text_of(parts[0], _NEGATIVE)
        own, text = _NEGATIVE, f"-({inner})" if isinstance(parts[0], float) else f"-{inner}"
    else:
        return f"{name}({', '.join(map(text_of, parts))})" if parts else str(name)
    return f"({text})" if own <= binding else text
