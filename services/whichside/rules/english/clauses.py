"""A clause for any well-typed truth."""

from collections.abc import Iterator

from whichside.rules.binders import BINDERS, QUANTIFIERS
from whichside.rules.english import nouns, verbs
from whichside.rules.english.amounts import Amount
from whichside.rules.english.grammar import Noun, is_denial, negated, with_article
from whichside.rules.english.scope import Scope, mentions
from whichside.rules.operators import COMPARISONS, OPERATORS
from whichside.rules.quantifiers import opposite
from whichside.rules.terms import (
    TRUE,
    Compound,
    Term,
    conjunction,
    conjuncts,
    free_variables,
    head_of,
    parts_of,
    subterms,
)
from whichside.v1.facts_pb2 import Wording

DENIED = {"every": "no", "each": "neither"}
"""For "every figure does not …". "Each" is said only of two."""


def clause(term: Term, scope: Scope) -> str:
    assert isinstance(term, tuple)
    name, *parts = term
    if name in ("and", "or"):
        return f" {name} ".join(clause(part, scope.aside) for part in parts)
    if name in QUANTIFIERS:
        return _quantified(term, scope)
    subjects = list(dict.fromkeys((*mentions(term), *_things_in(term, scope))))
    # "The square is above the triangle" is plainer than "the triangle is below the square".
    for subject in subjects[:: -1 if name in ("<", "<=") and len(subjects) == 2 else 1]:
        if phrase := verbs.verb_phrase(term, subject, scope):
            return f"{nouns.words(subject, scope)} {phrase}"
    if name in COMPARISONS:
        return _comparison(name, parts[0], parts[1], scope)
    if name == "not" and (head_of(parts[0]) in QUANTIFIERS or _compares_counts(parts[0])):
        return clause(opposite(parts[0]), scope)
    if phrase := _about_numbers(term, scope):
        return phrase
    say = clause if name in ("not", "iff") else nouns.words
    return OPERATORS[name].english.format(*(say(part, scope.aside) for part in parts))


def _compares_counts(term: Term) -> bool:
    """A count is always defined, so the opposite comparison is an exact denial."""
    return head_of(term) in COMPARISONS and all(
        isinstance(part, float) or head_of(part) == "count" for part in parts_of(term)
    )


def _things_in(term: Compound, scope: Scope) -> Iterator[Term]:
    """The things that its own calls are about."""
    for part in term[1:]:
        if scope.kind(part):
            yield part
        elif isinstance(part, tuple) and part[0] not in BINDERS:
            yield from _things_in(part, scope)


def _quantified(binder: Compound, scope: Scope) -> str:
    name, variable, owner = binder[0], binder[1], nouns.of_owner(binder, scope)
    is_role = set(mentions(binder[3])) <= {variable} and head_of(binder[4]) == "some"
    if name == "no" and is_role and scope.has_just(1, binder):
        return clause(("all", *binder[1:4], ("no", *binder[4][1:])), scope)
    things, said = nouns.topic_and_comment(binder, scope)
    if not isinstance(said, tuple) or said == TRUE:
        return f"there is {_indefinite(binder, things, scope)}{owner}"
    subject = nouns.determined(binder, things, scope, is_object=False) + owner
    inner = scope.naming(binder, "itself")
    is_about_another = said[0] in QUANTIFIERS
    if is_about_another and name != "no" and scope.has_just(2, binder) and inner.is_one_more(said):
        subject = f"{'one' if name == 'some' else 'each'} {things.words()}"
    # With "the", the order in which things are mentioned does not change the meaning.
    is_the = subject.startswith("the ")
    is_free = is_the and (not is_about_another or inner.has_just(1, said))
    if is_free and head_of(said[4] if is_about_another else said) in COMPARISONS:
        return clause(said, scope.naming(binder, subject))
    if phrase := verbs.verb_phrase(said, variable, inner):
        determiner, _, rest = subject.partition(" ")
        is_whole = said[0] in ("no", "not", *COMPARISONS) or determiner == "each"
        if determiner in DENIED and is_whole and is_denial(phrase):
            return f"{DENIED[determiner]} {rest} {negated(phrase)}"
        return f"{subject} {phrase}"
    if (turned := _turned_round(binder)) and verbs.verb_phrase(
        turned[4], turned[1], scope.naming(turned, "")
    ):
        return clause(turned, scope)
    if is_the or (list(mentions(said)).count(variable) == 1 and _is_existential(binder)):
        return clause(said, scope.naming(binder, subject))
    letter = chr(ord("A") + sum(len(each) == 1 for each in scope.names.values()) % 26)
    rest = clause(said, scope.naming(binder, letter))
    if name == "all":
        return f"for {subject} {letter}, {rest}"
    named = things._replace(head=f"{things.head} {letter}")
    return f"there is {_indefinite(binder, named, scope)}{owner} such that {rest}"


