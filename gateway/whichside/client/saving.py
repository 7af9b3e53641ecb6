"""Rules and reports, as files."""

from typing import TYPE_CHECKING

from whichside.api import Function, LibraryField, Rule, SavedRule
from whichside.client.overwriting import write_result
from whichside.client.pictures import Location, path_of
from whichside.common.errors import InvalidInputError
from whichside.common.validation import read_saved

if TYPE_CHECKING:
    from whichside.report.views import Explained

AnyRule = Rule | SavedRule | Location


def saved_rule(rule: AnyRule | None) -> SavedRule:
    if rule is None:
        raise InvalidInputError("the rule is None, as it is when a solve finds none")
    if isinstance(rule, Rule):
        return rule.saved
    if isinstance(rule, SavedRule):
        return rule
    return read_saved(path_of(rule), SavedRule, "rule", "whichside solve --save-rule")


def rule_file(rule: Rule | SavedRule) -> bytes:
    return f"{saved_rule(rule).model_dump_json(indent=2)}\n".encode()


def save_rule(rule: Rule | SavedRule, path: Location) -> None:
    """Replaces no file but an earlier rule."""
    write_result(path_of(path), rule_file(rule), "rule")


def save_report(reply: "Explained", path: Location, title: str = "report") -> None:
    """One HTML file, with as much of the explanation as the work was asked to include.

    Replaces no file but an earlier report.
    """
    from whichside.report.views import report

    write_result(path_of(path), report(reply, title).encode(errors="replace"), "report")


def extended_library(library: LibraryField, more: list[Function]) -> LibraryField:
    if not isinstance(library, list):
        return library.model_copy(update={"functions": extended_library(library.functions, more)})
    sources = {function.source for function in library}
    return [*library, *(function for function in more if function.source not in sources)]
