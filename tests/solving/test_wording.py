"""The rule that comes first is the one that a person would say, in words that are true."""

import numpy as np
import pytest
from drawn_facts import facts_of
from PIL import Image, ImageDraw

from whichside.api import SavedRule
from whichside.client import Client
from whichside.rules.english.clauses import clause
from whichside.rules.english.scope import Scope
from whichside.rules.evaluation import Evaluator
from whichside.rules.syntax import parse


def panel(*shapes):
    """Each shape is a number of sides, where 0 is a circle, then x, y, radius and colour."""
    image = Image.new("RGB", (200, 200), "white")
    pen = ImageDraw.Draw(image)
    for sides, x, y, radius, *fill in shapes:
        style = {"fill": fill[0]} if fill else {"outline": "black", "width": 2}
        if sides:
            pen.regular_polygon((x, y, radius), sides, **style)
        else:
            pen.circle((x, y), radius, **style)
    return image


def places(seed):
    return np.random.default_rng(seed).integers(85, 115, (6, 2)).tolist()


def solve(left, right, **options):
    """Each side is a function from a place to the shapes of a panel."""
    return Client().solve(
        left=[panel(*left(x, y)) for x, y in places(0)],
        right=[panel(*right(x, y)) for x, y in places(1)],
        **options,
    )


def test_a_shape_is_named_and_not_measured():
    reply = solve(lambda x, y: [(3, x, y, x / 2)], lambda x, y: [(4 * (y % 2), x, y, x / 2)])
    assert reply.rule.left_text == "the figure is a triangle"


def test_the_other_sides_words_for_an_idea_are_no_rival():
    reply = solve(lambda x, y: [(0, x, y, x / 3, "red")], lambda x, y: [(0, x, y, x / 3, "blue")])
    assert reply.status == "solved"
    assert not any("is blue" in rival.text for rival in reply.alternatives)


def test_a_thing_that_is_only_left_out_is_still_named():
    rule = "some(x in figures if triangle(x): altitude(hull(y in others(x))) > 0)"
    facts = facts_of(
        "(repeat 3 (forward 20) (turn 120)) (pen_up) (goto 0 30) (pen_down) (arc 5 360)"
    )
    assert "other than the triangle" in clause(parse(rule), Scope(Evaluator(facts)))


def test_a_triangle_in_a_circle_is_not_a_count_of_corners():
    reply = solve(
        lambda x, y: [(0, x, y, 65), (3, x, y, x / 5)],
        lambda x, y: [(3, x, y, 80), (0, x, y, x / 5)],
    )
    assert "triangle" in reply.rule.text and "circle" in reply.rule.text
    assert "corner" not in reply.rule.text


def test_a_threshold_with_no_natural_place_is_said_with_its_number():
    reply = solve(lambda x, y: [(0, x, y, x * 0.6)], lambda x, y: [(0, x, y, x * 0.2)])
    assert reply.rule.left_text.startswith("the figure is large (size over ")


def test_a_count_outranks_the_colour_that_comes_with_it():
    rng = np.random.default_rng(0)

    def discs(*colours):
        cells = rng.permutation(9).tolist()
        return [
            (0, 40 + 60 * (cell % 3), 40 + 60 * (cell // 3), int(rng.integers(12, 24)), colour)
            for cell, colour in zip(cells, colours, strict=False)
        ]

    reply = solve(lambda *_: discs("gold", "gold", "black"), lambda *_: discs("black", "black"))
    assert reply.rule.text == "Left: there are three figures. Right: there are two figures."


def test_a_blank_query_is_not_sorted_with_confidence():
    reply = solve(
        lambda x, y: [(0, x, y, x / 3, "black")],
        lambda x, y: [(0, x, y, x / 3)],
        queries=[panel(), panel((0, 100, 100, 30, "black"))],
    )
    blank, solid = reply.predictions
    assert not blank.applies and blank.probability_left == pytest.approx(0.5, abs=0.06)
    assert solid.applies and solid.probability_left > 0.9


def test_a_rule_does_not_apply_without_what_it_measures():
    rule = SavedRule(term="size(the(x in figures if triangle(x))) > 20")
    drawings = [panel((3, 100, 100, 60)), panel((0, 100, 100, 60))]
    assert [each.applies for each in Client().apply(rule, drawings).predictions] == [True, False]


@pytest.mark.parametrize(
    ("term", "words"),
    [
        ("not count(x in figures) > 7", "there are at most seven figures"),
        (
            "some(x in figures if largest(x): abs(sum(y in others(x): side_of(x, y))) < 0.9)",
            "the largest figure has as many of the other figures on one side as on the other",
        ),
        (
            "all(x in figures if largest(x): abs(sum(y in others(x): side_of(x, y))) > 0.9)",
            "the largest figure has more of the other figures on one side than on the other",
        ),
        (
            "all(x in figures: spread(y in others(x): distance(x, y)) < 5)",
            "every figure has about the same distance from all the other figures (to within 5)",
        ),
        (
            "some(x in figures if largest(x): mean(y in others(x): distance(x, y)) > 25)",
            "the mean distance from the largest figure to the other figures is over 25",
        ),
    ],
)
def test_denials_and_summaries_of_relations_are_plain(term, words):
    circles = (f"(pen_up) (goto {x} 20) (pen_down) (arc 4 360)" for x in (-20, 20))
    facts = facts_of(f"(forward 40) {' '.join(circles)}")
    assert clause(parse(term), Scope(Evaluator(facts))) == words
