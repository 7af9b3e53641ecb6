"""The outlines that show which reading a rule used."""

import numpy as np
import pytest
from random_terms import RandomTerms

from whichside.common.context import Context
from whichside.common.errors import InvalidInputError
from whichside.pipeline.solving import perceiving
from whichside.pipeline.solving.explaining import explanations
from whichside.rules.syntax import parse, text_of
from whichside.rules.types import TRUTH
from whichside.v1.synthesis_pb2 import SynthesizeResponse
from whichside.v1.transducer_pb2 import Mention, OutlineRequest, OutlineResponse

WIDE = np.full((100, 200), 255, np.uint8)


def dot(x, y, radius=2):
    return f"(pen_up) (goto {x} {y - radius}) (face 0) (pen_down) (fill (arc {radius} 360)) "


def percept_of(sources, rules):
    drawn = SynthesizeResponse(programs=[{"source": source} for source in sources])
    return perceiving.describe({"left": [WIDE] * len(sources)}, drawn, Context(), rules)


def bounds(rule, source):
    """By label: the left, top, right and bottom of each outline."""
    (panel,) = explanations(parse(rule), percept_of([source], [rule]), Context())
    return {
        marks.label: np.array(sorted([*np.min(o, 0), *np.max(o, 0)] for o in marks.outlines))
        for marks in panel.marks
    }


def test_each_variable_has_its_own_things_in_the_panels_pixels():
    rule = "some(x in figures if large(x): some(y in others(x): above(x, y)))"
    found = bounds(rule, dot(-20, 5, 18) + dot(30, -10) + dot(30, 20))
    assert list(found) == ["large figures", "other figures"]
    np.testing.assert_allclose(found["large figures"], [[24, 4, 96, 76]], atol=2)
    np.testing.assert_allclose(found["other figures"], [[156, 66, 164, 74]], atol=2)


def test_a_cluster_is_ringed_and_a_hull_joins_centres():
    source = "".join(dot(x, 0) for x in (-40, -34, 34, 40))
    found = bounds("count(x in clusters) = 2 and area(hull(x in figures)) < 1", source)
    np.testing.assert_allclose(found["clusters"], [[11, 41, 41, 59], [159, 41, 189, 59]], atol=2)
    np.testing.assert_allclose(found["the hull of the figures"], [[20, 50, 180, 50]], atol=1)


def test_a_measure_of_a_graph_shows_its_links_and_nodes():
    source = "(pen_up) (goto -30 0) (pen_down) (goto 0 20) (goto 30 0) "
    source += dot(-30, 0, 3) + dot(0, 20, 3) + dot(30, 0, 3)
    found = bounds("cycle_count(drawing) = 0", source)
    assert {label: len(each) for label, each in found.items()} == {
        "the graph's links": 2,
        "the graph's nodes": 3,
    }


def test_any_rule_has_the_same_labels_on_every_panel(scenes):
    terms = RandomTerms(percept_of(scenes, []).facts, 0, most_variables=2)
    rules = [terms.make(TRUTH, depth=4) for _ in range(40)]
    percept, outlines = percept_of(scenes[:4], list(map(text_of, rules))), 0
    for rule in rules:
        panels = explanations(rule, percept, Context())
        assert len({tuple(m.label for m in p.marks) for p in panels if p.rule_side}) <= 1
        outlines += sum(len(marks.outlines) for panel in panels for marks in panel.marks)
    assert outlines > 25


def test_every_kind_of_thing_is_outlined_where_its_facts_put_it(scenes):
    tables = percept_of(scenes, []).facts.tables
    for kind, table in ((kind, table) for kind, table in tables.items() if kind != "hulls"):
        places = zip(table.panels, np.arange(len(table)) - table.starts[table.panels], strict=True)
        mentions = [Mention(program=p, kind=kind, indices=[index]) for p, index in places]
        found = Context().ask(OutlineRequest(programs=scenes, mentions=mentions), OutlineResponse)
        for outline, box in zip(found.outlines, table.boxes, strict=True):
            points = np.reshape(outline.points, (-1, 2))
            assert (points.min(axis=0) < box[:2] + 1).all(), kind
            assert (points.max(axis=0) > box[2:] - 1).all(), kind


@pytest.mark.parametrize(
    "mention",
    [
        Mention(kind="figures", indices=[1]),
        Mention(kind="figures", indices=[0], program=1),
        Mention(kind="figures"),
        Mention(kind="cats", indices=[0]),
    ],
)
def test_a_thing_that_is_not_there_is_refused(mention):
    with pytest.raises(InvalidInputError):
        Context().ask(OutlineRequest(programs=[dot(0, 0)], mentions=[mention]), OutlineResponse)
