"""Each solver against clingo encodings and a plain search, all written apart from the solvers."""

import heapq
import itertools
import math
import random
from collections import Counter

import clingo
import pytest

from whichside.common.call import Call
from whichside.common.errors import CancelledError
from whichside.complog.model import MindRule, WorldRule
from whichside.complog.reasoner import Reasoner
from whichside.complog.solving import asp
from whichside.complog.solving.budget import Budget
from whichside.complog.solving.mind import Mind
from whichside.complog.solving.planning import search
from whichside.complog.solving.world import World

COSTS = (0, 0.5, 1, 1, 2, 3, 4, 7)

MIND = """
{ use(R) } :- rule(R,_), known(C) : condition(R,C).
known(C) :- use(R), conclusion(R,C).
:- goal(G), not known(G).
#minimize { W,R : use(R), rule(R,W) }.
"""
WORLD = """
{ fire(R,T) : rule(R,_) } 1 :- step(T).
:- fire(_,T), T > 1, not fire(_,T-1).
:- fire(R,T), trigger(R,E), not pending(E,T-1).
:- fire(R,T), condition(R,C), not holds(C,T-1).
:- fire(R,T), start(R), fire(S,U), start(S), U < T.
taken(E,T) :- fire(R,T), trigger(R,E).
pending(E,T) :- fire(R,T), effect(R,E).
pending(E,T) :- pending(E,T-1), step(T), not taken(E,T).
holds(C,T) :- fire(R,T), effect(R,("+",C)).
cleared(C,T) :- fire(R,T), effect(R,("-",C)).
holds(C,T) :- holds(C,T-1), step(T), not cleared(C,T).
met(E) :- pending(E,_).
met(C) :- pending(("#",C),_).
met(C) :- holds(C,T), step(T), not step(T+1).
:- goal(G), not met(G).
#minimize { W,T : fire(R,T), rule(R,W) }.
"""


def by_clingo(encoding, rules, goals, horizon=0):
    def term(item):
        return f'("{item[0]}",{item[1:]})' if item[0] in "+-#" else item

    facts = [f"step(1..{horizon}).", *(f"goal({term(goal)})." for goal in goals)]
    for index, rule in enumerate(rules):
        facts.append(f"rule({index},{round(rule.cost * 1000)}).")
        facts += [f"start({index})."] * getattr(rule, "is_start", False)
        for role in ("trigger", "condition", "effect", "conclusion"):
            facts += [f"{role}({index},{term(item)})." for item in getattr(rule, role + "s", ())]
    control = clingo.Control(["--warn=none"])
    control.add(encoding + "".join(facts))
    control.ground([("base", [])])
    costs = [math.inf]
    control.solve(on_model=lambda model: costs.append(sum(model.cost) / 1000))
    return costs[-1]


# Pending events, holding conditions, events that have occurred, and whether the start is used.
EMPTY = (frozenset(), frozenset(), frozenset(), False)


def fire(state, rule):
    pending, holding, occurred, started = state
    if (
        set(rule.triggers) - pending
        or set(rule.conditions) - holding
        or (started and rule.is_start)
    ):
        return None
    for effect in rule.effects:
        holding = {"+": holding | {effect[1:]}, "-": holding - {effect[1:]}, "#": holding}[
            effect[0]
        ]
    pending = pending.difference(rule.triggers).union(rule.effects)
    return pending, holding, occurred.union(rule.effects), started or rule.is_start


def meets(state, goals):
    _, holding, occurred, _ = state
    return all(goal in occurred or goal in holding or "#" + goal in occurred for goal in goals)


def by_plain_search(rules, goals):
    order, seen = itertools.count(1), set()
    frontier = [(0, 0, EMPTY)]
    noticed = {*goals, *("#" + goal for goal in goals)}
    triggers = {trigger for rule in rules for trigger in rule.triggers}
    while frontier:
        cost, _, state = heapq.heappop(frontier)
        if meets(state, goals):
            return cost
        key = state[0] & triggers, state[1], state[2] & noticed, state[3]
        if key not in seen:
            seen.add(key)
            for rule in rules:
                if following := fire(state, rule):
                    heapq.heappush(frontier, (cost + rule.cost, next(order), following))
    return math.inf


def check_firings(solution, rules, goals):
    state = EMPTY
    for step in solution.steps:
        state = fire(state, rules[step])
        assert state
    assert meets(state, goals)
    assert sum(rules[step].cost for step in solution.steps) == pytest.approx(solution.upper)


