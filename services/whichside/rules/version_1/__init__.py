"""Opens rules and concept files of format 1, whose rules filled a template, as terms."""

import re
import tomllib
from functools import cache
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from whichside.common.errors import InvalidInputError
from whichside.rules.syntax import parse, text_of
from whichside.rules.terms import TRUE, Term, conjunction, negation, substitute


class _Stored(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)


class _Selection(_Stored):
    kind: str
    having: list[str] = []
    lacking: list[str] = []


class _Clause(_Stored):
    of: _Selection
    measure: str = ""
    to: _Selection | None = None


class _Quantity(_Clause):
    summary: Literal["count", "parity", "least", "most", "spread", "mean"]


class _Test(_Stored):
    quantity: _Quantity
    minus: _Quantity | None
    comparison: Literal[">", "<", "="]
    threshold: float
    negated: bool = False


class _Theory(_Stored):
    tests: list[_Test] = Field(min_length=1)
    describes_right: bool = False


def migrate_rule(stored: Any) -> Any:
    """Anything else is returned as it is."""
    if not (
        isinstance(stored, dict) and "theory" in stored and stored.get("format_version", 1) == 1
    ):
        return stored
    theory = _Theory.model_validate(stored["theory"])
    described = conjunction(*map(_test, theory.tests))
    rest = {key: value for key, value in stored.items() if key != "theory"}
    term = negation(described) if theory.describes_right else described
    return {**rest, "format_version": 2, "term": text_of(term)}


def migrate_concepts(stored: Any) -> Any:
    if not (isinstance(stored, dict) and stored.get("format_version") == 1):
        return stored

    def concept(old: Any) -> Any:
        if not isinstance(old, dict):
            return old
        clause = _Clause.model_validate(old.get("clause"))
        quantity = _Quantity(**dict(clause), summary="most" if clause.measure else "count")
        rest = {key: value for key, value in old.items() if key != "clause"}
        return {**rest, "term": text_of(_quantity(quantity))}

    concepts = stored.get("concepts")
    migrated = list(map(concept, concepts)) if isinstance(concepts, list) else concepts
    return {**stored, "format_version": 2, "concepts": migrated}


@cache
def _meanings() -> dict[str, dict[str, Any]]:
    return tomllib.loads(Path(__file__).with_name("meanings.toml").read_text(encoding="utf-8"))


def _call(name: str, kind: str, *variables: str) -> Term:
    """A predicate keeps its name, unless meanings.toml has a term for it."""
    meanings = _meanings()["predicates"]
    if text := meanings.get(f"{kind} {name}") or meanings.get(name):
        return substitute(parse(text), dict(zip("xy", variables, strict=False)))
    return _named(name, *variables)


def _named(name: str, *arguments: str) -> Term:
    name = re.sub(r"\W", "_", name, flags=re.ASCII) or "?"
    try:
        return parse(f"{name}({', '.join(arguments)})" if arguments else name)
    except InvalidInputError as error:
        raise ValueError(f'"{name[:60]}" is not the name of a predicate or a kind') from error


def _range(selection: _Selection, variable: str) -> tuple[Term, Term]:
    """Its source and its condition."""
    kind, having = selection.kind, list(selection.having)
    kinds, classes = _meanings()["kinds"], _meanings()["classes"]
    source = parse(kinds[kind]) if kind in kinds else _named(kind)

    def holds(name: str) -> Term:
        if kind == "group" and name in classes:
            return ("same", variable, _hull(classes[name]))
        return _call(name, kind, variable)

    if kind == "group":
        # Format 1 had a group for each class of figures, of two or more where figures are few.
        labels = [name for name in having if name in classes][:1] or list(classes)
        source = _hull(classes[labels[0]])
        for label in labels[1:]:
            source = ("union", source, _hull(classes[label]))
        having = ["is_grouped", *(name for name in having if [name] != labels)]
    lacked = (negation(holds(name)) for name in selection.lacking)
    return source, conjunction(*map(holds, having), *lacked)


def _hull(condition: str) -> Term:
    return ("hull", "f", ("figures",), substitute(parse(condition), {"x": "f"}))


def _quantity(quantity: _Quantity) -> Term:
    summary, kind, first = quantity.summary, quantity.of.kind, _range(quantity.of, "x")
    if summary in ("count", "parity"):
        return (
            ("count", "x", *first) if summary == "count" else ("mod", ("count", "x", *first), 2.0)
        )
    if quantity.to is None:
        return (summary, "x", *first, _call(quantity.measure, kind, "x"))
    summed = _over_pairs(quantity, first, quantity.to)
    if most := _meanings()["most_related"].get(kind):
        return ("when", ("<=", ("count", "x", first[0], TRUE), float(most)), summed)
    return summed


def _over_pairs(quantity: _Quantity, first: tuple[Term, Term], to: _Selection) -> Term:
    summary, (source, condition) = quantity.summary, _range(to, "y")
    second = source, conjunction(("not", ("same", "x", "y")), condition)
    value = _call(quantity.measure, to.kind, "x", "y")

    def nested(outer: str, inner: str, body: Term = value) -> Term:
        return (outer, "x", *first, (inner, "y", *second, body))

    pairs = nested("sum", "sum", ("when", ("defined", value), 1.0))
    if summary == "spread":
        spread = ("-", nested("most", "most"), nested("least", "least"))
        return ("when", (">", pairs, 1.0), spread)
    return ("/", nested("sum", "sum"), pairs) if summary == "mean" else nested(summary, summary)


def _test(test: _Test) -> Term:
    quantity = _quantity(test.quantity)
    if test.minus:
        quantity = ("-", quantity, _quantity(test.minus))
    term: Term = (test.comparison, quantity, test.threshold)
    if isinstance(quantity, tuple) and (quantity[0], *term[::2]) == ("count", ">", 0.5):  # type: ignore[index]
        term = ("some", *quantity[1:], TRUE)
    return negation(term) if test.negated else term
