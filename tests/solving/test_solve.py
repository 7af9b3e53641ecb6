"""The main job, in process."""

import json
import os
import random
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from whichside.api import SolveReply, SolveRequest, TransduceRequest
from whichside.common.call import Call
from whichside.common.context import Context, InProcess
from whichside.common.errors import CancelledError
from whichside.complog.reasoner import Reasoner
from whichside.images.decoding import encode_png
from whichside.logo.render import render
from whichside.pipeline.operations.solve import solve
from whichside.pipeline.operations.transduce import transduce
from whichside.synthesis.paper.concepts import draw_side
from whichside.v1.transducer_pb2 import TabulateRequest

CLASSIC = Path(__file__).parents[3] / "shared/data/classic"
BLANK = encode_png(np.full((100, 100), 255, np.uint8))


def solved(left, right, **more):
    return solve(SolveRequest(left=left, right=right, **more), Context())


def paper_problem(number, seed, count=6):
    return [
        [
            encode_png(render(d, 160, 160))
            for d in draw_side(number, seed, is_left=side, count=count)
        ]
        for side in (True, False)
    ]


def test_it_says_both_sides_in_english(sides):
    reply = solved(*sides)
    assert reply.rule.text == (
        "Left: the triangle is above the square. Right: the square is above the triangle."
    )
    assert (reply.status, reply.checked_by_prolog, reply.rule.exceptions) == ("solved", True, [])


@pytest.mark.skipif(not CLASSIC.exists(), reason="needs ../shared")
def test_a_page_of_bongards_book(client):
    assert (
        client.solve(CLASSIC / "036/sheet.gif").rule.left_text == "the triangle is above the circle"
    )


@pytest.mark.parametrize("number", [4, 16, 21, 23, 24, 36, 40, 53, 60, 75, 85])
def test_it_sorts_new_drawings_of_the_papers_problems(number):
    left, right = paper_problem(number, seed=11, count=11)
    reply = solved(left[:6], right[:6], queries=left[6:] + right[6:])
    wanted = ["left"] * 5 + ["right"] * 5
    assert sum(p.side == side for p, side in zip(reply.predictions, wanted, strict=True)) >= 9


def test_the_rule_runs_in_plain_prolog_on_the_transducers_text(sides, tmp_path):
    reply = solved(*sides, include=["programs"])
    request = TransduceRequest(programs=[p.source for p in reply.programs], library=reply.library)
    (tmp_path / "all.pl").write_text(transduce(request, Context()).prolog + reply.rule.prolog)
    goal = "forall((panel(P), once(left(P))), writeln(P))"
    ran = subprocess.run(
        ["swipl", "-q", "-g", goal, "-t", "halt", tmp_path / "all.pl"],
        capture_output=True,
        text=True,
    )
    assert (ran.stdout.split(), ran.stderr) == (["p1", "p2", "p3", "p4", "p5", "p6"], "")


def test_its_mind_model_runs_in_complog_to_the_same_figure(sides):
    reply = solved(*sides, include=["complog"])
    answer = Reasoner(reply.complog).query(["sorted"])
    assert answer.unexpectedness == pytest.approx(reply.rule.unexpectedness, abs=0.01)


def test_a_deep_search_first_offers_the_normal_answer(sides):
    offers = []
    call = Call(is_cancelled=lambda: bool(offers))
    with pytest.raises(CancelledError):
        request = SolveRequest(left=sides[0], right=sides[1], effort="deep")
        solve(request, Context(call=call, offer=offers.append))
    assert SolveReply.model_validate_json(offers[0]).rule == solved(*sides).rule


def test_queries_affect_neither_the_rule_nor_each_other(sides):
    queries = [*paper_problem(36, seed=3)[0], BLANK]
    together = solved(*sides, queries=queries)
    assert together.rule == solved(*sides).rule
    assert together.predictions == [solved(*sides, queries=[q]).predictions[0] for q in queries]


