"""Reads CompLog text."""

import re
from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any

from lark import Lark, Token

from whichside.common import complog_limits as limits
from whichside.common.call import Call
from whichside.common.errors import LimitExceededError
from whichside.complog.language.syntax import NUMBER, MisplacedError, Source, Terms, build
from whichside.complog.language.terms import is_pattern
from whichside.complog.model import Goals, MindRule, Program, Rule, WorldRule

# Large programs are mostly `1 :: a -> b.` and `1 :: +a => +b.`. A run of them is one token.
_NAME = r"[a-z][A-Za-z0-9_]*"
_COST = r"[0-9]{1,8}(?:\.[0-9]+)? ?:: ?"
_MIND_EDGE = rf"{_COST}{_NAME} ?-> ?{_NAME}\.\s*"
_WORLD_EDGE = rf"{_COST}[+#]{_NAME} ?=> ?[+#]{_NAME}\.\s*"
_EDGE_PARTS = re.compile(r"([0-9.]+)[ :]+([^ =-]+)[ =>-]+([^.]+)\.\s*")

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
EDGE.4: /(?:{_MIND_EDGE}){{1,500}}|(?:{_WORLD_EDGE}){{1,500}}/
"""

_HINTS = {
    r":-|<-": "that arrow is Prolog: write `a, b -> c.`, or import the text as ProbLog",
    r"\?-": "ask with `query(a).`",
    r"[→⇒−]": "type the arrows as '->' and '=>', and a minus as '-'",
    r"//": "a comment starts with '%'",
    r"(?<=\w)-\w|(?<=[0-9])\.[0-9]": "a name with a hyphen or a decimal point needs quotes",
    r";": "alternatives are separate rules: `=> +a. => +b.` race for one start token",
    r"\\\+": "rules have no negation",
    r"[‘’“”]": "use straight quotes",
    r"['\"]": "a quoted name must end on its line, and a statement with '.'",
    r"=>": "'=>' joins events such as +x, and '->' joins conditions",
    r"->": "'->' joins conditions, and '=>' joins events such as +x",
    r"::": "a cost is a number such as 0.5, at the start of a statement",
}


class _Statements(Terms):
    def edges(self, children: list[Token]) -> Program:
        parts = _EDGE_PARTS.findall(children[0])
        if "->" in children[0]:
            return Program(mind=[MindRule(float(cost), (a,), (b,)) for cost, a, b in parts])
        return Program(world=[WorldRule(float(cost), (a,), (), (b,)) for cost, a, b in parts])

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

    def query(self, children: list[Goals]) -> Program:
        return Program(queries=children)

    def evidence(self, children: list[Goals]) -> Program:
        return Program(evidence=children[0])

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
    return assemble(source, zip(statements, starts, strict=True))


def assemble(source: Source, statements: Iterable[tuple[Rule | Program, int]]) -> Program:
    """Checks the statements, each given with its offset, and joins them.

    A query, evidence or a run of edges comes as a small program, whose rules have no variables.
    """
    mind: list[MindRule] = []
    world: list[WorldRule] = []
    queries: list[Goals] = []
    evidence: list[str] = []
    needs_grounding = False
    for statement, offset in statements:
        if isinstance(statement, Program):
            source.check_evidence(statement.evidence, offset)
            mind += statement.mind
            world += statement.world
            queries += statement.queries
            evidence += statement.evidence
            continue
        source.check_variables(statement, offset)
        needs_grounding = needs_grounding or is_pattern(statement)
        if isinstance(statement, MindRule):
            mind.append(statement)
        else:
            world.append(statement)
    return Program(mind, world, queries, tuple(evidence), needs_grounding)


def parse_goals(texts: Sequence[str], field: str, call: Call) -> Goals:
    """Each text is a goal, or several with commas between them."""
    goals: list[str] = []
    for index, text in enumerate(texts):
        source = Source(text, f"{field}[{index}]")
        found, _ = source.parse(_parser(), "goal_list", {}, call)
        if field == "evidence":
            source.check_evidence(found, 0)
        goals += found
    return limited(goals, field)


def limited(goals: Sequence[str], field: str) -> Goals:
    distinct = tuple(dict.fromkeys(goals))
    if len(distinct) > limits.MAX_GOALS:
        raise LimitExceededError(f"{field}: more than {limits.MAX_GOALS} goals")
    return distinct
