"""A rule's mind and world as a CompLog program, which gives the same unexpectedness."""

from collections.abc import Sequence

from whichside.scoring.evidence import Evidence
from whichside.scoring.mind import Mind, Prior


def complog_program(evidence: Evidence, priors: Sequence[Prior]) -> str:
    mind = Mind(evidence.examples.facts, priors)
    goal = mind.goal(evidence.rule)
    lines = ["% Whichside's mind: the ways to think of the rule, and what else it must state."]
    for rule in mind.rules:
        conditions = ", ".join(map(_quoted, rule.conditions)) + " -> " * bool(rule.conditions)
        lines.append(f"{rule.cost:.3f} :: {conditions}{_quoted(rule.conclusion)}.")
    lines += [f"{bits:.3f} :: stated({name})." for name, bits in evidence.excuses.items()]
    excuses = "".join(f", stated({name})" for name in evidence.excuses)
    lines += [f"{_quoted(goal)}{excuses} -> sorted.", ""]
    lines.append("% The world: what had to happen for it to sort the panels by accident.")
    lines += [f"{bits:.3f} :: #{name}." for name, bits in evidence.accidents.items()]
    lines.append(f"{', '.join(f'#{name}' for name in evidence.accidents)} => +sorted.")
    return "\n".join([*lines, "", "query(sorted).", ""])


def _quoted(atom: str) -> str:
    return f"'{atom}'"
