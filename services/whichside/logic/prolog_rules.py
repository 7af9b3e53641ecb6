"""A theory as Prolog text."""

import itertools
from collections.abc import Collection

from whichside.logic.prolog import number_text
from whichside.logic.theory import Clause, Quantity, Selection, Test, Theory

AGGREGATES = {"least": "min", "most": "max"}
COMPARISONS = {">": ">", "<": "<", "=": "=:="}


def theory_text(theory: Theory, named: Collection[Clause] = ()) -> str:
    """Clauses that define left(Panel), then a predicate for each clause that has a name."""
    writer = _Writer(named)
    literals = [(writer.goals(test), test.negated) for test in theory.tests]
    if theory.describes_right:
        bodies = [_body([(goals, not negated)]) for goals, negated in literals]
    else:
        bodies = [_body(literals)]
    clauses = [("left(Panel)", body) for body in bodies]
    clauses += [(_head(clause, ""), _spelt_out(clause, "")) for clause in named]
    return "".join(f"{head} :-\n    " + ",\n    ".join(body) + ".\n" for head, body in clauses)


def name_of(clause: Clause) -> str:
    def words(selection: Selection) -> list[str]:
        return [*selection.having, *(f"non_{name}" for name in selection.lacking), selection.kind]

    parts = [*words(clause.of), clause.measure, *(["to", *words(clause.to)] if clause.to else [])]
    return (
        "is_" * (not clause.measure) + "_".join(filter(None, parts)) + "_of" * bool(clause.measure)
    )


def _body(literals: list[tuple[list[str], bool]]) -> list[str]:
    first_goals, first_negated = literals[0]
    body = ["panel(Panel)"] * (first_negated or first_goals[0].startswith(("aggregate", "findall")))
    for goals, negated in literals:
        body += ["\\+ ( " + ",\n         ".join(goals) + " )"] if negated else goals
    return body


def _arguments(clause: Clause, suffix: str) -> list[str]:
    return [f"X{suffix}", *[f"Y{suffix}"] * bool(clause.to), *[f"V{suffix}"] * bool(clause.measure)]


def _head(clause: Clause, suffix: str) -> str:
    return f"{name_of(clause)}({', '.join(['Panel', *_arguments(clause, suffix)])})"


def _spelt_out(clause: Clause, suffix: str) -> list[str]:
    arguments, goals = _arguments(clause, suffix), []
    for selection, thing in zip(clause.selections, arguments, strict=False):
        goals.append(f"{selection.kind}(Panel, {thing})")
        goals += [f"{name}({thing})" for name in selection.having]
        goals += [f"\\+ {name}({thing})" for name in selection.lacking]
    return goals + [f"{clause.measure}({', '.join(arguments)})"] * bool(clause.measure)


class _Writer:
    def __init__(self, named: Collection[Clause]) -> None:
        self.named = named
        self.suffixes = map(str, itertools.count(1))

    def goals(self, test: Test) -> list[str]:
        quantity, comparison = test.quantity, COMPARISONS[test.comparison]
        threshold, form = number_text(test.threshold), (quantity.summary, test.comparison)
        if test.minus is None and form == ("count", ">") and test.threshold == 0.5:
            return [self._each(quantity.clause, next(self.suffixes))]
        if test.minus is None and form in (("most", ">"), ("least", "<")):
            suffix = next(self.suffixes)
            return [self._each(quantity.clause, suffix), f"V{suffix} {comparison} {threshold}"]
        summaries = [self._summary(quantity, next(self.suffixes)) for quantity in test.quantities]
        goals = [goal for goals, _ in summaries for goal in goals]
        values = [value for _, value in summaries]
        if test.minus and test.threshold == 0:
            return [*goals, f" {comparison} ".join(values)]
        return [*goals, f"{' - '.join(values)} {comparison} {threshold}"]

    def _each(self, clause: Clause, suffix: str) -> str:
        text = (
            _head(clause, suffix) if clause in self.named else ", ".join(_spelt_out(clause, suffix))
        )
        for thing in (f"X{suffix}", f"Y{suffix}"):
            # Prolog warns of a named variable that is used once.
            text = text.replace(thing, "_") if text.count(thing) == 1 else text
        return text

    def _summary(self, quantity: Quantity, suffix: str) -> tuple[list[str], str]:
        """The goals that compute it, and the expression for its value."""
        goal, value, count = self._each(quantity.clause, suffix), f"V{suffix}", f"Count{suffix}"
        if quantity.counts:
            parity = " mod 2" * (quantity.summary == "parity")
            return [f"aggregate_all(count, ({goal}), {count})"], count + parity
        if quantity.summary == "mean":
            sums = f"aggregate_all(r(sum({value}), count), ({goal}), r(Sum{suffix}, {count}))"
            return [sums, f"{count} > 0"], f"Sum{suffix} / {count}"
        if quantity.summary == "spread":
            values, most, least = f"Values{suffix}", f"Most{suffix}", f"Least{suffix}"
            ends = f"{values} = [_, _|_], max_list({values}, {most}), min_list({values}, {least})"
            return [f"findall({value}, ({goal}), {values})", ends], f"({most} - {least})"
        result = f"{quantity.summary.title()}{suffix}"
        return [
            f"aggregate_all({AGGREGATES[quantity.summary]}({value}), ({goal}), {result})"
        ], result
