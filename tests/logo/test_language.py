from contextlib import suppress
from random import Random
from types import SimpleNamespace

import pytest

from whichside.common.errors import InvalidInputError, LimitExceededError
from whichside.logo.drawing import Pen
from whichside.logo.geometry import end_pose, is_closed, length_of
from whichside.logo.interpreter import run
from whichside.logo.primitives import RESERVED
from whichside.logo.render import render
from whichside.logo.syntax import parse, show_lines


def library(*sources):
    return [SimpleNamespace(source=source) for source in sources]


def test_a_loop_draws_a_closed_polygon():
    (stroke,) = run("(repeat 5 (forward 20) (turn (/ 360 5)))").drawing
    assert is_closed(stroke)
    assert [segment.heading for segment in stroke.segments] == [0, 72, 144, -144, -72]


@pytest.mark.parametrize(
    ("source", "pose"),
    [
        ("(arc 10 90)", (10, 10, 90)),
        ("(arc 10 -90)", (10, -10, -90)),
        ("(forward -5)", (-5, 0, 180)),
        ("(goto 0 7)", (0, 7, 90)),
        ("(for 4 (lambda (i) (forward (* 2 i))))", (12, 0, 0)),
        ("(save (turn 90) (pen_up) (forward 9)) (forward 1)", (1, 0, 0)),
        ("(turn 90) (scale 2 (goto 3 1))", (-2, 6, 108.43)),
        ("(scale -2 (face 90) (arc 1 90))", (-2, -2, -180)),
        ("((lambda (twice) (twice (forward 2))) (lambda (a) a a))", (4, 0, 0)),
        ("(define (plus a) (lambda (b) (+ a b))) (forward ((plus 1) 2))", (3, 0, 0)),
    ],
)
def test_where_the_last_stroke_ends(source, pose):
    assert end_pose(run(source).drawing[-1]) == pytest.approx(pose, abs=0.01)


def test_styles_hold_only_within_their_blocks():
    source = "(width 3) (white (fill (arc 5 360))) (pen dots 2 4 (forward 8)) (forward 1)"
    disc, line = run(source).drawing
    assert (disc.erases, disc.filled, disc.width) == (True, True, 3)
    assert (line.erases, line.filled) == (False, False)
    assert [segment.pen for segment in line.segments] == [Pen("dots", 2, 4), Pen()]


def test_a_library_may_come_in_any_order_and_a_call_is_one_state():
    functions = library("(define (b n) (a n) (a n))", "(define (a n) (forward n))")
    result = run("(repeat 2 (b 3))", functions)
    assert length_of(result.drawing[0]) == 12
    assert [(state.primitive, state.arguments, state.pose.x) for state in result.states] == [
        ("start", (), 0),
        ("b", (3,), 6),
        ("b", (3,), 12),
    ]


def test_text_as_people_save_it():
    assert parse("\ufeff; a note\r\n(FORWARD\u00a0+1.5e1)\t; more\r(Turn .5)") == (
        ("forward", 15),
        ("turn", 0.5),
    )


def test_printing_keeps_the_terms():
    source = "(define (f a) (fill " + "(for 3 (lambda (i) (arc (+ a 0.125) -1e-05)))" * 6 + "))"
    text = show_lines(parse(source))
    assert parse(text) == parse(source)
    assert max(map(len, text.splitlines())) < 100


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("(forward 1)\n (turn 2", "line 2, column 2: this ( is never closed"),
        ("(forward 1))", "closes nothing"),
        ("()", "empty"),
        ("(forward 1,5)", "'1,5' is neither"),
        ("(forward 1e999)", "numbers go up to"),
        ("(forward nan)", "nan is not a primitive"),
        ("(triangle 5)", "triangle is not a primitive"),
        ("(forward 1 2)", "expected 1 argument, found 2"),
        ("(forward (turn 1))", "expected a number, found an action"),
        ("forward 10", "expected an action, found a function"),
        ("(3 4)", "3 is not a function"),
        ("(define (f) (g)) (define (g) (f))", "calls itself"),
        ("(define (forward a) (turn a))", "cannot be used as a new name"),
        ("(define (f) (turn 1)) (define (f) (turn 2))", "defined twice"),
        ("(forward (/ 1 0))", "by zero"),
        ("(width -1)", "width takes"),
    ],
)
def test_a_fault_is_named(source, message):
    with pytest.raises(InvalidInputError) as caught:
        run(source)
    assert message in str(caught.value)


def chain_of(body, length):
    calls = (f"(define (f{n + 1} a) {body.format(f'f{n}')})" for n in range(length))
    return f"(define (f0 a) (turn a)) {' '.join(calls)} (f{length} 1)"


@pytest.mark.parametrize(
    "source",
    [
        "(repeat 1000000 (repeat 1000000))",
        "(repeat 9999 (forward 9999) (turn 180))",
        "(pen circles 1 0 (forward 99999))",
        "(repeat 999 (arc 0 999999))",
        "(forward (* 99999 99999))",
        "(scale 9999 (scale 9999 (forward 1)))",
        "(do " * 50 + ")" * 50,
        "((lambda (f) (f f)) (lambda (f) (f f)))",
        chain_of("({0} a) ({0} a)", 25),
        chain_of("({0} a)", 2000),
        " " * 500_001,
    ],
    ids=lambda source: source[:30],
)
def test_runaway_programs_are_stopped(source):
    with pytest.raises(LimitExceededError):
        run(source)


def test_any_program_runs_or_is_refused():
    dice = Random(0)
    atoms = [*sorted(RESERVED), "a", "(a)", *["0", "-2", "1e6", "7"] * 8]

    def term(depth):
        if depth == 0 or (depth < 3 and dice.random() < 0.7):
            return dice.choice(atoms)
        parts = [term(depth - 1) for _ in range(dice.randint(0, 3))]
        return f"({dice.choice(atoms[:30])} {' '.join(parts)})"

    ran = 0
    for _ in range(5000):
        with suppress(InvalidInputError):
            render(run(term(3)).drawing, 16, 16)
            ran += 1
    assert ran > 200


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_a_mistake_has_the_same_place_under_any_line_ending(ending):
    with pytest.raises(InvalidInputError, match="line 3, column 1"):
        run(ending.join(["\ufeff; A remark", "(forward 9)", ")"]))
