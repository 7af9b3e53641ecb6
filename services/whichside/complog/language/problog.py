"""Translates ProbLog, at a cost of −log2 p. C_W is then that of the most probable proof."""

import math
from dataclasses import replace
from functools import cache
from typing import Any, NamedTuple

from lark import Lark, Token

from whichside.common.call import Call
from whichside.complog.language import terms
from whichside.complog.language.augmentation import as_active
from whichside.complog.language.grounding import instances
from whichside.complog.language.parser import assemble
from whichside.complog.language.syntax import NUMBER, MisplacedError, Source, Terms, build
from whichside.complog.model import Comparison, MindRule, Program, WorldRule

GRAMMAR = rf"""
program: (clause | query | evidence)*
clause: heads [(":-" | "<-") premises] "."
heads: head (";" head)*
head: [probability] concept
probability: PROBABILITY
query: _QUERY concept ")" "."
evidence: _EVIDENCE concept ["," WORD] ")" "."

PROBABILITY.3: /{NUMBER}(?:\s*\/\s*{NUMBER})?\s*::/
"""

_FEATURES = {
    r"\\\+|(?<=\bnot )": "negation as failure",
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
false findall forall functor ground integer is_list length member nl nonvar not number once plus
print retract select select_uniform select_weighted sort subquery succ var write writeln"""


class _Clause(NamedTuple):
    probabilities: tuple[float, ...]
    heads: tuple[str, ...]
    conditions: tuple[str, ...]
    comparisons: tuple[Comparison, ...]

    def rules(self) -> list[MindRule]:
        """One for each head that can happen."""
        return [
            MindRule(abs(math.log2(probability)), self.conditions, (head,), self.comparisons)
            for probability, head in zip(self.probabilities, self.heads, strict=True)
            if probability
        ]


class _Clauses(Terms):
    def program(self, children: list[Any]) -> list[Any]:
        return children

    heads = program

    def clause(self, children: list[Any]) -> _Clause:
        probabilities, heads = zip(*children[0], strict=True)
        conditions, comparisons = children[1] or ((), ())
        return _Clause(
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
        if truth not in (None, "true"):
            raise MisplacedError(truth, "negative evidence has no counterpart in CompLog")
        return Program(evidence=(concept,))


@cache
def _parser() -> Lark:
    return build(GRAMMAR, _Clauses(), "program")


def from_problog(text: str, call: Call) -> Program:
    source = Source(text, "problog")
    statements, starts = source.parse(_parser(), "program", _HINTS, call)
    clauses = [statement for statement in statements if isinstance(statement, _Clause)]
    defined = {terms.symbols(head)[0] for clause in clauses for head in clause.heads}
    translated: list[tuple[Any, int]] = []
    for statement, offset in zip(statements, starts, strict=True):
        if isinstance(statement, _Clause):
            if problem := _problem(statement, defined):
                raise source.error(offset, problem)
            translated += [(rule, offset) for rule in statement.rules()]
        else:
            translated.append((statement, offset))
    program = assemble(source, translated)
    # A proof uses nothing up, so its rules are catalysed.
    world = [as_active(r, "catalyst") for c in clauses if len(c.heads) == 1 for r in c.rules()]
    return replace(program, world=world + _races(_choices(clauses, call), defined))


def _problem(clause: _Clause, defined: set[str]) -> str | None:
    if sum(clause.probabilities) > 1.001:
        return "expected the probabilities of a disjunction to add up to 1 at most"
    for condition in clause.conditions:
        if (name := terms.symbols(condition)[0]) in _BUILT_INS.split() and name not in defined:
            feature = "negation as failure" if name == "not" else f"the built-in {name}"
            return f"{feature} has no counterpart in CompLog"
    if any(head.startswith("utility(") for head in clause.heads):
        return "a utility has no counterpart in CompLog"
    return None


def _choices(clauses: list[_Clause], call: Call) -> list[_Clause]:
    """The ground instances of annotated disjunctions, each of which picks at most one head."""
    if all(len(clause.heads) == 1 for clause in clauses):
        return []
    possible = [clause for clause in clauses if any(clause.probabilities)]
    heads = [[(p, h) for p, h in zip(c.probabilities, c.heads, strict=True) if p] for c in possible]
    rules = [
        MindRule(0, clause.conditions, tuple(head for _, head in kept), clause.comparisons)
        for clause, kept in zip(possible, heads, strict=True)
    ]
    return [
        _Clause(tuple(p for p, _ in kept), instance.conclusions, instance.conditions, ())
        for clause, kept, group in zip(possible, heads, instances(rules, call), strict=True)
        if len(clause.heads) > 1
        for instance in group
    ]


def _races(choices: list[_Clause], taken: set[str]) -> list[WorldRule]:
    """Heads exclude each other by racing for one token, which the start hands to each choice."""
    if len(choices) == 1 and not choices[0].conditions:
        return [as_active(rule, "catalyst")._replace(is_start=True) for rule in choices[0].rules()]
    name = "choice"
    while name in taken:
        name += "_"
    tokens = tuple(f"#{name}({number})" for number in range(1, len(choices) + 1))
    races = [
        as_active(rule, "catalyst")._replace(triggers=(token,))
        for token, choice in zip(tokens, choices, strict=True)
        for rule in choice.rules()
    ]
    return [WorldRule(0, (), (), tokens, is_start=True), *races] if races else []
