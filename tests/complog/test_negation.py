"""ProbLog's negation, goals with variables, and goals that are slips."""

import math
import random
from itertools import product

import pytest

from whichside.common.call import Call
from whichside.common.errors import InvalidInputError
from whichside.complog.language.problog import from_problog
from whichside.complog.language.writing import write
from whichside.complog.reasoner import Reasoner
from whichside.complog.uses.alternatives import rank

ALARM = """
    person(john). person(mary). 0.7::burglary. 0.2::earthquake.
    0.9::alarm :- burglary, earthquake.
    0.8::alarm :- burglary, \\+earthquake.
    0.1::alarm :- \\+burglary, earthquake.
    0.8::calls(X) :- alarm, person(X).
    0.1::calls(X) :- \\+alarm, person(X).
"""
SMOKERS = """
    0.3::stress(X) :- person(X).
    0.2::influences(X,Y) :- person(X), person(Y).
    smokes(X) :- stress(X).
    smokes(X) :- friend(X,Y), influences(Y,X), smokes(Y).
    0.4::asthma(X) :- smokes(X).
    person(1). person(2). person(3). person(4).
    friend(1,2). friend(2,1). friend(2,4). friend(3,2). friend(4,2).
"""


def imported(problog):
    return Reasoner(write(from_problog(problog, Call())))


def chances(problog):
    """Of the most probable proof of each query's instances."""
    scores = rank(imported(problog), [])
    assert all(score.exact for score in scores)
    costs = {score.goals[0]: score.world_complexity for score in scores}
    return pytest.approx({goal: 0 if c is None else 2**-c for goal, c in costs.items()})


@pytest.mark.parametrize("denial", ["\\+ lit", "\\+(lit)", "not(lit)", "not lit"])
def test_a_negated_fact_costs_its_complement(denial):
    assert chances(f"0.5::night. 0.75::lit. dark :- night, {denial}. query(dark).") == {
        "dark": 0.125
    }


def test_no_proof_uses_a_fact_both_ways():
    program = "0.5::lit. a :- lit. b :- \\+lit. both :- a, b. query(both). query(\\+both)."
    assert chances(program) == {"both": 0, "not(both)": 0.5}


def test_a_variable_that_is_only_negated_means_none():
    program = """
        pet(rex). pet(tom). 0.5::owns(ann,rex). 0.25::owns(bob,rex).
        stray(P) :- pet(P), \\+ owns(_,P). query(stray(P)).
    """
    assert chances(program) == {"stray(rex)": 0.5 * 0.75, "stray(tom)": 1}


def test_the_alarm_network():
    silent = 0.3 * 0.9  # No burglary, and an earthquake would not set it off.
    assert chances(f"{ALARM} query(alarm). query(\\+alarm).") == {
        "alarm": 0.7 * 0.8 * 0.8,
        "not(alarm)": silent,
    }
    given = f"{ALARM} evidence(calls(john), true). evidence(calls(mary), false). query(burglary)."
    assert chances(given) == {"burglary": 1}


def test_the_smokers_network():
    given = "evidence(smokes(2), true). evidence(influences(4,2), false). query(smokes(X))."
    assert chances(SMOKERS + given) == {f"smokes({n})": 1 if n == 2 else 0.3 for n in range(1, 5)}
    # The cycle of friends keeps nobody smoking by itself.
    assert chances(SMOKERS + "query(\\+smokes(1)).") == {"not(smokes(1))": 0.7 * 0.8}
    assert chances(SMOKERS + "evidence(\\+smokes(2)). query(stress(2)).") == {"stress(2)": 0}


@pytest.mark.parametrize("seed", range(6))
def test_a_complete_world_costs_what_its_facts_do(seed):
    """Given every fact, an atom or its negation is free, as the stratified model has it."""
    dice, facts, strata = random.Random(seed), "abc", ("pq", "rs")
    rules = []
    for level, heads in enumerate(strata):
        lower = facts + "".join(strata[:level])
        for head in heads * 2:
            rules.append((head, dice.choice(lower + heads), dice.choice(lower)))
    text = "".join(f"0.5::{fact}. query({fact}). query(\\+{fact})." for fact in facts)
    text += "".join(f"{head} :- {holds}, \\+{fails}." for head, holds, fails in rules)
    reasoner = imported(text + "".join(f"query(\\+{atom})." for atom in "pqrs"))
    for world in dice.sample(list(product((True, False), repeat=3)), 2):
        true = {fact for fact, holds in zip(facts, world, strict=True) if holds}
        for heads in (strata[0], strata[0], strata[1], strata[1]):
            true |= {h for h, yes, no in rules if h in heads and yes in true and no not in true}
        stated = tuple(each if each in true else f"not({each})" for each in facts)
        for atom in "pqrs":
            costs = [reasoner.cause((*stated, goal)).upper for goal in (atom, f"not({atom})")]
            assert costs == ([3, math.inf] if atom in true else [math.inf, 3])


TRIPS = "1 :: goes(ann,rome). 2 :: goes(bob,oslo). 4 :: goes(bob,rome). 1 :: cold(oslo)."


def test_variables_take_the_cheapest_values_that_agree():
    answer = Reasoner(TRIPS).query(["goes(Who,Where)", "cold(Where)"])
    assert (answer.goals, answer.world_complexity) == (["goes(bob,oslo)", "cold(oslo)"], 3)
    assert Reasoner(TRIPS).query(["goes(X,X)"]).world_complexity is None


def test_each_instance_is_a_situation_to_rank():
    scores = rank(Reasoner(f"{TRIPS} query(+goes(bob,_))."), [])
    assert {each.goals[0]: each.world_complexity for each in scores} == {
        "+goes(bob,oslo)": 2,
        "+goes(bob,rome)": 4,
    }


@pytest.mark.parametrize(
    ("goal", "offer"),
    [("gose(ann,rome)", "goes"), ("goes(ann,roma)", "rome"), ("#cold", "cold/1")],
)
def test_a_name_that_is_never_mentioned_is_an_error(goal, offer):
    with pytest.raises(InvalidInputError, match=f"^goals: .*the nearest name is {offer}$"):
        Reasoner(TRIPS).query([goal])
    with pytest.raises(InvalidInputError, match=f"^evidence: .*{offer}$"):
        Reasoner(TRIPS, evidence=[goal])


def test_known_names_that_nothing_gives_are_unreachable():
    assert Reasoner(TRIPS).query(["goes(ann,oslo)"]).world_complexity is None
