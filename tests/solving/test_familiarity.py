"""A rule does not apply to a drawing that has nothing to do with it."""

import pytest
from drawn_facts import facts_of

from whichside.api import SavedRule
from whichside.client import Client
from whichside.common.errors import InvalidInputError
from whichside.pipeline.familiarity import are_familiar, familiar_in
from whichside.rules.evaluation import Evaluator
from whichside.rules.syntax import parse, text_of


def at(x, y, drawing):
    return f"(pen_up) (goto {x} {y}) (face 0) (pen_down) {drawing} "


def polygon(sides, size=30, y=-20):
    return at(-15, y, f"(repeat {sides} (forward {size}) (turn {360 / sides}))")


SPIRAL = at(0, 0, " ".join(f"(arc {radius} 180)" for radius in range(4, 32, 4)))
DOTS = "".join(at(k % 6 * 15 - 38, k // 6 * 17 - 36, "(fill (arc 1.5 360))") for k in range(30))
CIRCLES = at(0, -20, "(arc 20 360)") + at(30, 25, "(arc 8 360)")
NEW = {"spiral": SPIRAL, "dots": DOTS, "circles": CIRCLES, "pentagon": polygon(5)}
POLYGONS = [polygon(sides, size) for sides in (3, 4) for size in (24, 30, 36)]
PAIRS = [polygon(3, 20, y) + polygon(4, 20, -y - 20) for y in (15, 20, -35, -40)]
TRIANGLE = "some(x in figures: triangle(x))"


def familiar(term, examples, edited=None):
    found = familiar_in(Evaluator(facts_of(*examples)), parse(term))
    rule = SavedRule(term=edited or term, familiar=list(map(text_of, found)))
    assert edited or are_familiar(Evaluator(facts_of(*examples)), rule).all()
    fits = are_familiar(Evaluator(facts_of(*NEW.values())), rule)
    return {name for name, each in zip(NEW, fits, strict=True) if each}


@pytest.mark.parametrize(
    ("term", "examples", "expected"),
    [
        (TRIANGLE, POLYGONS, {"pentagon"}),
        ("triangularity(drawing) > 0.7", POLYGONS, {"pentagon"}),
        ("count(x in sides) <= 3", POLYGONS, {"pentagon"}),
        (TRIANGLE, [*POLYGONS, CIRCLES, CIRCLES], {"pentagon", "circles"}),
        ("some(x in figures if square(x) and lowest(x))", PAIRS, set()),
        (
            "some(x in figures if solid(x))",
            [*POLYGONS, f"(fill {polygon(4)})"],
            {"pentagon", "dots"},
        ),
        ("count(x in figures) > 1", POLYGONS + PAIRS, set(NEW)),
        (TRIANGLE, PAIRS, set(NEW)),
        ("some(x in figures: size(x) > 30)", POLYGONS, set(NEW)),
        (TRIANGLE, [*POLYGONS, CIRCLES], set(NEW)),
        (TRIANGLE, [*POLYGONS, ""], set(NEW)),
        (TRIANGLE, POLYGONS[2:4], set(NEW)),
    ],
)
def test_which_drawings_a_rule_is_about(term, examples, expected):
    assert familiar(term, examples) == expected


def test_an_edited_term_is_about_what_it_now_names():
    assert familiar(TRIANGLE, POLYGONS, "some(x in figures: curve(x))") == {"pentagon", "spiral"}
    assert familiar(TRIANGLE, POLYGONS, "count(x in figures) > 1") == set(NEW)


def test_solve_apply_and_classify_agree_and_no_side_changes():
    client = Client()
    examples = [client.render(source).image for source in POLYGONS]
    new = [client.render(source).image for source in (polygon(3, 27), SPIRAL, DOTS)]
    reply = client.solve(left=examples[:3], right=examples[3:], queries=new)
    saved = reply.rule.saved
    applied = client.apply(saved, new).predictions
    grouped = client.classify({"a": examples[:3], "b": examples[3:]}, queries=new).predictions
    for predictions in (reply.predictions, applied, grouped):
        assert [each.applies for each in predictions] == [True, False, False]
    unmarked = client.apply(saved.model_copy(update={"familiar": []}), new).predictions
    assert [p.probability_left for p in unmarked] == [p.probability_left for p in applied]


def test_a_senseless_familiar_term_is_refused():
    rule = SavedRule(term=TRIANGLE, familiar=["some(x in figures: triangel(x))"])
    with pytest.raises(InvalidInputError, match=r"rule\.familiar.*triangel"):
        are_familiar(Evaluator(facts_of(CIRCLES)), rule)
