"""What CompLog and ProbLog text share: terms, the parsing loop, and errors that say where."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from lark import Lark, Token, Transformer, UnexpectedInput, UnexpectedToken
from lark.parsers.lalr_interactive_parser import InteractiveParser

from whichside.common import complog_limits as limits
from whichside.common.call import Call
from whichside.common.errors import InvalidInputError, LimitExceededError
from whichside.common.text import plain_text
from whichside.complog.language import terms
from whichside.complog.language.writing import listed
from whichside.complog.model import Comparison, Rule

_UNPRINTABLE = r"\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff"

TERMS = rf"""
premises: _premise ("," _premise)*
_premise: concept | comparison
comparison: term COMPARE term
concept: term
?term: WORD | quoted | integer | compound
compound: (WORD | quoted) "(" term ("," term)* ")"
quoted: QUOTED
integer: INTEGER

WORD: /{terms.WORD}/
QUOTED: /(?:'[^'{_UNPRINTABLE}]*')++|(?:"[^"{_UNPRINTABLE}]*")++/
INTEGER: /-?[0-9]{{1,100}}/
COMPARE: /\\==?|!=|==|=<|<=|>=|=(?![>:\\.])|<(?!-\D)|>/
_QUERY.2: /query\s*\(/
_EVIDENCE.2: /evidence\s*\(/
%ignore /(?:\s+|%[^\n]*|\/\*[\s\S]*?\*\/)/
"""
NUMBER = r"(?:[0-9]+(?:\.[0-9]+)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?"

_OPERATORS = {"\\=": "!=", "\\==": "!=", "==": "=", "=<": "<="}
_DESCRIPTIONS = {
    "WORD": "a name",
    "QUOTED": "a name",
    "INTEGER": "a name",
    "COMPARE": "a comparison",
    "COST": "a cost",
    "EDGE": "a cost",
    "PROBABILITY": "a probability",
    "SIGN": "an event (+x, -x or #x)",
    "_QUERY": "query(…)",
    "_EVIDENCE": "evidence(…)",
    "_OPEN": "'<'",
    "_CLOSE": "'>'",
    "$END": "the end",
}


class MisplacedError(Exception):
    """A fault at an offset in the text, which `Source` turns into a line and a column."""

    def __init__(self, at: Token, problem: str) -> None:
        self.offset, self.problem = at.start_pos or 0, problem


class Terms(Transformer[Token, Any]):
    def program(self, children: list[Any]) -> list[Any]:
        return children

    def quoted(self, children: list[Token]) -> Token:
        (token,) = children
        quote = token[0]
        return token.update(value=terms.name(token[1:-1].replace(quote * 2, quote)))

    def integer(self, children: list[Token]) -> Token:
        return children[0].update(value=str(int(children[0])))

    def compound(self, children: list[Token]) -> Token:
        functor = self.concept(children)
        return children[0].update(value=f"{functor}({','.join(children[1:])})")

    def concept(self, children: list[Token]) -> str:
        term = children[0]
        if terms.is_variable(term):
            raise MisplacedError(
                term, f"expected a name, but {term[:40]} is a variable: use lower case or quotes"
            )
        if terms.is_number(term):
            raise MisplacedError(term, "expected a name, or a cost such as '0.5 ::'")
        return str(term)

    def comparison(self, children: list[Token]) -> Comparison:
        left, operator, right = map(str, children)
        return Comparison(left, _OPERATORS.get(operator, operator), right)

    def premises(self, children: list[Any]) -> tuple[tuple[str, ...], tuple[Comparison, ...]]:
        conditions = tuple(child for child in children if isinstance(child, str))
        return conditions, tuple(c for c in children if isinstance(c, Comparison))


@dataclass(frozen=True)
class Source:
    """A user's text, and the field that it came in."""

    given: str
    field: str

    @cached_property
    def text(self) -> str:
        if len(self.given) > limits.MAX_PROGRAM_CHARACTERS:
            raise LimitExceededError(
                f"{self.field}: longer than {limits.MAX_PROGRAM_CHARACTERS:,} characters"
            )
        if sum(map(self.given.count, ".,;(")) > limits.MAX_PUNCTUATION:
            raise LimitExceededError(
                f"{self.field}: more than {limits.MAX_PUNCTUATION:,} of the marks . , ; and ("
            )
        # An accent may be saved as one character or as two.
        return unicodedata.normalize("NFC", plain_text(self.given))

    def place(self, offset: int) -> str:
        line = self.text.count("\n", 0, offset) + 1
        column = offset - self.text.rfind("\n", 0, offset)
        return f"{self.field}: line {line}, column {column}"

    def error(self, offset: int, problem: str) -> InvalidInputError:
        return InvalidInputError(f"{self.place(offset)}: {problem}")

    def parse(
        self, parser: Lark, start: str, hints: Mapping[str, str], call: Call
    ) -> tuple[Any, list[int]]:
        """The result, and the offset of each statement.

        `hints` maps a pattern to advice, for text that matches it where parsing fails.
        """
        parsing: Any = parser.parse_interactive(self.text, start)
        try:
            starts = self._feed(parsing, call)
            return parsing.feed_eof(), starts
        except MisplacedError as error:
            raise self.error(error.offset, error.problem) from None
        except UnexpectedInput as error:
            at_end = isinstance(error, UnexpectedToken) and error.token.type == "$END"
            offset = len(self.text.rstrip()) if at_end else error.pos_in_stream or 0
            expected = {_described(parser, name) for name in parsing.accepts()}
            raise self.error(offset, self._complaint(expected, offset, hints)) from None

    def _feed(self, parsing: InteractiveParser, call: Call) -> list[int]:
        starts: list[int] = []
        depth, fresh = 0, True
        for count, token in enumerate(parsing.iter_parse()):
            if fresh:
                starts.append(token.start_pos or 0)
            fresh = token.type in ("DOT", "EDGE")
            depth += (token.type == "LPAR") - (token.type == "RPAR" and depth > 0)
            if depth > limits.MAX_NESTING:
                where = self.place(token.start_pos or 0)
                raise LimitExceededError(f"{where}: nested more than {limits.MAX_NESTING} deep")
            if not count % 4096:
                call.check()
        return starts

    def _complaint(self, expected: set[str], offset: int, hints: Mapping[str, str]) -> str:
        rest = self.text[offset : offset + 20].strip().partition("\n")[0]
        found = repr(rest) if rest else "the end"
        complaint = f"expected {listed(sorted(expected), 'or')}, but found {found}"
        for pattern, hint in hints.items():
            if re.compile(pattern).match(self.text, offset):
                return f"{hint} ({complaint})"
        return complaint

    def check_variables(self, rule: Rule, offset: int) -> None:
        """Only a rule whose premises give every variable its values can be grounded."""
        if not rule.comparisons and "(" not in "".join(rule.results):
            return
        compared = [side for left, _, right in rule.comparisons for side in (left, right)]
        if compared and not rule.premises:
            raise self.error(offset, "expected a condition or a trigger beside the comparison")
        if needed := terms.variables([*rule.results, *compared]):
            bound = set(terms.variables(rule.premises)) - {"_"}
            for variable in needed:
                if variable not in bound:
                    raise self.error(
                        offset,
                        f"nothing gives the variable {variable[:40]} a value: expected it in a "
                        "condition or a trigger (if it is a name, put it in quotes)",
                    )

    def check_evidence(self, goals: Sequence[str], offset: int) -> None:
        if found := terms.variables(goals):
            raise self.error(offset, f"evidence cannot have a variable, but has {found[0][:40]}")


def _described(parser: Lark, terminal: str) -> str:
    return _DESCRIPTIONS.get(terminal) or f"'{parser.get_terminal(terminal).pattern.value}'"


def build(grammar: str, transformer: Terms, *starts: str) -> Lark:
    return Lark(grammar + TERMS, parser="lalr", transformer=transformer, start=list(starts))
