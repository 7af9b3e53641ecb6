"""Theories whose clauses call one another: recursion, several heads, and invented predicates."""

import random
from itertools import product
from math import factorial

COUNTING = "zero(0).\n" + "".join(f"next({n},{n + 1}).\n" for n in range(30))


def split(atoms, holds):
    return [[atom for atom, *terms in atoms if holds(*terms) == sign] for sign in (True, False)]


def withheld(atoms, holds):
    texts = ("".join(f"{atom}.\n" for atom in each) for each in split(atoms, holds))
    return dict(zip(("test.f", "test.n"), texts, strict=True))


def test_recursion_with_some_wrong_labels(learn, popper):
    dice = random.Random(0)
    lists = [[dice.randint(1, 9) for _ in range(dice.randint(2, 8))] for _ in range(60)]
    atoms = [(f"final({each},{n})", each, n) for each in lists for n in (each[-1], each[0])]
    positives, negatives = split(atoms, lambda each, n: each[-1] == n)
    bias = """enable_recursion. head_pred(final,2). body_pred(only,2). body_pred(rest,2).
        direction(final,(in,out)). direction(only,(in,out)). direction(rest,(in,out)).
        max_vars(4)."""
    examples = positives[3:] + negatives[:3], negatives[3:] + positives[:3]
    reply = learn(popper("only([X],X). rest([_|T],T).", bias, *examples), settings={"nodes": 500})
    assert reply.theory == "final(A,B) :- only(A,B).\nfinal(A,B) :- rest(A,C), final(C,B).\n"
    assert (reply.stop_reason, reply.fn, reply.fp) == ("noise", 3, 3)


def test_recursion_through_three_kinds_of_step(learn, popper):
    kinds = ("bus", "tram", "boat")
    dice = random.Random(0)
    background = "".join(f"{dice.choice(kinds)}({n},{n + 1}).\n" for n in range(24) if n != 11)
    bias = "enable_recursion. head_pred(go,2). max_vars(3). "
    bias += " ".join(f"body_pred({kind},2)." for kind in kinds)
    atoms = [(f"go({a},{b})", a, b) for a, b in product(range(25), repeat=2)]

    def holds(a, b):
        return a < b and (a <= 11) == (b <= 11)

    dice.shuffle(atoms)
    files = popper(background, bias, *split(atoms[:400], holds))
    reply = learn(files, test_files=withheld(atoms[400:], holds))
    assert (reply.stop_reason, reply.test.accuracy) == ("solved", 1)


def test_a_clause_may_call_its_head_twice(learn, popper):
    def grown(depth):
        if not depth or dice.random() < 0.3:
            return dice.choice(["ripe"] * 4 + ["raw"])
        return f"fork({grown(depth - 1)},{grown(depth - 1)})"

    dice = random.Random(0)
    trees = dict.fromkeys(grown(depth) for depth in range(5) for _ in range(25))
    background = "is_ripe(ripe). left(fork(L,_),L). right(fork(_,R),R)."
    bias = """enable_recursion. head_pred(sweet,1). direction(sweet,(in,)). max_vars(3).
        body_pred(is_ripe,1). body_pred(left,2). body_pred(right,2).
        direction(is_ripe,(in,)). direction(left,(in,out)). direction(right,(in,out))."""
    examples = split([(f"sweet({tree})", tree) for tree in trees], lambda tree: "raw" not in tree)
    reply = learn(popper(background, bias, *examples), settings={"nodes": 1000})
    assert (reply.stop_reason, reply.size, reply.theory.count("sweet(")) == ("solved", 7, 4)


def test_two_heads_call_each_other(learn, aleph):
    modes = """:- modeh(1, even(+n)), modeh(1, odd(+n)), modeb(1, even(+n)), modeb(1, odd(+n)).
        :- modeb(1, zero(+n)), modeb(1, next(-n, +n)), set(clauselength, 3).\n"""
    atoms = [(f"{name}({n})", name, n) for n in range(30) for name in ("even", "odd")]

    def holds(name, n):
        return (name == "odd") == n % 2

    files = aleph(modes + COUNTING, *split(atoms[:24], holds))
    reply = learn(files, test_files=withheld(atoms[24:], holds))
    assert (reply.size, reply.test.accuracy) == (8, 1)


