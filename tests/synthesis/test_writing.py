"""From strokes to programs, with no pixels between."""

from random import Random

import numpy as np
import pytest

from whichside.logo.drawing import Segment, Stroke
from whichside.logo.geometry import is_closed, length_of
from whichside.logo.interpreter import run
from whichside.logo.loading import read_library
from whichside.logo.syntax import parse, tokens
from whichside.synthesis.invention import Panel
from whichside.synthesis.library import Library, shipped_library
from whichside.synthesis.writing.programs import source_of
from whichside.synthesis.writing.tolerance import outline, stray


def drawn(source):
    return run(source, shipped_library().functions).drawing


def rewritten(source, library=None):
    return source_of(Panel(drawn(source)).write(library or shipped_library()))


@pytest.mark.parametrize(
    "source",
    [
        "(triangle -10 5 30 25)",
        "(fill (square 3 4 10 20))",
        "(polygon 0 -30 5 9 15)",
        "(white (fill (circle 4 -6 12.5)))",
        "(rectangle 0 0 20 20 23)",
    ],
)
def test_a_shape_comes_back_as_its_call(source):
    assert rewritten(source) == source


@pytest.mark.parametrize(
    ("source", "names"),
    [
        ("(spiral 0 0 0 25 2 1 -30)", {"spiral"}),
        ("(for 9 (lambda (i) (forward (+ 5 (* 6 i))) (turn 90)))", {"for"}),
        ("(repeat 5 (arc 3 180) (arc 3 -180))", {"repeat"}),
        ("(for 6 (lambda (i) (triangle (* 8 i) (* 3 i) 10 5)))", {"repeat", "triangle"}),
    ],
)
def test_repetition_comes_back_as_a_loop(source, names):
    program = rewritten(source)
    assert names <= set(tokens(parse(program)))
    assert stray(outline(drawn(program)), outline(drawn(source))) < 0.6


def test_strokes_may_hold_numpy_numbers():
    circle = Stroke((Segment(*np.array([0, -9, 0, 18 * np.pi, 360])),), np.float64(2))
    assert source_of(Panel((circle,)).write(shipped_library())) == "(width 2)\n(circle 0 0 9)"


def test_without_a_library_a_polygon_is_a_loop():
    assert "(repeat 6 (forward 20) (turn 60))" in rewritten("(hexagon 0 0 0 20)", Library())


@pytest.mark.parametrize(
    ("source", "ideal"),
    [
        ("(repeat 2 (arc 13 90) (arc 8 90))", "circle"),
        ("(rectangle 0 0 0 8 10)", "square"),
        ("(repeat 3 (forward 40) (turn 90)) (forward 39.2)", "square"),
    ],
)
def test_a_visible_difference_is_never_snapped_away(source, ideal):
    program = rewritten(source)
    assert ideal not in program
    assert is_closed(drawn(program)[0]) == is_closed(drawn(source)[0])


def test_the_prior_chooses_between_functions():
    library = Library().extended(
        read_library(f"(define ({name} r s) (pen_down) (arc r s))" for name in "ab")
    )
    for likely, unlikely in ("ab", "ba"):
        weighted = Library(library.definitions, {likely: 0.5, unlikely: 0.01})
        assert f"({likely} 9 80)" in rewritten("(arc 9 80)", weighted)


def test_replacing_a_shipped_function_leaves_its_callers_as_they_were():
    library = shipped_library().extended(read_library(["(define (polygon) (turn 1))"]))
    program = "(triangle 0 0 0 20)"
    assert rewritten(program, library) == program
    assert run(program, library.functions).drawing == drawn(program)


def random_path(dice):
    steps = []
    for _ in range(dice.choice((1, 2, 3, 8, 60))):
        arc = f"(arc {dice.uniform(0.3, 12)} {dice.uniform(-400, 400)})"
        step = dice.choice((arc, f"(forward {dice.uniform(0, 20)})"))
        step = f"(turn {dice.choice((0, dice.gauss(0, 3), dice.uniform(-180, 180)))}) {step}"
        steps.append(f"(pen hatch 2 3 {step})" if dice.random() < 0.05 else step)
    return f"{' '.join(steps)} {dice.choice(('', '(goto 0 0)'))}"


def test_any_path_is_followed_without_drift_and_stays_closed():
    dice = Random(0)
    for _ in range(300):
        source = random_path(dice)
        before, after = drawn(source), drawn(rewritten(source))
        assert stray(outline(before), outline(after)) < 0.6, source
        assert is_closed(after[0]) or not is_closed(before[0]) or length_of(before[0]) < 2, source
