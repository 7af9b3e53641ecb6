"""Terms are plain data.

2.5                                             a number
"x"                                             a variable
("gap", "x", "y")                               a call, of an operator or of any name
("some", "x", source, condition, *bodies)       a binder: "x" is bound in all that follows source
"""

from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import Any

from whichside.rules.binders import BINDERS

Compound = tuple[Any, ...]
Term = float | str | Compound

TRUE: Compound = ("true",)
CONNECTIVES = ("and", "or", "not", "iff")
VARIABLES = "xyzwvutsrqponmlkjihgfedcba"


def head_of(term: Term) -> str:
    return term[0] if isinstance(term, tuple) else ""


def is_binder(term: Term) -> bool:
    return head_of(term) in BINDERS


def parts_of(term: Term) -> Compound:
    if not isinstance(term, tuple):
        return ()
    return term[2:] if term[0] in BINDERS else term[1:]


def subterms(term: Term) -> Iterator[Term]:
    yield term
    for part in parts_of(term):
        yield from subterms(part)


@lru_cache(maxsize=50_000)
def free_variables(term: Term) -> frozenset[str]:
    if not isinstance(term, tuple):
        return frozenset([term] if isinstance(term, str) else [])
    if term[0] in BINDERS:
        within = frozenset().union(*map(free_variables, term[3:]))
        return free_variables(term[2]) | (within - {term[1]})
    return frozenset().union(*map(free_variables, term[1:]))


def substitute(term: Term, values: Mapping[str, Term]) -> Term:
    """Puts terms in place of free variables, and renames any binder that would capture one."""
    if not isinstance(term, tuple):
        return values.get(term, term) if isinstance(term, str) else term
    if term[0] not in BINDERS:
        return (term[0], *(substitute(part, values) for part in term[1:]))
    name, variable, source, *rest = term
    used = frozenset().union(*map(free_variables, rest)) - {variable}
    taken = frozenset().union(*(free_variables(values.get(each, each)) for each in used))
    renamed = fresh_variable(taken) if variable in taken else variable
    inner = {**values, variable: renamed}
    return (name, renamed, substitute(source, values), *(substitute(p, inner) for p in rest))


def fresh_variable(taken: frozenset[str]) -> str:
    names = (*VARIABLES, *(f"x{number}" for number in range(len(taken) + 1)))
    return next(name for name in names if name not in taken)


def conjuncts(term: Term) -> Compound:
    if isinstance(term, tuple) and term[0] == "and":
        return tuple(each for part in term[1:] for each in conjuncts(part))
    return () if term == TRUE else (term,)


def conjunction(*terms: Term) -> Term:
    parts = conjuncts(("and", *terms))
    return ("and", *parts) if len(parts) > 1 else parts[0] if parts else TRUE


def negation(term: Term) -> Term:
    """Exactly `not term`, with the `not` as far in as it will go."""
    match term:
        case ("not", inner):
            return inner  # type: ignore[no-any-return]
        case ("and" | "or" as name, *parts):
            return ("or" if name == "and" else "and", *map(negation, parts))
        case ("some" | "no" as name, *rest):
            return ("no" if name == "some" else "some", *rest)
    return ("not", term)


def tests_of(term: Term) -> list[Compound]:
    """What a rule's outermost connectives join, in order."""
    if not isinstance(term, tuple):
        return []
    if term[0] in CONNECTIVES:
        return [test for part in term[1:] for test in tests_of(part)]
    return [term]
