"""What a term comes to, in all its cases at once.

A case is a panel, with a thing for each variable in scope. A binder multiplies each case by the
things that it ranges over, evaluates its body on them all, and reduces the values again.
"""

from collections.abc import Callable, Mapping
from functools import reduce
from typing import Any, NamedTuple, TypeVar, cast

import numpy as np

from whichside.common.arrays import Bools, Floats, Indices
from whichside.common.call import Call
from whichside.rules.binders import BINDERS
from whichside.rules.checking import objection_to
from whichside.rules.facts import HAS, HULLS, Facts, Relation, rows_of_runs, starts_of
from whichside.rules.library import library
from whichside.rules.operators import OPERATORS
from whichside.rules.terms import TRUE, Compound, Term, conjuncts, free_variables

MOST_CASES = 100_000
"""In one panel, for a binder within another. Past it, the panel is too crowded for the term."""
BATCH = 20_000
MOST_REMEMBERED = 1_000_000
"""Cases, of the terms and ranges that were worked out last."""
NOTHING = -1
RANGE = "range of"

Value = TypeVar("Value")


class Thing(NamedTuple):
    """One for each case: a row of its kind's table, or NOTHING."""

    kind: str
    rows: Indices


class Things(NamedTuple):
    """Any number for each case, sorted by the case that owns them."""

    kind: str
    owners: Indices
    rows: Indices

    def where(self, kept: Bools) -> "Things":
        return Things(self.kind, self.owners[kept], self.rows[kept])


class Cases(NamedTuple):
    panels: Indices
    bound: Mapping[str, Thing | Floats]

    @property
    def size(self) -> int:
        return len(self.panels)

    def take(self, chosen: Indices | Bools) -> "Cases":
        return Cases(
            self.panels[chosen], {v: _take(each, chosen) for v, each in self.bound.items()}
        )

    def binding(self, variable: str, things: Things) -> "Cases":
        panels, bound = self.take(things.owners)
        return Cases(panels, {**bound, variable: Thing(things.kind, things.rows)})


class _Found(NamedTuple):
    value: Any
    crowded: set[int]


def _take(value: Any, chosen: Indices | Bools) -> Any:
    return Thing(value.kind, value.rows[chosen]) if isinstance(value, Thing) else value[chosen]


def _scatter(value: Any, chosen: Bools) -> Any:
    """The value in the chosen cases, and undefined in the others."""
    if isinstance(value, Thing):
        rows = np.full(len(chosen), NOTHING)
        rows[chosen] = value.rows
        return Thing(value.kind, rows)
    spread = np.full(len(chosen), False if value.dtype == np.bool_ else np.nan)
    spread[chosen] = value
    return spread


