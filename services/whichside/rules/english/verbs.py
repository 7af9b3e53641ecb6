"""Verb phrases: what a term says of one subject, where it can be put so."""

import re
from dataclasses import replace

from whichside.rules.binders import QUANTIFIERS
from whichside.rules.english import grammar, nouns
from whichside.rules.english.amounts import Amount, comparatives, measured
from whichside.rules.english.grammar import negated, with_article, with_object
from whichside.rules.english.scope import Scope, mentions
from whichside.rules.library import library
from whichside.rules.operators import COMPARISONS, OPERATORS
from whichside.rules.quantifiers import CONVERSES, opposite
from whichside.rules.terms import TRUE, Compound, Term, conjunction, conjuncts, head_of
from whichside.v1.facts_pb2 import Wording


def predicated(wording: Wording) -> str:
    """For a named truth."""
    if wording.verb:
        return wording.verb
    if wording.noun:
        return f"is {with_article(wording.noun)}"
    the = "the " * grammar.is_superlative(wording.adjective)
    return f"is {the}{wording.adjective}".replace("is outline", "is an outline")


def verb_phrase(term: Term, subject: Term, scope: Scope) -> str | None:
    assert isinstance(term, tuple)
    name, *parts = term
    if name in ("and", "or"):
        return _joined(name, parts, subject, scope.aside)
    if name == "not":
        if head_of(parts[0]) in (*QUANTIFIERS, "not"):
            return verb_phrase(opposite(parts[0]), subject, scope)
        if (wording := scope.wording(parts[0])).low and parts[0][1] == subject:
            return with_object(wording.low, nouns.words(parts[0][2], scope))
        is_simple = head_of(parts[0]) not in ("and", "or")
        phrase = verb_phrase(parts[0], subject, scope.aside) if is_simple else None
        return phrase and negated(phrase)
    if name in QUANTIFIERS:
        return _with_quantified_object(term, subject, scope)
    if name in COMPARISONS:
        return _compared(name, parts[0], parts[1], subject, scope)
    if name in OPERATORS or parts[0] != subject:
        return None
    phrase = "is" if name == "same" else predicated(scope.wording(term))
    for other in parts[1:]:
        text = grammar.number_word(other) if isinstance(other, float) else nouns.words(other, scope)
        phrase = with_object(phrase, text)
    return phrase


def _joined(name: str, parts: list[Term], subject: Term, scope: Scope) -> str | None:
    phrases = []
    for part in parts:
        if not (phrase := verb_phrase(part, subject, scope)):
            return None
        phrases.append(phrase)
        again = {v: "it" for v in mentions(part) if v != subject and len(scope.names[v]) > 1}
        scope = replace(scope, names={**scope.names, **again})
    return f" {name} ".join(phrases)


def _with_quantified_object(binder: Compound, subject: Term, scope: Scope) -> str | None:
    name, variable, source, condition, body = binder
    if name == "all" and head_of(body) == "not" and not scope.wording(body[1]).low:
        return _with_quantified_object(("no", *binder[1:4], body[1]), subject, scope)
    if scope.owner(binder) == subject:
        lacked = opposite(body) if name == "all" else body
        had = nouns.noun(binder, scope, conjuncts(conjunction(condition, lacked))).words()
        return f"has {with_article(had)}" if name == "some" else f"has no {had}"
    things, said = nouns.topic_and_comment(binder, scope)
    if said == TRUE or scope.owner(binder):
        return None
    if name == "no" and head_of(said) == "not":
        picking = conjunction(*(each for each in conjuncts(condition) if each != said))
        return _with_quantified_object(
            ("all", variable, source, picking, opposite(said)), subject, scope
        )
    # "Is above no circle and is near it" would deny too much.
    if name == "no" and len(conjuncts(said)) > 1:
        return None
    called = nouns.determined(
        ("some", variable, source, condition) if name == "no" else binder,
        things,
        scope,
        is_object=True,
    )
    if name == "some" and head_of(said) == "not" and not scope.wording(opposite(said)).low:
        # "Is not above a circle" would mean that it is above none.
        called = re.sub(r"^an? ", "some ", called).replace("another ", "some other ", 1)
    if name != "no":
        phrase = verb_phrase(said, subject, scope.naming(binder, called))
        if phrase and called.startswith("every ") and grammar.is_denial(phrase):
            # "Is not above every circle" would mean that it misses one.
            return phrase.replace(called, called.replace("every", "any", 1))
        return phrase
    called = re.sub(r"^an? ", "any ", called).replace("another ", "any other ", 1)
    if called.startswith("the "):
        return verb_phrase(opposite(said), subject, scope.naming(binder, called).aside)
    phrase = verb_phrase(said, subject, scope.naming(binder, called).aside)
    return phrase and negated(phrase)


