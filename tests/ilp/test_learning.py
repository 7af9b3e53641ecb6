"""What the engine can learn."""

import random
from itertools import product

import pytest

from whichside.common.call import Call
from whichside.ilp.service import check
from whichside.v1.ilp_pb2 import CheckRequest

TRAITS = ("red", "round", "big", "lit")
POPPER_BIAS = "head_pred(f,1). type(f,(scene,)). body_pred(has,2). type(has,(scene,thing)).\n"
POPPER_BIAS += "".join(f"body_pred({trait},1). type({trait},(thing,)).\n" for trait in TRAITS)
MODES = ":- modeh(1, f(+scene)).\n:- modeb(*, has(+scene, -thing)).\n"
MODES += "".join(f":- modeb(1, {trait}(+thing)).\n" for trait in TRAITS)
LISTS = """
    head([H|_], H). tail([_|T], T). empty([]). zero(0). even(N) :- 0 is N mod 2.
    add(A, B, C) :- C is A + B.
"""
LIST_BIAS = """
    enable_recursion. body_pred(head,2). body_pred(tail,2). body_pred(empty,1).
    body_pred(zero,1). body_pred(even,1). body_pred(add,3).
    type(head,(list,int)). type(tail,(list,list)). type(empty,(list,)).
    type(zero,(int,)). type(even,(int,)). type(add,(int,int,int)).
    direction(head,(in,out)). direction(tail,(in,out)). direction(empty,(in,)).
    direction(zero,(out,)). direction(even,(in,)). direction(add,(in,in,out)).
"""


def scenes(seed, count):
    dice, facts = random.Random(seed), []
    for scene in range(count):
        for thing in (f"t{scene}_{n}" for n in range(dice.randint(1, 3))):
            facts.append(f"has(s{scene},{thing}). weight({thing},{2 * dice.randint(0, 9)}).")
            facts.append(f"shade({thing},{dice.choice('abcd')}).")
            facts += [f"{trait}({thing})." for trait in TRAITS if dice.random() < 0.4]
    return "\n".join(facts) + "\n", [f"f(s{scene})" for scene in range(count)]


def labelled(program, atoms):
    holds = check(CheckRequest(program=program, goals=atoms), Call()).holds
    return [[a for a, holding in zip(atoms, holds, strict=True) if holding == s] for s in (1, 0)]


@pytest.mark.parametrize("seed", range(6))
def test_a_random_theory_is_recovered(learn, popper, seed):
    dice = random.Random(seed)
    background, atoms = scenes(seed, 400)
    clauses = [
        "f(S) :- has(S,X), {}(X), {}(X), has(S,Y), {}(Y).".format(*dice.sample(TRAITS, 3))
        for _ in range(1 + seed % 2)
    ]
    target = background + "\n".join(clauses)
    withheld = popper("", "", *labelled(target, atoms[300:]))["exs.pl"]
    files = popper(background, POPPER_BIAS, *labelled(target, atoms[:300]))
    reply = learn(files, test_files={"test.pl": withheld})
    assert (reply.stop_reason, reply.test.accuracy) == ("solved", 1)
    assert reply.size <= 6 * len(clauses)
    assert labelled(background + reply.theory, atoms) == labelled(target, atoms)


@pytest.mark.parametrize(
    ("modes", "body"),
    [
        (":- modeb(1, shade(+thing, #shade)).", "shade(B,c), red(B)"),
        (":- modeb(1, not(red(+thing))).", "big(B), \\+ red(B)"),
        (":- set(negation, true).", "big(B), \\+ red(B)"),
        (
            ":- modeb(1, weight(+thing, -n)), modeb(1, gteq(+n, #n)), set(clauselength, 5).",
            "lit(B), weight(B,C), gteq(C,11)",
        ),
    ],
)
def test_constants_negation_and_thresholds(learn, aleph, modes, body):
    background, atoms = scenes(0, 200)
    background += "gteq(X, Y) :- X >= Y.\n"
    examples = labelled(f"{background}f(A) :- has(A,B), {body}.", atoms)
    reply = learn(aleph(f"{MODES}{modes}\n{background}", *examples))
    literals = reply.theory.removeprefix("f(A) :- has(A,B), ").removesuffix(".\n").split(", ")
    assert sorted(literals) == sorted(body.split(", "))


