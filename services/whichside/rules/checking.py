"""What the names in a term mean for some facts, and whether its types agree."""

from collections.abc import Iterable, Mapping, Sequence

from whichside.common.errors import InvalidInputError
from whichside.rules.binders import BINDERS
from whichside.rules.facts import HAS, HULLS, Facts
from whichside.rules.library import library
from whichside.rules.operators import FORMS, OPERATORS
from whichside.rules.syntax import nearest_name, text_of
from whichside.rules.terms import Compound, Term, head_of, subterms
from whichside.rules.types import NUMBER, TRUTH, Sort, Type
from whichside.v1.facts_pb2 import Predicate

MOST_VARIABLES = 8
"""In scope at once. Each multiplies the work, and the memory that a case needs."""

BUILT_IN = frozenset((*BINDERS, *OPERATORS, *FORMS))

Kinds = Mapping[str, str]
"""The kind of each variable in scope."""


class IllTypedError(InvalidInputError):
    """A term cannot be evaluated, because of `part`."""

    part: Term | None = None


def kind_of(term: Term, kinds: Kinds, facts: Facts) -> str:
    """Of the thing or things that a well-typed term gives. Empty for a number or a truth."""
    if not isinstance(term, tuple):
        return kinds.get(term, "") if isinstance(term, str) else ""
    name = term[0]
    if name in facts.tables:
        return str(name)
    if name in ("others", "union"):
        return kind_of(term[1], kinds, facts)
    if name in BINDERS and BINDERS[name].gives in ("thing", "things"):
        return HULLS if name == "hull" else kind_of(term[2], kinds, facts)
    return ""


def within(binder: Compound, kinds: Kinds, facts: Facts) -> Kinds:
    return {**kinds, binder[1]: kind_of(binder[2], kinds, facts)}


def predicate_of(call: Compound, kinds: Kinds, facts: Facts) -> Predicate | None:
    """The primitive or library term that is called, if it is either."""
    name = call[0]
    if name in OPERATORS or name in FORMS or name in BINDERS or name in facts.tables:
        return None
    about = tuple(filter(None, (kind_of(argument, kinds, facts) for argument in call[1:])))
    if (name, about) in facts.primitives:
        return facts.priced(facts.primitives[name, about][0])
    return facts.priced(library()[name].predicate(about)) if name in library() else None


def names_in(facts: Facts) -> set[str]:
    """The kinds, primitives and library terms."""
    return {*facts.tables, *(name for name, _ in facts.primitives), *library()} - {HAS, HULLS}


def objection_to(rule: Term, facts: Facts) -> str | None:
    """Why the rule cannot be evaluated on these facts, if it cannot."""
    try:
        check_rule(rule, facts)
    except IllTypedError as error:
        return str(error)
    return None


def check_rule(rule: Term, facts: Facts) -> None:
    _expect(rule, "truth", {}, facts)


def type_of(term: Term, scope: Mapping[str, Type], facts: Facts) -> Type:
    try:
        return _type_of(term, scope, facts)
    except IllTypedError as error:
        error.part = term if error.part is None else error.part
        raise


def _type_of(term: Term, scope: Mapping[str, Type], facts: Facts) -> Type:
    if not isinstance(term, tuple):
        if isinstance(term, str) and term not in scope:
            raise IllTypedError(f"the variable {term} is used outside what binds it")
        return scope[term] if isinstance(term, str) else NUMBER
    name, *arguments = term
    if name in BINDERS:
        return _binder_type(term, scope, facts)
    if name in ("others", "union", "same"):
        return _type_of_alike(term, scope, facts)
    if signature := _signature(name, len(arguments)):
        *takes, gives = signature
        _expect_count(term, len(takes))
        for argument, sort in zip(arguments, takes, strict=True):
            _expect(argument, sort, scope, facts)
        return Type(gives)
    types = tuple(type_of(argument, scope, facts) for argument in arguments)
    if name in facts.tables and name != HULLS:
        return _kind_type(term, types, facts)
    return _call_type(name, types, facts)


def _signature(name: str, count: int) -> Sequence[Sort]:
    if name in OPERATORS:
        return (*OPERATORS[name].takes, OPERATORS[name].gives)
    forms: dict[str, Sequence[Sort]] = {
        "when": ("truth", "number", "number"),
        "either": ("number", "number", "number"),
    }
    return [TRUTH.sort] * (count + 1) if name in ("and", "or") else forms.get(name, ())


