"""New panels that need more than the examples did: other hulls, more pairs, or too many cases."""

import cmath
import math

import pytest
from drawn_facts import facts_of

from whichside.api import ApplyRequest, CheckRequest, SavedRule, SolveRequest
from whichside.common.context import Context
from whichside.common.errors import LimitExceededError
from whichside.images.decoding import encode_png
from whichside.logo.interpreter import run
from whichside.logo.render import render
from whichside.pipeline.operations.check import check
from whichside.pipeline.operations.rules import apply
from whichside.pipeline.operations.solve import solve
from whichside.pipeline.solving import ranking
from whichside.puzzles.selection import fitness
from whichside.rules.evaluation import Evaluator
from whichside.rules.syntax import parse

NEST = (
    "some(x in figures: some(y in others(x): some(z in others(x, y): some(w in others(x, y, z)))))"
)


def discs(places):
    return " ".join(
        f"(pen_up) (goto {at.real:.1f} {at.imag:.1f}) (pen_down) (fill (arc 1.5 360))"
        for at in places
    )


def dots(places, pixels=160):
    return encode_png(render(run(discs(places)).drawing, pixels, pixels))


def circled(count, turn=0):
    return [cmath.rect(38, turn + math.tau * k / count) for k in range(count)]


def ring(count, turn=0):
    return dots(circled(count, turn))


def row_and_one(count, height):
    return dots([*(complex(80 * k / (count - 2) - 40, height) for k in range(count - 1)), 35j])


@pytest.fixture
def proposing(monkeypatch):
    """Makes the search find just these terms."""
    return lambda *terms: monkeypatch.setattr(ranking, "learn", lambda *_: list(map(parse, terms)))


def test_a_query_gets_the_hulls_that_apply_would_build(proposing):
    proposing("least(x in figures: scatter(hull(y in others(x)))) < 0.1")
    left = [row_and_one(5 + n % 3, -5 * n) for n in range(6)]
    right, queries = [ring(5 + n % 3, n) for n in range(6)], [row_and_one(10, -20), ring(10)]
    reply = solve(SolveRequest(left=left, right=right, queries=queries), Context())
    applied = apply(ApplyRequest(rule=reply.rule.saved, panels=queries), Context())
    for each in (reply, applied):
        assert [(p.side, p.applies) for p in each.predictions] == [("left", True), ("right", True)]


@pytest.mark.parametrize("term", [NEST, f"not {NEST}", f"{NEST} and count(x in figures) > 1"])
def test_a_rule_does_not_apply_to_a_panel_that_is_too_crowded_for_it(term):
    request = ApplyRequest(rule=SavedRule(term=term), panels=[ring(24), ring(5)])
    crowded, plain = apply(request, Context()).predictions
    assert (crowded.applies, crowded.probability_left, plain.applies) == (False, 0.5, True)


def test_a_term_that_an_example_is_too_crowded_for_is_never_the_rule(proposing):
    proposing(NEST)
    request = SolveRequest(left=[ring(5), ring(6)], right=[ring(24), ring(25)])
    assert solve(request, Context()).rule is None


def test_a_users_own_term_is_refused_by_an_example_that_is_too_crowded_for_it():
    sides = {"left": [ring(5), ring(6)], "right": [ring(3), ring(24)]}
    with pytest.raises(LimitExceededError, match=r"right\[1] is too crowded for the rule"):
        check(CheckRequest(rule=NEST, **sides), Context())
    with pytest.raises(LimitExceededError, match=r'right\[1] is too crowded for "many"'):
        solve(SolveRequest(define=f"many = {NEST}", **sides), Context())


def grid(count, *, touching):
    places = [complex(8 * (n % 11) - 38, 8 * (n // 11) - 38) for n in range(count - 1)]
    return dots([*places, -42 - 42j if touching else 42 + 42j], pixels=400)


CLOSE = "some(x in figures: some(y in others(x): gap(x, y) < 3))"


def test_a_rule_relates_the_things_of_a_panel_that_a_search_would_pass_over(proposing):
    proposing(CLOSE)
    left, right = ([grid(n, touching=side) for n in (4, 5, 6)] for side in (True, False))
    queries = [grid(40, touching=True), grid(40, touching=False), grid(110, touching=True)]
    reply = solve(SolveRequest(left=left, right=right, queries=queries), Context())
    applied = apply(ApplyRequest(rule=reply.rule.saved, panels=queries), Context())
    for each in (reply, applied):
        near, apart, crowd = each.predictions
        assert [(p.side, p.applies) for p in (near, apart)] == [("left", True), ("right", True)]
        assert (crowd.applies, crowd.probability_left) == (False, 0.5)
    typed = check(CheckRequest(rule=CLOSE, left=queries[:1], right=queries[1:2]), Context())
    assert typed.exceptions == []
    with pytest.raises(LimitExceededError, match=r"left\[0] is too crowded .* 10,000 pairs"):
        check(CheckRequest(rule=CLOSE, left=queries[2:], right=right), Context())


def test_a_relation_that_an_example_is_too_crowded_for_is_never_the_rule(proposing):
    proposing(CLOSE)
    left, right = [grid(4, touching=True)] * 2, [grid(4, touching=False), grid(40, touching=True)]
    assert solve(SolveRequest(left=left, right=right), Context()).rule is None


def test_a_rule_is_ranked_though_an_example_is_too_crowded_to_count_what_it_names(proposing):
    """With no square, the rule never reaches its nest. Counting the role of y does."""
    nested = "some(a in figures: some(b in others(a): some(c in others(a, b): gap(y, c) > 0)))"
    proposing(
        "count(z in figures) < 9 and "
        f"no(x in figures if square(x): some(y in others(x) if {nested}: size(y) > size(x)))"
    )
    request = SolveRequest(left=[ring(5), ring(6)], right=[ring(24), ring(25)])
    assert solve(request, Context()).rule.term.startswith("count(")


def test_a_puzzle_does_not_take_a_panel_that_is_too_crowded_to_count_for_the_plainest():
    nested = "gap(y, c) > gap(a, b)"
    for variable in "cba":
        nested = f"count({variable} in figures if {nested}) > 0"
    biggest = f"most(x in figures if square(x): most(y in others(x) if {nested}: size(y)))"
    rule = SavedRule(term=f"either({biggest}, 0) < 1")
    panels = Evaluator(facts_of(*(discs(circled(count)) for count in (5, 24))))
    plain, crowded = fitness([rule], panels)[0]
    assert plain > crowded