def test_recursion_over_calls_that_never_end(learn, popper):
    bias = """enable_recursion. head_pred(grows,2). body_pred(double,2). max_vars(3).
        direction(grows,(in,out)). direction(double,(in,out))."""
    positives = ["grows(1,8)", "grows(3,96)", "grows(5,80)", "grows(7,448)"]
    negatives = ["grows(3,3)", "grows(8,2)", "grows(5,30)"]
    files = popper("double(X,Y) :- Y is 2 * X mod 1000003.", bias, positives, negatives)
    reply = learn(files, settings={"nodes": 500}, test_files={"test.f": "grows(9,9216)."})
    assert (reply.stop_reason, reply.size, reply.test.tp) == ("solved", 5, 1)
    assert "3 proofs did not finish" in reply.warnings[0]


def test_a_head_uses_one_that_is_declared_after_it(learn, aleph):
    background = """
        :- modeh(1, busy(+town)), modeh(*, link(+town, -town)), set(clauselength, 3).
        :- modeb(*, link(+town, -town)), modeb(*, rail(+town, -town)), modeb(*, road(+town, -town)).
        :- modeb(1, port(+town)), determination(busy/1, link/2), determination(busy/1, port/1).
        :- determination(link/2, rail/2), determination(link/2, road/2).
        rail(a,p). road(b,p). rail(c,a). road(d,b). port(p).
    """
    positives = ["busy(a)", "busy(b)", "link(a,p)", "link(b,p)", "link(c,a)", "link(d,b)"]
    reply = learn(aleph(background, positives, ["busy(c)", "busy(d)", "link(a,b)", "link(p,a)"]))
    assert reply.theory.endswith("busy(A) :- link(A,B), port(B).\n")
    assert reply.stop_reason == "solved"


def test_a_union_is_invented_where_it_shortens_the_theory(learn, popper):
    background = "".join(f"{('bus', 'tram')[n // 2 % 2]}({n},{n + 1}).\n" for n in range(12))
    bias = "enable_pi. head_pred(two,2). body_pred(bus,2). body_pred(tram,2). max_body(2)."
    atoms = [(f"two({a},{b})", a, b) for a, b in product(range(13), repeat=2)]
    reply = learn(popper(background, bias, *split(atoms, lambda a, b: b == a + 2)))
    assert (reply.stop_reason, reply.size, reply.theory.count("inv1(")) == ("solved", 7, 4)


def test_a_long_chain_is_folded_to_keep_to_the_limits(learn, popper):
    bias = "head_pred(far,2). body_pred(next,2). max_vars(3). max_body(2). max_clauses(3)."
    atoms = [(f"far({a},{b})", a, b) for a, b in product(range(10), repeat=2)]
    files = popper(COUNTING + "inv1(taken).", bias, *split(atoms, lambda a, b: b == a + 6))
    assert learn(files).theory == ""
    reply = learn(files, settings={"invention": True})
    assert (reply.stop_reason, reply.size, "inv1" in reply.theory) == ("solved", 9, False)


def test_factorials_beside_a_step_that_squares_for_ever(learn, popper):
    background = """zero(0). one(1). less(A,B) :- A > 0, B is A - 1.
        times(A,B,C) :- integer(A), integer(B), C is A * B."""
    bias = """enable_recursion. head_pred(f,2). direction(f,(in,out)).
        body_pred(zero,1). body_pred(one,1). body_pred(less,2). body_pred(times,3).
        direction(zero,(in,)). direction(one,(out,)). direction(less,(in,out)).
        direction(times,(in,in,out))."""
    positives, negatives = ([f"f({n},{factorial(n) + off})" for n in range(7)] for off in (0, 1))
    files = popper(background, bias, positives, [*negatives, "f(3,3)", "f(4,12)"])
    reply = learn(files, test_files={"test.f": f"f(30,{factorial(30)}).", "test.n": "f(8,56)."})
    assert (reply.stop_reason, reply.test.accuracy) == ("solved", 1)