def check_derivation(solution, rules, goals):
    known = set()
    for step in solution.steps:
        assert known.issuperset(rules[step].conditions)
        known.update(rules[step].conclusions)
    assert known.issuperset(goals)
    assert len(set(solution.steps)) == len(solution.steps)
    assert sum(rules[step].cost for step in solution.steps) == pytest.approx(solution.upper)


def random_mind(rng, names, widths, cost):
    def some(count):
        return tuple(rng.choices(names, k=count))

    return [
        MindRule(cost(), some(rng.choice(widths)), some(rng.choice((1, 1, 1, 2))))
        for _ in range(rng.randint(len(names), 3 * len(names)))
    ]


def random_world(rng, names, general):
    def events(count):
        signs = "+++#-" if general else "+++#"
        return tuple(rng.choice(signs) + name for name in rng.sample(names, count))

    rules = [
        WorldRule(rng.choice(COSTS), (), (), events(1), is_start=rng.random() < 0.5)
        for _ in range(rng.randint(1, 4))
    ]
    for _ in range(rng.randint(5, 14)):
        triggers, conditions, effects = (
            (rng.choice((0, 1, 1, 1, 2)), rng.choice((0, 0, 1)), rng.choice((1, 1, 2)))
            if general
            else (1, 0, 1)
        )
        held = tuple(rng.sample(names, conditions))
        rules.append(WorldRule(rng.choice(COSTS), events(triggers), held, events(effects)))
    signs = ("", "", "", "+", "#", "-") if general else ("", "", "+")
    return rules, tuple(rng.choice(signs) + name for name in rng.sample(names, rng.randint(1, 3)))


@pytest.mark.parametrize(
    ("widths", "method"), [((0, 1, 1, 1, 1), "steiner tree"), ((0, 1, 1, 2, 2, 3), "clingo")]
)
@pytest.mark.parametrize("real", [False, True])
def test_minds_agree_with_clingo(widths, method, real):
    methods = Counter()
    for seed in range(120):
        rng = random.Random(seed)
        names = [f"n{number}" for number in range(rng.randint(4, 10))]

        def cost(rng=rng):
            return round(rng.uniform(0, 9), 3) if real else rng.choice(COSTS)

        rules = random_mind(rng, names, widths, cost)
        mind = Mind(rules, Budget(Call()))
        for count in (4, 2, 1):
            goals = rng.sample(names, count)
            solution = mind.solve(goals)
            assert solution.exact
            assert solution.upper == pytest.approx(by_clingo(MIND, rules, goals)), seed
            if solution.upper < math.inf:
                check_derivation(solution, rules, goals)
            methods.update(solution.methods)
    assert methods[method] > 40


def test_minds_without_cycles_agree_with_clingo():
    methods = Counter()
    for seed in range(120):
        rng = random.Random(seed)
        names = [f"n{number}" for number in range(10)]
        rules = [
            MindRule(rng.choice(COSTS), tuple(rng.sample(names[:i], min(i, width))), (name,))
            for i, name in enumerate(names)
            for width in rng.choices((0, 1, 2, 2, 3), k=2)
        ]
        goals = rng.sample(names, 3)
        solution = Mind(rules, Budget(Call())).solve(goals)
        assert solution.upper == pytest.approx(by_clingo(MIND, rules, goals)), seed
        check_derivation(solution, rules, goals)
        methods.update(solution.methods)
    assert methods["branch and bound"] > 40


@pytest.mark.parametrize("strategy", asp.STRATEGIES)
def test_every_clingo_strategy_is_exact_when_its_turns_are_cut_short(strategy, monkeypatch):
    monkeypatch.setattr(asp, "STRATEGIES", (strategy, strategy))
    monkeypatch.setattr(asp, "FIRST_TURN", 1)
    for seed in range(20):
        rng = random.Random(seed)
        names = [f"n{number}" for number in range(12)]
        rules = random_mind(rng, names, (0, 1, 1, 2), lambda rng=rng: rng.randint(1, 9))
        solution = Mind(rules, Budget(Call())).solve(names[:4])
        assert solution.lower == solution.upper == by_clingo(MIND, rules, names[:4]), seed


@pytest.mark.parametrize(("general", "method"), [(False, "walks"), (True, "state search")])
def test_worlds_agree_with_a_plain_search_and_with_clingo(general, method):
    methods = Counter()
    for seed in range(700):
        rules, goals = random_world(random.Random(seed), "abcd" if general else "abcde", general)
        world = World(rules, Budget(Call()))
        solution = world.solve(goals)
        assert solution.lower == solution.upper == by_plain_search(rules, goals), seed
        assert search(world.task(goals), Budget(Call()), 0, None).upper == solution.upper, seed
        if solution.upper < math.inf:
            check_firings(solution, rules, goals)
        if seed < 120:
            horizon = max(6, len(solution.steps) + 1)
            assert solution.upper == by_clingo(WORLD, rules, goals, horizon), seed
        methods.update(solution.methods)
    assert methods[method] > 20


