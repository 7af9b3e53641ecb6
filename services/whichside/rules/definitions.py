"""The user's own named terms, as typed in a request or a file.

# x and y are things, and n and m are numbers.
lonely(x) = no(y in others(x): near(x, y))
sharp(c in corners) = corner_angle(c) < 40
crowded = count(x in figures) > 6
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import islice, pairwise, product

from whichside.common.errors import InvalidInputError, LimitExceededError
from whichside.rules.checking import (
    BUILT_IN,
    IllTypedError,
    check_rule,
    names_in,
    type_of,
    unknown_name,
)
from whichside.rules.facts import HULLS, Facts
from whichside.rules.syntax import Places, parse_with_places, place_in
from whichside.rules.terms import Term, head_of, is_binder, parts_of, substitute, subterms
from whichside.rules.types import NUMBER, Type

MOST_DEFINITIONS = 50
MOST_PARTS = 1500
"""Of a term whose definitions are spelt out, which each use of one can double."""
MOST_NESTED = 25

_HEAD = re.compile(r"^[ \t]*([^\W\d]\w*)[ \t]*(?:\(([^()\n]*)\))?[ \t]*:?=(?!=)", re.M)
_PARAMETER = re.compile(r"([a-z][0-9]*)(?:\s+in\s+(\w+))?")
_NAME = re.compile(r"(?![a-z][0-9]*$)[a-z][a-z0-9_]{1,59}")


@dataclass(frozen=True)
class Definition:
    name: str
    parameters: tuple[str, ...]
    body: Term
    """With no other definition in it."""
    kinds: tuple[str, ...]
    """For each parameter: the kind that the search tries it on, or "" for a number."""
    gives: Type


Definitions = Mapping[str, Definition]


def read_definitions(text: str, earlier: Definitions, facts: Facts) -> dict[str, Definition]:
    """The earlier ones and these. `facts` supplies the vocabulary."""
    text = re.sub(r"#.*|\ufeff|[^\S\n]", lambda blank: " " * len(blank[0]), text)
    heads, known = list(_heads(text)), dict(earlier)
    if stray := re.search(r"\S", text[: heads[0].start() if heads else None]):
        raise _mistake(text, stray.start(), "expected a definition, such as big(x) = size(x) > 30")
    if len(known) + len(heads) > MOST_DEFINITIONS:
        raise LimitExceededError(f"there are more than {MOST_DEFINITIONS} definitions")
    stops = [head.start() for head in heads[1:]] + [len(text)]
    for head, stop in zip(heads, stops, strict=False):
        known[head[1]] = _definition(text, head, stop, known, facts)
    return known


def read_rule(text: str, definitions: Definitions, facts: Facts) -> Term:
    """A well-typed rule, with its definitions spelt out. A mistake is named with its place."""
    term, places = parse_with_places(text)
    rule = _resolved(text, term, places, definitions, facts)
    try:
        check_rule(rule, facts)
    except IllTypedError as error:
        raise _mistake(text, _place_of(error.part, term, places), str(error)) from error
    return rule


def expanded(term: Term, definitions: Definitions) -> Term:
    if not isinstance(term, tuple):
        return term
    parts = [expanded(part, definitions) for part in parts_of(term)]
    if not (definition := definitions.get(term[0])):
        return (*term[: 1 + is_binder(term)], *parts)
    if parts and not definition.parameters:
        # The search says of the drawing what has no parameter. A blank panel has no drawing.
        binder = "most" if definition.gives == NUMBER else "some"
        return (binder, "d", parts[0], ("true",), definition.body)
    found = substitute(definition.body, dict(zip(definition.parameters, parts, strict=True)))
    if next(islice(subterms(found), MOST_PARTS, None), None) or _depth(found) > MOST_NESTED:
        raise LimitExceededError(
            f"{term[0]} is too large when spelt out: the limits are {MOST_PARTS:,} parts, "
            f"nested {MOST_NESTED} deep"
        )
    return found


def _depth(term: Term) -> int:
    return 1 + max(map(_depth, parts_of(term)), default=0)


def _heads(text: str) -> Iterator[re.Match[str]]:
    """A line within brackets, or after an operator, goes on with the definition before it."""
    for head in _HEAD.finditer(text):
        before = text[: head.start()]
        is_open = before.count("(") > before.count(")") and head[0][0].isspace()
        if not is_open and not re.search(r"(\b(and|or|not|iff)|[-+*/=<>])$", before.rstrip()[-9:]):
            yield head


def _definition(
    text: str, head: re.Match[str], stop: int, known: Definitions, facts: Facts
) -> Definition:
    name, at = head[1], head.start(1)
    if not _NAME.fullmatch(name):
        raise _mistake(text, at, "a name has two or more small letters, with any digits and _")
    if name in {*known, *BUILT_IN, *names_in(facts), "has", "hulls", "in", "if", "every"}:
        raise _mistake(text, at, f'"{name}" is already a name: choose another')
    listed = head[2].split(",") if (head[2] or "").strip() else []
    matches = [match for each in listed if (match := _PARAMETER.fullmatch(each.strip()))]
    parameters = tuple(match[1] for match in matches)
    if len(set(parameters)) != len(listed) or len(listed) > 3:
        advice = "parameters are up to three different small letters, as in (x, y in corners)"
        raise _mistake(text, head.start(2), advice)
    kinds = sorted(facts.tables.keys() - {HULLS}, key=lambda k: (facts.tables[k].kind.cost, k))
    for match in matches:
        if match[2] and match[2] not in kinds:
            raise _mistake(text, head.start(2), unknown_name(match[2], kinds))
    term, places = parse_with_places(text, head.end(), stop)
    body = _resolved(text, term, places, known, facts)
    choices = [[m[2]] if m[2] else [""] if m[1] in ("n", "m") else kinds for m in matches]
    errors = []
    # Things of one kind are tried first.
    for chosen in sorted(product(*choices), key=lambda c: sum(a != b for a, b in pairwise(c))):
        types = (Type("thing", kind) if kind else NUMBER for kind in chosen)
        try:
            gives = type_of(body, dict(zip(parameters, types, strict=True)), facts)
        except IllTypedError as error:
            errors.append(error)
        else:
            return Definition(name, parameters, body, chosen, gives)
        if len(errors) > len(kinds) ** 2:
            break
    raise _mistake(text, _place_of(errors[0].part, term, places), str(errors[0]))


def _resolved(text: str, term: Term, places: Places, known: Definitions, facts: Facts) -> Term:
    names = names_in(facts) | known.keys()
    for part in subterms(term):
        name, at = head_of(part), _place_of(part, term, places)
        if name and name not in names and name not in BUILT_IN:
            raise _mistake(text, at, unknown_name(name, names))
        if name in known and part != (name, ("drawing",)) * (not known[name].parameters):
            count = len(known[name].parameters)
            if len(parts_of(part)) != count:
                raise _mistake(text, at, f"{name} takes {count} argument{'s' * (count != 1)}")
    return expanded(term, known)


def _place_of(part: Term | None, whole: Term, places: Places) -> int:
    """A part of a definition that the whole uses is not in its text."""
    return places[part if part is not None and part in places else whole]


def _mistake(text: str, offset: int, message: str) -> InvalidInputError:
    return InvalidInputError(f"{place_in(text, offset)}: {message}")
