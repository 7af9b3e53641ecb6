"""Reads CompLog text."""

import re
from collections.abc import Sequence
from functools import cache
from typing import Any, NamedTuple

from lark import Lark, Token

from whichside.common.call import Call
from whichside.common.errors import LimitExceededError
from whichside.complog import limits
from whichside.complog.language.syntax import NUMBER, MisplacedError, Source, Terms, build
from whichside.complog.model import Goals, MindRule, Program, Rule, WorldRule

# Large programs are mostly `1 :: a -> b.` and `1 :: +a => +b.`. A run of them is one token.
_NAME = r"[a-z][A-Za-z0-9_]*"
_EDGE = rf"[0-9]{{1,8}}(?:\.[0-9]+)? ?:: ?(?:{_NAME} ?-> ?|[+#]{_NAME} ?=> ?[+#]){_NAME}\.\s*"
_EDGE_PARTS = re.compile(rf"([0-9.]+) ?:: ?([+#]?{_NAME}) ?([-=]>) ?([+#]?{_NAME})\.")

GRAMMAR = rf"""
program: _statement*
_statement: edges | mind_fact | mind_rule | world_fact | world_rule | query | evidence
edges: EDGE
mind_fact: [cost] premises "."
mind_rule: [cost] premises "->" concepts "."
world_fact: [cost] events "."
world_rule: [cost] [events] [":" premises] "=>" events "."
query: _QUERY _situation ")" "."
evidence: _EVIDENCE _situation ")" "."
_situation: goals | "(" goals ")" | _OPEN goals _CLOSE
goal_list: _situation "."?

cost: COST
concepts: concept ("," concept)*
events: event ("," event)*
goals: (concept | event) ("," (concept | event))*
event: SIGN concept

COST.3: /-?{NUMBER}\s*::/
_OPEN: /</
_CLOSE.2: />(?=\s*(?:[).]|$))/
SIGN: /[+#]|-(?!>)/
EDGE.4: /(?:{_EDGE}){{1,100}}/
"""

_HINTS = {
    r":-": "':-' is Prolog: write `a, b -> c.`, or import the text as ProbLog",
    r";": "alternatives are separate rules: `=> +a. => +b.` race for one start token",
    r"\\\+": "rules have no negation",
    r"[‘’“”]": "use straight quotes",
    r"['\"]": "a quoted name must end on its line, and a statement with '.'",
    r"=>": "'=>' joins events such as +x, and '->' joins conditions",
    r"->": "'->' joins conditions, and '=>' joins events such as +x",
    r"::": "a cost is a number such as 0.5, at the start of a statement",
}


class Query(NamedTuple):
    goals: Goals


class Evidence(NamedTuple):
    goals: Goals


class _Statements(Terms):
    def program(self, children: list[Any]) -> list[Any]:
        return children

    def edges(self, children: list[Token]) -> list[Rule]:
        return [
            MindRule(float(cost), (source,), (end,))
            if arrow == "->"
            else WorldRule(float(cost), (source,), (), (end,))
            for cost, source, arrow, end in _EDGE_PARTS.findall(children[0])
        ]

    def mind_fact(self, children: list[Any]) -> MindRule:
        cost, (concepts, comparisons) = children
        return MindRule(cost or 0.0, (), concepts, comparisons)

    def mind_rule(self, children: list[Any]) -> MindRule:
        cost, (conditions, comparisons), conclusions = children
        return MindRule(cost or 0.0, conditions, conclusions, comparisons)

    def world_fact(self, children: list[Any]) -> WorldRule:
        cost, effects = children
        return WorldRule(cost or 0.0, (), (), effects)

    def world_rule(self, children: list[Any]) -> WorldRule:
        cost, triggers, premises, effects = children
        conditions, comparisons = premises or ((), ())
        is_start = not triggers and not premises
        return WorldRule(cost or 0.0, triggers or (), conditions, effects, comparisons, is_start)

    def query(self, children: list[Goals]) -> Query:
        return Query(children[0])

    def evidence(self, children: list[Goals]) -> Evidence:
        return Evidence(children[0])

    def goal_list(self, children: list[Goals]) -> Goals:
        return children[0]

    def cost(self, children: list[Token]) -> float:
        cost = float(children[0].removesuffix("::").strip())
        if not 0 <= cost <= limits.MAX_COST:
            raise MisplacedError(children[0], f"expected a cost from 0 to {limits.MAX_COST:,.0f}")
        return cost

    def concepts(self, children: list[str]) -> Goals:
        return tuple(children)

    events = goals = concepts

    def event(self, children: list[str]) -> str:
        return "".join(children)


@cache
def _parser() -> Lark:
    return build(GRAMMAR, _Statements(), "program", "goal_list")


def parse(text: str, call: Call) -> Program:
    source = Source(text, "program")
    statements, starts = source.parse(_parser(), "program", _HINTS, call)
    return assemble(source, list(zip(statements, starts, strict=True)))


def assemble(source: Source, statements: Sequence[tuple[Any, int]]) -> Program:
    """Checks the statements, each given with its offset, and sorts them by kind."""
    for statement, offset in statements:
        if isinstance(statement, Query | Evidence):
            source.check_goals(statement.goals, offset)
        elif not isinstance(statement, list):  # A run of edges has no variables.
            source.check_variables(statement, offset)
    rules = [
        rule for each, _ in statements for rule in (each if isinstance(each, list) else [each])
    ]
    return Program(
        mind=[rule for rule in rules if isinstance(rule, MindRule)],
        world=[rule for rule in rules if isinstance(rule, WorldRule)],
        queries=[query.goals for query, _ in statements if isinstance(query, Query)],
        evidence=tuple(
            g for seen, _ in statements if isinstance(seen, Evidence) for g in seen.goals
        ),
    )


def parse_goals(texts: Sequence[str], field: str, call: Call) -> Goals:
    """Each text is a goal, or several with commas between them."""
    goals: list[str] = []
    for index, text in enumerate(texts):
        source = Source(text, f"{field}[{index}]")
        found, _ = source.parse(_parser(), "goal_list", {}, call)
        source.check_goals(found, 0)
        goals += found
    return limited(goals, field)


def limited(goals: Sequence[str], field: str) -> Goals:
    distinct = tuple(dict.fromkeys(goals))
    if len(distinct) > limits.MAX_GOALS:
        raise LimitExceededError(f"{field}: more than {limits.MAX_GOALS} goals")
    return distinct
