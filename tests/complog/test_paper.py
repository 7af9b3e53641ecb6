"""Every example and number in "From Probabilistic Programming to Complexity-based Programming"."""

import itertools
import json
import math
from pathlib import Path

import pytest

from whichside.common.call import Call
from whichside.complog.language.augmentation import augment
from whichside.complog.language.parser import parse
from whichside.complog.language.problog import from_problog
from whichside.complog.language.writing import write
from whichside.complog.reasoner import Reasoner
from whichside.complog.solving.closure import Closure
from whichside.complog.uses.abduction import abduce
from whichside.complog.uses.alternatives import disjoin, negate
from whichside.complog.uses.description import describe

CASES = Path(__file__).parents[3] / "shared" / "data" / "complog-cases.json"

FIGURE_1 = "4 :: x. 4 :: y. 4 :: z. 1 :: z -> x. 1 :: z -> y. 3 :: x -> y. 3 :: y -> x."
FIGURE_1_ACTIVE = """
4 :: +x. 4 :: +y. 4 :: +z. 1 :: +z => +x. 1 :: +z => +y. 3 :: +x => +y. 3 :: +y => +x."""
ANIMALS = """
eagle -> bird. pigeon -> bird. canary -> bird.
tiger -> mammal. dog -> mammal. cat -> mammal.
dog -> pet. cat -> pet. canary -> pet.
3 :: dog. 3 :: cat. 3 :: bird. 4 :: eagle. 4 :: tiger. 4 :: pigeon. 6 :: canary.
3 :: #pigeon. 3 :: #dog. 3 :: #cat. 3 :: #bird. 7 :: #canary. 12 :: #eagle. 12 :: #tiger.
"""
DIE = """
2 :: die1. 2 :: die2. 2 :: die3. 2 :: die4.
2 :: => +die1. 2 :: => +die2. 2 :: => +die3. 2 :: => +die4.
"""
FRIENDS = """
0.5 :: friendof(john, mary).
0.5 :: friendof(mary, pedro).
0.5 :: friendof(mary, tom).
0.5 :: friendof(pedro, tom).
1.0 :: likes(X, Y) :- friendof(X, Y).
0.8 :: likes(X, Y) :- friendof(X, Z), likes(Z, Y).
evidence(likes(mary, tom)).
query(likes(mary, pedro)).
"""


def values(program, *goals, mode="race"):
    answer = Reasoner(program, mode).query(goals)
    return (
        answer.world_complexity,
        answer.description_complexity,
        answer.unexpectedness,
        answer.ex_ante,
    )


@pytest.mark.parametrize("program", [FIGURE_1, FIGURE_1_ACTIVE, FIGURE_1 + FIGURE_1_ACTIVE])
def test_figure_1(program):
    assert values(program, "x") == values(program, "+x") == (4, 4, 0, 4)
    assert values(program, "x", "y") == values(program, "<+x, +y>") == (7, 6, 1, 7)


def test_figure_1_describes_through_z_but_cannot_cause_through_it():
    answer = Reasoner(FIGURE_1).query(["x", "y"])
    assert [step.rule for step in answer.mind.steps] == ["4 :: z.", "1 :: z -> x.", "1 :: z -> y."]
    assert [step.cost for step in answer.world.steps] == [4, 3]


def test_figure_1_with_z_as_a_catalyst():
    assert values(FIGURE_1, "x", "y", mode="catalyst") == (6, 6, 0, 6)


def test_an_eagle_is_easier_to_evoke_than_to_meet():
    assert values("4 :: eagle. 12 :: #eagle.", "eagle") == (12, 4, 8, 12)


def test_unexpectedness_is_never_negative():
    answer = Reasoner(ANIMALS).query(["#pigeon"])
    assert (answer.difference, answer.unexpectedness, answer.ex_ante) == (-1, 0, 4)


def test_active_and_eca_rules():
    assert values("2 :: #push. 1 :: #push => +light.", "light")[0] == 3
    eca = "2 :: #push. 1 :: #push : electricity => +light."
    assert values(eca, "light")[0] is None
    assert values(eca + " 3 :: +electricity.", "light")[0] == 6


def test_consumption():
    assert values("=> +x. +x => +y.", "x", "y")[0] == 0
    assert values("=> +x. +x => +y, -x.", "x", "y")[0] is None


