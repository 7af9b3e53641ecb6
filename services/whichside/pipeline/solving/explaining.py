"""What a rule makes of each panel, and the things that make it true or false there."""

import numpy as np

from whichside.api import Box, PanelExplanation, Side
from whichside.common.arrays import Floats
from whichside.common.context import Context
from whichside.images.decoding import encode_png
from whichside.logic.evaluation import Evaluator, members_of
from whichside.logic.theory import Quantity, Theory
from whichside.logo.drawing import PANEL_UNITS
from whichside.pipeline.solving.english import reading
from whichside.pipeline.solving.perceiving import Percept, names_of, panels_of, sources_of
from whichside.v1.transducer_pb2 import DrawDiagramsRequest, DrawDiagramsResponse

MOST_BOXES = 40
PADDING = 2.0


def explanations(theory: Theory | None, percept: Percept) -> list[PanelExplanation]:
    given: dict[str, Side] = {"left": "left", "right": "right"}
    panels, facts = panels_of(percept.fields), percept.evaluator
    explained = [
        PanelExplanation(
            name=name,
            given_side=given.get(name.partition("[")[0]),
            rule_side=None,
            image=encode_png(gray),
            highlights=[],
            reading="",
        )
        for name, gray in zip(names_of(percept.fields), panels, strict=True)
    ]
    if theory:
        for panel, (each, left) in enumerate(zip(explained, facts.says_left(theory), strict=True)):
            height, width = panels[panel].shape[:2]
            each.rule_side = "left" if left else "right"
            each.highlights = _highlights(theory, facts, panel, width, height)
            each.reading = "; ".join(reading(test, facts, panel) for test in theory.tests)
    return explained


def add_diagrams(explained: list[PanelExplanation], percept: Percept, context: Context) -> None:
    request = DrawDiagramsRequest(programs=sources_of(percept.drawn), library=percept.drawn.library)
    for panel, svg in zip(explained, context.ask(request, DrawDiagramsResponse).svgs, strict=True):
        panel.diagram = svg


def _highlights(
    theory: Theory, panels: Evaluator, panel: int, width: int, height: int
) -> list[Box]:
    quantities = (quantity for test in theory.tests for quantity in test.quantities)
    boxes = np.unique(np.vstack([_witnesses(q, panels, panel) for q in quantities]), axis=0)
    pixels = max(width, height) / PANEL_UNITS
    return [
        Box(
            x=round(width / 2 + (left - PADDING) * pixels, 1),
            y=round(height / 2 - (top + PADDING) * pixels, 1),
            width=round((right - left + 2 * PADDING) * pixels, 1),
            height=round((top - bottom + 2 * PADDING) * pixels, 1),
        )
        for left, bottom, right, top in boxes[:MOST_BOXES].tolist()
    ]


def _witnesses(quantity: Quantity, panels: Evaluator, panel: int) -> Floats:
    """The boxes of all that is counted, or of the things that have the extreme value."""
    table = panels.facts[quantity.of.kind].only(np.array([panel]))
    chosen = members_of(quantity.of, table)
    others = members_of(quantity.to, table) if quantity.to else chosen
    if quantity.summary not in ("least", "most"):
        return table.boxes[chosen | others]
    value, column = panels.quantity(quantity)[panel], table.columns[quantity.measure]
    if np.isnan(value):
        return table.boxes[:0]
    if quantity.to is None:
        return np.asarray(table.boxes[chosen & (table.values[:, column] == value)])
    pairs = (table.pair_values[:, column] == value).reshape(len(chosen), -1) & np.outer(
        chosen, others
    )
    return np.asarray(table.boxes[pairs.any(axis=0) | pairs.any(axis=1)])
