"""Rules and reports, as files."""

from whichside.api import Rule, SavedRule, SolveReply
from whichside.client.pictures import Location, path_of
from whichside.common.errors import InvalidInputError
from whichside.common.validation import read_saved

AnyRule = Rule | SavedRule | Location


def saved_rule(rule: AnyRule | None) -> SavedRule:
    if rule is None:
        raise InvalidInputError("the rule is None, as it is when a solve finds none")
    if isinstance(rule, Rule):
        return rule.saved
    if isinstance(rule, SavedRule):
        return rule
    return read_saved(path_of(rule), SavedRule, "rule", "whichside solve --save-rule")


def save_rule(rule: Rule | SavedRule, path: Location) -> None:
    path_of(path).write_text(saved_rule(rule).model_dump_json(indent=2) + "\n", encoding="utf-8")


def save_report(reply: SolveReply, path: Location, title: str = "report") -> None:
    """One HTML file, with as much of the explanation as the solve was asked to include."""
    from whichside.report.views import report

    path_of(path).write_text(report(reply, title), encoding="utf-8", errors="replace")
