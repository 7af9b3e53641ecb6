"""The less common things that Aleph's and Popper's tasks declare or contain."""

import pytest

LAMPS = """
    :- modeh(1, on(+lamp)), modeb(1, warm(+lamp)), modeb(1, wired(+lamp)), modeb(1, fed(+lamp)).
    warm(a). warm(b). warm(spare). wired(a). wired(b). wired(c). fed(a). fed(b). fed(d).
"""
LIT = (["on(a)", "on(b)"], ["on(c)", "on(d)"])


def test_a_head_may_repeat_a_variable(learn, aleph):
    background = """
        :- modeh(1, pick(+n, +n, -n)), modeb(1, (+n) > (+n)).
    """
    pairs = [(1, 5), (7, 2), (4, 9), (8, 3)]
    examples = ([f"pick({a},{b},{choose(a, b)})" for a, b in pairs] for choose in (max, min))
    lines = learn(aleph(background, *examples)).theory.splitlines()
    assert sorted(lines) == ["pick(A,B,A) :- A>B.", "pick(A,B,B) :- B>A."]


@pytest.mark.parametrize("name", ["member", "last", "succ", "transpose"])
def test_a_head_may_have_a_librarys_name(learn, popper, aleph, name):
    background = ":- use_module(library(clpfd)).\nowns(a,x). owns(b,y).\n"
    examples = [f"{name}(a,x)", f"{name}(b,y)"], [f"{name}(a,y)", f"{name}(b,x)"]
    modes = f":- modeh(1, {name}(+p,+t)), modeb(1, owns(+p,+t)).\n"
    bias = f"head_pred({name},2). body_pred(owns,2)."
    for files in (popper(background, bias, *examples), aleph(modes + background, *examples)):
        assert learn(files).theory == f"{name}(A,B) :- owns(A,B).\n"


def test_a_variable_in_an_example_stands_for_anything(learn, popper):
    background = "owns(a,x). owns(b,y). wants(a,x). wants(b,y). wants(c,z)."
    bias = "head_pred(f,2). body_pred(wants,2). body_pred(owns,2)."
    reply = learn(
        popper(background, bias, ["f(a,x)", "f(b,_)", "f(d,[_])"], ["f(c,_)"]),
        settings={"nodes": 20},
    )
    assert (reply.theory, reply.uncovered) == ("f(A,B) :- owns(A,B).\n", ["f(d,[_])"])


def test_a_background_that_goes_round_a_cycle_still_answers(learn, aleph):
    background = """
        :- modeh(1, doomed(+job)), modeb(*, needs(+job, -job)), modeb(1, broken(+job)).
        needs(A, B) :- waits(A, B).
        needs(A, C) :- waits(A, B), needs(B, C).
        waits(a,b). waits(b,c). waits(c,d). waits(d,e). waits(e,a). broken(e).
        waits(x,y). waits(y,x).
    """
    reply = learn(aleph(background, [f"doomed({job})" for job in "abcd"], ["doomed(x)"]))
    assert (reply.theory, reply.accuracy) == ("doomed(A) :- needs(A,B), broken(B).\n", 1)


def test_non_datalog_lets_an_input_go_unused(learn, popper):
    bias = "head_pred(f,2). body_pred(red,1). max_body(1)."
    files = popper("red(a). red(b).", bias, ["f(a,1)", "f(b,2)"], ["f(c,1)"])
    (cause,) = (each for each in learn(files).likely_causes if "non_datalog" in each)
    assert "leaves a head variable unused" in cause
    assert learn(files | {"bias.pl": f"{bias} non_datalog."}).theory == "f(A,_) :- red(A).\n"


def test_lazy_constants_come_from_the_examples_that_reach_them(learn, aleph):
    background = """
        :- modeh(1, arrives(+trip, +hour)), modeb(1, leaves(+trip, -hour)), modeb(1, slow(+trip)).
        :- modeb(1, fast(+trip)), modeb(1, later(+hour, +hour, #gap)).
        :- lazy_evaluate(later/3), positive_only(later/3).
        later([[A|_], []], [[B|_], []], Gap) :- !, Gap is B - A.
        later(A, B, Gap) :- number(Gap), B =:= A + Gap.
        leaves(a,1). leaves(b,4). leaves(c,6). leaves(d,9). slow(a). slow(b). fast(c). fast(d).
    """
    hours = {"a": (6, 3), "b": (9, 6), "c": (8, 11), "d": (11, 14)}
    examples = (
        [f"arrives({trip},{each[sign]})" for trip, each in hours.items()] for sign in (0, 1)
    )
    reply = learn(aleph(background, *examples))
    assert (reply.stop_reason, reply.size, reply.ignored) == ("solved", 8, [])


def test_an_abducible_is_learned_from_what_rests_on_it(learn, aleph):
    background = """
        :- set(abduce, true), abducible(trusts/2).
        :- modeh(*, vouches(+p, -p)), modeh(*, trusts(+p, -p)).
        :- modeb(*, met(+p, -p)), modeb(*, taught(+p, -p)), modeb(*, sued(+p, -p)).
        vouches(A, C) :- person(B), trusts(A, B), trusts(B, C).
        person(P) :- member(P, [a, b, c, d, e]).
        met(a,b). met(b,c). taught(c,d). taught(d,e). sued(e,a). sued(a,d).
    """
    examples = ["vouches(a,c)", "vouches(b,d)", "vouches(c,e)"], ["vouches(e,b)", "vouches(a,e)"]
    lines = learn(aleph(background, *examples)).theory.splitlines()
    assert lines == ["trusts(A,B) :- met(A,B).", "trusts(A,B) :- taught(A,B)."]


@pytest.mark.parametrize(
    "guard",
    [
        "prune((_ :- warm(_))). prune((_ :- warm(_), _)). prune((_ :- _, warm(_))).",
        "false :- on(spare).",
        "aleph_false :- hypothesis(_, Body, _), Body \\= (wired(_), _), Body \\= (_, wired(_)).",
    ],
)
def test_the_task_may_forbid_clauses(learn, aleph, guard):
    assert learn(aleph(LAMPS, *LIT)).theory == "on(A) :- warm(A).\n"
    reply = learn(aleph(LAMPS + guard, *LIT))
    assert (reply.size, "wired(A)" in reply.theory, reply.ignored) == (3, True, [])


def test_a_guard_that_forbids_everything_is_the_cause(learn, aleph):
    (cause,) = learn(aleph(LAMPS + "prune(_).", *LIT)).likely_causes
    assert cause.startswith("prune/1")
