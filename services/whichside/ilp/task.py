"""What a loaded task declares: the clauses that may be learned for each head."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from whichside.common.errors import InvalidInputError
from whichside.ilp import settings as known
from whichside.ilp.language import Language, Mode
from whichside.ilp.prolog.worker import Worker
from whichside.ilp.sources import Sources

UNTYPED = "untyped"
"""The type that modes.pl gives where Popper's bias has none."""

_SINGLE_TYPE = re.compile(
    r":-clause\((\w+)\),#count\{(\w+):(?:clause_var\(\1,\2\),)?var_type\(\1,\2,(\w+)\)\}(?:!=|>)1\."
)
_MENTIONED = re.compile(r":-notbody_var\(_,(\d+)\)\.")


class Declarations(NamedTuple):
    """The reply of `declared/1` in modes.pl."""

    heads: list[list[Any]]
    bodies: list[list[Any]]
    determinations: list[list[str]]
    settings: list[list[str]]
    """Name, value and place."""
    notes: list[list[str]]
    """What is not honoured, and its place."""
    remarks: list[list[str]]
    predefined: list[str]
    lazy: list[tuple[str, str]]
    abducibles: list[str]
    guarded: int


@dataclass(frozen=True)
class Task:
    languages: tuple[Language, ...]
    """One for each head."""
    ignored: tuple[str, ...]
    missing: tuple[str, ...]
    """Predicates that have a mode and no definition."""
    warnings: tuple[str, ...]
    predefined: frozenset[str]
    """Heads for which the background has clauses."""
    abducibles: frozenset[str]
    guarded: bool
    """Whether prune/1 or an integrity constraint has a say on each clause."""


def read_task(prolog: Worker, sources: Sources, overrides: Mapping[str, str]) -> Task:
    """Asks a worker that has loaded `sources` what they declare."""
    declared = Declarations(*prolog.ask("declared"))
    heads, bodies = [Mode(*row) for row in declared.heads], _body_modes(prolog, declared)
    for head in heads:
        if not head.roles:
            raise InvalidInputError(
                f"the head {head.predicate} has no argument that can vary (+type or -type), "
                "so a theory could only list its examples"
            )
    settings, ignored = sources.defaults, []
    requested = ([name, text, "the request"] for name, text in sorted(overrides.items()))
    for name, text, place in (*declared.settings, *requested):
        if not (changed := known.applied(settings, name, text)):
            ignored.append(f"set({name}, {text}) ({place})")
        settings = changed or settings
    single_types, mentioned = set(), set()
    for constraint, line in sources.constraints:
        single = _SINGLE_TYPE.fullmatch(constraint.replace(" ", ""))
        if single and all(list(head.types).count(single[3]) == 1 for head in heads):
            single_types.add(single[3])
        elif needed := _MENTIONED.fullmatch(constraint.replace(" ", "")):
            mentioned.add(int(needed[1]))
        else:
            ignored.append(f"{constraint} (bias.pl, line {line})")

    languages = []
    for head in heads:
        determined = {body for target, body in declared.determinations if target == head.predicate}
        modes = [m for m in bodies if m.roles and (not determined or _is_determined(m, determined))]
        calls = [mode for mode in modes if mode.definition == "head"]
        if settings.recursion:
            calls += [h for h in heads if all(mode.predicate != h.predicate for mode in calls)]
        modes = [mode for mode in modes if mode.definition in ("facts", "rules")]
        if settings.negation:
            modes += [replace(mode, negated=True) for mode in modes if not mode.negated]
        limits = frozenset(single_types), tuple(calls), frozenset(mentioned)
        languages.append(Language(head, tuple(modes), settings, *limits))
    usable = {mode.predicate for language in languages for mode in language.modes}
    ignored += (f"{note} ({place})" for note, place in declared.notes)
    ignored += dict.fromkeys(
        f"the mode for {mode.predicate}, which " + _why_unused(mode)
        for mode in bodies
        if heads and mode.predicate not in usable and mode.definition in ("facts", "rules")
    )
    missing = tuple(dict.fromkeys(m.predicate for m in bodies if m.definition == "missing"))
    return Task(
        tuple(languages),
        tuple(ignored),
        missing,
        tuple(_warnings([*heads, *bodies], missing, declared)),
        frozenset(declared.predefined),
        frozenset(declared.abducibles),
        bool(declared.guarded),
    )


def _body_modes(prolog: Worker, declared: Declarations) -> list[Mode]:
    lazy = dict(declared.lazy)
    modes = [replace(Mode(*row), lazy=lazy.get(row[1], "")) for row in declared.bodies]
    if not prolog.ask("has_open_examples"):
        return modes
    # Only Prolog can unify a term that holds a variable with a fact.
    return [replace(m, definition="rules") if m.definition == "facts" else m for m in modes]


def _warnings(
    modes: Sequence[Mode], missing: Sequence[str], declared: Declarations
) -> Iterator[str]:
    for remark, place in declared.remarks:
        yield f"{place}: {remark}"
    if missing:
        yield f"these have a mode but are not defined, and were left out: {', '.join(missing)}"
    for predicate in () if declared.abducibles else declared.predefined:
        yield f"the background has clauses for {predicate}, and what they prove is in the counts"
    untyped = dict.fromkeys(mode.predicate for mode in modes if UNTYPED in mode.types)
    if untyped and any(kind != UNTYPED for mode in modes for kind in mode.types):
        yield f"these have no type, so share no variable with those that do: {', '.join(untyped)}"


def _is_determined(mode: Mode, determined: set[str]) -> bool:
    negations = {"not/1", "(not)/1", "(\\+)/1"}
    return mode.predicate in determined or (bool(mode.negated) and bool(negations & determined))


def _why_unused(mode: Mode) -> str:
    return "no determination names" if mode.roles else "has no +, - or # argument"
