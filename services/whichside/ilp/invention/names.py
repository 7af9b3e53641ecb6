"""Names and modes for invented predicates."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import count

from whichside.ilp.database import Database
from whichside.ilp.language import Clause, Literal, Mode, Theory


def free_names(database: Database, stem: str) -> Iterator[str]:
    """Those that neither the background nor an assumed theory uses."""
    names = (f"{stem}{number}" for number in count(1))
    return (name for name in names if database.ask(f"is_free({name})"))


def mode_for(name: str, roles: str, types: Sequence[str]) -> Mode:
    template = (f"{name}(", *"," * (len(roles) - 1), ")")
    return Mode(-1, f"{name}/{len(roles)}", template, roles, types, 0, False, "rules")


def declared(database: Database, mode: Mode) -> Mode:
    """With an index, by which the search can call it."""
    name, _, arity = mode.predicate.partition("/")
    return replace(mode, index=database.prolog.ask(f"invent({name},{arity})"))


def renamed(theory: Theory, invented: Sequence[Mode], names: Iterator[str]) -> Theory:
    modes = {mode: mode_for(next(names), mode.roles, mode.types) for mode in invented}
    predicates = {old.predicate: new.predicate for old, new in modes.items()}
    clauses = (
        Clause(
            modes.get(head, head),
            tuple(Literal(modes.get(mode, mode), arguments) for mode, arguments in body),
        )
        for head, body in theory.clauses
    )
    return Theory(tuple(clauses), frozenset(predicates.get(each, each) for each in theory.tabled))