def _turned_round(binder: Compound) -> Compound | None:
    """That there is or is not a pair of things, with the second one first."""
    name, x, source, condition, body = binder
    match conjuncts(conjunction(condition, body)):
        case (*about_x, ("some", y, ("others", other), *of_y)) if (
            other == x and name != "all" and len(source) == 1
        ):
            said = conjuncts(conjunction(*of_y))
            about_y = conjunction(*(each for each in said if x not in free_variables(each)))
            both = conjunction(*(each for each in said if x in free_variables(each)))
            return (
                name,
                y,
                source,
                about_y,
                ("some", x, ("others", y), conjunction(*about_x), both),
            )
    return None


def _is_existential(term: Term) -> bool:
    """Whether it only says that there are some things, so that they may come in any order."""
    return all(
        head_of(each) not in (*BINDERS, "not") or head_of(each) == "some" for each in subterms(term)
    )


def _indefinite(binder: Compound, things: Noun, scope: Scope) -> str:
    is_other = scope.is_one_more(binder)
    if binder[0] == "no":
        return f"no {'other ' * is_other}{things.words()}"
    return f"another {things.words()}" if is_other else with_article(things.words())


def _comparison(name: str, first: Term, second: Term, scope: Scope) -> str:
    if not (isinstance(first, tuple) and isinstance(second, float)):
        if head_of(first) == head_of(second) == "count":
            return _more_of(name, first, second, scope)  # type: ignore[arg-type]
        name = name[0] if name in ("<=", ">=") and scope.seen and 0 not in scope.seen else name
        return OPERATORS[name].english.format(nouns.words(first, scope), nouns.words(second, scope))
    amount = Amount(name, second, scope.seen, is_exact=True)
    if first[0] == "count":
        things = amount.of(nouns.noun(first, scope.aside))
        verb = "is" if "one" in things.split()[:3] else "are"
        return f"there {verb} {things}{nouns.of_owner(first, scope)}"
    if first[0] in ("spread", "trend") and (phrase := _of_them_all(first, amount, scope.aside)):
        return phrase
    is_constant = len(set(scope.seen)) == 1 and scope.seen[0].is_integer()
    value = f"{scope.seen[0]:g}" if is_constant else amount.in_figures()
    return f"{nouns.words(first, scope)} is {value}"


def _more_of(name: str, first: Compound, second: Compound, scope: Scope) -> str:
    one, other = (nouns.noun(each, scope.aside).words(many=True) for each in (first, second))
    if name[0] == "<":
        one, other = other, one
    if name == "!=":
        return f"the numbers of {one} and of {other} differ"
    if name == "=" or set(scope.seen) == {0}:
        return f"there are as many {one} as {other}"
    if len(name) == 1 or (scope.seen and 0 not in scope.seen):
        return f"there are more {one} than {other}"
    return f"there are at least as many {one} as {other}"


def _of_them_all(summary: Compound, amount: Amount, scope: Scope) -> str | None:
    """That things are alike in a measure, or that one measure rises with another."""
    if amount.comparison in ("=", "!="):
        return None
    things = nouns.all_ranged_over(summary, scope)
    measures = [nouns.measure(summary, body, scope) for body in summary[4:]]
    if summary[0] == "spread":
        if amount.is_above:
            by = f" (by {amount.in_figures()})" * (amount.threshold > 0)
            return f"the {things} differ in {measures[0]}{by}"
        if amount.nearest == 0:
            return f"the {things} all have the same {measures[0]}"
        return f"the {things} are alike in {measures[0]} (to within {amount.threshold:g})"
    if amount.nearest * (1 if amount.is_above else -1) <= 0:
        return None
    way = "rise" if amount.is_above else "fall"
    return f"among the {things}, {measures[1]} tends to {way} with {measures[0]}"


def _about_numbers(term: Compound, scope: Scope) -> str | None:
    """A named truth about numbers, or its negation."""
    is_negated = term[0] == "not"
    call = term[1] if is_negated else term
    wording = Wording(adjective="prime") if call[0] == "prime" else scope.wording(call)
    if not (wording.adjective or wording.verb):
        return None
    phrase = negated(verbs.predicated(wording)) if is_negated else verbs.predicated(wording)
    phrase = {"is not odd": "is even", "is not even": "is odd"}.get(phrase, phrase)
    first, *others = (nouns.words(part, scope) for part in call[1:])
    return " ".join((first, phrase, *others))