class Evaluator:
    """Evaluates well-typed terms on some panels, and remembers the closed ones."""

    def __init__(self, facts: Facts, call: Call | None = None) -> None:
        self.facts = facts
        self._caller = call
        """Given for a user's term, which may take any time."""
        self.panels = Cases(np.arange(len(facts)), {})
        self.missing_hulls: set[tuple[str, tuple[int, ...]]] = set()
        """The kind and rows of things whose hull a term needed, and the facts lack."""
        self.margins: dict[Term, Floats] = {}
        """Of the tests that `margins` has been asked about."""
        self._known: dict[Term, _Found] = {}
        self._crowded: set[int] = set()
        """The panels that have passed MOST_CASES, in the term being worked out."""
        self._recent: dict[tuple[Term, int], tuple[Cases, Any]] = {}
        """Values and ranges by the identity of their cases, which are held so that it lasts."""
        self._recent_cases = 0
        self._objections: dict[Term, str | None] = {}

    def can_evaluate(self, rule: Term) -> bool:
        if rule not in self._objections:
            self._objections[rule] = objection_to(rule, self.facts)
        return self._objections[rule] is None

    def holds(self, term: Term, cases: Cases | None = None) -> Bools:
        truths: Bools = self.value(term, cases)
        return truths

    def number(self, term: Term, cases: Cases | None = None) -> Floats:
        numbers: Floats = self.value(term, cases)
        return numbers

    def value(self, term: Term, cases: Cases | None = None) -> Any:
        """For each case, which by default is each panel."""
        cases = self.panels if cases is None else cases
        if recent := self._recent.get((term, id(cases))):
            return recent[1]
        with np.errstate(all="ignore"):
            return self._remember(term, cases, self._value(term, cases), cases.size)

    def too_crowded(self, term: Term) -> Bools:
        """The panels where it has too many cases to work out. It is undefined or false there."""
        self.value(term)
        crowded = np.zeros(self.panels.size, np.bool_)
        crowded[list(self._known[term].crowded if term in self._known else ())] = True
        return crowded

    def every(self, kind: str, variable: str) -> Cases:
        """A case for each thing of the kind."""
        table = self.facts.tables[kind]
        return Cases(table.panels, {variable: Thing(kind, np.arange(len(table)))})

    def range_of(self, binder: Compound, cases: Cases) -> tuple[Things, Cases]:
        """The things that meet its condition, and a case for each."""
        return self._range(binder[1], binder[2], conjuncts(binder[3]), cases)

    def _range(
        self, variable: str, source: Term, conditions: Compound, cases: Cases
    ) -> tuple[Things, Cases]:
        key = (RANGE, variable, source, conditions)
        if recent := self._recent.get((key, id(cases))):
            return cast(tuple[Things, Cases], recent[1])
        if conditions:
            things, inner = self._range(variable, source, conditions[:-1], cases)
            kept = self._value(conditions[-1], inner)
            things, inner = things.where(kept), inner.take(kept)
        else:
            things = _as_things(self._value(source, cases))
            inner = cases.binding(variable, things)
        return self._remember(key, cases, (things, inner), cases.size + inner.size)

    def _remember(self, key: Term, cases: Cases, value: Value, size: int) -> Value:
        """Rival rules share most of their parts, and a margin or a doubt asks for them again."""
        if size < BATCH and not self._crowded:
            self._recent_cases += size + 100
            if self._recent_cases > MOST_REMEMBERED:
                self._recent, self._recent_cases = {}, 0
            self._recent[key, id(cases)] = cases, value
        return value

    def _value(self, term: Term, cases: Cases) -> Any:
        if not isinstance(term, tuple):
            return cases.bound[term] if isinstance(term, str) else np.full(cases.size, term)
        if term == TRUE:
            return np.ones(cases.size, np.bool_)
        if recent := self._recent.get((term, id(cases))):
            return recent[1]
        if free_variables(term):
            value = self._compute(term, cases)
            size = len(value.rows) if isinstance(value, Things) else cases.size
            return self._remember(term, cases, value, size)
        if term not in self._known:
            self._known[term] = self._work_out(self._compute, term, self.panels)
        known = self._recall(self._known[term], cases)
        if cases is self.panels:
            return known
        if not isinstance(known, Things):
            return _take(known, cases.panels)
        starts = starts_of(np.bincount(known.owners, minlength=self.panels.size))
        runs = self._runs(known.kind, starts, cases.panels, cases)
        return runs._replace(rows=known.rows[runs.rows])

    def _work_out(self, how: Callable[[Any, Cases], Any], term: Term, cases: Cases) -> _Found:
        """What was cut short in a panel is no value at all."""
        outer, self._crowded = self._crowded, set()
        value = how(term, cases)
        crowded, self._crowded = self._crowded, outer
        if crowded and not isinstance(value, Things):
            whole = ~np.isin(cases.panels, list(crowded))
            value = _scatter(_take(value, whole), whole)
        return _Found(value, crowded)

    def _recall(self, found: _Found, cases: Cases) -> Any:
        if found.crowded:
            self._crowded |= found.crowded.intersection(cases.panels.tolist())
        return found.value

    def _runs(self, kind: str, starts: Indices, runs: Indices, cases: Cases) -> Things:
        lengths = starts[runs + 1] - starts[runs]
        if lengths.sum() <= MOST_CASES:
            return Things(kind, *rows_of_runs(starts, runs))
        is_crowded = np.bincount(cases.panels, lengths) > MOST_CASES
        self._crowded.update(np.flatnonzero(is_crowded).tolist())
        kept = np.flatnonzero(~is_crowded[cases.panels])
        owners, rows = rows_of_runs(starts, runs[kept])
        return Things(kind, kept[owners], rows)

    def _compute(self, term: Compound, cases: Cases) -> Any:
        name = term[0]
        if self._caller:
            self._caller.check()
        if name in BINDERS:
            return self._bind(term, cases)
        if name == "when":
            met = self._value(term[1], cases)
            return _scatter(self._value(term[2], cases.take(met)), met)
        arguments = [self._value(argument, cases) for argument in term[1:]]
        if name in OPERATORS:
            return OPERATORS[name].compute(*arguments)
        if name in self.facts.tables:
            return self._of_kind(name, arguments, cases)
        match name:
            case "and" | "or":
                return reduce(np.logical_and if name == "and" else np.logical_or, arguments)
            case "either":
                return np.where(np.isnan(arguments[0]), arguments[1], arguments[0])
            case "same":
                return (arguments[0].rows == arguments[1].rows) & (arguments[0].rows != NOTHING)
            case "others":
                return self._others(arguments, cases)
            case "union":
                return _union(*map(_as_things, arguments))
        return self._call(name, arguments, cases)

    def _of_kind(self, kind: str, arguments: list[Thing], cases: Cases) -> Thing | Things:
        table = self.facts.tables[kind]
        if arguments:
            starts, rows = self.facts.belonging(arguments[0].kind, kind)
            present = arguments[0].rows != NOTHING
            runs = self._runs(kind, starts, arguments[0].rows[present], cases.take(present))
            return Things(kind, np.flatnonzero(present)[runs.owners], rows[runs.rows])
        if table.kind.is_single:
            return Thing(kind, np.where(table.counts > 0, table.starts[:-1], NOTHING))
        return Things(kind, table.panels, np.arange(len(table)))

    def _others(self, given: list[Thing], cases: Cases) -> Things:
        kind = given[0].kind
        things = self._runs(kind, self.facts.tables[kind].starts, cases.panels, cases)
        theirs = [thing.rows[things.owners] for thing in given]
        return things.where(np.all([(r != things.rows) & (r != NOTHING) for r in theirs], axis=0))

    def _call(self, name: str, arguments: list[Any], cases: Cases) -> Any:
        if len(arguments) == 1 and isinstance(arguments[0], Thing):
            return self._recall(self._column(name, arguments[0].kind), cases)[arguments[0].rows]
        kinds = tuple(each.kind for each in arguments if isinstance(each, Thing))
        if (name, kinds) in self.facts.primitives:
            predicate, relation = self.facts.primitives[name, kinds]
            assert isinstance(relation, Relation)
            values = relation.at(arguments[0].rows, arguments[1].rows)
            return values if predicate.step else values == 1
        definition = library()[name]
        inner = Cases(cases.panels, dict(zip(definition.parameters, arguments, strict=True)))
        each = (a.rows != NOTHING if isinstance(a, Thing) else ~np.isnan(a) for a in arguments)
        defined = reduce(np.logical_and, each)
        if defined.all():
            return self._value(definition.body, inner)
        return _scatter(self._value(definition.body, inner.take(defined)), defined)

    def _column(self, name: str, kind: str) -> _Found:
        """Its value for each thing of the kind, and last for NOTHING."""
        if (name, kind) not in self.facts.derived:
            if (name, (kind,)) in self.facts.primitives:
                predicate, values = self.facts.primitives[name, (kind,)]
                column, crowded = _Found(values if predicate.step else values == 1, set())
            else:
                definition = library()[name]
                cases = self.every(kind, definition.parameters[0])
                column, crowded = self._work_out(self._value, definition.body, cases)
            last = False if column.dtype == np.bool_ else np.nan
            self.facts.derived[name, kind] = _Found(np.concatenate((column, (last,))), crowded)
        found: _Found = self.facts.derived[name, kind]
        return found

    def _bind(self, term: Compound, cases: Cases) -> Any:
        name, binder = term[0], BINDERS[term[0]]
        if cases.size > BATCH and binder.gives != "things" and np.ptp(cases.panels):
            return self._bind_in_halves(term, cases)
        things, inner = self.range_of(term, cases)
        if name == "each":
            return things
        if name == "reach":
            return self._reach(term, things, cases)
        if binder.reduce is None:
            return self._hull(things, cases.size)
        bodies = [self._value(body, inner) for body in term[4:]]
        if "number" in binder.bodies:
            defined = ~np.isnan(sum(bodies))
            things, bodies = things.where(defined), [body[defined] for body in bodies]
        found = binder.reduce(things.owners, cases.size, *bodies)
        if binder.gives == "thing":
            return Thing(things.kind, np.append(things.rows, NOTHING)[found])
        return found

    def _bind_in_halves(self, term: Compound, cases: Cases) -> Any:
        """Keeps memory in proportion to the busiest panel."""
        early = cases.panels <= (cases.panels.min() + cases.panels.max()) // 2
        first, second = (self._bind(term, cases.take(half)) for half in (early, ~early))
        whole = _scatter(first, early)
        if isinstance(whole, Thing):
            whole.rows[~early] = second.rows
        else:
            whole[~early] = second
        return whole

    def _reach(self, term: Compound, reached: Things, cases: Cases) -> Things:
        newest = reached
        while len(newest.rows):
            steps = _as_things(self._value(term[4], cases.binding(term[1], newest)))
            known = _keys(reached)
            reached = _union(reached, Things(steps.kind, newest.owners[steps.owners], steps.rows))
            newest = reached.where(~np.isin(_keys(reached), known))
        return reached

    def _hull(self, things: Things, size: int) -> Thing:
        if (HULLS, things.kind) not in self.facts.derived:
            has = self.facts.primitives[HAS, (HULLS, things.kind)][1]
            assert isinstance(has, Relation)
            prints = _fingerprints(has.firsts, has.seconds, len(self.facts.tables[HULLS]))
            self.facts.derived[HULLS, things.kind] = {p: row for row, p in enumerate(prints) if p}
        known = self.facts.derived[HULLS, things.kind]
        prints = _fingerprints(things.owners, things.rows, size)
        rows = np.array([known.get(each, NOTHING) for each in prints], np.intp)
        starts = starts_of(np.bincount(things.owners, minlength=size))
        for case in np.flatnonzero((rows == NOTHING) & (np.diff(starts) > 0)).tolist():
            members = things.rows[starts[case] : starts[case + 1]]
            self.missing_hulls.add((things.kind, tuple(sorted(members.tolist()))))
        return Thing(HULLS, rows)


def _as_things(value: Thing | Things) -> Things:
    if isinstance(value, Things):
        return value
    present = np.flatnonzero(value.rows != NOTHING)
    return Things(value.kind, present, value.rows[present])


def _keys(things: Things) -> Indices:
    return things.owners << 32 | things.rows


def _union(first: Things, second: Things) -> Things:
    keys = np.union1d(_keys(first), _keys(second))
    return Things(first.kind, keys >> 32, keys & 0xFFFFFFFF)


def _fingerprints(owners: Indices, rows: Indices, size: int) -> list[int]:
    """A 64-bit number for each owner's set of rows, which is 0 for none."""
    mixed = (rows.astype(np.uint64) + np.uint64(1)) * np.uint64(0x9E3779B97F4A7C15)
    for _ in range(2):
        mixed = (mixed ^ mixed >> np.uint64(31)) * np.uint64(0xBF58476D1CE4E5B9)
    sums = np.zeros(size, np.uint64)
    np.add.at(sums, owners, mixed)
    return list(sums.tolist())