def test_a_constant_in_the_head_gives_a_clause_for_each_class(learn, aleph):
    background = ":- modeh(1, is_a(+n, #kind)).\n:- modeb(1, even(+n)).\n:- modeb(1, odd(+n)).\n"
    background += "even(N) :- 0 is N mod 2.\nodd(N) :- 1 is N mod 2.\n"
    atoms = [[f"is_a({n},{'ab'[(n + wrong) % 2]})" for n in range(8)] for wrong in (0, 1)]
    assert (
        learn(aleph(background, *atoms)).theory == "is_a(A,a) :- even(A).\nis_a(A,b) :- odd(A).\n"
    )


def test_noise_is_tolerated_unless_forbidden(learn, popper):
    background, atoms = scenes(1, 300)
    positives, negatives = labelled(f"{background}f(S) :- has(S,X), red(X), big(X).", atoms)
    files = popper(
        background, POPPER_BIAS, positives[8:] + negatives[:8], negatives[8:] + positives[:8]
    )
    reply = learn(files, settings={"nodes": 200})
    assert (reply.stop_reason, reply.size, reply.fn, reply.fp) == ("noise", 4, 8, 8)
    assert sorted(reply.uncovered) == sorted(negatives[:8])
    assert sorted(reply.covered_negatives) == sorted(positives[:8])
    assert (reply.choice, "held-out" in reply.choice_reason) == ("tolerant", True)
    assert "labels look wrong" in reply.warnings[0]
    assert learn(files, settings={"noise": 0, "nodes": 20}).fp == 0
    assert learn(files, settings={"noise": 8, "nodes": 20}).size == 4
    assert learn(files, settings={"noise": 8, "minacc": 0.99, "nodes": 20}).fp == 0


def test_a_large_task_is_sampled_and_its_rare_case_is_still_found(learn, popper):
    numbers = range(6000)
    background = "low(N) :- N < 3000.\nrare(N) :- N >= 5998.\n"
    bias = "head_pred(f,1). body_pred(low,1). body_pred(rare,1)."
    examples = ([f"f({n})" for n in numbers if (n < 3000 or n >= 5998) == s] for s in (1, 0))
    assert (
        learn(popper(background, bias, *examples)).theory == "f(A) :- low(A).\nf(A) :- rare(A).\n"
    )


def test_a_chain_too_wide_to_tabulate_is_found_from_a_bottom_clause(learn, aleph):
    """Each node has 40 edges, so that the third join has millions of rows until it is filtered."""
    dice, nodes = random.Random(0), range(200)
    edges = [(a, dice.choice(nodes), f"k{k}") for a in nodes for k in range(40)]
    background = "".join(f"edge({a},{b},{kind}).\n" for a, b, kind in edges)
    background += "".join(f"goal({n}).\n" for n in nodes[::2])
    target = "f(A) :- edge(A,B,k0), edge(B,C,k0), edge(C,D,k0), goal(D)."
    modes = ":- modeh(1, f(+n)).\n:- modeb(1, edge(+n, -n, #kind)).\n:- modeb(1, goal(+n)).\n"
    modes += ":- set(i, 3).\n:- set(clauselength, 5).\n"
    examples = labelled(background + target, [f"f({n})" for n in nodes])
    assert learn(aleph(modes + background, *examples)).theory == target + "\n"


def random_lists(count):
    dice = random.Random(0)
    return [[dice.choice((1, 2, 4, 6, 8)) for _ in range(dice.randint(1, 5))] for _ in range(count)]


def test_recursion_with_a_guard(learn, popper):
    bias = LIST_BIAS + "head_pred(f,1). type(f,(list,)). direction(f,(in,))."
    examples = ([f"f({each})" for each in random_lists(30) if (1 in each) == s] for s in (0, 1))
    reply = learn(popper(LISTS, bias, *examples))
    assert reply.size == 7
    assert labelled(LISTS + reply.theory, [f"f({[10] * 9})", f"f({[10] * 9 + [3]})"])[0] == [
        f"f({[10] * 9})"
    ]