def test_effects_that_nothing_notices_leave_a_walk():
    for seed in range(100):
        rules, goals = random_world(random.Random(seed), "abcde", general=False)
        rules = [
            rule._replace(effects=(*rule.effects, *("-" + t[1:] for t in rule.triggers), "#noise"))
            for rule in rules
        ]
        events = tuple("+" + goal.lstrip("+") for goal in goals)
        world = World(rules, Budget(Call()))
        assert set(world.solve(events).methods) <= {"walks"}
        for asked in (events, goals):
            assert world.solve(asked).upper == by_plain_search(rules, asked), seed


@pytest.mark.parametrize("states", [-1, 5, 40])
def test_a_spent_budget_gives_true_bounds(states, monkeypatch):
    monkeypatch.setattr(Budget, "share", lambda self, fraction=1: Budget(Call(), states=states))
    unfinished = 0
    for seed in range(300):
        rng = random.Random(seed)
        rules, goals = random_world(rng, "abcd", general=seed % 2)
        solution = World(rules, Budget(Call(), states=states)).solve(goals)
        assert solution.lower <= by_plain_search(rules, goals) <= solution.upper, seed
        if solution.upper < math.inf:
            check_firings(solution, rules, goals)
        mind = random_mind(rng, list("abcdef"), (0, 1, 1, 1 + seed % 2), lambda: 1.5)
        described = Mind(mind, Budget(Call(), states=states)).solve("abc")
        truth = Mind(mind, Budget(Call())).solve("abc").upper
        assert described.lower <= truth <= described.upper, seed
        unfinished += not (solution.exact and described.exact)
    assert unfinished > 5


def test_no_depth_limit():
    chain = "1 :: n0." + "".join(f"1 :: n{i} -> n{i + 1}." for i in range(5_000))
    answer = Reasoner(chain).query(["n5000", "n17"])
    assert (answer.world_complexity, answer.description_complexity) == (5_001, 5_001)


def test_a_sequence_may_be_exponentially_longer_than_its_program():
    bits = 7
    counter = ["=> " + ", ".join(f"+off({bit})" for bit in range(bits)) + "."]
    for bit in range(bits):
        held = ", ".join([f"off({bit})", *(f"on({low})" for low in range(bit))])
        carried = "".join(f", -on({low}), +off({low})" for low in range(bit))
        counter.append(f"1 :: : {held} => +on({bit}), -off({bit}){carried}.")
    answer = Reasoner("".join(counter)).query([f"on({bit})" for bit in range(bits)])
    assert answer.world_complexity == 2**bits - 1


def test_an_event_needed_twice_is_paid_twice():
    layers = "".join(f"a{i} -> l{i}. a{i} -> r{i}. l{i}, r{i} -> a{i + 1}." for i in range(6))
    answer = Reasoner("1 :: a0." + layers).query(["a6"])
    assert (answer.world_complexity, answer.description_complexity) == (64, 1)


@pytest.mark.parametrize("rule", ["{0} :: g{0}.", "{0} :: g{1} -> g{0}."])
def test_many_goals(rule):
    program = "g0." + "".join(rule.format(i, i - 1) for i in range(1, 61))
    answer = Reasoner(program).query([f"g{i}" for i in range(1, 61)])
    assert (answer.world_complexity, answer.description_complexity) == (1830, 1830)


def test_irrational_costs_are_told_apart():
    cheap, dear = math.log2(3), math.log2(3) + 1e-6
    program = f"1 :: a. 1 :: b. {dear} :: a, b -> c. {cheap} :: b, a -> c."
    assert Reasoner(program).query(["c"]).description_complexity == pytest.approx(
        2 + cheap, abs=1e-9
    )


def test_of_setting_and_clearing_in_one_rule_the_later_wins():
    assert Reasoner("-x, +x.").query(["x"]).world_complexity == 0
    assert Reasoner("+x, -x.").query(["x"]).world_complexity is None


def test_cancelling_stops_a_search():
    with pytest.raises(CancelledError):
        Mind([MindRule(1, (), ("a",))], Budget(Call(is_cancelled=lambda: True))).solve(["a"])
