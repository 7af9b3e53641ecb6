"""What the predicates say of drawings whose geometry is known."""

import subprocess
import sys
import tracemalloc
from pathlib import Path

import numpy as np
import pytest
from drawn_facts import column, dreams, facts_of

from whichside.api import TransduceRequest
from whichside.common.context import Context
from whichside.common.errors import InvalidInputError, LimitExceededError
from whichside.logo.geometry import transform
from whichside.logo.interpreter import run
from whichside.pipeline.operations.transduce import transduce
from whichside.rules.facts import only_panels
from whichside.rules.prolog_facts import facts_text

ROOT = Path(__file__).parents[2]


def at(x, y, heading=0):
    return f"(pen_up) (goto {x} {y}) (face {heading}) (pen_down) "


def through(*points):
    return at(*points[0]) + " ".join(f"(goto {x} {y})" for x, y in points[1:])


def outline(*points):
    return through(*points, points[0])


def regular(sides, length, x=0, y=0):
    return at(x, y) + f"(repeat {sides} (forward {length}) (turn {360 / sides})) "


def circle(radius, x=0, y=0):
    return at(x, y - radius) + f"(arc {radius} 360) "


def disc(radius, x=0, y=0):
    return at(x, y - radius) + f"(fill (arc {radius} 360)) "


def said(source, kind, term):
    return column(facts_of(source), kind, term)


PLUS = through((-6, 0), (6, 0)) + through((0, -6), (0, 6))
DART = outline((-20, -20), (0, 25), (20, -20), (0, -5))
DUMBBELL = outline(
    *((-35, -15), (-12, -15), (-12, -3), (12, -3), (12, -15), (35, -15)),
    *((35, 15), (12, 15), (12, 3), (-12, 3), (-12, 15), (-35, 15)),
)
NOUNS = ("triangle", "square", "circle", "ellipse", "cross", "straight_line", "curve")


@pytest.mark.parametrize(
    ("source", "noun"),
    [
        (regular(3, 30), "triangle"),
        (regular(3, 8), "triangle"),
        (regular(4, 25), "square"),
        (circle(4), "circle"),
        (disc(20), "circle"),
        (at(0, -10) + "(repeat 2 (arc 40 30) (arc 7 120) (arc 40 30))", "ellipse"),
        (PLUS, "cross"),
        (through((-20, -5), (20, 9)), "straight_line"),
        (at(0, 0) + "(arc 20 150)", "curve"),
        (regular(6, 20), None),
    ],
)
def test_each_figure_has_its_own_name_and_no_other(source, noun):
    facts = facts_of(source)
    assert [n for n in NOUNS if column(facts, "figures", n)[0]] == [noun] * bool(noun)


@pytest.mark.parametrize(
    ("source", "kind", "name", "expected"),
    [
        (circle(20), "figures", "size", [41]),
        (circle(5, 20, -30), "figures", "across", [20]),
        (circle(5, 20, -30), "figures", "altitude", [-30]),
        (regular(5, 20), "figures", "corner_count", [5]),
        (regular(4, 20), "corners", "corner_angle", [90] * 4),
        (outline((-30, -5), (30, -5), (30, 5), (-30, 5)), "figures", "elongation", [6]),
        (through((0, 0), (10, 17.3)), "figures", "steepness", [60]),
        (DART, "figures", "bay_count", [1]),
        (DART, "figures", "opening_up", [-1]),
        (PLUS, "junctions", "arm_count", [4]),
        (PLUS, "figures", "end_count", [4]),
        (through((-20, 0), (20, 0)) + through((0, 0), (0, 20)), "junctions", "forking", [0]),
        (circle(40) + circle(25) + circle(8), "figures", "nesting", [0, 1, 2]),
        (circle(4, -20) + circle(4, 20), "figures", "distance(x, the(y in others(x)))", [40, 40]),
        (disc(2, -20) + disc(2) + disc(2, 30), "clusters", "member_count", [1, 1, 1]),
        (circle(5, -30) + circle(9) + regular(3, 12, 25), "families", "member_count", [1, 2]),
    ],
)
def test_measures(source, kind, name, expected):
    found = np.sort(said(source, kind, name))
    np.testing.assert_allclose(found, np.sort(expected), rtol=0.03, atol=0.05)


def test_only_the_dent_of_a_dart_points_inwards_whichever_way_it_is_drawn():
    backwards = outline((0, -5), (20, -20), (0, 25), (-20, -20))
    assert said(DART, "corners", "reflex").sum() == said(backwards, "corners", "reflex").sum() == 1


def test_a_dumbbell_has_a_narrow_level_neck():
    assert said(DUMBBELL, "figures", "neck_width") < 0.3
    assert said(DUMBBELL, "necks", "steepness") < 15


def test_a_spiral_winds_the_same_way_from_either_end():
    outwards = at(0, 0) + "(arc 4 180) (arc 9 180) (arc 15 180) (arc 22 180)"
    inwards = at(0, -22) + "(arc 22 180) (arc 15 180) (arc 9 180) (arc 4 180)"
    assert said(outwards, "strokes", "winding") > 1
    assert said(inwards, "strokes", "winding") < -1


def test_a_figure_that_touches_the_outline_around_it_is_still_inside():
    assert sorted(said(circle(30) + circle(6, 23.5), "figures", "inner")) == [False, True]


def test_an_outline_that_just_misses_its_start_is_closed():
    assert said(at(0, -20) + "(arc 20 354)", "figures", "closed").all()
    assert not said(at(0, -20) + "(arc 20 320)", "figures", "closed").any()


def test_a_panels_facts_do_not_depend_on_the_others():
    sources = ["", *dreams(30, seed=1)]
    together = facts_of(*sources)
    for index, source in enumerate(sources):
        alone, among = facts_of(source), only_panels(together, [index])
        assert facts_text(alone).splitlines() == facts_text(among).splitlines()


def test_mirroring_swaps_up_and_down_and_keeps_size():
    drawings = [run(source).drawing for source in dreams(40, seed=2)]
    mirrored = [transform(drawing, mirror=True) for drawing in drawings]
    plain, flipped = facts_of(*drawings), facts_of(*mirrored)
    for name, sign in (("altitude", -1), ("across", 1), ("size", 1)):
        np.testing.assert_allclose(
            sign * column(plain, "drawing", name), column(flipped, "drawing", name), atol=1.5
        )


@pytest.mark.parametrize(
    "source", ["(forward 0)", at(900, 900) + "(forward 5)", "(fill (forward 10))", disc(400)]
)
def test_degenerate_drawings_have_facts(source):
    assert "panel(p1)." in transduce(TransduceRequest(programs=[source]), Context()).prolog


def test_a_huge_circle_needs_little_memory():
    tracemalloc.start()
    facts_of("(arc 3000 360)")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 200e6


def test_a_bad_program_is_named():
    with pytest.raises(InvalidInputError, match=r"programs\[1\]"):
        transduce(TransduceRequest(programs=["", "(forward"]), Context())


def test_endless_ink_is_refused():
    scribble = "(repeat 900 (forward 90) (turn 179))"
    with pytest.raises(LimitExceededError, match=r"programs\[0\]"):
        transduce(TransduceRequest(programs=[scribble]), Context())


def test_the_manual_lists_todays_vocabulary():
    written = subprocess.check_output([sys.executable, ROOT / "scripts/list_vocabulary.py"])
    assert written == (ROOT / "docs/vocabulary.md").read_bytes()
