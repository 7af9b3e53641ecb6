"""Restates comparisons of extremes with "some" and "all", as a person would put them.

most(x in figures: size(x)) > 30   becomes   some(x in figures: size(x) > 30)

The two differ only where "all" meets nothing, or something that cannot be measured.
"""

from whichside.rules.binders import QUANTIFIERS
from whichside.rules.evaluation import Evaluator
from whichside.rules.library import library
from whichside.rules.operators import COMPARISONS
from whichside.rules.terms import (
    CONNECTIVES,
    TRUE,
    Compound,
    Term,
    conjunction,
    conjuncts,
    free_variables,
    fresh_variable,
    head_of,
    negation,
    substitute,
)

CONVERSES = {">": "<", "<": ">", ">=": "<=", "<=": ">=", "=": "=", "!=": "!="}


def plainest(rule: Term, examples: Evaluator) -> Term:
    """With each test restated, where that changes none of its verdicts on the examples."""
    assert isinstance(rule, tuple)
    if rule[0] == "not" and head_of(rule[1]) in COMPARISONS:
        forms = [quantified(opposite(rule[1])), negation(quantified(rule[1]))]
    elif rule[0] in CONNECTIVES:
        return (rule[0], *(plainest(part, examples) for part in rule[1:]))
    else:
        forms = [quantified(rule)]
    verdicts = examples.holds(rule)
    forms = [*(by_name(among_others(form)) for form in forms), *forms]
    return next((form for form in forms if (examples.holds(form) == verdicts).all()), rule)


def among_others(term: Term) -> Term:
    """Nobody compares a thing with itself."""
    match term:
        case ("some" | "all" as name, x, (kind,), condition, (inner, y, (same,), ("true",), body)):
            if kind == same and inner in QUANTIFIERS:
                return (name, x, (kind,), condition, (inner, y, ("others", x), TRUE, body))
    return term


def by_name(term: Term) -> Term:
    """ "Some figure is inner", where the library has a name for just what is said of each."""
    match term:
        case ("some" | "all" as name, x, (kind,), condition, (">" | "<=" as sign, measure, 0.0)):
            for each in library().values():
                body = substitute(each.body, {"x": x}) if (kind,) in each.prices else None
                if body == (">", measure, 0.0):
                    said = (each.name, x)
                    if sign == ">":
                        return (name, x, (kind,), condition, said)
                    if name == "all":
                        return ("no", x, (kind,), condition, said)
                    return (name, x, (kind,), condition, ("not", said))
    return term


def quantified(term: Term) -> Term:
    match term:
        case (name, *parts) if name in CONNECTIVES:
            return (name, *map(quantified, parts))
        case (">" | "<=" | "=" as name, ("count", *binding), 0.0):
            return ("some", *binding, TRUE) if name == ">" else _none(*binding)
        case (name, ("-", first, second), 0.0) if name in COMPARISONS:
            return quantified((name, first, second))
        case (name, ("least" | "most", *_) as extreme, other) if name in COMPARISONS:
            return _pulled_out(name, extreme, other, is_first=True) or term
        case (name, other, ("least" | "most", *_) as extreme) if name in COMPARISONS:
            return _pulled_out(name, extreme, other, is_first=False) or term
    return term


def _none(variable: str, source: Term, condition: Term) -> Term:
    *picking, last = conjuncts(condition) or (TRUE,)
    if head_of(last) == "not":
        return ("all", variable, source, conjunction(*picking), last[1])
    return ("no", variable, source, condition, TRUE)


def _pulled_out(name: str, extreme: Compound, other: Term, is_first: bool) -> Term | None:
    if name in ("=", "!="):
        return None
    summary, variable, source, condition, body = extreme
    if variable in free_variables(other):
        fresh = fresh_variable(free_variables(other) | free_variables(extreme) | {variable})
        condition, body = (substitute(part, {variable: fresh}) for part in (condition, body))
        variable = fresh
    is_above = (name in (">", ">=")) == is_first
    inner = quantified((name, body, other) if is_first else (name, other, body))
    return (
        "some" if is_above == (summary == "most") else "all",
        variable,
        source,
        condition,
        inner,
    )


def opposite(term: Term) -> Term:
    """What holds instead, wherever its numbers are defined."""
    match term:
        case ("not", inner):
            return inner  # type: ignore[no-any-return]
        case ("and" | "or" as name, *parts):
            return ("or" if name == "and" else "and", *map(opposite, parts))
        case (name, *parts) if name in COMPARISONS:
            return (COMPARISONS[name], *parts)
        case ("all", *binding, body):
            return ("some", *binding, opposite(body))
        case ("some", *binding, body) if head_of(body) in (*COMPARISONS, "all", "no", "not"):
            return ("all", *binding, opposite(body))
        case ("some" | "no" as name, *rest):
            return ("no" if name == "some" else "some", *rest)
    return ("not", term)
