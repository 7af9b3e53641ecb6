"""Writes programs as text that reads back the same."""

from collections.abc import Sequence

from whichside.complog.model import MindRule, Program, Rule


def write_rule(rule: Rule) -> str:
    conditions = ", ".join([*rule.conditions, *(" ".join(test) for test in rule.comparisons)])
    text = ", ".join(rule.results)
    if isinstance(rule, MindRule):
        text = f"{conditions} -> {text}" if conditions else text
    elif rule.premises or rule.is_start:
        parts = (", ".join(rule.triggers), conditions and f": {conditions}", "=>", text)
        text = " ".join(filter(None, parts))
    if rule.cost or text.startswith(("query(", "evidence(")):
        return f"{repr(float(rule.cost)).removesuffix('.0')} :: {text}."
    return f"{text}."


def write(program: Program) -> str:
    questions = [f"evidence({goal})." for goal in program.evidence]
    questions += [f"query({', '.join(goals)})." for goals in program.queries]
    parts = (map(write_rule, program.mind), map(write_rule, program.world), questions)
    return "\n".join(filter(None, ("".join(f"{line}\n" for line in part) for part in parts)))


def listed(names: Sequence[str], word: str = "and") -> str:
    *others, last = names
    return f"{', '.join(others)} {word} {last}" if others else last
