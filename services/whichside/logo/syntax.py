"""LOGO text and its terms.

>>> parse("(repeat 3 (forward 20) (turn 120))  ; a triangle")
(('repeat', 3.0, ('forward', 20.0), ('turn', 120.0)),)
"""

import re
from collections.abc import Iterable, Iterator
from typing import Any, TypeAlias

from whichside.common.errors import InvalidInputError, LimitExceededError
from whichside.common.text import plain_text

Form: TypeAlias = tuple[Any, ...]
"""A list in brackets: a function or keyword, then its arguments."""
Term: TypeAlias = float | str | Form

MAX_CHARACTERS = 500_000
MAX_NESTING = 40
MAX_NUMBER = 1e6
LINE_WIDTH = 88

_TOKEN = re.compile(r";[^\n]*|[()]|[^\s();\ufeff]+")
_NUMBER = re.compile(r"[-+]?(\d+(\.\d*)?|\.\d+)(e[-+]?\d+)?", re.ASCII)
_NAME = re.compile(r"[a-z][a-z0-9_-]{0,63}|[-+*/]")


def parse(source: str) -> tuple[Term, ...]:
    """The terms in `source`. As in any LOGO, case does not matter."""
    if len(source) > MAX_CHARACTERS:
        raise LimitExceededError(f"the source is longer than {MAX_CHARACTERS:,} characters")
    source = plain_text(source)
    open_forms: list[tuple[int, list[Term]]] = []
    terms: list[Term] = []
    for found in _TOKEN.finditer(source):
        token = found[0].lower()
        if token == "(":
            open_forms.append((found.start(), terms))
            terms = []
            if len(open_forms) > MAX_NESTING:
                raise LimitExceededError(f"brackets are nested more than {MAX_NESTING} deep")
        elif token == ")":
            if not open_forms or not terms:
                fault = "the brackets are empty" if open_forms else "this ) closes nothing"
                raise _error(source, found.start(), fault)
            form, terms = tuple(terms), open_forms.pop()[1]
            terms.append(form)
        elif _NAME.fullmatch(token):
            terms.append(token)
        elif _NUMBER.fullmatch(token):
            if abs(number := float(token)) > MAX_NUMBER:
                raise _error(source, found.start(), f"numbers go up to {MAX_NUMBER:,.0f}")
            terms.append(number)
        elif token[0] != ";":
            raise _error(source, found.start(), f"{found[0][:40]!r} is neither a number nor a name")
    if open_forms:
        raise _error(source, open_forms[-1][0], "this ( is never closed")
    return tuple(terms)


def _error(source: str, offset: int, fault: str) -> InvalidInputError:
    line, column = source.count("\n", 0, offset) + 1, offset - source.rfind("\n", 0, offset)
    return InvalidInputError(f"line {line}, column {column}: {fault}")


def show(term: Term) -> str:
    """The term on one line."""
    if isinstance(term, tuple):
        return f"({' '.join(map(show, term))})"
    return term if isinstance(term, str) else str(term or 0).removesuffix(".0")


def show_lines(terms: Iterable[Term], indent: int = 0) -> str:
    """The terms side by side, wrapped. A long block is broken after its numbers."""
    lines: list[str] = []
    is_full = True
    for term in terms:
        text = show(term)
        if not is_full and len(lines[-1]) + len(text) < LINE_WIDTH:
            lines[-1] += f" {text}"
            continue
        is_full = False
        if isinstance(term, tuple) and indent + len(text) > LINE_WIDTH:
            forms = [index for index, part in enumerate(term) if isinstance(part, tuple)]
            body = 2 if term[0] in ("define", "lambda") else min(forms, default=0)
            if body:
                text = f"{show(term[:body])[:-1]}\n{show_lines(term[body:], indent + 2)})"
                is_full = True
        lines.append(" " * indent + text)
    return "\n".join(lines)


def tokens(terms: Iterable[Term]) -> Iterator[float | str]:
    """Every name and number. Their count is a program's size."""
    for term in terms:
        if isinstance(term, tuple):
            yield from tokens(term)
        else:
            yield term


def size(terms: Iterable[Term]) -> int:
    return sum(1 for _ in tokens(terms))
