"""Gives runs of literals a name, where that shortens a theory or brings it within the limits."""

from collections.abc import Iterator
from typing import NamedTuple

from whichside.ilp.invention.names import mode_for
from whichside.ilp.language import ANY, SAME, Body, Clause, Literal, Mode, Theory, length
from whichside.ilp.settings import Settings


class _Run(NamedTuple):
    """Literals whose variables are numbered afresh, with those that are used elsewhere first."""

    body: Body
    arity: int


def folded(theory: Theory, settings: Settings) -> tuple[Theory, list[Mode]]:
    """An equivalent theory, and the predicates that it adds."""
    clauses, invented = theory.clauses, list[Mode]()

    def fault(clauses: tuple[Clause, ...]) -> tuple[int, int]:
        return sum(excess(each, settings) for each in clauses), Theory(clauses).size

    while len(clauses) < settings.max_clauses:
        runs = dict.fromkeys(run for clause in clauses for run in _runs(clause, settings.max_body))
        options = []
        for run in runs:
            mode = mode_for("folded", "?" * run.arity, [""] * run.arity)
            if not excess(definition := Clause(mode, run.body), settings):
                options.append((*(_with_calls(each, run, mode) for each in clauses), definition))
        best = min(options, key=fault, default=clauses)
        if fault(best) >= fault(clauses):
            break
        clauses = best
        invented.append(best[-1].head)
    return Theory(clauses, theory.tabled), invented


def excess(clause: Clause, settings: Settings) -> int:
    """The literals and variables beyond the limits."""
    named = {*range(len(clause.head.roles)), *(v for each in clause.body for v in each.variables())}
    variables = len(named) + sum(each.arguments.count(ANY) for each in clause.body)
    return max(0, length(clause.body) - settings.max_body) + max(0, variables - settings.max_vars)


def _runs(clause: Clause, longest: int) -> Iterator[_Run]:
    for size in range(2, min(longest, len(clause.body) - 1) + 1):
        for start in range(len(clause.body) - size + 1):
            run, shared = _run_at(clause, start, size)
            if shared and all(literal.mode is not SAME for literal in run.body):
                yield run


def _run_at(clause: Clause, start: int, size: int) -> tuple[_Run, tuple[int, ...]]:
    """With the clause's own names for its arguments."""
    inside = clause.body[start : start + size]
    rest = clause.body[:start] + clause.body[start + size :]
    outside = {*range(len(clause.head.roles)), *(v for each in rest for v in each.variables())}
    variables = dict.fromkeys(v for literal in inside for v in literal.variables())
    shared = tuple(each for each in variables if each in outside)
    names = {each: n for n, each in enumerate(sorted(variables, key=lambda v: v not in outside))}
    return _Run(tuple(literal.renamed(names) for literal in inside), len(shared)), shared


def _with_calls(clause: Clause, run: _Run, mode: Mode) -> Clause:
    start, size = 0, len(run.body)
    while start + size <= len(clause.body):
        here, shared = _run_at(clause, start, size)
        if here == run:
            body = (*clause.body[:start], Literal(mode, shared), *clause.body[start + size :])
            clause = Clause(clause.head, body)
        start += 1
    return clause
