"""Every form of theory means the same in the search, in Prolog and in English."""

import subprocess

import numpy as np
import pytest

from whichside.common.call import Call
from whichside.common.context import Context
from whichside.ilp.features.search import induce
from whichside.pipeline.solving.english import describe
from whichside.pipeline.solving.nouns import plural
from whichside.pipeline.solving.perceiving import facts_of
from whichside.rules import theory as theories
from whichside.rules.evaluation import Evaluator
from whichside.rules.prolog import facts_text
from whichside.rules.prolog_rules import theory_text
from whichside.rules.theory import Quantity, Selection, Theory
from whichside.v1.dreaming_pb2 import DreamDrawingsRequest, DreamDrawingsResponse

IS_LEFT = np.arange(10) < 5


@pytest.fixture(scope="module", params=range(4))
def found(request):
    """Hundreds of theories that fit an arbitrary split of dreams."""
    wish = DreamDrawingsRequest(count=len(IS_LEFT), seed=request.param)
    sources = [dream.source for dream in Context().ask(wish, DreamDrawingsResponse).dreams]
    facts = facts_of(sources, (), Context())
    return Evaluator(facts), induce(facts, IS_LEFT, 400, Call())


def test_theories_fit_with_at_most_a_fifth_as_exceptions(found):
    examples, candidates = found
    assert len(candidates) > 50
    assert max((examples.says_left(theory) != IS_LEFT).sum() for theory in candidates) <= 2


def test_prolog_agrees_without_a_warning(found, tmp_path):
    examples, candidates = found
    (tmp_path / "facts.pl").write_text(facts_text(examples.facts))
    goals = ["consult(facts)"]
    for index, theory in enumerate(candidates):
        named = theory.clauses if index % 2 else ()
        (tmp_path / f"r{index}.pl").write_text(theory_text(theory, named))
        goals.append(f"m{index}:consult(r{index})")
        goals.append(f"forall(panel(P), (m{index}:left(P) -> write(1) ; write(0))), nl")
    (tmp_path / "main.pl").write_text("".join(f":- {goal}.\n" for goal in goals))
    ran = subprocess.run(
        ["swipl", "-q", "-g", "halt", "main.pl"], cwd=tmp_path, capture_output=True, text=True
    )
    assert ran.stderr == ""
    expected = ["".join(str(int(left)) for left in examples.says_left(t)) for t in candidates]
    assert ran.stdout.split() == expected


def test_the_two_sides_are_worded_differently_and_completely(found):
    examples, candidates = found
    for theory in candidates:
        left, right = describe(theory, examples, IS_LEFT)
        assert left != right, theory
        assert not any(flaw in f" {left} {right} " for flaw in ("  ", "{", " nan ", "_")), theory


def test_theories_survive_their_messages(found):
    assert [theories.from_message(theories.to_message(t)) for t in found[1]] == found[1]


def circles(*radii):
    places = zip(radii, (-35, -10, 15, 38), strict=False)
    return " ".join(f"(pen_up) (goto {x} 0) (pen_down) (arc {r} 360)" for r, x in places)


FIGURES = Selection("figure")


@pytest.mark.parametrize(
    ("left", "right", "test", "texts"),
    [
        (
            [circles(3, 3), circles(4, 5)],
            [circles(3, 3, 3), circles(3, 3, 3, 3)],
            (Quantity("count", FIGURES), None, "<", 2.5),
            ("there are two figures", "there are at least three figures"),
        ),
        (
            [circles(3, 9), circles(9, 4)],
            [circles(3, 3), circles(4, 3)],
            (Quantity("most", FIGURES, "size"), None, ">", 12),
            ("some figure is large", "every figure is small"),
        ),
        (
            [circles(3, 9), circles(9, 4)],
            [circles(3, 3), ""],
            (Quantity("most", FIGURES, "size"), None, ">", 12),
            ("some figure is large", "no figure is large"),
        ),
        (
            [circles(9)],
            ["(repeat 3 (forward 20) (turn 120))"],
            (Quantity("count", Selection("figure", ("circle",))), None, ">", 0.5),
            ("the figure is a circle", "the figure is a triangle"),
        ),
        (
            [circles(9), circles(8)],
            [circles(3), ""],
            (Quantity("mean", Selection("figure", ("circle",)), "size"), None, ">", 12),
            (
                "on average, the circle is large",
                "on average, the circle is small, or there is no circle",
            ),
        ),
        (
            [circles(3, 9), circles(9, 4)],
            [circles(3, 3), circles(4)],
            (Quantity("spread", FIGURES, "size"), None, ">", 3),
            (
                "the figures differ in size",
                "the figures are all alike in size, or there are fewer than two figures",
            ),
        ),
        (
            ["(repeat 3 (forward 20) (turn 120))"],
            ["(repeat 5 (forward 20) (turn 72))"],
            (Quantity("count", Selection("figure", ("with_triangle",))), None, ">", 0.5),
            ("the figure contains a triangle", "the figure does not contain a triangle"),
        ),
    ],
)
def test_wording(left, right, test, texts):
    examples = Evaluator(facts_of(left + right, (), Context()))
    is_left = np.arange(len(left + right)) < len(left)
    assert describe(Theory((theories.Test(*test),)), examples, is_left) == texts


@pytest.mark.parametrize(
    ("one", "many"),
    [
        ("cross", "crosses"),
        ("figure that does not have a curve", "figures that do not have a curve"),
        ("figure that has a loose end", "figures that have a loose end"),
        ("concavity", "concavities"),
        ("group of circles", "groups of circles"),
        ("figure that is not solid", "figures that are not solid"),
        ("figure that contains a sector", "figures that contain a sector"),
    ],
)
def test_plurals(one, many):
    assert plural(one) == many
