"""A presented rule, in other words or with another term."""

from whichside.api import Rule, SavedRule
from whichside.rules.facts import Facts
from whichside.rules.prolog import rule_text
from whichside.rules.syntax import text_of
from whichside.rules.terms import Term, tests_of


def worded(rule: Rule, text: str) -> Rule:
    saved = rule.saved.model_copy(update={"text": text})
    return rule.model_copy(update={"text": text, "saved": saved})


def with_term(rule: Rule, term: Term, facts: Facts) -> Rule:
    """`term` must mean the same as its own."""
    softness = rule.saved.softness if len(rule.saved.softness) == len(tests_of(term)) else []
    changes = {"term": text_of(term), "softness": softness}
    saved = SavedRule.model_validate(dict(rule.saved) | changes)
    prolog = rule_text(term, facts)
    return rule.model_copy(update={"term": saved.term, "saved": saved, "prolog": prolog})
