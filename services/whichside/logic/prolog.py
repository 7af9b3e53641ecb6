"""Facts and theories as Prolog text."""

import itertools
from collections import defaultdict
from collections.abc import Container, Iterator

import numpy as np

from whichside.logic.facts import Facts, Table, panel_count
from whichside.logic.theory import Quantity, Selection, Test, Theory

AGGREGATES = {"least": "min", "most": "max"}
COMPARISONS = {">": ">", "<": "<", "=": "=:="}


def panel_name(index: int) -> str:
    return f"p{index + 1}"


def facts_text(facts: Facts, only: Container[tuple[str, str]] | None = None) -> str:
    """`only` keeps some predicates, each named with its kind. A kind is named with itself."""
    clauses: dict[str, list[str]] = defaultdict(list)
    clauses["panel/1"] = [f"panel({panel_name(i)})." for i in range(panel_count(facts))]
    for kind, table in facts.items():
        if only is None or (kind, kind) in only:
            for signature, lines in _clauses(table, only):
                clauses[signature] += lines
    # A predicate with no facts must fail, not be unknown.
    blocks = ((f":- dynamic {signature}.", *lines) for signature, lines in clauses.items())
    return "\n".join(itertools.chain.from_iterable(blocks)) + "\n"


def _clauses(
    table: Table, only: Container[tuple[str, str]] | None
) -> Iterator[tuple[str, list[str]]]:
    kind = table.kind.name
    by_panel = [
        [f"{panel_name(panel)}_{kind}{number + 1}" for number in range(count)]
        for panel, count in enumerate(table.counts)
    ]
    names = [name for panel in by_panel for name in panel]
    related = (panel for panel in by_panel if len(panel) <= table.most_related)
    pairs = [f"{a}, {b}" for panel in related for a in panel for b in panel]
    yield (
        f"{kind}/2",
        [f"{kind}({panel_name(i)}, {n})." for i, panel in enumerate(by_panel) for n in panel],
    )
    for column, name in enumerate(predicate.name for predicate in table.properties):
        if only is None or (kind, name) in only:
            yield (
                f"{name}/1",
                [f"{name}({names[r]})." for r in table.truths[:, column].nonzero()[0]],
            )
    for predicates, values, subjects, arity in (
        (table.measures, table.values, names, 2),
        (table.relations, table.pair_values, pairs, 3),
    ):
        for column, name in enumerate(predicate.name for predicate in predicates):
            if only is None or (kind, name) in only:
                rows = np.flatnonzero(~np.isnan(values[:, column]))
                known = zip(rows.tolist(), values[rows, column].tolist(), strict=True)
                yield f"{name}/{arity}", [f"{name}({subjects[r]}, {_number(v)})." for r, v in known]


def used_by(theory: Theory) -> set[tuple[str, str]]:
    """What `facts_text` must keep for the theory to run."""
    kinds = {(s.kind, s.kind) for test in theory.tests for s in test.selections}
    return kinds.union(*(test.predicates() for test in theory.tests))


def theory_text(theory: Theory) -> str:
    """Clauses that define left(Panel)."""
    variables = itertools.count(1)
    literals = [(_goals(test, variables), test.negated) for test in theory.tests]
    if theory.describes_right:
        return "".join(_clause([(goals, not negated)]) for goals, negated in literals)
    return _clause(literals)


def _clause(literals: list[tuple[list[str], bool]]) -> str:
    body = ["panel(Panel)"] if literals[0][1] else []
    for goals, negated in literals:
        body += ["\\+ ( " + ",\n         ".join(goals) + " )"] if negated else goals
    return "left(Panel) :-\n    " + ",\n    ".join(body) + ".\n"


def _goals(test: Test, variables: Iterator[int]) -> list[str]:
    quantity, comparison = test.quantity, COMPARISONS[test.comparison]
    threshold = _number(test.threshold)
    if test.minus is None:
        if (quantity.summary, test.comparison, test.threshold) == ("count", ">", 0.5):
            return [_any_member(quantity.of, variables)]
        if (quantity.summary, test.comparison) in (("most", ">"), ("least", "<")):
            goal, value = _each_value(quantity, variables)
            return [goal, f"{value} {comparison} {threshold}"]
    summaries = [_summary(quantity, variables) for quantity in test.quantities]
    goals = [goal for goals, _ in summaries for goal in goals]
    values = [value for _, value in summaries]
    if quantity.counts:
        goals.insert(0, "panel(Panel)")
    if test.minus and test.threshold == 0:
        return [*goals, f" {comparison} ".join(values)]
    return [*goals, f"{' - '.join(values)} {comparison} {threshold}"]


def _members(selection: Selection, variable: str) -> list[str]:
    return [
        f"{selection.kind}(Panel, {variable})",
        *(f"{name}({variable})" for name in selection.having),
        *(f"\\+ {name}({variable})" for name in selection.lacking),
    ]


def _any_member(selection: Selection, variables: Iterator[int]) -> str:
    variable = f"X{next(variables)}" if selection.having or selection.lacking else "_"
    return ", ".join(_members(selection, variable))


def _each_value(quantity: Quantity, variables: Iterator[int]) -> tuple[str, str]:
    number = next(variables)
    things = dict(zip((f"X{number}", f"Y{number}"), quantity.selections, strict=False))
    goals = [
        goal for variable, selection in things.items() for goal in _members(selection, variable)
    ]
    goals.append(f"{quantity.measure}({', '.join(things)}, V{number})")
    return ", ".join(goals), f"V{number}"


def _summary(quantity: Quantity, variables: Iterator[int]) -> tuple[list[str], str]:
    if quantity.counts:
        goal, count = _any_member(quantity.of, variables), f"Count{next(variables)}"
        return [f"aggregate_all(count, ({goal}), {count})"], count + " mod 2" * (
            quantity.summary == "parity"
        )
    goal, value = _each_value(quantity, variables)
    number = value[1:]
    if quantity.summary == "mean":
        total, count = f"Sum{number}", f"Count{number}"
        sums = f"aggregate_all(r(sum({value}), count), ({goal}), r({total}, {count}))"
        return [sums, f"{count} > 0"], f"{total} / {count}"
    if quantity.summary == "spread":
        values, most, least = f"Values{number}", f"Most{number}", f"Least{number}"
        extremes = f"{values} = [_, _|_], max_list({values}, {most}), min_list({values}, {least})"
        return [f"findall({value}, ({goal}), {values})", extremes], f"({most} - {least})"
    result = f"{quantity.summary.title()}{number}"
    return [f"aggregate_all({AGGREGATES[quantity.summary]}({value}), ({goal}), {result})"], result


def _number(value: float) -> str:
    return np.format_float_positional(value, trim="-")
