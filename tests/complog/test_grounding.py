import itertools

import pytest

from whichside.common import complog_limits as limits
from whichside.common.call import Call
from whichside.common.errors import CancelledError, LimitExceededError
from whichside.complog.language import grounding
from whichside.complog.language.parser import parse
from whichside.complog.language.writing import write_rule
from whichside.complog.reasoner import Reasoner

NUMBERS = "".join(f"n({number})." for number in range(200))
ENDLESS_JOIN = NUMBERS + "n(A), n(B), n(C), n(D), n(E), f(A,B,C,D,E) = f(E,A,B,C,g(D)) -> never."


def ground(text, model="mind", call=None):
    rules = getattr(grounding.ground(parse(text, Call()), call or Call()), model)
    return sorted(write_rule(rule) for rule in rules if rule.premises)


def test_recursion():
    program = """
    1 :: parent(ann, bob). 2 :: parent(bob, cy). 4 :: parent(cy, ann).
    0.5 :: parent(X, Y) -> above(X, Y).
    0.25 :: parent(X, Y), above(Y, Z) -> above(X, Z).
    """
    answer = Reasoner(program).query(["above(ann, cy)", "above(bob, cy)"])
    assert (answer.world_complexity, answer.description_complexity) == (3.75, 3.75)
    assert answer.mind.steps[-1].rule == "0.25 :: parent(ann,bob), above(bob,cy) -> above(ann,cy)."


def test_comparisons_and_anonymous_variables():
    assert ground("n(9). n(10). n(-1). n(X), n(Y), X < Y, X != -1 -> less(X, Y).") == [
        "n(9), n(10) -> less(9,10)."
    ]
    assert ground("p(b). p('a z'). p(X), p(Y), X > Y -> after(X).") == [
        "p(b), p('a z') -> after(b)."
    ]
    assert ground("p(a, b). p(_, _) -> some.") == ["p(a,b) -> some."]


def test_a_world_tells_events_from_conditions():
    world = "#at(a). +at(b). -at(c). : at(X) => #held(X). #at(X) => +seen(X). -at(X) => +left(X)."
    assert ground(world, "world") == [
        "#at(a) => +seen(a).",
        "-at(c) => +left(c).",
        ": at(b) => #held(b).",
    ]


def test_names_stay_names(monkeypatch):
    names = [
        "'#include \"a.lp\".'",
        "'#script (python) x #end.'",
        "not",
        "'1..9'",
        "',x,'",
        "c0",
        "é",
    ]
    sent, run = [], grounding._run_grounder
    monkeypatch.setattr(grounding, "_run_grounder", lambda t, call: sent.append(t) or run(t, call))
    found = ground("".join(f"p({name})." for name in names) + "p(Éa) -> '@f'(Éa).")
    assert found == sorted(f"p({name}) -> '@f'({name})." for name in names)
    assert set(sent[0]) <= set("is_crxV0123456789(),.:- \n")


@pytest.mark.parametrize(
    ("program", "problem"),
    [
        ("n(z). n(X) -> n(s(X)).", "ever larger terms"),
        ("n(z). n(X) -> n(f(X, X)).", "ever larger terms"),
        (NUMBERS + "n(A), n(B), n(C), n(D) -> all(A, B, C, D).", "too many values"),
        (f"p({'a' * 200_000})." + NUMBERS + "p(X), n(Y) -> q(X, Y).", "too many values"),
        (ENDLESS_JOIN, "CPU time"),
        ("p0(a)." + "".join(f"p{i}(X) -> p{i + 1}(f(X))." for i in range(40)), "nested more"),
        ("p(4294967297). p(X) -> q(X).", "put it in quotes"),
    ],
    ids=["endless", "doubling", "product", "long names", "empty join", "deep", "large number"],
)
def test_runaway_grounding_is_refused_and_the_next_one_works(program, problem, monkeypatch):
    monkeypatch.setattr(limits, "MAX_GROUND_BYTES", 1_000_000)
    monkeypatch.setattr(limits, "GROUNDING_CPU_S", 1)
    with pytest.raises(LimitExceededError, match=problem):
        ground(program)
    assert ground("p(a). p(X) -> q(X).") == ["p(a) -> q(a)."]


def test_cancelling_stops_the_grounder():
    checks = itertools.count()
    with pytest.raises(CancelledError):
        ground(ENDLESS_JOIN, call=Call(is_cancelled=lambda: next(checks) > 2))
