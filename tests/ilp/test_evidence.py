"""What the examples are taken to show, when they are few, one-sided or wrong."""

import random

import ilp_generated
import pytest

ARITHMETIC = """
    sum(A, B, C) :- integer(A), integer(B), C is A + B.
    less(A, B, C) :- integer(A), integer(B), C is A - B.
    body_pred(sum,3). body_pred(less,3). direction(sum,(in,in,out)). direction(less,(in,in,out)).
"""
RULES, BIAS = ARITHMETIC.split("body_pred", 1)
BIAS = f"body_pred{BIAS} head_pred(f,3). direction(f,(in,in,out)). max_vars(4)."


@pytest.mark.parametrize("negatives", [[], ["f(3,4,3)"]])
def test_an_output_is_computed_and_never_read(learn, popper, negatives):
    positives = [f"f({a},{b},{2 * a + b})" for a, b in ((3, 4), (10, 1), (6, 20), (8, 9))]
    test = {"test.f": "f(50,7,107).", "test.n": "f(3,4,999)."}
    reply = learn(
        popper(RULES, BIAS, positives, negatives), test_files=test, settings={"nodes": 50}
    )
    assert (reply.size, reply.test.accuracy) == (3, 1)


@pytest.mark.parametrize("has_negatives_file", [True, False])
def test_classes_are_learned_from_positives_only(learn, aleph, has_negatives_file):
    homes = {"fins": "sea", "wings": "sky", "paws": "land"}
    beasts = [(f"b{n}", limb) for n, limb in enumerate([*homes] * 3)]
    background = ":- modeh(1, lives(+beast, #home)), modeb(1, has(+beast, #limb)).\n"
    background += "".join(f"has({beast},{limb}). has({beast},eyes).\n" for beast, limb in beasts)
    files = aleph(background, [f"lives({beast},{homes[limb]})" for beast, limb in beasts], [])
    if not has_negatives_file:
        del files["task.n"]
    reply = learn(files)
    assert reply.theory.splitlines() == [
        f"lives(A,{home}) :- has(A,{limb})." for limb, home in homes.items()
    ]
    assert "no negative examples of lives/2" in reply.warnings[0]


def test_some_of_the_positives_are_enough(learn, popper):
    background = "".join(f"next({n},{n + 1}).\n" for n in range(40))
    positives = [f"skip({n},{n + 2})" for n in range(0, 36, 3)]
    reply = learn(popper(background, "head_pred(skip,2). body_pred(next,2).", positives, []))
    assert (reply.size, reply.theory.count("_"), reply.fn) == (3, 0, 0)


def test_no_theory_is_better_than_a_vacuous_one(learn, aleph):
    background = ":- modeh(1, f(+n)), modeb(1, thing(+n)).\n"
    background += "".join(f"thing({n}).\n" for n in range(30))
    reply = learn(aleph(background, ["f(3)", "f(11)", "f(17)"], []))
    assert (reply.theory, "with no negatives" in reply.likely_causes[0]) == ("", True)


def test_a_fit_that_rests_on_too_few_negatives_is_doubted(learn, popper):
    background = "".join(f"next({n},{n + 1}).\n" for n in range(20))
    positives = [f"skip({n},{n + 2})" for n in range(18)]
    bias = "head_pred(skip,2). body_pred(next,2). non_datalog."
    (warning,) = learn(popper(background, bias, positives, ["skip(20,3)"])).warnings
    assert "too few negative examples (1)" in warning


def test_rare_cases_are_not_taken_for_noise(learn, popper):
    """Most days have the usual dish, and three have one of their own."""
    dishes = {day: day if day in (1, 2, 3) else 0 for day in range(20)}
    background = "".join(f"day{n}({n}). dish{n}(d{n}).\n" for n in range(20))
    background += "".join(f"plain({day}).\n" for day, dish in dishes.items() if not dish)
    bias = "head_pred(menu,2). " + "".join(f"body_pred(dish{n},1)." for n in range(4))
    bias += "".join(f"body_pred(day{n},1)." for n in range(20))
    atoms = [(f"menu({day},d{n})", n == dish) for day, dish in dishes.items() for n in range(4)]
    examples = ([atom for atom, holds in atoms if holds == sign] for sign in (True, False))
    reply = learn(popper(background, bias, *examples))
    assert (reply.stop_reason, reply.choice) == ("solved", "exact")


def test_wrong_labels_are_found_out_in_alephs_form_too(learn, aleph):
    dice = random.Random(0)
    sizes = {f"box{n}": dice.randint(0, 999) for n in range(300)}
    background = ":- modeh(1, big(+box)), modeb(1, size(+box, -n)).\n"
    background += ":- modeb(1, (+n) >= (#n)), modeb(1, (+n) =< (#n)).\n"
    background += "".join(f"size({box},{size}).\n" for box, size in sizes.items())
    labels = {box: (size >= 500) != (dice.random() < 0.1) for box, size in sizes.items()}
    examples = ([f"big({box})" for box in sizes if labels[box] == sign] for sign in (True, False))
    files = aleph(background, *examples)
    reply = learn(files)
    assert (reply.stop_reason, reply.choice, reply.size) == ("noise", "tolerant", 3)
    strict = learn(files, settings={"noise": 0})
    assert (strict.fp, strict.choice, strict.choice_reason) == (0, "exact", "noise is set to 0")


def test_a_clause_that_nearly_fits_in_noise_gives_way_to_the_true_one(learn):
    task = ilp_generated.generate("noisy", seed=419, count=300)
    reply = learn(task.files, test_files=task.test_files)
    assert (reply.choice, reply.test.accuracy) == ("tolerant", 1)


@pytest.mark.parametrize(("wrong_in_twenty", "clauses"), [(1, 2), (6, 1)])
def test_a_clause_must_explain_more_as_the_noise_grows(learn, popper, wrong_in_twenty, clauses):
    plain, marked = range(400), range(400, 402)
    background = "".join(f"even({n}).\n" for n in plain if n % 2 == 0)
    background += "".join(f"marked({n}).\n" for n in marked)
    bias = "head_pred(f,1). body_pred(even,1). body_pred(marked,1)."
    labels = {n: (n % 2 == 0) != (n // 2 % 20 < wrong_in_twenty) for n in plain}
    labels |= dict.fromkeys(marked, True)
    examples = ([f"f({n})" for n in labels if labels[n] == sign] for sign in (True, False))
    reply = learn(popper(background, bias, *examples))
    assert (reply.choice, reply.theory.count(":-")) == ("tolerant", clauses)
