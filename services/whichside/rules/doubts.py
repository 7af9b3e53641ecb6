"""How nearly perception gave a truth the other way, in just noticeable steps.

The facts say how nearly each thing was seen otherwise. A truth is as doubtful as the one such
change that would turn it, and infinitely far from doubt if none is within `PLAINLY`.
"""

from functools import reduce
from typing import Any

import numpy as np

from whichside.common.arrays import Floats
from whichside.rules import scales
from whichside.rules.binders import EXTREMES, QUANTIFIERS, greatest, least
from whichside.rules.checking import Kinds, kind_of
from whichside.rules.evaluation import NOTHING, Cases, Evaluator, Thing, Things
from whichside.rules.facts import THERE, Facts
from whichside.rules.library import library
from whichside.rules.operators import COMPARISONS, EPSILON
from whichside.rules.quantifiers import quantified
from whichside.rules.scales import PLAINLY, compared, past, scale_of_term
from whichside.rules.terms import TRUE, Compound, Term, conjuncts, head_of

RIVAL = 0.6
"""A rival reading of the ink is this far behind the best."""
SHIFTED = "shifted"
"""A variable that no term can name."""


def doubts(test: Term, panels: Evaluator) -> Floats:
    """For each panel."""
    steps = np.abs(_leaning(test, panels, panels.panels))
    if rivals := panels.facts.rivals:
        others = panels.facts.derived.setdefault("rivals", Evaluator(rivals.facts))
        turned = rivals.panels[others.holds(test) != panels.holds(test)[rivals.panels]]
        steps[turned] = np.minimum(steps[turned], RIVAL)
    return np.asarray(steps)


def _leaning(term: Term, panels: Evaluator, cases: Cases) -> Floats:
    """Its doubt, negative where it does not hold."""
    assert isinstance(term, tuple)
    name = term[0]
    if name in ("and", "or", "not", "iff"):
        parts = [_leaning(part, panels, cases) for part in term[1:]]
        if name == "iff":
            return np.asarray(np.copysign(np.abs(parts).min(axis=0), parts[0] * np.sign(parts[1])))
        return -parts[0] if name == "not" else reduce(np.fmin if name == "and" else np.fmax, parts)
    steps = _doubt(term, panels, cases)
    steps = np.where(steps < PLAINLY, np.maximum(steps, EPSILON), np.inf)
    return np.where(panels.holds(term, cases), steps, -steps)


def _doubt(term: Compound, panels: Evaluator, cases: Cases) -> Any:
    name = term[0]
    if name in QUANTIFIERS:
        things, inner, belonging = _range(term, panels, cases)
        body = _leaning(term[4], panels, inner) * (-1 if name == "all" else 1)
        best = greatest(things.owners, cases.size, np.minimum(belonging, body))
        if term[4] == TRUE and term[3] == TRUE:
            best = np.fmax(best, -_of_source("+", term[2], panels, cases))
        return np.abs(best)
    if name in COMPARISONS:
        return _of_comparison(term, panels, cases)
    if any(_is_thing(part, panels, cases) for part in term[1:]):
        return _of_call("", term, panels, cases)
    return _of_counts(term, panels, cases)


def _kinds(cases: Cases) -> Kinds:
    return {name: each.kind for name, each in cases.bound.items() if isinstance(each, Thing)}


def _is_thing(term: Term, panels: Evaluator, cases: Cases) -> bool:
    return bool(kind_of(term, _kinds(cases), panels.facts))


def _of_comparison(test: Compound, panels: Evaluator, cases: Cases) -> Any:
    quantity, threshold = compared(test)
    scale = scale_of_term(quantity, _kinds(cases), panels.facts) or scales.PLAIN
    if (plainer := quantified(test))[0] in QUANTIFIERS:  # type: ignore[index]
        leaning = _leaning(plainer, panels, cases)
        return np.where((leaning > 0) == panels.holds(test, cases), np.abs(leaning), np.inf)
    if scale.whole_numbers:
        return _of_counts(test, panels, cases)
    if test[0] in ("=", "!="):
        return np.inf
    return np.abs(past(panels.number(quantity, cases), threshold, scale))


def _of_counts(test: Compound, panels: Evaluator, cases: Cases) -> Any:
    """The nearest miscount, by one, of any number that it tests."""
    found: Any = np.inf
    for place, part in enumerate(test):
        if not isinstance(part, tuple):
            continue
        restated = (*test[:place], SHIFTED, *test[place + 1 :])
        for way, change in (("+", 1), ("-", -1)):
            if np.any((steps := _miscount(way, part, panels, cases)) < PLAINLY):
                bound = {**cases.bound, SHIFTED: panels.number(part, cases) + change}
                turns = panels.holds(restated, cases._replace(bound=bound))
                found = np.fmin(found, np.where(turns != panels.holds(test, cases), steps, np.inf))
    return found


