"""What a loaded task declares: the clauses that may be learned for each head."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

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


@dataclass(frozen=True)
class Task:
    languages: tuple[Language, ...]
    """One for each head."""
    ignored: tuple[str, ...]
    missing: tuple[str, ...]
    """Predicates that have a mode and no definition."""
    warnings: tuple[str, ...]


def read_task(prolog: Worker, sources: Sources, overrides: Mapping[str, str]) -> Task:
    """Asks a worker that has loaded `sources` what they declare."""
    head_rows, body_rows, determinations, pairs, notes, predefined = prolog.ask("declared")
    heads, bodies = ([Mode(*row) for row in rows] for rows in (head_rows, body_rows))
    if not heads:
        lack = "bias.pl has no head_pred" if sources.is_popper else "no modeh fits a positive"
        raise InvalidInputError(f"{lack}: declare the predicate to learn")
    for head in heads:
        if not head.roles:
            raise InvalidInputError(
                f"the head {head.predicate} has no argument that can vary (+type or -type), "
                "so a theory could only list its examples"
            )
    settings, ignored = known.apply(sources.defaults, [*pairs, *sorted(overrides.items())])
    missing = tuple(dict.fromkeys(m.predicate for m in bodies if m.definition == "missing"))
    if missing and sources.is_popper:
        raise InvalidInputError(
            f"bias.pl names {', '.join(missing)}, which bk.pl does not define "
            "(declare it dynamic if it has no facts)"
        )
    single_types = set()
    for constraint in sources.constraints:
        match = _SINGLE_TYPE.fullmatch(constraint.replace(" ", ""))
        if match and all(list(head.types).count(match[3]) == 1 for head in heads):
            single_types.add(match[3])
        else:
            ignored.append(constraint)

    languages = []
    for head in heads:
        determined = {body for target, body in determinations if target == head.predicate}
        modes = [mode for mode in bodies if not determined or _is_determined(mode, determined)]
        recursive = settings.recursion or any(mode.predicate == head.predicate for mode in modes)
        modes = [mode for mode in modes if mode.definition in ("facts", "rules") and mode.roles]
        if settings.negation:
            modes += [replace(mode, negated=True) for mode in modes if not mode.negated]
        languages.append(Language(head, tuple(modes), settings, frozenset(single_types), recursive))
    usable = {mode.predicate for language in languages for mode in language.modes}
    ignored += dict.fromkeys(
        f"the mode for {mode.predicate}, which " + _why_unused(mode)
        for mode in bodies
        if mode.predicate not in usable and mode.definition in ("facts", "rules")
    )
    warnings = _warnings([*heads, *bodies], missing, predefined)
    return Task(tuple(languages), (*ignored, *notes), missing, tuple(warnings))


def _warnings(
    modes: Sequence[Mode], missing: Sequence[str], predefined: Sequence[str]
) -> Iterator[str]:
    if missing:
        yield f"these have a mode but are not defined, and were left out: {', '.join(missing)}"
    for predicate in predefined:
        yield f"the background has clauses for {predicate}, and what they prove is in the counts"
    untyped = dict.fromkeys(mode.predicate for mode in modes if UNTYPED in mode.types)
    if untyped and any(kind != UNTYPED for mode in modes for kind in mode.types):
        yield f"these have no type, so share no variable with those that do: {', '.join(untyped)}"


def _is_determined(mode: Mode, determined: set[str]) -> bool:
    negations = {"not/1", "(not)/1", "(\\+)/1"}
    return mode.predicate in determined or (bool(mode.negated) and bool(negations & determined))


def _why_unused(mode: Mode) -> str:
    return "no determination names" if mode.roles else "has no +, - or # argument"