def test_swapping_the_sides_swaps_the_answer(sides):
    queries = paper_problem(36, seed=4)[1]
    plain, swapped = solved(*sides, queries=queries), solved(*sides[::-1], queries=queries)
    assert plain.rule.left_text == swapped.rule.right_text
    for one, other in zip(plain.predictions, swapped.predictions, strict=True):
        assert one.probability_left == pytest.approx(1 - other.probability_left, abs=0.02)


def test_a_misplaced_panel_is_an_exception():
    left, right = paper_problem(16, seed=5, count=8)
    reply = solved([*left, right.pop()], right)
    assert "anticlockwise" in reply.rule.left_text
    assert reply.rule.exceptions == ["left[8]"]
    assert "with 1 exception (left 9)" in reply.verdict


def test_shuffled_sides_are_not_called_solved():
    claims = 0
    for number in (4, 16, 21, 23, 24, 36, 40, 53, 60, 75):
        left, right = (random.Random(number).sample(side, 6) for side in paper_problem(number, 2))
        claims += solved(left[:3] + right[:3], left[3:] + right[3:]).status == "solved"
    assert claims <= 1


def test_one_panel_a_side_is_never_enough(sides):
    assert solved(sides[0][:1], sides[1][:1]).status != "solved"


@pytest.mark.parametrize("blank", [True, False])
def test_identical_sides_have_no_rule_but_queries_still_get_an_answer(sides, blank):
    panels = [BLANK] * 3 if blank else sides[0]
    reply = solved(panels, panels, queries=[BLANK], include=["panels"])
    assert (reply.status, reply.rule, reply.checked_by_prolog) == ("unsolved", None, False)
    assert [p.probability_left for p in reply.predictions] == [0.5]


def test_the_figures_that_matter_are_highlighted():
    reply = solved(*paper_problem(36, seed=6), include=["diagrams"])
    for panel in reply.panels:
        assert len(panel.highlights) == 2
        assert panel.rule_side == panel.given_side
        assert panel.diagram.startswith("<svg")


def test_an_unintended_solution_is_shown_as_a_rival():
    from whichside.logo.interpreter import run

    def panel(body, x, y):
        source = f"(pen_up) (goto {x} {y}) (pen_down) {body}"
        return encode_png(render(run(source).drawing, 160, 160))

    places = [(-20, 5), (10, -25), (0, 0), (15, 10), (-25, -20), (5, -10)]
    left = [panel(f"(fill (arc {8 + i} 360))", *place) for i, place in enumerate(places)]
    right = [
        panel(f"(repeat 3 (forward {16 + 2 * i}) (turn 120))", *p) for i, p in enumerate(places)
    ]
    reply = solved(left, right)
    texts = " ".join(rule.text for rule in (reply.rule, *reply.alternatives))
    assert "solid" in texts
    assert "triangle" in texts
    assert reply.status == "tentative"


def test_without_prolog_it_says_that_the_rule_was_not_checked(examples):
    command = [Path(sys.executable).with_name("whichside"), "solve", examples / "spirals", "--json"]
    reply = json.loads(subprocess.check_output(command, env=os.environ | {"PATH": ""}))
    assert (reply["status"], reply["checked_by_prolog"]) == ("solved", False)


def test_a_quick_solve_looks_once_and_finds_a_plain_rule(sides):
    asked = []

    class Noting(InProcess):
        def send(self, request, call):
            asked.append(request)
            return super().send(request, call)

    normal = solved(*sides, queries=sides[0][:1])
    request = SolveRequest(left=sides[0], right=sides[1], queries=sides[0][:1], effort="quick")
    quick = solve(request, Context(Noting()))
    assert (quick.rule.exceptions, quick.checked_by_prolog) == ([], True)
    assert quick.predictions[0].side == normal.predictions[0].side == "left"
    tabulations = [each for each in asked if isinstance(each, TabulateRequest)]
    assert [(each.at_a_glance, len(each.rivals)) for each in tabulations] == [(True, 0)] * 2


def test_a_quick_solve_has_the_readings_that_a_user_names(sides):
    reply = solved(*sides, effort="quick", define="many = count(x in shapes) > 1", about=["nodes"])
    assert reply.rule.exceptions == []
