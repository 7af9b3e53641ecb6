"""Every rule that the search finds means the same there, in Prolog and in English."""

import numpy as np
import pytest
from drawn_facts import dreams, facts_of
from plain_prolog import verdicts

from whichside.common.context import Context
from whichside.ilp.terms.disguises import is_count_in_disguise
from whichside.ilp.terms.search import _as_one_test
from whichside.pipeline.solving.ranking import learn
from whichside.rules.checking import objection_to
from whichside.rules.english.grammar import Noun
from whichside.rules.english.sides import describe
from whichside.rules.evaluation import Evaluator
from whichside.rules.facts import to_message
from whichside.rules.prolog import all_definitions, rule_text
from whichside.rules.prolog_facts import facts_text
from whichside.rules.syntax import parse

IS_LEFT = np.arange(10) < 5


@pytest.fixture(scope="module", params=range(4))
def found(request):
    """The rules that fit an arbitrary split of dreams."""
    facts = facts_of(*dreams(len(IS_LEFT), seed=request.param))
    return Evaluator(facts), learn(to_message(facts), IS_LEFT, Context())


def test_rules_are_well_typed_and_fit_with_at_most_a_fifth_as_exceptions(found):
    examples, candidates = found
    assert len(candidates) > 50
    assert {objection_to(rule, examples.facts) for rule in candidates} == {None}
    assert max((examples.holds(rule) != IS_LEFT).sum() for rule in candidates) <= 2


def test_prolog_agrees_without_a_warning(found, tmp_path):
    examples, candidates = found
    texts = [rule_text(rule, examples.facts) for rule in candidates]
    shared = facts_text(examples.facts) + all_definitions(examples.facts)
    assert verdicts(tmp_path, texts, shared) == [examples.holds(r).tolist() for r in candidates]


def test_the_two_sides_are_worded_differently_and_completely(found):
    examples, candidates = found
    for rule in candidates:
        left, right = describe(rule, examples, IS_LEFT)
        assert left != right, rule
        assert not any(flaw in f" {left} {right} " for flaw in ("  ", "{", " nan ", "_")), rule


def circles(*radii):
    places = zip(radii, (-35, -10, 15, 38), strict=False)
    return " ".join(f"(pen_up) (goto {x} 0) (pen_down) (arc {r} 360)" for r, x in places)


NESTED = "(arc 20 360) (pen_up) (goto 0 15) (pen_down) (arc 4 360)"


@pytest.mark.parametrize(
    ("left", "right", "term", "texts"),
    [
        (
            [circles(3, 3), circles(4, 5)],
            [circles(3, 3, 3), circles(3, 3, 3, 3)],
            "count(x in figures) < 2.5",
            ("there are two figures", "there are at least three figures"),
        ),
        (
            [circles(3, 9), circles(9, 4)],
            [circles(3, 3), circles(4, 3)],
            "most(x in figures: size(x)) > 12",
            ("some figure is large (size over 12)", "every figure is small (size under 12)"),
        ),
        (
            [circles(3, 9), circles(9, 4)],
            [circles(3, 3), ""],
            "most(x in figures: size(x)) > 12",
            (
                "some figure is large (size over 12)",
                "every figure is small (size under 12), or there is no figure",
            ),
        ),
        (
            [circles(9)],
            ["(repeat 3 (forward 20) (turn 120))"],
            "some(x in figures if circle(x))",
            ("the figure is a circle", "the figure is a triangle"),
        ),
        (
            [circles(9), circles(8)],
            [circles(3), ""],
            "mean(x in figures if circle(x): size(x)) > 12",
            (
                "the mean size of the circles is over 12",
                "the mean size of the circles is under 12, or there is no circle",
            ),
        ),
        (
            [circles(3, 9), circles(9, 4)],
            [circles(3, 3), circles(4)],
            "spread(x in figures: size(x)) > 3",
            (
                "the figures differ in size (by over 3)",
                "the figures all have the same size, or there are fewer than two figures",
            ),
        ),
        (
            ["(repeat 3 (forward 20) (turn 120))"],
            ["(repeat 5 (forward 20) (turn 72))"],
            "some(x in figures if with_triangle(x))",
            ("the figure has a three-sided region", "the figure has no three-sided region"),
        ),
        (
            [NESTED],
            [circles(3, 9)],
            "most(x in figures: nesting(x)) > 0",
            ("some figure is inside another figure", "no figure is inside another figure"),
        ),
        (
            [circles(3, 9)],
            [f"(repeat 3 (forward 20) (turn 120)) {circles(3)}"],
            "shape_count(drawing) <= 1",
            ("the drawing has one kind of shape", "the drawing has two kinds of shape"),
        ),
        (
            [NESTED],
            [circles(3, 9)],
            "some(x in figures if smallest(x): some(y in others(x): inside(x, y)))",
            (
                "the smallest figure is inside the other figure",
                "the smallest figure is not inside the other figure",
            ),
        ),
        (
            [circles(3)],
            ["(pen_up) (goto 0 -5) (pen_down) (arc 5 360)"],
            "most(x in figures: abs(across(x))) > 20",
            (
                "the figure is either on the right or on the left (horizontal position over 20"
                " either way)",
                "the figure is neither on the right nor on the left (horizontal position under 20"
                " either way)",
            ),
        ),
    ],
)
def test_wording(left, right, term, texts):
    examples = Evaluator(facts_of(*left, *right))
    is_left = np.arange(len(left + right)) < len(left)
    assert describe(parse(term), examples, is_left) == texts


@pytest.mark.parametrize(
    ("one", "many"),
    [
        ("cross", "crosses"),
        ("figure that does not have a curve", "figures that do not have a curve"),
        ("figure that has a loose end", "figures that have a loose end"),
        ("concavity", "concavities"),
        ("group of circles", "groups of circles"),
        ("figure that is not solid", "figures that are not solid"),
        ("figure that contains a sector", "figures that contain a sector"),
    ],
)
def test_plurals(one, many):
    head, *clauses = one.split(" that ")
    assert Noun(head, clauses=tuple(clauses)).words(many=True) == many


@pytest.mark.parametrize(
    ("right", "is_disguise"), [(circles(4, 4), True), (circles(2, 2, 2), False)]
)
def test_a_total_is_passed_over_where_the_count_would_do(right, is_disguise):
    examples = Evaluator(facts_of(circles(4, 4, 4), right))
    assert is_count_in_disguise(parse("sum(x in figures: size(x)) > 20"), examples) == is_disguise


def test_that_all_have_one_number_is_one_test():
    least, most = "least(x in figures: side_count(x))", "most(x in figures: side_count(x))"
    assert _as_one_test(parse(f"{least} >= 4 and {most} <= 4")) == parse(
        "all(x in figures: side_count(x) = 4)"
    )
    between = parse(f"{least} >= 4 and {most} <= 5")
    assert _as_one_test(between) == between
