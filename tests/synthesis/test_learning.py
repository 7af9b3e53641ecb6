import sys
from random import Random

import pytest

from whichside.client import Client
from whichside.common.call import Call
from whichside.common.errors import CancelledError, InvalidInputError, UnavailableError
from whichside.logo.interpreter import run
from whichside.logo.syntax import parse
from whichside.synthesis.invention import Panel
from whichside.synthesis.library import Library, shipped_library
from whichside.synthesis.naming import name_of
from whichside.synthesis.paper.concepts import CONCEPTS, draw_side
from whichside.synthesis.sleep.learning import learn, tokens_with
from whichside.synthesis.writing.programs import source_of
from whichside.synthesis.writing.tolerance import outline, stray


def corpus(seed):
    return [
        Panel(drawing)
        for number in CONCEPTS
        for is_left in (True, False)
        for drawing in draw_side(number, seed, is_left=is_left)
    ]


@pytest.fixture(scope="module")
def learned():
    *_, library = learn(corpus(0), Call())
    return Library.from_message(library.to_message())


def test_polygon_circle_and_spiral_are_invented_from_the_primitives(learned):
    assert {"polygon", "circle", "spiral"} <= learned.definitions.keys()
    heptagon = run("(repeat 7 (forward 20) (turn (/ 360 7)))").drawing
    assert parse(source_of(Panel(heptagon).write(learned))) == (("polygon", 0, 0, 0, 7, 20),)


def test_unseen_drawings_get_a_third_shorter_and_stay_the_same(learned):
    unseen = corpus(1)
    before, after = (sum(tokens_with(p, each) for p in unseen) for each in (Library(), learned))
    assert after < 2 / 3 * before
    for panel in unseen:
        redrawn = run(source_of(panel.write(learned)), learned.functions).drawing
        assert stray(outline(redrawn), outline(panel.drawing)) < 1.3


def test_small_and_empty_corpora_give_libraries_that_load():
    dice, panels = Random(0), [*corpus(2), *[Panel(())] * 20]
    for count in (0, 1, 2, 3, 5, 8, 13, 21, 34):
        *_, library = learn(dice.sample(panels, count), Call())
        assert all(run(call, library.functions).states[1:] for call in library.examples.values())


def test_numbers_that_are_equal_by_chance_stay_separate_parameters():
    circles = [run(f"(circle {n} {n} 9)", shipped_library().functions).drawing for n in range(30)]
    *_, library = learn(list(map(Panel, circles)), Call())
    assert library.definitions["circle"].parameters == ("x", "y", "radius")


def test_learning_stops_when_cancelled():
    with pytest.raises(CancelledError):
        next(learn(corpus(0)[:3], Call(is_cancelled=lambda: True)))


def test_a_library_of_another_version_is_refused():
    message = shipped_library().to_message()
    message.format_version = 2
    with pytest.raises(InvalidInputError, match="format_version"):
        Library.from_message(message)


@pytest.mark.parametrize(
    ("source", "name"),
    [
        ("(repeat 5 (forward 40) (turn 144))", "star"),
        ("(fill (goto 30 0) (goto 0 20) (goto 0 0))", "solid_right_triangle"),
        ("(repeat 2 (arc 20 100) (turn 80))", "lens"),
        ("(arc 9 120) (arc 9 -120)", "wave"),
        ("(arc 9 360) (pen_up) (pen_down) (forward 9)", "circle_and_line"),
    ],
)
def test_names_come_from_geometry(source, name):
    assert name_of(run(source).drawing) == name


def test_without_stitch_learning_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "stitch_core", None)
    client = Client()
    with pytest.raises(UnavailableError, match="pip install stitch-core"):
        client.learn_library([client.render("(forward 20)").image] * 2)
