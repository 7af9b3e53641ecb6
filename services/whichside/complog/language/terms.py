"""Terms are kept as canonical text: no spaces, and quotes only where a name needs them."""

import re
from collections.abc import Iterable

from whichside.complog.model import Rule

WORD = r"[^\W\d]\w*"
_SYMBOL = re.compile(rf"(?:'[^']*')++|{WORD}|-?\d+")
_MARK = re.compile(r"(?:'[^']*')++|[(),]")


def is_variable(symbol: str) -> bool:
    return symbol[0] == "_" or symbol[0].isupper()


def is_number(symbol: str) -> bool:
    return symbol[0] in "-0123456789"


def name(text: str) -> str:
    if re.fullmatch(WORD, text) and not is_variable(text):
        return text
    return "'" + text.replace("'", "''") + "'"


def symbols(term: str) -> list[str]:
    """The names, variables and numbers in a term, from left to right."""
    return _SYMBOL.findall(term)


def punctuation(term: str) -> list[str]:
    """What stands before, between and after the symbols."""
    return _SYMBOL.split(term)


def variables(terms: Iterable[str]) -> list[str]:
    return [symbol for term in terms for symbol in symbols(term) if is_variable(symbol)]


def is_pattern(rule: Rule) -> bool:
    """Whether the rule stands for its instances. A variable can only be a term's argument."""
    premises = ",".join(rule.premises)
    return bool(rule.comparisons or ("(" in premises and variables([premises])))


def parts(term: str) -> tuple[str, list[str]]:
    """A term's name and its arguments."""
    name, depth, start, arguments = symbols(term)[0], 0, 0, []
    for mark in _MARK.finditer(term):
        depth += (mark[0] == "(") - (mark[0] == ")")
        if (mark[0], depth) in ((",", 1), (")", 0)):
            arguments.append(term[start : mark.start()])
        if mark[0] in "(," and depth == 1:
            start = mark.end()
    return name, arguments


def indicator(term: str) -> str:
    """Such as `likes/2`."""
    name, arguments = parts(term)
    return f"{name}/{len(arguments)}"


def match(pattern: str, term: str, bindings: dict[str, str]) -> bool:
    """Whether `term` is an instance of `pattern`. Adds to `bindings`."""
    if is_variable(pattern):
        return pattern == "_" or bindings.setdefault(pattern, term) == term
    (name, patterns), (other, arguments) = parts(pattern), parts(term)
    return (name, len(patterns)) == (other, len(arguments)) and all(
        match(*pair, bindings) for pair in zip(patterns, arguments, strict=True)
    )


def filled(pattern: str, bindings: dict[str, str]) -> str:
    return _SYMBOL.sub(lambda symbol: bindings.get(symbol[0], symbol[0]), pattern)
