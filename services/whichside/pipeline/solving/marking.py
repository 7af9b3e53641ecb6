"""The reading that a rule used, as outlines to draw over each panel."""

from collections.abc import Iterator

import numpy as np

from whichside.api import Marks
from whichside.common.context import Context
from whichside.logo.drawing import PANEL_UNITS
from whichside.pipeline.solving.perceiving import Percept, panels_of, sources_of
from whichside.rules.english.nouns import noun
from whichside.rules.english.scope import Scope
from whichside.rules.evaluation import Evaluator
from whichside.rules.facts import Table
from whichside.rules.library import names_within
from whichside.rules.roles import Role, roles_in
from whichside.rules.terms import Term, head_of
from whichside.rules.witnesses import PICKING, Witnesses
from whichside.v1.transducer_pb2 import Mention, OutlineRequest, OutlineResponse

MOST_OUTLINES = 120
"""Under one label, in a panel."""


def marks_of(
    rule: Term, found: list[Witnesses], percept: Percept, context: Context
) -> list[list[Marks]]:
    """For each panel, with the same labels in the same order."""
    tables, pictures = percept.facts.tables, panels_of(percept.fields)
    labelled: dict[str, dict[bytes, Mention]] = {}
    for label, each in _labelled(rule, found, percept.evaluator):
        mentions = _mentions(each, tables[each.kind])
        labelled.setdefault(label, {}).update((m.SerializeToString(), m) for m in mentions)
    request = OutlineRequest(
        programs=sources_of(percept.drawn),
        library=percept.drawn.library,
        mentions=[mention for own in labelled.values() for mention in own.values()],
    )
    outlines = iter(context.ask(request, OutlineResponse).outlines)
    marks = [[Marks(label=label, outlines=[]) for label in labelled] for _ in pictures]
    for place, own in enumerate(labelled.values()):
        for mention in own.values():
            size = np.array(pictures[mention.program].shape[1::-1])
            points = np.reshape(next(outlines).points, (-1, 2)) * (1, -1)
            pixels = (size / 2 + points * size.max() / PANEL_UNITS).round(1)
            marks[mention.program][place].outlines.append(list(map(tuple, pixels.tolist())))
    return marks


def _labelled(
    rule: Term, found: list[Witnesses], panels: Evaluator
) -> Iterator[tuple[str, Witnesses]]:
    roles, tables = dict(roles_in(rule, panels.facts)), panels.facts.tables
    is_graph = not names_within(rule).isdisjoint(("nodes", "links"))
    # Whatever is said of a graph rests on all its links.
    for kind in ("links", "nodes") if is_graph else ():
        if kind == "links" or all(each.kind != kind for each in found):
            yield f"the graph's {kind}", Witnesses((kind,), kind, np.arange(len(tables[kind])))
    for each in found:
        if each.term in roles:
            yield _label(each, roles[each.term], panels), each
        elif each.kind == "drawing" and not is_graph:
            yield "the whole drawing", each


def _label(found: Witnesses, role: Role, panels: Evaluator) -> str:
    name, _, source, *_ = found.term
    words = noun(role.tally, Scope(panels)).words(many=name not in PICKING)
    words = "other " * (head_of(source) == "others") + words
    return f"the hull of the {words}" if name == "hull" else words


def _mentions(found: Witnesses, table: Table) -> Iterator[Mention]:
    if found.hulls is None:
        sets = [(row,) for row in np.unique(found.rows).tolist()]
    else:
        runs = np.split(found.rows, np.flatnonzero(np.diff(found.hulls)) + 1)
        sets = sorted({tuple(run.tolist()) for run in runs if len(run)})
    counts = np.zeros(len(table.counts), np.intp)
    for rows in sets:
        panel = int(table.panels[rows[0]])
        counts[panel] += 1
        if counts[panel] <= MOST_OUTLINES:
            indices = (rows - table.starts[panel]).tolist()
            yield Mention(
                program=panel, kind=found.kind, indices=indices, is_hull=found.hulls is not None
            )
