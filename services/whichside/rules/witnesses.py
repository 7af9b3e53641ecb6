"""The things that make a term come out as it does."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from whichside.common.arrays import Floats, Indices
from whichside.rules.binders import BINDERS, EXTREMES, QUANTIFIERS
from whichside.rules.evaluation import NOTHING, Cases, Evaluator, Thing
from whichside.rules.facts import HULLS
from whichside.rules.terms import Compound, Term, conjuncts, head_of, parts_of

PICKING = ("the", "first", "last", "nth")


class Witnesses(NamedTuple):
    term: Compound
    """The binder that chose them, or the name of a kind that has one thing to a panel."""
    kind: str
    rows: Indices
    hulls: Indices | None = None
    """For the members of hulls, which hull each is in."""


def witnesses(term: Term, panels: Evaluator) -> list[Witnesses]:
    """Outermost first."""
    with np.errstate(all="ignore"):
        return list(_witnesses(term, panels, panels.panels))


def witness_boxes(found: list[Witnesses], panels: Evaluator) -> list[Floats]:
    """For each panel: left, bottom, right and top of each thing."""
    boxes: list[list[Floats]] = [[] for _ in range(len(panels.facts))]
    for each in found:
        table = panels.facts.tables[each.kind]
        for row in np.unique(each.rows).tolist():
            boxes[table.panels[row]].append(table.boxes[row])
    return [np.unique(np.reshape(own, (-1, 4)), axis=0) for own in boxes]


def _witnesses(term: Term, panels: Evaluator, cases: Cases) -> Iterator[Witnesses]:
    """All that is counted or summed, the extremes, the examples and the counterexamples."""
    if not isinstance(term, tuple):
        return
    name = term[0]
    if name in PICKING or name in panels.facts.tables:
        if isinstance(thing := panels.value(term, cases), Thing):
            yield Witnesses(term, thing.kind, thing.rows[thing.rows != NOTHING])
        if name in PICKING:
            return
    if name not in BINDERS:
        for part in parts_of(term):
            yield from _witnesses(part, panels, cases)
        return
    things, inner = panels.range_of(term, cases)
    kept = np.ones(inner.size, np.bool_)
    if name in EXTREMES:
        kept = panels.number(term[4], inner) == panels.number(term, cases)[things.owners]
    elif name in QUANTIFIERS:
        decides = panels.holds(term[4], inner) == (name != "all")
        is_decided = np.bincount(things.owners[decides], minlength=cases.size) > 0
        kept = decides | ~is_decided[things.owners]
    elif name == "reach":
        things = panels.value(term, cases)
        yield Witnesses(term, things.kind, things.rows)
        return
    if things.kind != HULLS:
        hulls = things.owners if name == "hull" else None
        yield Witnesses(term, things.kind, things.rows[kept], hulls)
    elif head_of(term[2]) == "hull":
        yield from _witnesses(term[2], panels, cases)
    for part in (*conjuncts(term[3]), *term[4:]):
        yield from _witnesses(part, panels, inner.take(kept))
