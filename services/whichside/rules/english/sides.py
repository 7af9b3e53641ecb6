"""What the panels of each side show, and what a test finds in one panel."""

import re
from collections.abc import Iterator

import numpy as np

from whichside.common.arrays import Bools
from whichside.rules.binders import EXTREMES, QUANTIFIERS
from whichside.rules.english.clauses import clause
from whichside.rules.english.nouns import noun
from whichside.rules.english.scope import Scope
from whichside.rules.evaluation import Evaluator
from whichside.rules.margins import margins
from whichside.rules.operators import COMPARISONS
from whichside.rules.quantifiers import among_others, by_name, opposite, quantified
from whichside.rules.roles import contrary, predication, roles_in
from whichside.rules.scales import compared, scale_of_term
from whichside.rules.terms import TRUE, Compound, Term, conjunction, conjuncts, head_of, negation


def describe(rule: Term, examples: Evaluator, is_left: Bools) -> tuple[str, str]:
    """What the left panels show, and what the right ones do."""
    fitting = examples.holds(rule) == is_left
    left, right = (
        _say(rule, side, fitting & (is_left == side), examples) for side in (True, False)
    )
    return left, right


def _say(term: Term, holds: bool, panels: Bools, examples: Evaluator) -> str:
    """The term comes to `holds` on all of the panels."""
    assert isinstance(term, tuple)
    name, *parts = term
    if name == "not":
        return _say(parts[0], not holds, panels, examples)
    if name in ("and", "or"):
        each = (_say(p, holds, panels & (examples.holds(p) == holds), examples) for p in parts)
        return _listed(list(dict.fromkeys(each)), "and" if holds == (name == "and") else "or")
    if name == "iff":
        one, other = (_say(part, True, examples.holds(part), examples) for part in parts)
        return f"{one} if and only if {other}" if holds else f"either {one} or {other}, not both"
    unmeasured = panels & np.isnan(margins(term, examples))
    if not unmeasured.any():
        return _claim(term, holds, panels, examples)
    absence = _absence(term, unmeasured, examples)
    if (unmeasured == panels).all():
        return absence
    return f"{_claim(term, holds, panels & ~unmeasured, examples)}, or {absence}"


def _listed(clauses: list[str], word: str) -> str:
    """ "There is a circle, a square and a triangle", where that is all that each says."""
    things = [each.removeprefix("there is ") for each in clauses]
    is_plain = all(re.fullmatch(r"there is (an?|no)( [\w-]+){1,3}", each) for each in clauses)
    if not is_plain or len(clauses) < 3:
        return f", {word} ".join(clauses)
    return f"there is {', '.join(things[:-1])} {word} {things[-1]}"


def _claim(test: Compound, holds: bool, panels: Bools, examples: Evaluator) -> str:
    """In the plainest form that is true of them all, and of no panel that the test sets apart."""
    seen: tuple[float, ...] = ()
    if test[0] in COMPARISONS:
        seen = tuple(examples.number(compared(test)[0])[panels].tolist())
    scope, said = (
        Scope(examples, panels if panels.any() else None, seen),
        test if holds else opposite(test),
    )
    if phrase := _of_the_only(said, panels, scope):
        return phrase
    others = (examples.holds(test) != holds) & ~np.isnan(margins(test, examples))
    for form in _forms(said, scope):
        verdicts = examples.holds(form)
        if verdicts[panels].all() and not verdicts[others].any():
            return clause(form, scope.aside if head_of(form) == "no" else scope)
    return f"{clause(quantified(said), scope)}, wherever that can be measured"