def _miscount(way: str, term: Term, panels: Evaluator, cases: Cases) -> Any:
    """How nearly a count was one more, or with "-" one fewer."""
    if not isinstance(term, tuple):
        return np.inf
    name = term[0]
    if name in ("+", "-"):
        second = "+" if way == name else "-"
        return np.fmin(*map(_miscount, (way, second), term[1:], (panels,) * 2, (cases,) * 2))
    if name in ("count", "sum", *EXTREMES):
        return _miscount_over(way, term, panels, cases)
    if term[1:] and all(_is_thing(part, panels, cases) for part in term[1:]):
        return _of_call(way, term, panels, cases)
    return np.inf


def _miscount_over(way: str, binder: Compound, panels: Evaluator, cases: Cases) -> Any:
    things, inner, belonging = _range(binder, panels, cases)
    if binder[0] == "count":
        each = np.where((belonging > 0) == (way == "-"), np.abs(belonging), np.inf)
        unseen = _of_source(way, binder[2], panels, cases) if binder[3] == TRUE else np.inf
        return np.fmin(least(things.owners, cases.size, each), unseen)
    kept = belonging > 0
    each = np.broadcast_to(_miscount(way, binder[4], panels, inner), inner.size)
    if binder[0] == "sum":
        return least(things.owners[kept], cases.size, each[kept])
    kept &= panels.number(binder[4], inner) == panels.number(binder, cases)[things.owners]
    # Any one at the extreme can push it outwards, but all must give way for it to draw in.
    summary = least if (binder[0] == "most") == (way == "+") else greatest
    return summary(things.owners[kept], cases.size, each[kept])


def _range(binder: Compound, panels: Evaluator, cases: Cases) -> tuple[Things, Cases, Floats]:
    """The things that meet its condition or nearly do, a case for each, and how they lean."""
    things, inner = panels.range_of((*binder[:3], TRUE), cases)
    belonging = _column(THERE, things.kind, panels.facts)[things.rows]
    for condition in conjuncts(binder[3]):
        belonging = np.minimum(belonging, _leaning(condition, panels, inner))
        kept = belonging > -np.inf
        things, inner, belonging = things.where(kept), inner.take(kept), belonging[kept]
    return things, inner, belonging


def _of_source(way: str, source: Term, panels: Evaluator, cases: Cases) -> Any:
    """How nearly there was one more or one fewer of `corners`, or of `corners(x)`."""
    facts, kind = panels.facts, head_of(source)
    if not isinstance(source, tuple) or kind not in facts.tables:
        return np.inf
    if len(source) > 1 and source[1] != ("drawing",):
        owner = panels.value(source[1], cases)
        return _column(way + kind, owner.kind, facts)[owner.rows]
    tables = (table for table in facts.tables.values() if way + kind in table.doubts)
    each = (least(table.panels, len(facts), table.doubts[way + kind]) for table in tables)
    return reduce(np.fmin, each, np.full(len(facts), np.inf))[cases.panels]


def _of_call(way: str, call: Compound, panels: Evaluator, cases: Cases) -> Any:
    """Of a truth that is said of things, or with a `way` of a count."""
    name, given = call[0], [panels.value(part, cases) for part in call[1:]]
    if len(given) == 1:
        return _derived_column(way, name, given[0].kind, panels)[given[0].rows]
    if name not in library():
        return np.inf
    steps = np.full(cases.size, np.inf)
    present = np.all([each.rows != NOTHING for each in given if isinstance(each, Thing)], axis=0)
    inner = Cases(cases.panels, dict(zip(library()[name].parameters, given, strict=True)))
    steps[present] = _of_body(way, name, panels, inner.take(present))
    return steps


def _of_body(way: str, name: str, panels: Evaluator, cases: Cases) -> Any:
    body = library()[name].body
    return _miscount(way, body, panels, cases) if way else np.abs(_leaning(body, panels, cases))


def _derived_column(way: str, name: str, kind: str, panels: Evaluator) -> Floats:
    facts, key = panels.facts, ("doubt", way + name, kind)
    if name in library() and key not in facts.derived:
        cases = panels.every(kind, library()[name].parameters[0])
        steps = np.broadcast_to(_of_body(way, name, panels, cases), cases.size)
        facts.derived[key] = np.append(steps, np.inf)
    return _column(way + name, kind, facts)


def _column(doubted: str, kind: str, facts: Facts) -> Floats:
    """For each thing of the kind, and last for NOTHING."""
    if ("doubt", doubted, kind) not in facts.derived:
        steps = facts.tables[kind].doubts_of(doubted)
        facts.derived["doubt", doubted, kind] = np.append(steps, np.inf)
    return np.asarray(facts.derived["doubt", doubted, kind])
