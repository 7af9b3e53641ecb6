"""Noun phrases, for things and for numbers."""

from whichside.rules.binders import BINDERS, EXTREMES
from whichside.rules.english import clauses, grammar, verbs
from whichside.rules.english.grammar import Noun, with_article
from whichside.rules.english.scope import Scope, mentions, only_left_out
from whichside.rules.operators import OPERATORS
from whichside.rules.syntax import number_text
from whichside.rules.terms import TRUE, Compound, Term, conjunction, conjuncts, head_of
from whichside.v1.facts_pb2 import Wording

_SHAPES = ("triangle", "circle", "square", "rectangle", "ellipse")


def noun(binder: Compound, scope: Scope, conditions: Compound | None = None) -> Noun:
    """For the things that it ranges over."""
    variable, source, kind = binder[1], binder[2], scope.kind(binder[2])
    inner, plain = scope.naming(binder, "it").aside, scope.examples.facts.tables[kind].kind.noun
    head, adjectives, qualifiers = "", [], []
    conditions = conjuncts(binder[3]) if conditions is None else conditions
    for condition in conditions:
        wording = inner.wording(condition) if condition[1:] == (variable,) else Wording()
        # "The largest solid figure" would mean the largest of the solid ones.
        is_rank = grammar.is_superlative(wording.adjective) and len(conditions) > 1
        if wording.adjective and not is_rank:
            adjectives.append(wording.adjective)
        elif wording.noun and not head:
            head = wording.noun
        elif phrase := verbs.verb_phrase(condition, variable, inner):
            qualifiers.append(phrase + f" {plain}" * is_rank)
        else:
            qualifiers.append(f"such that {clauses.clause(condition, inner)}")
    # A part or a line may have the shape of a figure without being one.
    if head in _SHAPES and plain not in ("figure", "shape"):
        head = f"{head}-shaped {plain}"
    if head_of(source) not in (kind, "others"):
        qualifiers.insert(0, f"is among {words(source, scope.aside)}")
    return Noun(head or plain, tuple(adjectives), tuple(qualifiers))


def topic_and_comment(binder: Compound, scope: Scope) -> tuple[Noun, Term]:
    """What picks its things out, and what is then said of them and of other things."""
    name, variable, _, condition, body = (*binder, TRUE)[:5]
    if name == "all":
        return noun(binder, scope), body
    said = conjuncts(conjunction(condition, body))
    own = tuple(each for each in said if set(mentions(each)) <= {variable})
    own = conjuncts(condition) if own == said else own
    return noun(binder, scope, own), conjunction(*(each for each in said if each not in own))


def determined(binder: Compound, things: Noun, scope: Scope, is_object: bool) -> str:
    """Such as "every circle", "another circle" or, where there is only one, "the circle"."""
    name, is_one_more = binder[0], scope.is_one_more(binder)
    is_unqualified = things == noun(binder, scope, ())
    is_other = head_of(binder[2]) == "others" and (is_one_more or is_unqualified)
    text = "other " * is_other + things.words()
    is_role = all(set(mentions(each)) <= {binder[1]} for each in conjuncts(binder[3]))
    if name != "no" and (is_role or name == "some") and scope.has_just(1, binder):
        return "the other" if is_one_more else f"the {text}"
    if name == "some" and is_object:
        return f"another {things.words()}" if is_other else with_article(text)
    return f"{BINDERS[name].english} {text}"


def of_owner(binder: Compound, scope: Scope) -> str:
    owner = scope.owner(binder)
    return f" of {words(owner, scope.aside)}" if owner else ""


def words(term: Term, scope: Scope) -> str:
    """For a number, a thing or things."""
    if not isinstance(term, tuple):
        return scope.names[term] if isinstance(term, str) else number_text(term)
    (name, *parts), scope, tables = term, scope.aside, scope.examples.facts.tables
    if name == "abs" and head_of(parts[0]) == "-":
        return "the difference between {} and {}".format(*(words(p, scope) for p in parts[0][1:]))
    if name == "abs" and (wording := scope.wording(parts[0])).noun and len(parts[0]) == 2:
        return f"the {wording.noun} of {words(parts[0][1], scope)}, either way,"
    if name in OPERATORS:
        return OPERATORS[name].english.format(*(_operand(part, scope) for part in parts))
    if name in BINDERS:
        return _bound(term, scope)
    if name in tables or name == "others":
        kind = tables[scope.kind(term)].kind
        things = kind.noun if kind.is_single else grammar.plural(kind.noun)
        if name == "others":
            return f"the other {things}"
        return f"the {things}" + "".join(f" of {words(part, scope)}" for part in parts)
    if name == "when":
        return f"{words(parts[1], scope)} where {clauses.clause(parts[0], scope)}"
    each = [words(part, scope) for part in parts]
    if name in ("either", "union"):
        return (" or else " if name == "either" else " and ").join(each)
    link = "between" if len(parts) == 2 else "of"
    return f"the {scope.wording(term).noun} {link} {' and '.join(each)}"


def measure(binder: Compound, body: Term, scope: Scope) -> str:
    """What is measured of each thing, with no article."""
    inner, variable = scope.naming(binder, "each").aside, binder[1]
    if isinstance(body, tuple) and (name := inner.wording(body).noun) and variable in body[1:]:
        return name + "".join(f" from {words(p, inner)}" for p in body[1:] if p != variable)
    return words(body, inner).removeprefix("the ")


def ranged_over(binder: Compound, scope: Scope) -> Noun:
    things, source = noun(binder, scope), binder[2]
    if left_out := only_left_out(binder):
        names = " and ".join(words(each, scope) for each in left_out)
        return things._replace(clauses=(*things.clauses, f"other than {names}"))
    is_other = head_of(source) == "others" and things == noun(binder, scope, ())
    return things._replace(adjectives=("other",)) if is_other else things


def all_ranged_over(binder: Compound, scope: Scope) -> str:
    return ranged_over(binder, scope).words(many=True) + of_owner(binder, scope)


def _bound(binder: Compound, scope: Scope) -> str:
    things, owner = ranged_over(binder, scope), of_owner(binder, scope)
    if binder[0] in EXTREMES and not owner and scope.has_just(1, binder):
        return words(binder[4], scope.naming(binder, f"the {things.words()}"))
    english = BINDERS[binder[0]].english
    if binder[4:] and scope.naming(binder, "").wording(binder[4]).noun and len(binder[4]) == 3:
        # "The mean distance from the circle of the squares" would be that of another circle.
        english = english.replace("{0} of the {things}", "{0} to the {things}")
    return english.format(
        *(measure(binder, body, scope) for body in binder[4:]),
        things=all_ranged_over(binder, scope),
        thing=things.words() + owner,
    )


def _operand(term: Term, scope: Scope) -> str:
    text = words(term, scope)
    return f"({text})" if head_of(term) in ("+", "-", "*", "/") else text
