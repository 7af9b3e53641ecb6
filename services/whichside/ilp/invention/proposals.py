"""Predicates that might be worth having: unions of others and, with recursion, their closures."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations

from whichside.ilp.database import Database
from whichside.ilp.invention.names import declared, free_names, mode_for
from whichside.ilp.language import Clause, Language, Literal, Mode, Theory

MOST_UNIONS = 10
MOST_CLOSURES = 6


def proposals(language: Language, database: Database, hint: Theory) -> dict[Mode, Theory]:
    """Each with its definition. The predicates that `hint` uses come first."""
    used = {literal.mode for clause in hint.clauses for literal in clause.body}
    alike: dict[tuple[str, ...], list[Mode]] = defaultdict(list)
    for mode in language.modes:
        if "#" not in mode.roles and not mode.negated:
            alike[mode.roles, *mode.types].append(mode)
    unions = [union for group in alike.values() for union in _unions(group, used)]
    unions = sorted(dict.fromkeys(unions), key=lambda union: len(set(union) - used))[:MOST_UNIONS]
    links = [(mode,) for group in alike.values() for mode in group] + unions
    links = [each for each in links if language.recursive and _is_link(each[0])][:MOST_CLOSURES]
    names, found = free_names(database, "proposed"), {}
    for members, is_closed in [(each, False) for each in unions] + [(each, True) for each in links]:
        mode = declared(database, mode_for(next(names), members[0].roles, members[0].types))
        is_finite = all(member.definition == "facts" for member in members)
        mode = replace(mode, definition="facts") if is_finite and not is_closed else mode
        bodies: list[tuple[Literal, ...]] = [
            (Literal(member, tuple(range(len(mode.roles)))),) for member in members
        ]
        bodies += [(Literal(each, (0, 2)), Literal(mode, (2, 1))) for each in members if is_closed]
        tabled = frozenset([mode.predicate] if is_closed and is_finite else [])
        found[mode] = Theory(tuple(Clause(mode, body) for body in bodies), tabled)
    return found


def _unions(group: list[Mode], used: set[Mode]) -> Iterator[tuple[Mode, ...]]:
    for members in (tuple(mode for mode in group if mode in used), tuple(group)):
        if 2 < len(members) <= 4:
            yield members
    yield from combinations(group, 2)


def _is_link(mode: Mode) -> bool:
    return mode.roles in ("+-", "??") and mode.types[0] == mode.types[1]
