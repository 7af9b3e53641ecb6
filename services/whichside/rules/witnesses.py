"""The things that make a term come out as it does."""

from collections.abc import Iterator

import numpy as np

from whichside.common.arrays import Floats, Indices
from whichside.rules.binders import BINDERS, EXTREMES, QUANTIFIERS
from whichside.rules.evaluation import NOTHING, Cases, Evaluator, Thing
from whichside.rules.terms import Term, conjuncts, parts_of


def witness_boxes(term: Term, panels: Evaluator) -> list[Floats]:
    """For each panel: left, bottom, right and top of each thing."""
    found: list[list[Floats]] = [[] for _ in range(len(panels.facts))]
    with np.errstate(all="ignore"):
        for kind, rows in _witnesses(term, panels, panels.panels):
            table = panels.facts.tables[kind]
            for row in np.unique(rows[rows != NOTHING]).tolist():
                found[table.panels[row]].append(table.boxes[row])
    return [np.unique(np.reshape(boxes, (-1, 4)), axis=0) for boxes in found]


def _witnesses(term: Term, panels: Evaluator, cases: Cases) -> Iterator[tuple[str, Indices]]:
    """All that is counted or summed, the extremes, the examples and the counterexamples."""
    if not isinstance(term, tuple):
        return
    name = term[0]
    if name not in BINDERS:
        if name in panels.facts.tables and isinstance(thing := panels.value(term, cases), Thing):
            yield thing
        for part in parts_of(term):
            yield from _witnesses(part, panels, cases)
        return
    if name in ("the", "first", "last", "nth"):
        yield panels.value(term, cases)
        return
    things, inner = panels.range_of(term, cases)
    kept = np.ones(inner.size, np.bool_)
    if name in EXTREMES:
        kept = panels.number(term[4], inner) == panels.number(term, cases)[things.owners]
    elif name in QUANTIFIERS:
        decides = panels.holds(term[4], inner) == (name != "all")
        is_decided = np.bincount(things.owners[decides], minlength=cases.size) > 0
        kept = decides | ~is_decided[things.owners]
    yield things.kind, things.rows[kept]
    for part in (*conjuncts(term[3]), *term[4:]):
        yield from _witnesses(part, panels, inner.take(kept))