def _expect(term: Term, sort: Sort, scope: Mapping[str, Type], facts: Facts) -> Type:
    """A thing will do for things."""
    found = type_of(term, scope, facts)
    if found.sort != sort and (found.sort, sort) != ("thing", "things"):
        wanted = "things are" if sort == "things" else f"a {sort} is"
        error = IllTypedError(f"{text_of(term)[:80]} gives {found}, where {wanted} needed")
        error.part = term
        raise error
    return found


def _expect_count(call: Compound, count: int) -> None:
    if len(call) - 1 != count:
        raise IllTypedError(f"{call[0]} takes {count} argument{'s' * (count != 1)}")


def _binder_type(term: Compound, scope: Mapping[str, Type], facts: Facts) -> Type:
    name, variable, source, condition, *bodies = term
    binder, kind = BINDERS[name], _expect(source, "things", scope, facts).kind
    inner = {**scope, variable: Type("thing", kind)}
    if len(inner) > MOST_VARIABLES:
        raise IllTypedError(f"{variable} makes more than {MOST_VARIABLES} variables at once")
    # One within another would be run again at every step, which MOST_CASES does not limit.
    if name == "reach" and "reach" in map(head_of, subterms(bodies[0])):
        raise IllTypedError("a step of reach cannot use reach")
    _expect(condition, "truth", inner, facts)
    for body, sort in zip(bodies, binder.bodies, strict=True):
        if _expect(body, sort, inner, facts).kind not in ("", kind):
            raise IllTypedError(f"each step of {name} must lead to {kind}")
    if name == "hull":
        if (HAS, (HULLS, kind)) not in facts.primitives:
            raise IllTypedError(f"there is no hull of {kind}")
        return Type("thing", HULLS)
    return Type(binder.gives, kind if binder.gives in ("thing", "things") else "")


def _type_of_alike(call: Compound, scope: Mapping[str, Type], facts: Facts) -> Type:
    name, *arguments = call
    _expect_count(call, max(len(arguments), 1) if name == "others" else 2)
    sort: Sort = "things" if name == "union" else "thing"
    kinds = {_expect(argument, sort, scope, facts).kind for argument in arguments}
    if len(kinds) > 1:
        raise IllTypedError(f"{name} needs one kind, not {' and '.join(sorted(kinds))}")
    if name == "others" and HULLS in kinds:
        raise IllTypedError("a hull has no others")
    return TRUTH if name == "same" else Type("things", kinds.pop())


def _kind_type(call: Compound, types: Sequence[Type], facts: Facts) -> Type:
    name = call[0]
    if not types:
        return Type("thing" if facts.tables[name].kind.is_single else "things", name)
    _expect_count(call, 1)
    if types[0].sort != "thing" or not facts.belong(types[0].kind, name):
        raise IllTypedError(f"{types[0]} has no {name}")
    return Type("things", name)


def unknown_name(name: str, known: Iterable[str]) -> str:
    hint = nearest_name(name, [*known, *BUILT_IN])
    return f'"{name[:60]}" is not a name in the rule language.{hint}'


def _call_type(name: str, types: tuple[Type, ...], facts: Facts) -> Type:
    kinds = tuple(each.kind for each in types if each.sort == "thing")
    if name != HAS and len(kinds) == len(types) and (name, kinds) in facts.primitives:
        return NUMBER if facts.primitives[name, kinds][0].step else TRUTH
    if name not in library() and name not in names_in(facts):
        raise IllTypedError(unknown_name(name, names_in(facts)))
    said_of = " and ".join(map(str, types[:4])) or "nothing"
    misuse = IllTypedError(f"{name} cannot be said of {said_of}")
    parameters = library()[name].parameters if name in library() else ()
    sorts = ["thing" if parameter in "xyz" else "number" for parameter in parameters]
    if not sorts or sorts != [each.sort for each in types]:
        raise misuse
    if (name, types) not in facts.derived:
        try:
            found = type_of(library()[name].body, dict(zip(parameters, types, strict=True)), facts)
        except IllTypedError as error:
            raise misuse from error
        facts.derived[name, types] = found
    return Type(*facts.derived[name, types])