def test_recursion_that_computes_its_output(learn, popper):
    bias = LIST_BIAS + "head_pred(f,2). type(f,(list,int)). direction(f,(in,out))."
    examples = ([f"f({each},{sum(each) + off})" for each in random_lists(10)] for off in (0, 1))
    reply = learn(popper(LISTS, bias, *examples))
    assert labelled(LISTS + reply.theory, ["f([10,20,30,40,50,60,70],N), N = 280"])[0]


@pytest.mark.parametrize("cyclic", [False, True])
def test_reachability_is_tabled_only_if_it_must_be(learn, popper, cyclic):
    edges = [(n, n + 1) for n in range(9)] + [(6, 3)] * cyclic
    background = "".join(f"edge({a},{b}).\n" for a, b in edges)
    closure = ":- table f/2.\nf(A,B) :- edge(A,B).\nf(A,B) :- edge(A,C), f(C,B).\n"
    atoms = [f"f({a},{b})" for a, b in product(range(10), repeat=2)]
    bias = "enable_recursion. head_pred(f,2). body_pred(edge,2)."
    reply = learn(popper(background, bias, *labelled(background + closure, atoms)))
    assert (reply.accuracy, reply.size, ":- table f/2." in reply.theory) == (1, 5, cyclic)


def test_rival_theories_are_returned(learn, popper):
    background = "a(1). a(2). b(1). b(2). c(1). c(2). c(3). d(1). d(2). d(4)."
    bias = "head_pred(f,1). " + " ".join(f"body_pred({name},1)." for name in "abcd")
    reply = learn(popper(background, bias, ["f(1)", "f(2)"], ["f(3)", "f(4)"]), theories=3)
    theories = [each.theory for each in (reply, *reply.alternatives)]
    assert theories == ["f(A) :- a(A).\n", "f(A) :- b(A).\n", "f(A) :- c(A), d(A).\n"]


@pytest.mark.parametrize(
    "evalfn", ["coverage", "compression", "accuracy", "laplace", "mestimate", "wracc"]
)
@pytest.mark.parametrize("search", ["bf", "df", "heuristic"])
def test_each_evaluation_and_order_finds_a_plain_rule(learn, aleph, evalfn, search):
    background, atoms = scenes(2, 60)
    examples = labelled(f"{background}f(S) :- has(S,X), red(X), big(X).", atoms)
    reply = learn(
        aleph(MODES + background, *examples), settings={"evalfn": evalfn, "search": search}
    )
    assert (reply.stop_reason, reply.size, reply.ignored) == ("solved", 4, [])


@pytest.mark.parametrize(
    ("setting", "cause"),
    [
        ({"clauselength": 3}, "clauselength (3)"),
        ({"minscore": 500}, "minscore is 500"),
        ({"i": 0}, "i (0)"),
        ({"minpos": 50}, "minpos is 50"),
    ],
)
def test_limits_are_kept_and_named(learn, aleph, setting, cause):
    background, atoms = scenes(2, 60)
    examples = labelled(f"{background}f(S) :- has(S,X), red(X), big(X).", atoms)
    reply = learn(aleph(MODES + background, *examples), settings=setting)
    assert (reply.theory, reply.fn, reply.stop_reason) == ("", len(examples[0]), "exhausted")
    (given,) = reply.likely_causes
    assert cause in given


def test_a_loose_rule_that_covers_every_positive_does_not_stop_the_search_for_recursion(
    learn, popper
):
    """Most negatives start at a node with no edge, so `edge(A,_)` looks right but for noise."""
    links = [f"{kind}({a},{(7 * a + n) % 60})" for n, kind in enumerate("pqr") for a in range(60)]
    background = "".join(f"{link}.\n" for link in links)
    background += "".join(f"edge({a},{a + 1}).\n" for a in range(17))
    positives = [f"f({a},{b})" for a in range(18) for b in range(a + 1, 18)]
    negatives = [f"f({a},{a % 17 + n})" for a in range(18, 60) for n in range(4)]
    negatives += [f"f({a + 3},{a})" for a in range(1, 13)]
    bias = "enable_recursion. head_pred(f,2). "
    bias += " ".join(f"body_pred({name},2)." for name in ("p", "q", "r", "edge"))
    reply = learn(popper(background, bias, positives, negatives))
    assert (reply.stop_reason, reply.size) == ("solved", 5)
