"""A symptom of an idea is told from the words that its author would use."""

import pytest
from drawn_facts import facts_of

from whichside.rules.evaluation import Evaluator
from whichside.rules.syntax import parse
from whichside.rules.terms import tests_of as parts_of_rule
from whichside.scoring import cast, naming

LINES = [f"(turn {turn}) (forward {length})" for turn, length in ((0, 20), (50, 25), (110, 30))]
ARCS = [f"(arc {radius} 170)" for radius in (12, 16, 20)]


@pytest.fixture(scope="module")
def examples():
    return Evaluator(facts_of(*LINES, *ARCS))


@pytest.mark.parametrize(
    ("term", "signs"),
    [
        ("least(x in figures: elongation(x)) > 15", ["free_threshold"]),
        ("least(x in figures: curvedness(x)) < 0.5", []),
        ("count(x in corners) < 1", []),
        ("some(x in figures if curve(x))", []),
        ("no(x in figures if largest(x))", ["bare_superlative"]),
        ("some(x in figures if largest(x): curve(x))", []),
    ],
)
def test_signs_of_a_symptom(examples, term, signs):
    found = naming.excuses(parts_of_rule(parse(term)), examples)
    assert [name for name, amount in found.items() if amount] == signs


@pytest.mark.parametrize(
    ("first", "second", "amount"),
    [("", "", 0), (" if curve(x)", "", 1), (" if curve(x)", " if circle(x)", 2)],
)
def test_an_unnamed_thing_is_odder_the_more_others_are_named(examples, first, second, amount):
    sizes = (f"most(x in figures{name}: size(x)) > 9" for name in (first, second, ""))
    assert cast.excuses(parts_of_rule(parse(" and ".join(sizes))), examples)["unnamed"] == amount
