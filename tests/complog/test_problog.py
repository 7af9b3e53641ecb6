import math

import pytest

from whichside.common.call import Call
from whichside.common.errors import InvalidInputError
from whichside.complog.language.problog import from_problog
from whichside.complog.language.writing import write
from whichside.complog.reasoner import Reasoner


def chance(problog, *goals):
    """Of the most probable proof."""
    cost = Reasoner(write(from_problog(problog, Call()))).query(goals).world_complexity
    return pytest.approx(2 ** -(math.inf if cost is None else cost))


def test_a_fact_is_paid_once_however_often_it_is_used():
    program = "0.3::rain. 0.5::wet :- rain. 0.5::cold <- rain, true. ice :- wet, cold. 0::snow."
    assert chance(program, "ice") == 0.3 * 0.5 * 0.5
    assert chance(program, "snow") == 0


def test_disjunctions_exclude_within_themselves_only():
    program = "1/6::six; 5/6::other. 0.5::heads; 0.5::tails. 0.9::choice(1)."
    assert chance(program, "six", "heads") == 1 / 12
    assert chance(program, "six", "other") == 0
    assert chance(program, "choice(1)") == 0.9


def test_each_instance_of_a_disjunction_chooses_for_itself():
    program = "coin(a). 0.5::coin(b). 0.4::heads(C); 0.6::tails(C); 0::edge(C) :- coin(C)."
    assert chance(program, "heads(a)", "tails(b)") == 0.4 * 0.5 * 0.6
    assert chance(program, "heads(a)", "tails(a)") == 0


def test_evidence_and_queries_carry_over():
    program = "0.1::burglary. 0.9::alarm :- burglary. evidence(burglary, true). query(alarm)."
    assert chance(program) == 0.9


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("0.5::b. a :- b, \\+ c. c :- \\+ a.", "not stratified"),
        ("a. evidence(a, maybe).", "true or false"),
        ("a(X) :- \\+ b(X).", "variable X"),
        (":- use_module(library(lists)).", "a directive"),
        ("query(a) :- b.", "a rule for a query"),
        ("a([1, 2]).", "a list"),
        ("a :- b, !.", "the cut"),
        ("a :- b; c.", "disjunction"),
        ("a :- (b; c).", "disjunction"),
        ("a(Y) :- b(X), Y is X + 1.", "arithmetic"),
        ("a(X) :- b(X), X + 1 > 2.", "arithmetic"),
        ("a(X) :- between(1, 3, X).", "the built-in between"),
        ("t(_)::a.", "learnable"),
        ("P::a :- b(P).", "variable probability"),
        ("?::umbrella.", "a decision"),
        ("utility(a, 3).", "a utility"),
        ("weight(a, 0.5).", "decimal number"),
        ("a(1). evidence(a(X)).", "variable"),
        ("0.5::a(X).", "variable X"),
        ("1.5::a.", "from 0 to 1"),
        ("0/0::a.", "from 0 to 1"),
        ("0.7::a; 0.7::b.", "add up to 1"),
    ],
)
def test_refuses_by_name(text, named):
    with pytest.raises(InvalidInputError, match=rf"^problog: line 1, column \d+: .*{named}"):
        from_problog(text, Call())
