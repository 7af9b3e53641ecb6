"""Rules and reports, as files."""

import os
from pathlib import Path

from whichside.client.pictures import Location
from whichside.client.validation import ValidationError, describe
from whichside.common.errors import InvalidInputError
from whichside.common.text import decode_text
from whichside.pipeline.solving.replies import Rule, SavedRule, SolveReply

AnyRule = Rule | SavedRule | Location


def saved_rule(rule: AnyRule) -> SavedRule:
    if isinstance(rule, Rule):
        return rule.saved
    if isinstance(rule, SavedRule):
        return rule
    name = os.fspath(rule)
    try:
        return SavedRule.model_validate_json(decode_text(Path(rule).read_bytes(), name))
    except ValidationError as error:
        raise InvalidInputError(
            f"{name} is not a rule that this version can read, such as `whichside solve "
            f"--save-rule` writes ({describe(error)[:200]})"
        ) from error


def save_rule(rule: Rule | SavedRule, path: Location) -> None:
    Path(path).write_text(saved_rule(rule).model_dump_json(indent=2) + "\n", encoding="utf-8")


def save_report(reply: SolveReply, path: Location, title: str = "report") -> None:
    """One HTML file, with as much of the explanation as the solve was asked to include."""
    from whichside.report.views import report

    Path(path).write_text(report(reply, title), encoding="utf-8")
