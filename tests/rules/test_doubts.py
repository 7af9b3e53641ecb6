"""A truth that perception nearly gave the other way has a small margin."""

import cv2
import numpy as np
import pytest
from drawn_facts import facts_of

from whichside.common.context import Context
from whichside.common.errors import InvalidInputError
from whichside.pipeline.solving import perceiving
from whichside.rules.doubts import RIVAL
from whichside.rules.evaluation import Evaluator
from whichside.rules.facts import concatenate, from_message, only_panels, to_message
from whichside.rules.margins import margins
from whichside.rules.syntax import parse
from whichside.v1.transducer_pb2 import TabulateRequest, TabulateResponse


def through(*points):
    first, *rest = (f"(goto {x} {y})" for x, y in points)
    return f"(pen_up) {first} (pen_down) {' '.join(rest)} "


def bent(turn):
    return f"(pen_up) (goto -30 0) (pen_down) (forward 30) (turn {turn}) (forward 30)"


def boxes(height):
    square = through((-40, 0), (-10, 0), (-10, 30), (-40, 30), (-40, 0))
    return square + through((10, 0), (40, 0), (40, height), (10, height), (10, 0))


def house(rise):
    return through((-20, -20), (20, -20), (20, 10), (0, 10 + rise), (-20, 10), (-20, -20))


def dashes(gap):
    return through((-30, 0), (0, 0)) + through((gap, 0), (30, 0))


def dots(gap):
    places = (-40, -30, -30 + gap, -20 + gap)
    return "".join(f"(pen_up) (goto {x} 0) (pen_down) (fill (arc 3 360))" for x in places)


@pytest.mark.parametrize(
    ("term", "drawn", "clearly", "barely", "almost", "far"),
    [
        ("some(x in corners)", bent, 90, 14, 10, 0),
        ("least(x in figures: corner_count(x)) = 1", bent, 90, 14, 10, 0),
        ("odd(count(x in corners))", house, 15, 3.2, 2.5, 0),
        ("count(x in sides) - count(x in figures) > 3", house, 15, 3.2, 2.5, 0),
        ("some(x in figures: some(y in others(x): same_shape(x, y)))", boxes, 30, 25, 24, 8),
        ("all(x in figures: twinned(x))", boxes, 30, 25, 24, 8),
        ("count(x in clusters) = 2", dots, 50, 18, 16, 10),
    ],
)
def test_margins_shrink_towards_the_turning_point(term, drawn, clearly, barely, almost, far):
    facts = facts_of(*map(drawn, (clearly, barely, almost, far)))
    steps = margins(parse(term), Evaluator(facts))
    assert steps[0] > 1 > steps[1] > 0 > steps[2] > -1 > steps[3]


def test_lines_that_all_but_meet_are_almost_one():
    steps = margins(parse("count(x in figures) = 1"), Evaluator(facts_of(dashes(2), dashes(15))))
    assert 0 > steps[0] > -1 > steps[1]


def test_a_doubt_that_would_change_nothing_is_ignored():
    steps = margins(parse("some(x in corners)"), Evaluator(facts_of(house(3.2), house(15))))
    assert steps[0] == steps[1]


def test_a_mended_gap_leaves_closure_in_doubt():
    panels = [np.full((200, 200), 255, np.uint8) for _ in range(2)]
    for panel in panels:
        cv2.circle(panel, (100, 100), 60, 0, 2)
    panels[1][98:102, 150:] = 255
    fields = {"left": panels}
    facts = perceiving.describe(fields, perceiving.draw(fields, [], Context()), Context()).facts
    rule = parse("some(x in figures if endless(x))")
    moved = concatenate([only_panels(facts, [0]), only_panels(facts, [1, 0])])
    steps = margins(rule, Evaluator(from_message(to_message(moved))))
    assert steps[0] == steps[2] > 1
    assert steps[1] == pytest.approx(RIVAL)


def test_a_rival_of_no_panel_is_refused():
    with pytest.raises(InvalidInputError, match="rivalled"):
        Context().ask(TabulateRequest(programs=[""], rivals=[""], rivalled=[1]), TabulateResponse)