def _forms(said: Term, scope: Scope) -> Iterator[Term]:
    """Ways to put it, best first. Not all need be true."""
    assert isinstance(said, tuple)
    plain, scale = quantified(said), None
    if said[0] in COMPARISONS:
        scale = scale_of_term(compared(said)[0], {}, scope.examples.facts)
    if said[0] in ("=", "!=") and head_of(said[1]) in EXTREMES:
        within = (said[0], said[1][4], said[2])
        yield from ((name, *said[1][1:4], within) for name in ("all", "some"))
    is_exact = scale and scale.whole_numbers and len(set(scope.seen)) == 1
    for form in (_with_quantifier("all", plain), plain):
        if (shorter := by_name(among_others(form))) != form:
            yield shorter
        if is_exact and (head_of(form) in QUANTIFIERS or scope.predicate(said[1])):
            yield _with_value(form, scope.seen[0])
        yield form
    # "Every" is not true where some things cannot be measured, but "some" or "no" may be.
    if scale and scale.landmark == 0:
        yield _with_quantifier("some", plain)
    yield negation(quantified(opposite(said)))


def _with_quantifier(name: str, term: Term) -> Term:
    if isinstance(term, tuple) and term[0] in ("some", "all") and term[4] != TRUE:
        return (name, *term[1:4], _with_quantifier(name, term[4]))
    return term


def _with_value(term: Term, value: float) -> Term:
    assert isinstance(term, tuple)
    if term[0] in QUANTIFIERS:
        return (*term[:4], _with_value(term[4], value))
    is_bounded = term[0] in (">=", "<=", ">", "<") and isinstance(term[2], float)
    return ("=", term[1], value) if is_bounded and head_of(term[1]) != "abs" else term


def _of_the_only(test: Term, panels: Bools, scope: Scope) -> str | None:
    """ "The solid figure is a triangle", or "every figure is solid" for "none is not"."""
    if claim := predication(test, scope.examples):
        said = claim.said
        if head_of(test) == "no":
            said = contrary(claim, scope.examples, panels) or opposite(said)
        return clause(("all", *claim.subject.tally[1:], said), scope)
    match test:
        case ("no", variable, source, condition, ("true",)) if condition != TRUE:
            *picking, last = conjuncts(condition)
            if head_of(last) in ("not", "no"):
                return clause(
                    ("all", variable, source, conjunction(*picking), opposite(last)), scope
                )
    return None


def _absence(test: Compound, panels: Bools, examples: Evaluator) -> str:
    """Why these panels have nothing to measure."""
    scope = Scope(examples)
    roles = list(dict.fromkeys(role for _, role in roles_in(test, examples.facts)))
    counts = np.array([examples.number(role.tally) for role in roles]).reshape(-1, len(panels))
    absent = [role for role, each in zip(roles, counts, strict=True) if (each[panels] == 0).any()]
    if absent and (counts[:, panels] == 0).any(axis=0).all():
        return "there is no " + " or no ".join(noun(role.tally, scope).words() for role in absent)
    for role, each in zip(roles, counts, strict=True):
        for least, number in ((2, "two"), (3, "three")):
            if (each[panels] < least).all() and (each[~panels] >= least).all():
                return f"there are fewer than {number} {noun(role.tally, scope).words(many=True)}"
    return "there is nothing of the kind to measure"


def readings(test: Compound, examples: Evaluator) -> list[str]:
    """For each panel, the test's claim and its answer: "there is a circle: yes (2 circles)"."""
    holds = examples.holds(test)
    claim = _say(test, True, holds, examples)
    answers = np.where(holds, "yes", "no").astype(object)
    if amounts := _amounts(test, claim, examples):
        answers += [f" ({amount})" for amount in amounts]
    answers[np.isnan(margins(test, examples))] = "nothing to measure"
    return [f"{claim}: {answer}" for answer in answers]


def _amounts(test: Compound, claim: str, examples: Evaluator) -> list[str]:
    """Counts of plainly named things, or the values that the claim gives a number for."""
    if test[0] in ("some", "no"):
        test = ("=", ("count", *test[1:3], conjunction(*test[3:])), 0.0)
    quantities = [part for part in test[1:] if isinstance(part, tuple)]
    if test[0] not in COMPARISONS or len(quantities) != 1:
        return []
    quantity, scope = quantities[0], Scope(examples)
    values = examples.number(quantity).tolist()
    if quantity[0] == "count" and not (things := noun(quantity, scope)).clauses:
        return list(map(things.counted, values))
    return [f"{value:.3g}" for value in values] if re.search(r"\d", claim) else []
