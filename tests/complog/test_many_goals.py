"""One pass over a program gives many goals the costs that a search for each would."""

import random

import pytest

from whichside.complog.reasoner import Reasoner
from whichside.complog.uses import alternatives
from whichside.complog.uses.description import describe

NODES = 24


def program(seed):
    """A ring with shortcuts, a few conjunctions that lead out of it, and costs that round."""
    rng = random.Random(seed)

    def cost():
        return rng.choice((0, 0.1, 0.2, 0.3, 1, 2.7))

    links = [(node, (node + 1) % NODES) for node in range(NODES)]
    links += [rng.sample(range(NODES), 2) for _ in range(8)]
    rules = [f"{cost()} :: n{a} -> n{b}." for a, b in links]
    rules += [f"{1 + cost()} :: n{node}." for node in rng.sample(range(NODES), 3)]
    rules += [f"{cost()} :: n1, n5 -> both. both -> more. {cost()} :: n2 -> one, two."]
    return "\n".join([*rules, "never -> lost."])


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("evidence", [[], ["n3"], ["n3", "n17", "n9"]])
def test_costs_of_many_goals_are_those_of_each_alone(seed, evidence):
    reasoner = Reasoner(program(seed), evidence=evidence)
    situations = [(f"n{node}",) for node in range(NODES)] + [("more",), ("two",), ("lost",)]
    together = list(reasoner.scores(situations))
    assert together == [reasoner.score(goals) for goals in situations]


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("evidence", [[], ["n3"]])
def test_floors_change_no_negation(seed, evidence, monkeypatch):
    def negation():
        among = [f"n{node}" for node in range(NODES) if node not in (3, 7)]
        return alternatives.negate(Reasoner(program(seed), evidence=evidence), "n7", among, 9, 9)

    bounded = negation()
    monkeypatch.setattr(alternatives, "_SEARCHES_BEFORE_BOUNDING", -1)
    assert bounded == negation()


def test_a_long_chain_is_described_by_the_term_that_costs_just_as_much():
    links = " ".join(f"0.1 :: n{node} -> n{node + 1}." for node in range(3000))
    found = describe(Reasoner(f"0.1 :: n0. {links} 200 :: #n0."), "#n0")
    assert (found.best, len(found.candidates)) == ("n1999", 3001)
