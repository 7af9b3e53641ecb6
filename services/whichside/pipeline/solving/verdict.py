"""A solve's status in a sentence."""

from collections.abc import Sequence

from whichside.api import Layout, Rule, Status
from whichside.scoring.status import SOLVED_ABOVE

MOST_NAMED = 4


def verdict_on(status: Status, rules: Sequence[Rule], is_misdrawn: bool, layout: Layout) -> str:
    if not rules:
        return "No rule was found: none in the vocabulary tells the sides apart."
    if status == "unsolved":
        return f"No rule was found: the best guess{_exceptions(rules[0], layout)} is too weak."
    if status == "solved":
        return f"Solved{_exceptions(rules[0], layout).removesuffix(',')}."
    if rules[0].unexpectedness <= SOLVED_ABOVE:
        doubt = "it may be a coincidence or a side effect"
    else:
        doubt = "some panels were read badly" if is_misdrawn else "another is nearly as good"
    return f"Tentative: the rule fits{_exceptions(rules[0], layout) or ','} but {doubt}."


def _exceptions(rule: Rule, layout: Layout) -> str:
    count = len(rule.exceptions)
    if not count:
        return ""
    named = f" ({', '.join(map(layout.panel_name, rule.exceptions))})" * (count <= MOST_NAMED)
    return f", with {count} exception{'s' * (count > 1)}{named},"
