"""The cast of a rule: the things that it picks out, and how regularly the panels have them.

An author who means certain things puts the same number of them in each panel.
"""

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np

from whichside.rules.binders import EXTREMES, QUANTIFIERS
from whichside.rules.checking import predicate_of
from whichside.rules.english.grammar import is_superlative
from whichside.rules.evaluation import Evaluator
from whichside.rules.roles import Role, contrary, predication, roles_in
from whichside.rules.terms import TRUE, Compound, conjuncts, head_of

NEARLY_ALL = 0.85
_ALWAYS_THERE = (Role("figures", TRUE), Role("drawing", TRUE), Role("parts", TRUE))


def _roles(tests: Sequence[Compound], examples: Evaluator) -> list[Role]:
    """Of things that are measured or related, and not just counted. Each once."""
    found = (pair for test in tests for pair in roles_in(test, examples.facts))
    return list(dict.fromkeys(role for binder, role in found if _is_examined(binder)))


def _is_examined(binder: Compound) -> bool:
    is_counted = binder[0] == "count" or binder[4:] == (TRUE,)
    relates = any(head_of(each) in QUANTIFIERS for each in conjuncts(binder[3]))
    return not is_counted or head_of(binder[2]) == "others" or (relates and binder[0] != "count")


def accidents(tests: Sequence[Compound], examples: Evaluator) -> dict[str, float]:
    roles, found = _roles(tests, examples), Counter[str]()
    for role in roles:
        each = examples.number(role.tally)  # Undefined where a panel is too crowded.
        usual = np.bincount(each[each > 0].astype(np.intp)).max(initial=0)
        found["role"] += bool(role not in _ALWAYS_THERE and usual > NEARLY_ALL * len(each))
    for test in tests:
        found.update(_of_one_test(test, examples))
    return dict(found)


def _of_one_test(test: Compound, examples: Evaluator) -> Iterator[str]:
    binders = roles_in(test, examples.facts)
    for place, (binder, role) in enumerate(binders):
        # With one thing to choose from, no quantifier is needed.
        if binder[0] in QUANTIFIERS + EXTREMES and binder[4] != TRUE:
            before = binders[place - 1][1] if head_of(binder[2]) == "others" else None
            if examples.number(role.tally).max() <= 1 + (before in (role, Role(role.kind, TRUE))):
                yield "sole"
    if claim := predication(test, examples, NEARLY_ALL):
        names = (*conjuncts(claim.subject.condition), *conjuncts(claim.said))
        predicates = [predicate_of(n, {"x": claim.subject.kind}, examples.facts) for n in names]
        is_plain = all(predicate and not predicate.only_counted for predicate in predicates)
        # Every panel has a topmost figure, whatever its author meant.
        is_cast = claim.subject.condition != TRUE and not (
            predicates[0] and is_superlative(predicates[0].wording.adjective)
        )
        yield from ["property_of_role"] * (is_plain and is_cast)
        yield from ["contrary"] * (contrary(claim, examples) is not None)


def excuses(tests: Sequence[Compound], examples: Evaluator) -> dict[str, float]:
    """Signs that a rule picks its things out by luck."""
    roles = _roles(tests, examples)
    named = {role: examples.number(role.tally) for role in roles if role.condition != TRUE}
    tables = examples.facts.tables
    return {
        "bystanders": sum(bool(each.min() == 0 or np.ptp(each) > 1) for each in named.values()),
        "unnamed": len(named) * (len(named) < len(roles)),
        "needless": sum(bool(np.mean(n == tables[r.kind].counts) > 0.5) for r, n in named.items()),
    }