def _compared(name: str, first: Term, second: Term, subject: Term, scope: Scope) -> str | None:
    if not isinstance(first, tuple):
        return (
            _compared(CONVERSES[name], second, first, subject, scope)
            if isinstance(second, tuple)
            else None
        )
    if isinstance(second, float):
        return _amount_of(first, Amount(name, second, scope.seen), subject, scope)
    wording = scope.wording(first)
    if not (
        isinstance(second, tuple) and second[0] == first[0] and len(first) == 2 and wording.noun
    ):
        return None
    if subject != first[1]:
        return (
            _compared(CONVERSES[name], second, first, subject, scope)
            if subject == second[1]
            else None
        )
    if name in (">=", "<=") and scope.seen and 0 not in scope.seen:
        name = name[0]
    more, less = comparatives(wording)
    phrases = {">": more, "<": less, "<=": negated(more), ">=": negated(less)}
    phrases |= {"=": f"has the same {wording.noun} as", "!=": f"differs in {wording.noun} from"}
    return f"{phrases[name]} {nouns.words(second[1], scope)}"


def _amount_of(quantity: Compound, amount: Amount, subject: Term, scope: Scope) -> str | None:
    if (predicate := scope.predicate(quantity)) and quantity[1] == subject:
        phrase = measured(predicate, amount, is_relation=len(quantity) > 2)
        return phrase.replace("{}", nouns.words(quantity[-1], scope))
    match quantity:
        case ("count", *_) if scope.owner(quantity) == subject:
            return f"has {amount.of(nouns.noun(quantity, scope.aside))}"
        case ("count", *_):
            things, said = nouns.topic_and_comment(quantity, scope.aside)
            if head_of(quantity[2]) == "others" and things == nouns.noun(quantity, scope, ()):
                things = things._replace(adjectives=("other",))
            inner = scope.naming(quantity, amount.of(things)).aside
            related = verb_phrase(said, subject, inner) if said != TRUE else None
            return related and re.sub(r" it\b", " them", related)
        case ("spread", variable, _, _, (_, one, other)) if (one, other) == (subject, variable):
            return _alike_towards(quantity, amount, scope.aside)
        case ("abs", ("sum", variable, _, _, (_, one, other))) if (one, other) == (
            subject,
            variable,
        ):
            return _balancing(quantity[1], amount, scope.aside)
        case ("abs", ("-", (name, one), (same, other))) if (name, one) == (same, subject):
            measure, second = scope.wording((name, one)).noun, nouns.words(other, scope)
            return f"differs in {measure} from {second} by {amount.in_figures()}"
        case ("abs", (_, one) as signed) if one == subject and amount.comparison[0] in "<>":
            if (wording := scope.wording(signed)).high:
                words = ("either", "or") if amount.is_above else ("neither", "nor")
                by = f" ({wording.noun} {amount.in_figures()} either way)"
                return grammar.either(wording.high, wording.low, words) + by
    return None


def _alike_towards(spread: Compound, amount: Amount, scope: Scope) -> str | None:
    """ "Has about the same distance from all the circles"."""
    wording = scope.naming(spread, "").wording(spread[4])
    if not wording.noun or amount.comparison in ("=", "!="):
        return None
    last = wording.high.rpartition(" ")[2]
    towards = f"{wording.noun} {last if last in ('from', 'to') else 'with'}"
    things = nouns.all_ranged_over(spread, scope)
    if amount.is_above:
        return f"has a varying {towards} the {things} (by {amount.in_figures()})"
    return f"has about the same {towards} all the {things} (to within {amount.threshold:g})"


def _balancing(total: Compound, amount: Amount, scope: Scope) -> str | None:
    """A total of signs, either way, is how many more things have one sign than the other."""
    definition = library().get(head_of(total[4]))
    value = definition and definition.body
    while isinstance(value, tuple) and value[0] == "when":
        value = value[2]
    if not value or head_of(value) != "sign" or amount.comparison == "!=":
        return None
    side, things = (
        scope.naming(total, "").wording(total[4]).noun,
        nouns.all_ranged_over(total, scope),
    )
    lead = amount.of(grammar.Noun("more")).removesuffix("s")
    if lead == "no more":
        return f"has as many of the {things} on one {side} as on the other"
    lead = lead.replace("at least one more", "more")
    return f"has {lead} of the {things} on one {side} than on the other"
