"""What a rule makes of each panel, and the things that make it true or false there."""

from whichside.api import Box, PanelExplanation, Side
from whichside.common.arrays import Floats
from whichside.common.context import Context
from whichside.images.decoding import encode_png
from whichside.logo.drawing import PANEL_UNITS
from whichside.pipeline.solving.marking import marks_of
from whichside.pipeline.solving.perceiving import Percept, names_of, panels_of, sources_of
from whichside.rules.english.sides import readings
from whichside.rules.pairing import too_crowded
from whichside.rules.terms import Term, tests_of
from whichside.rules.witnesses import witness_boxes, witnesses
from whichside.v1.transducer_pb2 import DrawDiagramsRequest, DrawDiagramsResponse

MOST_BOXES = 40
PADDING = 2.0


def explanations(
    rule: Term | None, percept: Percept, context: Context, field: str | None = None
) -> list[PanelExplanation]:
    """Of every panel, or of one field's. Its claims are worded to be true of them all."""
    given: dict[str, Side] = {"left": "left", "right": "right"}
    panels, evaluator = panels_of(percept.fields), percept.evaluator
    explained = {
        panel: PanelExplanation(
            name=name,
            given_side=given.get(name.partition("[")[0]),
            rule_side=None,
            image=encode_png(gray),
            highlights=[],
            reading="",
        )
        for panel, (name, gray) in enumerate(zip(names_of(percept.fields), panels, strict=True))
        if field in (None, name.rpartition("[")[0])
    }
    if rule:
        things = witnesses(rule, evaluator)
        found = [readings(test, evaluator) for test in tests_of(rule)]
        boxes, marks = witness_boxes(things, evaluator), marks_of(rule, things, percept, context)
        crowded, holds = too_crowded(rule, evaluator), evaluator.holds(rule)
        for panel, each in explained.items():
            if crowded[panel]:
                continue
            height, width = panels[panel].shape[:2]
            each.rule_side = "left" if holds[panel] else "right"
            each.highlights = _highlights(boxes[panel], width, height)
            each.marks = marks[panel]
            each.reading = "; ".join(reading[panel] for reading in found)
    return list(explained.values())


def add_diagrams(explained: list[PanelExplanation], percept: Percept, context: Context) -> None:
    request = DrawDiagramsRequest(programs=sources_of(percept.drawn), library=percept.drawn.library)
    for panel, svg in zip(explained, context.ask(request, DrawDiagramsResponse).svgs, strict=True):
        panel.diagram = svg


def _highlights(boxes: Floats, width: int, height: int) -> list[Box]:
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
