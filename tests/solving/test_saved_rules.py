"""Applying a saved rule, dreaming for it, and learning from it."""

from pathlib import Path

import pytest

from whichside.api import ConceptFile, LearnConceptsRequest, SavedRule, SolveReply, SolveRequest
from whichside.common.errors import InvalidInputError

HIGH = SavedRule(term="some(x in figures: altitude(x) > 0)")
LARGE = SavedRule(term="some(x in figures: size(x) > 30)")


def sides_of(reply):
    return [prediction.side for prediction in reply.predictions]


def images(dreams):
    return [dream.image for dream in dreams]


def test_a_rule_sorts_panels_after_a_trip_through_json(client, sides):
    rule = client.solve(left=sides[0], right=sides[1]).rule.saved
    reloaded = SavedRule.model_validate_json(rule.model_dump_json())
    assert sides_of(client.apply(reloaded, sides[0] + sides[1])) == ["left"] * 6 + ["right"] * 6


@pytest.mark.parametrize(
    ("term", "named"),
    [
        ("some(x in figures: beauty(x) > 0)", "beauty"),
        ("some(x in figures: solid(x) > 0)", "solid"),
        ("some(x in clouds: size(x) > 0)", "cloud"),
    ],
)
def test_a_rule_with_an_unknown_word_is_refused_by_name(client, sides, term, named):
    with pytest.raises(InvalidInputError, match=named):
        client.apply(SavedRule(term=term), sides[0])


def test_a_dreamed_puzzle_is_solved_back(client, sides):
    rule = client.solve(left=sides[0], right=sides[1]).rule
    puzzle = client.dream_for(rule)
    again = client.solve(left=images(puzzle.left), right=images(puzzle.right))
    assert sides_of(client.apply(again.rule, sides[0] + sides[1])) == ["left"] * 6 + ["right"] * 6


def test_dreams_settle_two_rivals(client):
    dreams = client.dream_for(HIGH, rival=LARGE, count=2)
    panels = images(dreams.left + dreams.right)
    assert sides_of(client.apply(HIGH, panels)) == ["left", "left", "right", "right"]
    assert sides_of(client.apply(LARGE, panels)) == ["right", "right", "left", "left"]


def test_a_dream_that_settles_a_rival_has_one_of_what_each_example_has_one_of(client):
    rule = SavedRule(term="all(x in figures if triangle(x): altitude(x) > 0)")
    rival = SavedRule(term="mean(x in figures: altitude(x)) > 0")
    folder = Path(__file__).parents[2] / "examples/triangle-above-square"
    dreams = client.dream_for(rule, rival=rival, like=[folder / "left", folder / "right"], count=2)
    one_triangle = SavedRule(term="count(x in figures if triangle(x)) = 1")
    assert set(sides_of(client.apply(one_triangle, images(dreams.left + dreams.right)))) == {"left"}


def test_a_quantity_that_recurs_is_remembered_and_costs_less(client, sides):
    def solve_with(concepts):
        request = SolveRequest(left=sides[0], right=sides[1], concepts=concepts)
        return client.run(request, SolveReply)

    plain = solve_with(None).rule
    rules = [plain.saved, plain.saved, LARGE]
    concepts = client.run(LearnConceptsRequest(rules=rules), ConceptFile)
    assert concepts.concepts[0].share == pytest.approx(1 / 3, abs=1e-4)
    assert "altitude" in concepts.concepts[0].term
    taught = solve_with(concepts)
    assert taught.rule.description_complexity < plain.description_complexity
    assert taught.rule.term == plain.term
    assert taught.checked_by_prolog
