"""Applying a saved rule, dreaming for it, and learning from it."""

import pytest

from whichside.api import ConceptFile, LearnConceptsRequest, SavedRule, SolveReply, SolveRequest
from whichside.common.errors import InvalidInputError


def saved(measure, comparison=">", threshold=0, kind="figure"):
    """A rule file of format 1, written out so that later versions must still read it."""
    quantity = {"summary": "most", "of": {"kind": kind}, "measure": measure}
    test = {"quantity": quantity, "minus": None, "comparison": comparison, "threshold": threshold}
    return SavedRule.model_validate(
        {"format_version": 1, "theory": {"tests": [test]}, "softness": [1.0], "reliability": 0.95}
    )


def sides_of(reply):
    return [prediction.side for prediction in reply.predictions]


def images(dreams):
    return [dream.image for dream in dreams]


def test_a_rule_sorts_panels_after_a_trip_through_json(client, sides):
    rule = client.solve(left=sides[0], right=sides[1]).rule.saved
    reloaded = SavedRule.model_validate_json(rule.model_dump_json())
    assert sides_of(client.apply(reloaded, sides[0] + sides[1])) == ["left"] * 6 + ["right"] * 6


@pytest.mark.parametrize(
    ("rule", "named"),
    [
        (saved("beauty"), "beauty"),
        (saved("solid"), "solid"),
        (saved("size", kind="cloud"), "cloud"),
    ],
)
def test_a_rule_with_an_unknown_word_is_refused_by_name(client, sides, rule, named):
    with pytest.raises(InvalidInputError, match=named):
        client.apply(rule, sides[0])


def test_a_dreamed_puzzle_is_solved_back(client, sides):
    rule = client.solve(left=sides[0], right=sides[1]).rule
    puzzle = client.dream_for(rule)
    again = client.solve(left=images(puzzle.left), right=images(puzzle.right))
    assert sides_of(client.apply(again.rule, sides[0] + sides[1])) == ["left"] * 6 + ["right"] * 6


def test_dreams_settle_two_rivals(client):
    high, large = saved("altitude"), saved("size", threshold=30)
    dreams = client.dream_for(high, rival=large, count=2)
    panels = images(dreams.left + dreams.right)
    assert sides_of(client.apply(high, panels)) == ["left", "left", "right", "right"]
    assert sides_of(client.apply(large, panels)) == ["right", "right", "left", "left"]


def test_a_clause_that_recurs_gets_a_name_and_costs_less(client, sides):
    def solve_with(concepts):
        request = SolveRequest(left=sides[0], right=sides[1], concepts=concepts)
        return client.run(request, SolveReply)

    plain = solve_with(ConceptFile(format_version=1, concepts=[])).rule
    rules = [plain.saved, plain.saved, saved("size")]
    concepts = client.run(LearnConceptsRequest(rules=rules), ConceptFile)
    assert [concept.clause for concept in concepts.concepts] == plain.saved.theory.clauses
    taught = solve_with(concepts)
    assert taught.rule.description_complexity < plain.description_complexity
    assert "triangle_figure_altitude_of(Panel, X, V) :-" in taught.rule.prolog
    assert taught.checked_by_prolog
