"""Terms are kept as canonical text: no spaces, and quotes only where a name needs them."""

import re
from collections.abc import Iterable

from whichside.complog.model import Rule

WORD = r"[^\W\d]\w*"
_SYMBOL = re.compile(rf"(?:'[^']*')++|{WORD}|-?\d+")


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
