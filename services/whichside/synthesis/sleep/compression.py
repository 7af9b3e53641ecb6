"""Asks Stitch for the fragments that compress a set of programs most.

Stitch works on λ-terms, so actions are chained in continuation-passing style, as DreamCoder's are:
`(forward 9) (turn 90)` is `(forward 9 (turn 90 REST))`.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any

from whichside.common.stitch import HOLE, abstractions
from whichside.logo.checking import Definition
from whichside.logo.primitives import ACTIONS, ARITHMETIC
from whichside.logo.syntax import Form, Term, tokens
from whichside.synthesis.writing.rewriting import UnmatchableError, inline
from whichside.synthesis.writing.steps import COUNTER, Actions

MOST_PARAMETERS = 9
PROPOSALS = 12
LONGEST_CHAIN = 24
MOST_CHAINS = 3000
"""Stitch cannot be interrupted, so its input is kept small."""

_STYLES = ("fill", "white", "pen", "scale")


def propose(
    programs: Sequence[Actions], definitions: Mapping[str, Definition]
) -> Iterator[Definition]:
    """Nameless functions of numbers, in primitives alone. `programs` may call `definitions`.

    The definitions are compressed too: that is how a triangle and a square lead to a polygon.
    """
    chains = [chain for actions in programs for chain in _chains(actions)]
    chains = chains[:: len(chains) // MOST_CHAINS + 1]
    bodies = [
        inline(body, {name: float(index) for index, name in enumerate(parameters)}, {})
        for _, parameters, body in definitions.values()
    ]
    for corpus in (chains, bodies):
        if len(corpus) > 1:
            yield from _compress(corpus, definitions)


def _compress(chains: list[Actions], definitions: Mapping[str, Definition]) -> Iterator[Definition]:
    measured: dict[int, int] = {}
    programs = [_encode(chain, f"rest{index}", measured) for index, chain in enumerate(chains)]
    for term in abstractions(programs, PROPOSALS, MOST_PARAMETERS + 1):
        with suppress(UnmatchableError):
            actions = _decode(term, is_body=False)
            yield _with_parameters(inline(actions, {}, definitions))


def _chains(actions: Actions) -> Iterator[Actions]:
    """Styles are set aside, so that a solid and an outline teach the same shape."""
    chain: list[Form] = []
    for action in actions:
        if chain and (len(chain) == LONGEST_CHAIN or _has_style(action)):
            yield tuple(chain)
            chain = []
        if action[0] in ("fill", "white", "pen"):
            yield from _chains(tuple(part for part in action if isinstance(part, tuple)))
        elif not _has_style(action):
            chain.append(action)
    if chain:
        yield tuple(chain)


def _has_style(action: Form) -> bool:
    return any(token in _STYLES for token in tokens(action))


def _encode(actions: Sequence[Form], rest: str, measured: dict[int, int]) -> str:
    for head, *arguments in reversed(actions):
        if head == "repeat":
            parts = [_value(arguments[0], measured), _encode(arguments[1:], "done", measured)]
        elif head == "for":
            parts = [
                _value(arguments[0], measured),
                f"(lam {_encode(arguments[1][2:], 'done', measured)})",
            ]
        else:
            parts = [_value(argument, measured) for argument in arguments]
        rest = f"({' '.join([head, *parts, rest])})"
    return rest


def _value(term: Term, measured: dict[int, int]) -> str:
    """Each measurement is a symbol of its own, so that it can only become a parameter.

    Identity tells one measurement used twice, such as a circle's radius, from two that are equal.
    """
    if isinstance(term, tuple):
        return f"({' '.join(_value(part, measured) for part in term)})"
    if isinstance(term, float):
        return f"n@{measured.setdefault(id(term), len(measured))}"
    return "$0" if term == COUNTER else str(term)


def _decode(term: Any, *, is_body: bool) -> Actions:
    """A loop's body must be whole: the writer has no use for functions of actions."""
    actions: list[Form] = []
    while isinstance(term, list) and term[0] not in (*ARITHMETIC, "lam"):
        head, *arguments, term = term
        if head == "repeat":
            actions.append((head, _number(arguments[0]), *_decode(arguments[1], is_body=True)))
        elif head == "for":
            body = _decode(arguments[1][1] if arguments[1][0] == "lam" else HOLE, is_body=True)
            actions.append((head, _number(arguments[0]), ("lambda", (COUNTER,), *body)))
        else:
            actions.append((head, *map(_number, arguments)))
    has_free_counter = not is_body and COUNTER in tokens(a for a in actions if a[0] != "for")
    if not actions or (term == "done") != is_body or has_free_counter:
        raise UnmatchableError
    return tuple(actions)


def _number(term: Any) -> Term:
    if isinstance(term, list):
        return (term[0], *map(_number, term[1:]))
    if "@" in term:
        raise UnmatchableError
    return COUNTER if term == "$0" else term if term[0] == HOLE else int(term)


def _with_parameters(actions: Actions) -> Definition:
    """Names each hole after the primitive's parameter that it fills, in the order of use."""
    roles: dict[str, str] = {}

    def visit(term: Term, role: str) -> None:
        if isinstance(term, str) and term[0] == HOLE:
            roles[term] = role if roles.get(term, "offset") == "offset" else roles[term]
        elif isinstance(term, tuple):
            primitive = ACTIONS.get(term[0])
            named = {"-": (role, "offset"), "*": ("growth",)}.get(term[0], ())
            inner = primitive.parameters if primitive else named
            for index, part in enumerate(term[1:]):
                visit(part, inner[index] if index < len(inner) else role)

    visit(("do", *actions), "value")
    totals, seen = Counter(roles.values()), Counter[str]()
    names: dict[str, Term] = {}
    for hole, role in roles.items():
        seen[role] += 1
        names[hole] = f"{role}{seen[role]}" if totals[role] > 1 else role
    return Definition("", tuple(map(str, names.values())), inline(actions, names, {}))
