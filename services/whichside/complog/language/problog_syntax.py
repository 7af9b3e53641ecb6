"""Reads ProbLog text, and names what CompLog has no counterpart for."""

import math
from functools import cache
from typing import Any, NamedTuple

from lark import Lark, Token

from whichside.common.call import Call
from whichside.complog.language import terms
from whichside.complog.language.negation import cost_of, is_negative, opposite
from whichside.complog.language.syntax import NUMBER, MisplacedError, Source, Terms, build
from whichside.complog.model import Comparison, MindRule, Program

GRAMMAR = rf"""
program: (clause | query | evidence)*
clause: heads [(":-" | "<-") body] "."
body: (literal | comparison) ("," (literal | comparison))*
?literal: concept | _NOT literal -> negated | _NOT "(" literal ")" -> negated
heads: head (";" head)*
head: [probability] concept
probability: PROBABILITY
query: _QUERY literal ")" "."
evidence: _EVIDENCE literal ["," WORD] ")" "."

_NOT.2: /\\\+|not(?=[\s(])/
PROBABILITY.3: /{NUMBER}(?:\s*\/\s*{NUMBER})?\s*::/
"""

_FEATURES = {
    r"\\\+|not\b": "a negated head",
    r"(?<=\)):-|(?<=\) ):-": "a rule for a query or for evidence",
    r":-": "a directive",
    r"\[": "a list",
    r"!": "the cut",
    r";|\(": "a disjunction or a bracket in a body (write one rule for each branch)",
    r"->": "if-then-else",
    r"is\b|=:=|=\\=|[-+*/]": "arithmetic",
    r"=\.\.": "'=..'",
    r"\?": "a decision",
    r"(?<=\))::|(?<=\) )::": "a learnable or computed probability",
    r"::": "a variable probability",
    r"~": "a distribution",
    r"(?<=[0-9])\.[0-9]": "a decimal number in a term",
}
_HINTS = {
    pattern: f"{feature} has no counterpart in CompLog" for pattern, feature in _FEATURES.items()
}
_BUILT_INS = """all append arg assert asserta assertz atom atomic between call compare consult fail
false findall forall functor ground integer is_list length member nl nonvar number once plus
print retract select select_uniform select_weighted sort subquery succ var write writeln"""


class Clause(NamedTuple):
    probabilities: tuple[float, ...]
    heads: tuple[str, ...]
    conditions: tuple[str, ...]
    comparisons: tuple[Comparison, ...]

    def rules(self) -> list[MindRule]:
        """One for each head that can happen."""
        return [
            MindRule(cost_of(probability), self.conditions, (head,), self.comparisons)
            for probability, head in zip(self.probabilities, self.heads, strict=True)
            if probability
        ]


Placed = tuple[Clause, int]
"""With its offset in the text."""


class _Clauses(Terms):
    heads, body = Terms.program, Terms.premises

    def negated(self, children: list[str]) -> str:
        return opposite(children[0])

    def clause(self, children: list[Any]) -> Clause:
        probabilities, heads = zip(*children[0], strict=True)
        conditions, comparisons = children[1] or ((), ())
        return Clause(
            probabilities, heads, tuple(c for c in conditions if c != "true"), comparisons
        )

    def head(self, children: list[Any]) -> tuple[float, str]:
        probability, concept = children
        return 1.0 if probability is None else probability, concept

    def probability(self, children: list[Token]) -> float:
        top, _, bottom = children[0].removesuffix("::").partition("/")
        numerator, denominator = float(top.strip()), float(bottom.strip() or 1)
        if not (numerator <= denominator and 0 < denominator < math.inf):
            raise MisplacedError(children[0], "expected a probability from 0 to 1")
        return numerator / denominator

    def query(self, children: list[str]) -> Program:
        return Program(queries=[(children[0],)])

    def evidence(self, children: list[Any]) -> Program:
        concept, truth = children
        if truth not in (None, "true", "false"):
            raise MisplacedError(truth, "expected true or false")
        return Program(evidence=(opposite(concept) if truth == "false" else concept,))


@cache
def _parser() -> Lark:
    return build(GRAMMAR, _Clauses(), "program")


def read_problog(source: Source, call: Call) -> tuple[list[Placed], list[tuple[Program, int]]]:
    """Its clauses, and its queries and evidence."""
    statements, starts = source.parse(_parser(), "program", _HINTS, call)
    placed = list(zip(statements, starts, strict=True))
    clauses = [(each, offset) for each, offset in placed if isinstance(each, Clause)]
    defined = defined_names(clauses)
    for clause, offset in clauses:
        if problem := _problem(clause, defined):
            raise source.error(offset, problem)
    return clauses, [(each, offset) for each, offset in placed if isinstance(each, Program)]


def defined_names(clauses: list[Placed]) -> set[str]:
    return {terms.symbols(head)[0] for clause, _ in clauses for head in clause.heads}


def _problem(clause: Clause, defined: set[str]) -> str | None:
    if sum(clause.probabilities) > 1.001:
        return "expected the probabilities of a disjunction to add up to 1 at most"
    for condition in clause.conditions:
        name = terms.symbols(opposite(condition) if is_negative(condition) else condition)[0]
        if name in _BUILT_INS.split() and name not in defined:
            return f"the built-in {name} has no counterpart in CompLog"
    if any(head.startswith("utility(") for head in clause.heads):
        return "a utility has no counterpart in CompLog"
    return None