def test_races_and_catalysts():
    assert values("=> +x. +x => +y. +x => +z.", "y")[0] == 0
    assert values("=> +x. +x => +y. +x => +z.", "y", "z")[0] is None
    assert values("=> +x. : x => +y. : x => +z.", "y", "z")[0] == 0


@pytest.mark.parametrize(
    ("declarative", "mode", "active"),
    [
        ("x. x -> y. % declarative", "race", "+x. +x => +y."),
        ("x. x -> y.", "catalyst", "+x. : x => +y."),
        (FIGURE_1, "race", FIGURE_1_ACTIVE),
    ],
)
def test_augmentation(declarative, mode, active):
    augmented = write(augment(parse(declarative, Call()), mode))
    assert augmented.split("\n\n")[1].split() == active.split()


def test_unexpectedness_is_the_least_over_causes():
    reasoner = Reasoner(FIGURE_1)
    found = abduce(reasoner, ["x"], most=5).explanations
    assert [(e.causes, e.prior, e.likelihood, e.difference) for e in found] == [
        (["+x"], 4, 0, 0),
        (["+z"], 4, 1, 1),
        (["+y"], 4, 3, 3),
    ]
    assert found[0].difference == reasoner.query(["x"]).difference


@pytest.mark.parametrize(
    ("observed", "best"),
    [("#pigeon", "bird"), ("#eagle", "eagle"), ("#dog", "dog"), ("#canary", "canary")],
)
def test_most_relevant_description(observed, best):
    assert describe(Reasoner(ANIMALS), observed).best == best


def test_a_die_shows_one_face():
    assert values(DIE, "die1") == (2, 2, 0, 2)
    assert values(DIE, "die1", "die2") == (None, 4, None, None)
    either = disjoin(Reasoner(DIE), [["die1"], ["die2"]])
    assert (either.world_complexity, either.aggregate, either.exclusive) == (2, 1, True)


def test_the_problog_die_is_the_complog_die():
    imported = from_problog("0.25 :: die1; 0.25 :: die2; 0.25 :: die3; 0.25 :: die4.", Call())
    assert write(imported).split() == DIE.split()


def test_not_die1():
    negation = negate(Reasoner(DIE), "die1")
    assert negation.target_complexity == 2
    assert [each.goal for each in negation.alternatives] == ["+die2", "+die3", "+die4"]
    assert [each.aggregate for each in negation.alternatives] == pytest.approx(
        [2, 1, 0.415], abs=1e-3
    )
    assert negation.world_complexity == pytest.approx(-math.log2(1 - 0.25))


def test_not_a_dog_is_a_cat():
    negation = negate(Reasoner(ANIMALS), "#dog", ["#tiger", "#cat", "#canary"], costlier_by=0)
    assert [(each.goal, each.world_complexity) for each in negation.alternatives] == [("#cat", 3)]


def test_friends_keep_their_probability_through_import_and_grounding():
    reasoner = Reasoner(write(from_problog(FRIENDS, Call())))
    rules = reasoner.mind.rules
    seen = both = 0
    for kept in itertools.product(*([True, False] if rule.cost else [True] for rule in rules)):
        chances = (2**-r.cost if k else 1 - 2**-r.cost for r, k in zip(rules, kept, strict=True))
        derived = Closure({i: rule for i, rule in enumerate(rules) if kept[i]}).costs
        weight = math.prod(chances) * ("likes(mary,tom)" in derived)
        seen, both = seen + weight, both + weight * ("likes(mary,pedro)" in derived)
    assert both / seen == pytest.approx(0.58333333)
    assert reasoner.query().world_complexity == 1


@pytest.mark.skipif(not CASES.exists(), reason="the shared cases are absent")
def test_shared_cases():
    for case in json.loads(CASES.read_text()):
        expected = case["world_complexity"], case["description_complexity"]
        # A goal that is in no rule would be taken for a slip.
        program = case["program"] + "".join(
            f"{name} -> {name}."
            for name in (goal.lstrip("+-#") for goal in case["goals"])
            if name not in case["program"]
        )
        assert values(program, *case["goals"], mode=case["augmentation"])[:2] == expected
